// Values on the command line, such as `2x2xf32=1,2,3,4`.

#include "piton/Dialect/ND/IR/NDDialect.h"
#include "piton/Host/Array.h"
#include "piton/Host/InputFiles.h"

#include "mlir/IR/Builders.h"
#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

#include <cmath>
#include <numbers>
#include <random>

using namespace piton;

static Type parseElementType(StringRef name, Builder builder) {
  if (name == "string" || name == "!nd.string")
    return nd::StringType::get(builder.getContext());
  bool isUnsigned = name.starts_with("ui");
  StringRef digits = name.drop_front(isUnsigned ? 1 : 0);
  unsigned width = 0;
  if (digits.consume_front("i") && !digits.getAsInteger(10, width) &&
      llvm::is_contained({1U, 8U, 16U, 32U, 64U}, width))
    return isUnsigned ? builder.getIntegerType(width, false) : builder.getIntegerType(width);
  return llvm::StringSwitch<Type>(name)
      .Case("f16", builder.getF16Type())
      .Case("bf16", builder.getBF16Type())
      .Case("f32", builder.getF32Type())
      .Case("f64", builder.getF64Type())
      .Case("complex<f32>", ComplexType::get(builder.getF32Type()))
      .Case("complex<f64>", ComplexType::get(builder.getF64Type()))
      .Case("index", builder.getIndexType())
      .Default({});
}

static llvm::Expected<uint64_t> parseFloat(StringRef word, FloatType type) {
  std::string lower = word.lower();
  StringRef text = lower;
  bool isNegative = !text.consume_front("+") && text.consume_front("-");
  APFloat number(type.getFloatSemantics());
  std::optional<APFloat::opStatus> status;
  if (llvm::any_of(text, llvm::isAlnum) && !text.starts_with("-") && !text.starts_with("+") &&
      !text.ends_with("e"))
    status = llvm::expectedToOptional(
        number.convertFromString(text == "infinity" ? "inf" : text, APFloat::rmNearestTiesToEven));
  if (!status)
    return makeError("'{0}' is not a number", word.take_front(40));
  if ((*status & APFloat::opOverflow) != 0)
    return makeError("{0} is too large for {1}; write inf for infinity", word.take_front(40),
                     Type(type));
  return (isNegative ? -number : number).bitcastToAPInt().getZExtValue();
}

static llvm::Expected<uint64_t> parseInteger(StringRef word, Type type) {
  unsigned width = type.isIndex() ? 64 : type.getIntOrFloatBitWidth();
  if (width == 1 && (word.equals_insensitive("true") || word.equals_insensitive("false")))
    return word.equals_insensitive("true") ? 1 : 0;
  bool isSigned = !type.isUnsignedInteger() && width != 1;
  StringRef digits = word;
  bool isNegative = !digits.consume_front("+") && digits.consume_front("-");
  unsigned radix = digits.consume_front_insensitive("0x") ? 16 : 10;
  uint64_t magnitude = 0, highest = isSigned ? llvm::maxIntN(width) : llvm::maxUIntN(width);
  uint64_t lowestMagnitude = isSigned ? highest + 1 : 0;
  // Hexadecimal may spell a signed number's bits, as for a mask.
  uint64_t limit = radix == 16 ? llvm::maxUIntN(width) : highest;
  if (digits.getAsInteger(radix, magnitude) || magnitude > (isNegative ? lowestMagnitude : limit))
    return makeError("'{0}' is not an integer of type {1}, which goes from {2}{3} to {4}",
                     word.take_front(40), type, isSigned ? "-" : "", lowestMagnitude, highest);
  return isNegative ? -magnitude : magnitude;
}

/// Such as `1`, `2j` or `1e3-2j`.
static llvm::Error parseComplex(StringRef word, FloatType part, std::byte *to) {
  std::array<StringRef, 2> parts = {word, "0"};
  if (word.consume_back("j")) {
    size_t sign = word.find_last_of("+-");
    if (sign != StringRef::npos && sign > 0 && llvm::toLower(word[sign - 1]) == 'e')
      sign = word.find_last_of("+-", sign);
    sign = sign == StringRef::npos ? 0 : sign;
    parts = {sign == 0 ? "0" : word.take_front(sign), word.drop_front(sign)};
  }
  for (StringRef text : parts) {
    llvm::Expected<uint64_t> bits = parseFloat(text, part);
    if (!bits)
      return makeError("{0}; write a complex number as 1, 2j or 1e3-2j",
                       llvm::toString(bits.takeError()));
    to = std::copy_n(reinterpret_cast<const std::byte *>(&*bits), Array::bytesOf(part), to);
  }
  return llvm::Error::success();
}

static llvm::Error parseElement(StringRef word, Array &array, int64_t position) {
  if (array.holdsStrings())
    return array.setString(position, word), llvm::Error::success();
  if (auto complex = dyn_cast<ComplexType>(array.element))
    return parseComplex(word, cast<FloatType>(complex.getElementType()), array.at(position));
  auto real = dyn_cast<FloatType>(array.element);
  llvm::Expected<uint64_t> bits = real ? parseFloat(word, real) : parseInteger(word, array.element);
  if (bits)
    std::memcpy(array.at(position), &*bits, Array::bytesOf(array.element));
  return bits.takeError();
}

/// Standard normal floats, or integers of at most 100 in size. The same on every platform.
static void fillRandomly(Array array, uint64_t seed) {
  if (auto complex = dyn_cast<ComplexType>(array.element)) {
    array.element = complex.getElementType();
    array.shape.push_back(2);
  }
  std::mt19937_64 engine(seed);
  auto uniform = [&] { return (static_cast<double>(engine() >> 11) + 0.5) * 0x1p-53; };
  auto real = dyn_cast<FloatType>(array.element);
  for (int64_t position = 0, size = array.size(); position < size; ++position) {
    uint64_t bits = 0;
    if (real) {
      double radius = std::sqrt(-2 * std::log(uniform()));
      APFloat number(radius * std::cos(2 * std::numbers::pi * uniform()));
      bool isInexact = false;
      number.convert(real.getFloatSemantics(), APFloat::rmNearestTiesToEven, &isInexact);
      bits = number.bitcastToAPInt().getZExtValue();
    } else if (array.element.isInteger(1)) {
      bits = engine() & 1;
    } else {
      bits = array.element.isUnsignedInteger() ? engine() % 101 : engine() % 201 - 100;
    }
    std::memcpy(array.at(position), &bits, Array::bytesOf(array.element));
  }
}

/// Splits at commas and spaces, and ignores brackets, so that printed arrays can be pasted.
static llvm::Expected<SmallVector<StringRef>> splitNumbers(StringRef text) {
  constexpr StringLiteral kBlank = " \t\r\n[]";
  SmallVector<StringRef> words;
  for (text = text.ltrim(kBlank); !text.empty(); text = text.ltrim(kBlank)) {
    StringRef word =
        text.take_until([&](char letter) { return letter == ',' || kBlank.contains(letter); });
    if (word.empty())
      return makeError("a comma has no number before it");
    words.push_back(word);
    text = text.drop_front(word.size()).ltrim(kBlank);
    text.consume_front(",");
  }
  return words;
}

static llvm::Expected<Array> parseLiteral(StringRef typeText, StringRef numbers, uint64_t seed,
                                          MLIRContext *context) {
  SmallVector<int64_t> shape;
  StringRef name = typeText;
  while (!name.empty() && llvm::isDigit(name.front()) && shape.size() < Array::kMaxRank)
    if (name.consumeInteger(10, shape.emplace_back()) || !name.consume_front("x"))
      name = "";
  Type element = parseElementType(name, Builder(context));
  if (!element)
    return makeError("'{0}' is not a type such as f32, index or 2x3xf16", typeText.take_front(80));
  llvm::Expected<Array> array = Array::zeros(element, shape);
  if (!array)
    return array;
  if (numbers.trim() == "random" && !array->holdsStrings()) {
    fillRandomly(*array, seed);
    return array;
  }

  llvm::Expected<SmallVector<StringRef>> words =
      array->holdsStrings() ? SmallVector<StringRef>(llvm::split(numbers, ','))
                            : splitNumbers(numbers);
  if (!words)
    return words.takeError();
  if (words->size() != 1 && std::ssize(*words) != array->size())
    return makeError(
        "{0} has {1} elements, but {2} {3} are given; give one for each, or one for all", typeText,
        array->size(), words->size(), array->holdsStrings() ? "strings" : "numbers");
  // An empty array has room for one element too.
  for (auto [position, word] : llvm::enumerate(*words))
    if (llvm::Error error = parseElement(word, *array, static_cast<int64_t>(position)))
      return error;
  // Zeros are there already.
  ArrayRef<std::byte> first(array->at(0), array->at(1));
  if (words->size() == 1 && llvm::count(first, std::byte{0}) != std::ssize(first))
    for (std::byte *to = array->at(1), *end = array->at(array->size()); to < end;)
      to = llvm::copy(first, to);
  return array;
}

/// JSON stays a string until it is known which struct it is for.
static llvm::Expected<Array> readJson(StringRef text, MLIRContext *context) {
  llvm::Expected<std::string> json = text.ltrim().starts_with("{") ? text.str() : readFile(text);
  if (!json)
    return makeError("cannot read '{0}': {1}", text, llvm::toString(json.takeError()));
  llvm::Expected<Array> array = Array::zeros(nd::StringType::get(context), {});
  if (array)
    array->setString(0, *json);
  return array;
}

llvm::Expected<Array> piton::readValue(StringRef text, uint64_t seed, MLIRContext *context) {
  if (text.ends_with_insensitive(".npy"))
    return readNpy(text, context);
  if (text.ltrim().starts_with("{") ||
      (text.ends_with_insensitive(".json") && !text.contains("string=")))
    return readJson(text, context);
  if (text.ends_with_insensitive(".npz") && !text.contains('='))
    return makeError("'{0}': this is an .npz archive; save one array with numpy.save", text);
  if (!text.contains('='))
    return makeError(
        "'{0}' is neither a path that ends in .npy, nor a literal such as 2x2xf32=1,2,3,4",
        text.take_front(80));
  auto [type, numbers] = text.split('=');
  return parseLiteral(type.trim(), numbers, seed, context);
}
