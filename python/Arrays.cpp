// Between Python's arrays and the C API's tensors.

#include "Arrays.h"

#include <algorithm>
#include <cstring>
#include <memory>
#include <string_view>

namespace piton::python {

using enum DLManagedTensor::Code;

nb::object conversions() { return nb::module_::import_("piton._conversions"); }

/// From the letters of Python's `struct` module, in this machine's byte order.
static int codeOf(std::string_view format) {
  if (format.starts_with('@') || format.starts_with('=') || format.starts_with('<'))
    format.remove_prefix(1);
  if (format == "Zf" || format == "Zd")
    return Complex;
  for (auto [letters, code] :
       {std::pair("efd", Float), {"bhilq", Signed}, {"BHILQ", Unsigned}, {"?", Bool}})
    if (format.size() == 1 && std::string_view(letters).find(format) != std::string_view::npos)
      return code;
  return -1;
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
  tensor = {.data = buffer.buf,
            .rank = buffer.ndim,
            .element = {static_cast<uint8_t>(code), static_cast<uint8_t>(8 * buffer.itemsize)},
            .shape = buffer.shape,
            .strides = strides.empty() ? nullptr : strides.data()};
  return true;
}

bool Borrowed::borrowDLPack(nb::handle object, bool isWritten) {
  nb::ndarray<> writable;
  if (isWritten ? !nb::try_cast(object, writable, false) : !nb::try_cast(object, imported, false))
    return false;
  if (isWritten)
    imported = nb::ndarray<nb::ro>(writable);
  nb::dlpack::dtype element = imported.dtype();
  tensor = {.data = const_cast<void *>(imported.data()),
            .device = imported.device_type(),
            .rank = static_cast<int32_t>(imported.ndim()),
            .element = {element.code, element.bits, element.lanes},
            .shape = const_cast<int64_t *>(imported.shape_ptr()),
            .strides = const_cast<int64_t *>(imported.stride_ptr())};
  return true;
}

/// `object` is a shape and a list of bytes.
void Borrowed::borrowStrings(nb::handle object) {
  for (nb::handle size : object[0])
    shape.push_back(nb::cast<int64_t>(size));
  for (nb::handle text : object[1])
    strings.push_back({nb::borrow<nb::bytes>(text).c_str(), static_cast<int64_t>(nb::len(text))});
  for (const PitonString &text : strings)
    pointers.push_back(&text);
  tensor = {.data = static_cast<void *>(pointers.data()),
            .rank = static_cast<int32_t>(shape.size()),
            .element = {Handle, 64},
            .shape = shape.data()};
}

Borrowed::Borrowed(nb::handle object, const char *element, bool isWritten)
    : owner(nb::borrow(object)) {
  bool isText = PyBytes_Check(object.ptr()) != 0;
  if (!isText && borrowBuffer(object, isWritten))
    return;
  // What is left is rare enough to be sorted out in Python.
  owner = conversions().attr("prepare")(object, element, isWritten);
  if (nb::isinstance<nb::tuple>(owner))
    borrowStrings(owner);
  else if (!borrowBuffer(owner, isWritten) && !borrowDLPack(owner, isWritten))
    conversions().attr("refuse")(object);
}

Borrowed::~Borrowed() {
  if (buffer.obj)
    PyBuffer_Release(&buffer);
}

static size_t countOf(const DLManagedTensor &tensor) {
  size_t count = 1;
  for (int axis = 0; axis < tensor.rank; ++axis)
    count *= tensor.shape[axis];
  return count;
}

/// bf16, which NumPy lacks, comes as its bits.
static nb::object viewOf(const DLManagedTensor &tensor, nb::handle owner) {
  nb::dlpack::dtype element{tensor.element.code == BFloat ? uint8_t{Unsigned} : tensor.element.code,
                            tensor.element.bits, 1};
  return nb::ndarray<nb::numpy>(tensor.data, tensor.rank,
                                reinterpret_cast<const size_t *>(tensor.shape), owner, nullptr,
                                element)
      .cast(nb::rv_policy::reference);
}

nb::object copyOf(const DLManagedTensor &tensor) {
  if (tensor.element.code == BFloat)
    return conversions().attr("from_bfloat16")(viewOf(tensor, {}));
  if (tensor.element.code != Handle)
    return viewOf(tensor, {}).attr("copy")();
  nb::list texts, shape;
  for (size_t position = 0, count = countOf(tensor); position < count; ++position) {
    const PitonString *text = static_cast<const PitonString *const *>(tensor.data)[position];
    texts.append(text ? nb::bytes(text->bytes, text->size) : nb::bytes(""));
  }
  for (int axis = 0; axis < tensor.rank; ++axis)
    shape.append(tensor.shape[axis]);
  return conversions().attr("from_strings")(shape, texts);
}

nb::object adopt(DLManagedTensor *tensor, std::unique_ptr<Borrowed> input) {
  struct Holder {
    ~Holder() { tensor->deleter(tensor); }
    DLManagedTensor *tensor;
    std::unique_ptr<Borrowed> input;
  };
  nb::capsule holder(new Holder{tensor, std::move(input)},
                     [](void *held) noexcept { delete static_cast<Holder *>(held); });
  bool isNative = tensor->element.code != BFloat && tensor->element.code != Handle;
  return isNative ? viewOf(*tensor, holder) : copyOf(*tensor);
}

} // namespace piton::python
