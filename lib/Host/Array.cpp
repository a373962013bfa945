// Arrays on the host: their memory, and the types that they may stand for.

#include "piton/Host/Array.h"
#include "piton/Dialect/ND/IR/NDDialect.h"
#include "piton/Runtime/Format.h"
#include "piton/Runtime/Machine.h"

#include "llvm/Support/Process.h"

#include <bit>
#include <sys/mman.h>
#include <unistd.h>

using namespace piton;

static std::string nameOf(Type element, ArrayRef<int64_t> shape) {
  std::string name;
  llvm::raw_string_ostream out(name);
  for (int64_t size : shape)
    out << size << 'x';
  out << element;
  return name;
}

std::string Array::typeName() const { return nameOf(element, shape); }
std::string Array::elementName() const { return nameOf(element, {}); }

int64_t Array::bytesOf(Type element) {
  if (auto complex = dyn_cast<ComplexType>(element))
    return 2 * bytesOf(complex.getElementType());
  return element.isIntOrFloat() ? llvm::divideCeil(element.getIntOrFloatBitWidth(), 8) : 8;
}

bool Array::holdsStrings() const { return isa<nd::StringType>(element); }

StringRef Array::stringAt(int64_t position) const {
  return runtime::viewOf(*reinterpret_cast<const abi::String *const *>(at(position)));
}

void Array::setString(int64_t position, StringRef text) {
  if (!strings)
    strings = std::make_shared<llvm::BumpPtrAllocator>();
  char *bytes = strings->Allocate<char>(text.size());
  llvm::copy(text, bytes);
  *reinterpret_cast<const abi::String **>(at(position)) =
      new (*strings) abi::String{bytes, std::ssize(text)};
}

Array Array::adopt(Type element, ArrayRef<int64_t> shape, std::shared_ptr<std::byte> data) {
  Array array;
  array.element = element;
  array.shape.assign(shape.begin(), shape.end());
  array.data = std::move(data);
  return array;
}

llvm::Expected<Array> Array::copyOf(Type element, ArrayRef<int64_t> shape, const void *data) {
  llvm::Expected<Array> copy = zeros(element, shape);
  if (copy)
    std::copy_n(static_cast<const std::byte *>(data), copy->bytes(), copy->at(0));
  for (int64_t position : llvm::seq(copy && copy->holdsStrings() ? copy->size() : 0))
    copy->setString(position, copy->stringAt(position));
  return copy;
}

/// Zeroed pages, which take no memory until they are written.
static std::shared_ptr<std::byte> mapPages(size_t bytes) {
  void *pages = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED)
    return nullptr;
  if (bytes >= size_t{4} << 20)
    madvise(pages, bytes, MADV_HUGEPAGE);
  return {static_cast<std::byte *>(pages), [bytes](std::byte *start) { munmap(start, bytes); }};
}

/// Mapping pages would take longer than a small call does.
static std::shared_ptr<std::byte> zeroedMemory(size_t bytes) {
  constexpr size_t kSmall = size_t{256} << 10;
  if (bytes > kSmall)
    return mapPages(bytes);
  bytes = llvm::alignTo(bytes + 1, abi::kBufferAlignment);
  auto *memory = static_cast<std::byte *>(std::aligned_alloc(abi::kBufferAlignment, bytes));
  if (!memory)
    return nullptr;
  std::memset(memory, 0, bytes);
  return {memory, [](std::byte *start) { std::free(start); }};
}

llvm::Expected<Array> Array::zeros(Type element, ArrayRef<int64_t> shape) {
  // The sizes of an empty array are bounded too, so that their products cannot overflow.
  uint64_t bound = bytesOf(element);
  for (int64_t size : shape)
    bound = llvm::SaturatingMultiply<uint64_t>(bound, std::max<int64_t>(size, 1));
  uint64_t memory = runtime::availableMemory();
  if (bound > (llvm::is_contained(shape, 0) ? 16 * nd::kMaxElements : memory))
    return makeError(
        "an array of type {0} is too large: the limit is this machine's memory, {1} MiB",
        nameOf(element, shape), memory >> 20);
  Array array = adopt(element, shape, nullptr);
  array.data = zeroedMemory(array.bytes());
  if (!array.data)
    return makeError("out of memory for an array of type {0} ({1} MiB)", array.typeName(),
                     array.bytes() >> 20);
  return array;
}

llvm::Expected<Array> Array::atEndOfPage() const {
  size_t page = llvm::sys::Process::getPageSizeEstimate(), usable = llvm::alignTo(bytes(), page);
  std::shared_ptr<std::byte> pages = mapPages(usable + page);
  if (!pages || mprotect(pages.get() + usable, page, PROT_NONE) != 0)
    return makeError("out of memory for an array of type {0}", typeName());
  Array copy = *this;
  copy.data = {pages, pages.get() + usable - bytes()};
  std::memcpy(copy.at(0), at(0), bytes());
  return copy;
}

llvm::Expected<Array> Array::roundedToBf16() const {
  llvm::Expected<Array> result = zeros(BFloat16Type::get(element.getContext()), shape);
  if (!result)
    return result;
  const auto *wide = reinterpret_cast<const uint32_t *>(at(0));
  std::transform(wide, wide + size(), reinterpret_cast<uint16_t *>(result->at(0)),
                 [](uint32_t bits) {
                   bool isNan = (bits & INT32_MAX) > 0x7F800000;
                   // A NaN keeps its upper bits, unless they alone would say infinity.
                   if (isNan)
                     return (bits >> 16) | ((bits & 0x7F0000) == 0 ? 0x40 : 0);
                   return (bits + 0x7FFF + (bits >> 16 & 1)) >> 16;
                 });
  return result;
}

llvm::Expected<Array> Array::adaptedTo(Type type) const {
  auto shaped = dyn_cast<ShapedType>(type);
  Type wanted = shaped ? shaped.getElementType() : type;
  ArrayRef<int64_t> wantedShape = shaped ? shaped.getShape() : ArrayRef<int64_t>();
  Array result = *this;
  if (wantedShape.size() == 1 && isa<MemRefType>(type))
    result.shape = {size()};
  auto isWord = [](Type scalar) { return scalar.isIndex() || scalar.isSignlessInteger(64); };
  bool roundsToBf16 = wanted.isBF16() && element.isF32();
  bool isSameElement = wanted == element || (isWord(wanted) && isWord(element));
  bool isSameShape = result.shape.size() == wantedShape.size() &&
                     llvm::all_of_zip(result.shape, wantedShape, [](int64_t size, int64_t fixed) {
                       return ShapedType::isDynamic(fixed) || size == fixed;
                     });
  if (!isSameElement && !roundsToBf16)
    return makeError("is {0}, but must be {1}: give it {2} elements", typeName(), type,
                     wanted.isBF16() ? "f32 or bf16" : nameOf(wanted, {}));
  if (!isSameShape)
    return makeError("is {0}, but must be {1}: the shapes differ", typeName(), type);
  if (roundsToBf16)
    return result.roundedToBf16();
  result.element = wanted;
  return result;
}
