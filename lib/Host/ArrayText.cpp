// Shows arrays, and the differences between them.

#include "piton/Host/Array.h"
#include "piton/Runtime/Format.h"

#include <bit>
#include <cmath>
#include <complex>

using namespace piton;

namespace {

class ArrayPrinter {
public:
  ArrayPrinter(const Array &array, raw_ostream &out)
      : array(array), type(array.elementName()), out(out) {}

  void print(size_t dimension, int64_t first) {
    if (dimension == array.shape.size())
      return append(runtime::formatElement(type, array.at(first)));
    int64_t size = array.shape[dimension];
    int64_t stride = ShapedType::getNumElements(ArrayRef(array.shape).drop_front(dimension + 1));
    append("[");
    for (int64_t position = 0; position < size; ++position) {
      if (position > 0)
        separate(dimension);
      if (array.size() > kLongest && size > 2 * kEdge && position == kEdge) {
        append("...");
        position = size - kEdge - 1;
      } else {
        print(dimension + 1, first + position * stride);
      }
    }
    append("]");
  }

private:
  void append(StringRef text) {
    out << text;
    column += text.size();
  }

  void separate(size_t dimension) {
    size_t deeper = array.shape.size() - dimension - 1;
    if (deeper == 0 && column < kLineWidth)
      return append(", ");
    column = dimension + 1;
    out << ',' << std::string(std::max<size_t>(deeper, 1), '\n') << std::string(column, ' ');
  }

  static constexpr int64_t kLongest = 1000, kEdge = 3;
  static constexpr size_t kLineWidth = 84;
  const Array &array;
  std::string type;
  raw_ostream &out;
  size_t column = 0;
};

} // namespace

void piton::printArray(const Array &array, raw_ostream &out) {
  if (array.size() == 0)
    out << "[]";
  else
    ArrayPrinter(array, out).print(0, 0);
}

/// Wide enough for every 64-bit integer, where the platform has such a type.
static long double numberAt(const Array &array, StringRef type, int64_t position) {
  if (std::optional<double> real = runtime::loadFloat(type, array.at(position)))
    return *real;
  int64_t bytes = Array::bytesOf(array.element);
  uint64_t bits = 0;
  std::memcpy(&bits, array.at(position), bytes);
  if (array.element.isUnsignedInteger())
    return bits;
  return llvm::SignExtend64(bits, 8 * bytes);
}

using Number = std::complex<long double>;

/// Strings stand infinitely far apart, unless they are equal.
static std::pair<Number, Number> pairAt(const Array &a, const Array &b, StringRef type,
                                        int64_t position) {
  if (a.holdsStrings())
    return {a.stringAt(position) == b.stringAt(position) ? 0 : HUGE_VALL, 0};
  if (!type.consume_front("complex<"))
    return {numberAt(a, type, position), numberAt(b, type, position)};
  auto complexAt = [&, part = type.drop_back()](const Array &array) {
    return Number(*runtime::loadFloat(part, array.at(position)),
                  *runtime::loadFloat(part, array.at(position) + runtime::elementBytes(part)));
  };
  return {complexAt(a), complexAt(b)};
}

static bool hasNanPart(Number number) {
  return std::isnan(number.real()) || std::isnan(number.imag());
}

static std::string indicesOf(int64_t position, ArrayRef<int64_t> shape) {
  SmallVector<int64_t> indices(shape.size());
  for (size_t dimension = shape.size(); dimension-- > 0; position /= shape[dimension])
    indices[dimension] = position % shape[dimension];
  return llvm::formatv("[{0:$[, ]}]", llvm::make_range(indices.begin(), indices.end()));
}

std::optional<std::string> piton::describeMismatch(const Array &got, const Array &wanted,
                                                   Tolerance tolerance) {
  if (got.shape != wanted.shape)
    return llvm::formatv("is {0}, but {1} was expected", got.typeName(), wanted.typeName()).str();
  std::string type = got.elementName(), firstFew;
  auto show = [&](int64_t position) {
    return llvm::formatv("{0} is {1}, expected {2}", indicesOf(position, got.shape),
                         runtime::formatElement(type, got.at(position)),
                         runtime::formatElement(type, wanted.at(position)))
        .str();
  };
  constexpr int64_t kShown = 5;
  int64_t differing = 0, worst = 0;
  long double worstError = -1;
  for (int64_t position = 0; position < got.size(); ++position) {
    auto [a, b] = pairAt(got, wanted, type, position);
    long double error = hasNanPart(a - b) ? HUGE_VALL : std::abs(a - b);
    if (a == b || (hasNanPart(a) && hasNanPart(b)) ||
        (std::isfinite(error) && error <= tolerance.absolute + tolerance.relative * std::abs(b)))
      continue;
    if (differing++ < kShown)
      firstFew += "\n  " + show(position);
    if (error > worstError)
      std::tie(worst, worstError) = std::pair(position, error);
  }
  if (differing == 0)
    return std::nullopt;
  if (got.holdsStrings())
    return llvm::formatv("differs in {0} of {1} elements{2}", differing, got.size(), firstFew)
        .str();
  return llvm::formatv("differs in {0} of {1} elements{2}\n  worst: {3} (off by {4})", differing,
                       got.size(), firstFew, show(worst),
                       runtime::Conversion{.before = "", .kind = 'g'}.apply(
                           std::bit_cast<int64_t>(static_cast<double>(worstError)), 64))
      .str();
}
