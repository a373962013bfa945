// Between DLPack's tensors and Piton's arrays.

#include "Tensors.h"
#include "piton/Dialect/ND/IR/NDDialect.h"

#include "mlir/Support/DebugStringHelper.h"

namespace piton::capi {

TensorConverter::TensorConverter(MLIRContext *context) {
  Builder types(context);
  auto add = [&](Type type, uint8_t code) {
    elements.push_back({type, debugString(type), dataType(code, 8 * Array::bytesOf(type))});
  };
  for (unsigned width : {8, 16, 32, 64}) {
    add(types.getIntegerType(width), kDLInt);
    add(types.getIntegerType(width, false), kDLUInt);
  }
  for (Type real : {Type(types.getF32Type()), Type(types.getF64Type())}) {
    add(real, kDLFloat);
    add(ComplexType::get(real), kDLComplex);
  }
  add(types.getF16Type(), kDLFloat);
  add(types.getBF16Type(), kDLBfloat);
  add(types.getI1Type(), kBoolCode);
  add(types.getIndexType(), kDLInt);
  add(nd::StringType::get(context), kDLOpaqueHandle);
}

Type TensorConverter::elementNamed(StringRef name) const {
  return llvm::find_if(elements, [&](const Element &one) { return one.name == name; })->type;
}

bool isDense(const DLTensor &tensor) {
  int64_t expected = 1;
  for (int axis = tensor.ndim - 1; tensor.strides && axis >= 0; expected *= tensor.shape[axis--])
    if (tensor.shape[axis] != 1 && tensor.strides[axis] != expected)
      return false;
  return true;
}

llvm::Expected<Array> TensorConverter::toArray(const DLManagedTensor *managed) const {
  const DLTensor *tensor = managed ? &managed->dl_tensor : nullptr;
  if (!tensor || tensor->device.device_type != kDLCPU)
    return makeError("is {0}", tensor ? "not on the CPU: move it there first" : "null");
  const Element *element = llvm::find_if(elements, [&](const Element &one) {
    return one.code.code == tensor->dtype.code && one.code.bits == tensor->dtype.bits &&
           tensor->dtype.lanes == 1;
  });
  if (element == elements.end())
    return makeError("has elements of DLPack's code {0} with {1} bits, which Piton has no type for",
                     unsigned{tensor->dtype.code}, tensor->dtype.bits * tensor->dtype.lanes);
  ArrayRef<int64_t> shape(tensor->shape, std::clamp<int64_t>(tensor->ndim, 0, Array::kMaxRank));
  uint64_t bound = 1;
  for (int64_t size : shape)
    bound = llvm::SaturatingMultiply<uint64_t>(bound, size == 0 ? 1 : size);
  if (std::ssize(shape) != tensor->ndim || bound > nd::kMaxElements)
    return makeError("has a shape with a negative size, over 2^56 elements, or over {0} axes",
                     Array::kMaxRank);

  std::byte *first = firstElementOf(*tensor);
  Array view = Array::viewOf(element->type, shape, first);
  int64_t width = Array::bytesOf(view.element);
  if (!tensor->data && view.size() != 0)
    return makeError("has no data");
  if (view.size() != 0 && isDense(*tensor) &&
      llvm::isAddrAligned(llvm::Align(std::min<int64_t>(width, 4)), first))
    return view;
  llvm::Expected<Array> copy = Array::zeros(view.element, shape);
  if (!copy)
    return makeError("cannot be copied: {0}", llvm::toString(copy.takeError()));
  forEachElement(*tensor, view.size(),
                 [to = copy->at(0), width](int64_t position, std::byte *from) {
                   std::memcpy(to + position * width, from, width);
                 });
  return copy;
}

void copyBack(const Array &array, const DLTensor &tensor) {
  int64_t width = Array::bytesOf(array.element), lower = tensor.dtype.bits / 8 - width;
  forEachElement(tensor, array.size(), [&, from = array.at(0)](int64_t position, std::byte *to) {
    std::memcpy(std::fill_n(to, lower, std::byte{0}), from + position * width, width);
  });
}

DLManagedTensor *TensorConverter::toTensor(const Array &array) const {
  struct Owner {
    Array array;
    SmallVector<int64_t> strides;
    DLManagedTensor tensor;
  };
  // NOLINTNEXTLINE(bugprone-invalid-enum-default-initialization): the device is set below.
  auto *owner = new Owner{array, SmallVector<int64_t>(array.shape.size(), 1), {}};
  for (size_t axis = array.shape.size(); axis-- > 1;)
    owner->strides[axis - 1] = owner->strides[axis] * array.shape[axis];
  const Element *element =
      llvm::find_if(elements, [&](const Element &one) { return one.type == array.element; });
  owner->tensor.dl_tensor = {array.at(0),
                             kCpuDevice,
                             static_cast<int>(array.shape.size()),
                             element->code,
                             owner->array.shape.data(),
                             owner->strides.data(),
                             0};
  owner->tensor.manager_ctx = owner;
  owner->tensor.deleter = [](DLManagedTensor *self) {
    delete static_cast<Owner *>(self->manager_ctx);
  };
  return &owner->tensor;
}

} // namespace piton::capi
