// The format strings of `lt.printf`, and numbers as text. Users' text never reaches C's printf.

#include "piton/Runtime/Format.h"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstring>

namespace piton::runtime {

static bool consume(std::string_view &text, char wanted) {
  bool isThere = text.starts_with(wanted);
  text.remove_prefix(isThere ? 1 : 0);
  return isThere;
}

static int consumeNumber(std::string_view &text) {
  int number = 0;
  for (int digits = 0; digits < 2 && !text.empty() && text[0] >= '0' && text[0] <= '9'; ++digits) {
    number = number * 10 + (text[0] - '0');
    text.remove_prefix(1);
  }
  return number;
}

static bool consumeConversion(std::string_view &text, Conversion &conversion) {
  while (true) {
    if (consume(text, '-'))
      conversion.leftAligned = true;
    else if (consume(text, '0'))
      conversion.zeroPadded = true;
    else if (consume(text, '+'))
      conversion.plus = '+';
    else if (consume(text, ' '))
      conversion.plus = std::max(conversion.plus, ' ');
    else
      break;
  }
  conversion.width = consumeNumber(text);
  if (consume(text, '.'))
    conversion.precision = consumeNumber(text);
  // A value's type gives its size, so C's `l` and `ll` say nothing.
  if (consume(text, 'l'))
    consume(text, 'l');
  if (text.empty())
    return false;
  conversion.kind = text[0];
  text.remove_prefix(1);
  return std::string_view("diuxfeg").find(conversion.kind) != std::string_view::npos;
}

Format parseFormat(std::string_view text) {
  Format format;
  while (!text.empty()) {
    std::string_view start = text;
    if (!consume(text, '%') || text.starts_with('%')) {
      format.after += text[0];
      text.remove_prefix(1);
      continue;
    }
    Conversion conversion;
    if (!consumeConversion(text, conversion)) {
      format.invalid = start.substr(0, start.size() - text.size());
      break;
    }
    conversion.before.swap(format.after);
    format.conversions.push_back(conversion);
  }
  return format;
}

template <typename... Arguments>
static std::string toText(Arguments... arguments) {
  std::array<char, 512> text;
  return {text.data(), std::to_chars(text.data(), text.data() + text.size(), arguments...).ptr};
}

std::string Conversion::apply(int64_t bits, int integerWidth) const {
  std::string digits;
  bool isNegative = false, padsWithZeros = zeroPadded && !leftAligned;
  if (isFloat()) {
    auto number = std::bit_cast<double>(bits);
    using enum std::chars_format;
    std::chars_format style = kind == 'f' ? fixed : scientific;
    digits = toText(std::abs(number), kind == 'g' ? general : style, precision < 0 ? 6 : precision);
    isNegative = std::signbit(number) && !std::isnan(number);
    padsWithZeros &= std::isfinite(number);
  } else {
    auto magnitude = static_cast<uint64_t>(bits);
    isNegative = bits < 0 && kind != 'u' && kind != 'x';
    magnitude = isNegative ? -magnitude : magnitude & (~uint64_t{0} >> (64 - integerWidth));
    digits = magnitude == 0 && precision == 0 ? "" : toText(magnitude, kind == 'x' ? 16 : 10);
    padsWithZeros &= precision < 0;
    digits.insert(0, std::max<int64_t>(precision - std::ssize(digits), 0), '0');
  }
  std::string sign =
      isNegative ? "-" : std::string(plus != '\0' && kind != 'u' && kind != 'x' ? 1 : 0, plus);
  std::string padding(std::max<int64_t>(width - std::ssize(sign) - std::ssize(digits), 0),
                      padsWithZeros ? '0' : ' ');
  if (leftAligned)
    return sign + digits + padding;
  return padsWithZeros ? sign + padding + digits : padding + sign + digits;
}

static float halfToFloat(uint16_t bits) {
  int exponent = (bits >> 10) & 31, fraction = bits & 1023;
  float magnitude =
      std::ldexp(static_cast<float>(exponent == 0 ? 2 * fraction : 1024 + fraction), exponent - 25);
  if (exponent == 31)
    magnitude = fraction == 0 ? INFINITY : NAN;
  return (bits >> 15) != 0 ? -magnitude : magnitude;
}

static float bfloatToFloat(uint16_t bits) { return std::bit_cast<float>(uint32_t{bits} << 16); }

template <typename Element>
static Element load(const void *address) {
  Element element;
  std::memcpy(&element, address, sizeof element);
  return element;
}

std::optional<double> loadFloat(std::string_view type, const void *address) {
  if (type == "f16" || type == "bf16")
    return (type == "f16" ? halfToFloat : bfloatToFloat)(load<uint16_t>(address));
  if (type == "f32")
    return load<float>(address);
  return type == "f64" ? std::optional(load<double>(address)) : std::nullopt;
}

/// The fewest digits that lie nearer to this 16-bit float than to its neighbours.
static std::string shortestText(uint16_t bits, float (*widen)(uint16_t)) {
  double number = widen(bits);
  if (!std::isfinite(number) || number == 0)
    return std::isnan(number) ? "nan" : toText(number);
  double gap = std::abs(number - widen(bits - 1));
  for (int digits = 0;; ++digits) {
    std::string text = toText(number, std::chars_format::scientific, digits);
    double shown = 0;
    std::from_chars(text.data(), text.data() + text.size(), shown);
    if (std::abs(shown - number) < gap / 2)
      return toText(number == std::trunc(number) && std::abs(number) < 1e5 ? number : shown);
  }
}

template <typename Float>
static std::string floatText(const void *address) {
  return std::isnan(load<Float>(address)) ? "nan" : toText(load<Float>(address));
}

int64_t elementBytes(std::string_view type) {
  int width = 64;
  if (size_t digits = type.find_first_of("123456789"); digits != std::string_view::npos)
    std::from_chars(type.data() + digits, type.data() + type.size(), width);
  return (width + 7) / 8 * (type.starts_with("complex") ? 2 : 1);
}

/// Control characters are escaped, so that a string cannot steer a terminal.
static std::string quoted(std::string_view text) {
  std::string shown = "\"";
  for (char letter : text) {
    auto code = static_cast<unsigned char>(letter);
    if (code < ' ' || code == 0x7F)
      shown += (code < 16 ? "\\x0" : "\\x") + toText(code, 16);
    else
      shown += letter == '"' || letter == '\\' ? std::string{'\\', letter} : std::string(1, letter);
  }
  return shown + '"';
}

std::string formatElement(std::string_view type, const void *address) {
  if (type == kStringType)
    return quoted(viewOf(std::bit_cast<const abi::String *>(load<uintptr_t>(address))));
  if (type.starts_with("complex")) {
    std::string_view part = type.substr(8, 3);
    std::string imaginary =
        formatElement(part, static_cast<const std::byte *>(address) + elementBytes(part));
    return formatElement(part, address) + (imaginary.starts_with('-') ? "" : "+") + imaginary + "j";
  }
  if (type == "f16" || type == "bf16")
    return shortestText(load<uint16_t>(address), type == "f16" ? halfToFloat : bfloatToFloat);
  if (type == "f32" || type == "f64")
    return type == "f32" ? floatText<float>(address) : floatText<double>(address);
  int width = 64;
  std::from_chars(type.data() + type.find('i') + 1, type.data() + type.size(), width);
  uint64_t bits = 0;
  std::memcpy(&bits, address, (width + 7) / 8);
  if (type.starts_with('u') || width == 1)
    return toText(bits);
  return toText(static_cast<int64_t>(bits << (64 - width)) >> (64 - width));
}

} // namespace piton::runtime
