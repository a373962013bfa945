// Arrays on the host: the inputs and outputs of a run.
#pragma once

#include "piton/Host/Errors.h"
#include "piton/Support/MLIR.h"

#include "mlir/IR/BuiltinTypes.h"
#include "llvm/Support/Allocator.h"

#include <memory>

namespace piton {

/// Elements in C order, each in whole little-endian bytes, with a string as in `abi::String`.
/// Copies share them.
class Array {
public:
  static constexpr int64_t kMaxRank = 32;

  /// Fails at once if the machine has less memory than the array needs.
  static llvm::Expected<Array> zeros(Type element, ArrayRef<int64_t> shape);
  /// A copy whose last byte is followed by an unmapped page.
  llvm::Expected<Array> atEndOfPage() const;
  /// From f32, to nearest even.
  llvm::Expected<Array> roundedToBf16() const;
  /// As an argument or output of this type takes it, or an error that names both types.
  llvm::Expected<Array> adaptedTo(Type type) const;

  /// Takes over memory that holds such elements.
  static Array adopt(Type element, ArrayRef<int64_t> shape, std::shared_ptr<std::byte> data);
  /// Shows such elements, which must outlive it.
  static Array viewOf(Type element, ArrayRef<int64_t> shape, std::byte *data) {
    return adopt(element, shape, {std::shared_ptr<void>(), data});
  }
  /// Copies such elements, and for strings what they point to.
  static llvm::Expected<Array> copyOf(Type element, ArrayRef<int64_t> shape, const void *data);
  llvm::Expected<Array> clone() const { return copyOf(element, shape, at(0)); }

  bool holdsStrings() const;
  StringRef stringAt(int64_t position) const;
  void setString(int64_t position, StringRef text);

  static int64_t bytesOf(Type element);
  int64_t size() const { return ShapedType::getNumElements(shape); }
  int64_t bytes() const { return size() * bytesOf(element); }
  std::byte *at(int64_t position) const { return data.get() + position * bytesOf(element); }
  /// Such as "2x3xf32".
  std::string typeName() const;
  std::string elementName() const;

  Type element;
  SmallVector<int64_t> shape;

private:
  std::shared_ptr<std::byte> data;
  std::shared_ptr<llvm::BumpPtrAllocator> strings;
};

/// Reads versions 1 to 3 of the format, in either byte order and either element order.
llvm::Expected<Array> readNpy(StringRef path, MLIRContext *context);
/// bf16 is written as f32, and index as i64.
void writeNpy(const Array &array, raw_ostream &out);

/// Reads a path that ends in `.npy`, or a literal such as `2x2xf32=1,2,3,4` or `512xf16=random`.
/// A JSON object, or a path that ends in `.json`, gives its text as a string.
llvm::Expected<Array> readValue(StringRef text, uint64_t seed, MLIRContext *context);

/// In nested brackets; a long array is shortened as NumPy does it.
void printArray(const Array &array, raw_ostream &out);

struct Tolerance {
  double relative = 0, absolute = 0;
};

/// How two arrays of one type differ, or nothing if they agree. NaN agrees with NaN.
std::optional<std::string> describeMismatch(const Array &got, const Array &wanted,
                                            Tolerance tolerance);

} // namespace piton
