// Between Python's arrays and the C API's tensors.

#include "Arrays.h"

#include "piton/Runtime/FloatMode.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <memory>
#include <string_view>

namespace piton::python {

nb::handle conversions() {
  static nb::handle module = nb::module_::import_("piton._conversions").release();
  return module;
}

/// From the letters of Python's `struct` module, in this machine's byte order.
static int codeOf(std::string_view format) {
  if (format.starts_with('@') || format.starts_with('=') || format.starts_with('<'))
    format.remove_prefix(1);
  if (format == "Zf" || format == "Zd")
    return kDLComplex;
  for (auto [letters, code] :
       {std::pair("efd", kDLFloat), {"bhilq", kDLInt}, {"BHILQ", kDLUInt}, {"?", kBoolCode}})
    if (format.size() == 1 && std::string_view(letters).find(format) != std::string_view::npos)
      return code;
  return -1;
}

/// For the numbers that need no rounding, as a Python kernel's are.
bool Borrowed::borrowNumber(nb::handle object, std::string_view element) {
  int overflows = 0;
  DLDataType type = dataType(kDLInt, 64);
  if (PyLong_CheckExact(object.ptr()) != 0 && (element == "index" || element == "i64")) {
    number = PyLong_AsLongLongAndOverflow(object.ptr(), &overflows);
  } else if (PyFloat_CheckExact(object.ptr()) != 0 && element == "f64") {
    number = std::bit_cast<int64_t>(PyFloat_AsDouble(object.ptr()));
    type = dataType(kDLFloat, 64);
  } else if (PyBool_Check(object.ptr()) != 0 && element == "i1") {
    number = object.ptr() == Py_True ? 1 : 0;
    type = dataType(kBoolCode, 8);
  } else {
    return false;
  }
  managed.dl_tensor = {&number, kCpuDevice, 0, type, nullptr, nullptr, 0};
  return overflows == 0;
}

/// This is the quickest way into NumPy's and JAX's arrays, and says whether they may be written.
bool Borrowed::borrowBuffer(nb::handle object, bool isWritten) {
  if (PyObject_CheckBuffer(object.ptr()) == 0 ||
      PyObject_GetBuffer(object.ptr(), &buffer, isWritten ? PyBUF_RECORDS : PyBUF_RECORDS_RO) !=
          0) {
    PyErr_Clear();
    return false;
  }
  int code = codeOf(buffer.format ? buffer.format : "B");
  Py_ssize_t *steps = buffer.strides, *end = steps ? steps + buffer.ndim : steps;
  if (code < 0 ||
      std::any_of(steps, end, [&](Py_ssize_t bytes) { return bytes % buffer.itemsize != 0; })) {
    PyBuffer_Release(&buffer);
    return false;
  }
  for (; steps != end; ++steps)
    strides.push_back(*steps / buffer.itemsize);
  managed.dl_tensor = {buffer.buf,
                       kCpuDevice,
                       buffer.ndim,
                       dataType(code, 8 * buffer.itemsize),
                       buffer.shape,
                       strides.empty() ? nullptr : strides.data(),
                       0};
  return true;
}

namespace {
/// What DLPack 1.0 puts ahead of a `DLTensor`. Older headers lack it.
struct VersionedHeader {
  static constexpr uint64_t kReadOnly = 1;
  uint32_t major, minor;
  void *owner, *deleter;
  uint64_t flags;
};
} // namespace

static const DLManagedTensor *unversionedTensor(nb::handle capsule) {
  return PyCapsule_IsValid(capsule.ptr(), "dltensor") != 0
             ? static_cast<DLManagedTensor *>(PyCapsule_GetPointer(capsule.ptr(), "dltensor"))
             : nullptr;
}

/// Before DLPack 1.0 a tensor cannot say that it is read-only, and JAX's never change. Its deleter
/// shows whether it comes from a library that exports only what may be written.
static bool isKnownToBeWritable(const DLManagedTensor &tensor) {
  for (nb::handle sample : convert("writable_capsules"))
    if (const DLManagedTensor *known = unversionedTensor(sample);
        known && known->deleter == tensor.deleter)
      return true;
  convert("warn_of_unwritten_output");
  return false;
}

/// The capsule stays as it is, and so frees the tensor in the end.
bool Borrowed::borrowDLPack(nb::handle capsule, bool isWritten) {
  constexpr const char *kVersioned = "dltensor_versioned";
  bool needsCopy = false;
  if (const DLManagedTensor *unversioned = unversionedTensor(capsule)) {
    managed.dl_tensor = unversioned->dl_tensor;
    needsCopy = isWritten && !isKnownToBeWritable(*unversioned);
  } else if (PyCapsule_IsValid(capsule.ptr(), kVersioned) != 0) {
    const auto *header =
        static_cast<VersionedHeader *>(PyCapsule_GetPointer(capsule.ptr(), kVersioned));
    if (header->major != 1)
      return false;
    std::memcpy(&managed.dl_tensor, header + 1, sizeof(DLTensor));
    needsCopy = isWritten && (header->flags & VersionedHeader::kReadOnly) != 0;
  } else {
    return false;
  }
  if (needsCopy && managed.dl_tensor.device.device_type == kDLCPU)
    replaceByCopy();
  return true;
}

/// bf16, which NumPy lacks, comes as its bits.
static nb::object viewOf(const DLTensor &tensor, nb::handle owner) {
  nb::dlpack::dtype element{tensor.dtype.code == kDLBfloat ? uint8_t{kDLUInt} : tensor.dtype.code,
                            tensor.dtype.bits, 1};
  return nb::ndarray<nb::numpy>(static_cast<std::byte *>(tensor.data) + tensor.byte_offset,
                                tensor.ndim, reinterpret_cast<const size_t *>(tensor.shape), owner,
                                tensor.strides, element)
      .cast(nb::rv_policy::reference);
}

static nb::object denseCopyOf(const DLTensor &tensor) {
  return invoke(nb::getattr(viewOf(tensor, {}), "copy"));
}

void Borrowed::replaceByCopy() {
  DLTensor &tensor = managed.dl_tensor;
  DLDataType element = tensor.dtype;
  owner = denseCopyOf(tensor);
  isCopy = true;
  borrowBuffer(owner, true);
  tensor.dtype = element;
}

/// `object` is a shape and a list of bytes.
void Borrowed::borrowStrings(nb::handle object) {
  for (nb::handle size : object[0])
    shape.push_back(nb::cast<int64_t>(size));
  for (nb::handle text : object[1])
    strings.push_back({nb::borrow<nb::bytes>(text).c_str(), static_cast<int64_t>(nb::len(text))});
  for (const PitonString &text : strings)
    pointers.push_back(&text);
  managed.dl_tensor = {static_cast<void *>(pointers.data()),
                       kCpuDevice,
                       static_cast<int>(shape.size()),
                       dataType(kDLOpaqueHandle, 64),
                       shape.data(),
                       nullptr,
                       0};
}

Borrowed::Borrowed(nb::handle object, const char *element, bool isWritten)
    : owner(nb::borrow(object)) {
  static auto *array = reinterpret_cast<PyTypeObject *>(
      nb::getattr(nb::getattr(conversions(), "np"), "ndarray").release().ptr());
  if (Py_TYPE(object.ptr()) != array && PyObject_TypeCheck(object.ptr(), array) != 0)
    convert("refuse_masked", object);
  bool isText = PyBytes_Check(object.ptr()) != 0;
  if (!isText && (borrowBuffer(object, isWritten) || (!isWritten && borrowNumber(object, element))))
    return;
  // What is left is rare enough to be sorted out in Python. NumPy rounds Python's numbers there.
  runtime::DefaultFloatMode floatMode;
  owner = convert("prepare", object, element, isWritten);
  if (nb::isinstance<nb::tuple>(owner))
    borrowStrings(owner);
  else if (!borrowBuffer(owner, isWritten) && !borrowDLPack(owner, isWritten))
    convert("refuse", object);
}

Borrowed::~Borrowed() {
  if (buffer.obj)
    PyBuffer_Release(&buffer);
}

static size_t countOf(const DLTensor &tensor) {
  size_t count = 1;
  for (int axis = 0; axis < tensor.ndim; ++axis)
    count *= tensor.shape[axis];
  return count;
}

nb::object copyOf(const DLTensor &tensor) {
  if (tensor.dtype.code == kDLBfloat)
    return convert("from_bfloat16", viewOf(tensor, {}));
  if (tensor.dtype.code != kDLOpaqueHandle)
    return denseCopyOf(tensor);
  nb::list texts, shape;
  for (size_t position = 0, count = countOf(tensor); position < count; ++position) {
    const PitonString *text = static_cast<const PitonString *const *>(tensor.data)[position];
    texts.append(text ? nb::bytes(text->bytes, text->size) : nb::bytes(""));
  }
  for (int axis = 0; axis < tensor.ndim; ++axis)
    shape.append(tensor.shape[axis]);
  return convert("from_strings", shape, texts);
}

nb::object adopt(DLManagedTensor *tensor, std::unique_ptr<Borrowed> input) {
  struct Holder {
    ~Holder() { tensor->deleter(tensor); }
    DLManagedTensor *tensor;
    std::unique_ptr<Borrowed> input;
  };
  nb::capsule holder(new Holder{tensor, std::move(input)},
                     [](void *held) noexcept { delete static_cast<Holder *>(held); });
  bool isNative =
      tensor->dl_tensor.dtype.code != kDLBfloat && tensor->dl_tensor.dtype.code != kDLOpaqueHandle;
  return isNative ? viewOf(tensor->dl_tensor, holder) : copyOf(tensor->dl_tensor);
}

} // namespace piton::python
