// NumPy's .npy format.

#include "piton/Dialect/ND/IR/NDDialect.h"
#include "piton/Host/Array.h"

#include "mlir/IR/Builders.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/InterleavedRange.h"

#include <cstdio>

using namespace piton;

static constexpr StringLiteral kMagic = "\x93NUMPY";
static constexpr size_t kMaxHeaderBytes = size_t{1} << 20;

namespace {

struct Header {
  StringRef descr;
  std::optional<bool> isFortranOrder;
  std::optional<SmallVector<int64_t>> shape;
};

/// Reads the Python dictionary at the start of a file.
class HeaderParser {
public:
  explicit HeaderParser(StringRef text) : rest(text) {}

  bool parse(Header &header) {
    if (!consume("{"))
      return false;
    while (!consume("}")) {
      StringRef key = string();
      if (!consume(":") || !parseValue(key, header) || !(consume(",") || rest.starts_with("}")))
        return false;
    }
    return rest.trim().trim('\0').empty();
  }

private:
  bool consume(StringRef token) {
    rest = rest.ltrim();
    return rest.consume_front(token);
  }

  StringRef string() {
    for (StringRef quote : {"'", "\""}) {
      if (consume(quote)) {
        auto [content, after] = rest.split(quote);
        rest = after;
        return content;
      }
    }
    return {};
  }

  bool parseValue(StringRef key, Header &header) {
    if (key == "descr")
      return !(header.descr = consume("[") ? "a structured type" : string()).empty();
    if (key == "fortran_order") {
      header.isFortranOrder = consume("True");
      return *header.isFortranOrder || consume("False");
    }
    if (key != "shape" || !consume("("))
      return false;
    SmallVector<int64_t> &shape = header.shape.emplace();
    while (!consume(")")) {
      if (rest.consumeInteger(10, shape.emplace_back()) || shape.back() < 0 ||
          shape.size() > Array::kMaxRank)
        return false;
      consume("L"); // From Python 2.
      if (!consume(",") && !rest.starts_with(")"))
        return false;
    }
    return true;
  }

  StringRef rest;
};

} // namespace

/// The bytes of one of NumPy's fixed-width strings, or nothing for another type.
static std::optional<int64_t> stringWidth(StringRef descr) {
  StringRef code = descr.ltrim("<>|=");
  uint32_t letters = 0;
  if ((!code.starts_with("S") && !code.starts_with("U")) ||
      code.drop_front().getAsInteger(10, letters))
    return std::nullopt;
  return int64_t{letters} * (code[0] == 'U' ? 4 : 1);
}

/// From fields of `width` bytes, padded with zeros. Those of `U` are UTF-32, and become UTF-8.
static llvm::Expected<Array> decodeStrings(const Array &fields, int64_t width, StringRef descr,
                                           Type element) {
  llvm::Expected<Array> array = Array::zeros(element, ArrayRef(fields.shape).drop_back());
  for (int64_t position : llvm::seq(array && width > 0 ? array->size() : 0)) {
    std::string text(reinterpret_cast<const char *>(fields.at(position * width)), width);
    if (descr.contains('U')) {
      std::string wide = std::exchange(text, "");
      for (int64_t at = 0; at < width; at += 4) {
        std::array<char, UNI_MAX_UTF8_BYTES_PER_CODE_POINT> letter = {};
        char *end = letter.data();
        auto order = descr.starts_with(">") ? llvm::endianness::big : llvm::endianness::little;
        if (!llvm::ConvertCodePointToUTF8(llvm::support::endian::read32(wide.data() + at, order),
                                          end))
          return makeError("has a string at position {0} that is not Unicode", position);
        text.append(letter.data(), end);
      }
    }
    array->setString(position, StringRef(text).rtrim('\0'));
  }
  return array;
}

static Type elementTypeOf(StringRef descr, MLIRContext *context) {
  Builder builder(context);
  StringRef code = descr.ltrim("<>|=");
  unsigned bytes = 0;
  if (code == "b1" || code == "?")
    return builder.getI1Type();
  // NumPy knows `ml_dtypes.bfloat16` only as two opaque bytes.
  if (code == "V2")
    return builder.getBF16Type();
  if (stringWidth(descr))
    return nd::StringType::get(context);
  if (code == "c8" || code == "c16")
    return ComplexType::get(code == "c8" ? builder.getF32Type() : builder.getF64Type());
  if (code.empty() || code.drop_front().getAsInteger(10, bytes) ||
      !llvm::is_contained({1U, 2U, 4U, 8U}, bytes))
    return {};
  if (code[0] == 'i' || code[0] == 'u')
    return code[0] == 'i' ? builder.getIntegerType(8 * bytes)
                          : builder.getIntegerType(8 * bytes, false);
  if (code[0] != 'f' || bytes == 1)
    return {};
  if (bytes == 2)
    return builder.getF16Type();
  return bytes == 4 ? builder.getF32Type() : builder.getF64Type();
}

static llvm::Expected<Array> inCOrder(const Array &fortran) {
  llvm::Expected<Array> result = Array::zeros(fortran.element, fortran.shape);
  for (int64_t from = 0; result && from < fortran.size(); ++from) {
    int64_t to = 0, rest = from;
    for (int64_t size : fortran.shape) {
      to = to * size + rest % size;
      rest /= size;
    }
    std::memcpy(result->at(to), fortran.at(from), Array::bytesOf(fortran.element));
    if (fortran.holdsStrings())
      result->setString(to, fortran.stringAt(from));
  }
  return result;
}

static llvm::Expected<std::string> readHeaderText(std::FILE *file) {
  auto read = [&](size_t bytes) {
    std::string text(bytes, '\0');
    text.resize(std::fread(text.data(), 1, bytes, file));
    return text;
  };
  std::string start = read(kMagic.size() + 2);
  if (std::ferror(file) != 0)
    return makeError("cannot be read: {0}", llvm::errnoAsErrorCode().message());
  if (start.starts_with("PK"))
    return makeError("cannot be read: this is an .npz archive; save one array with numpy.save");
  if (start.empty() || !kMagic.starts_with(StringRef(start).take_front(kMagic.size())))
    return makeError("is {0}; save one array with numpy.save",
                     start.empty() ? "empty" : "not a .npy file");
  int version = start.size() > kMagic.size() ? start[kMagic.size()] : 1;
  if (version < 1 || version > 3)
    return makeError("has format version {0}, but only 1 to 3 are known", version);
  size_t lengthBytes = version == 1 ? 2 : 4;
  std::string lengthText = read(lengthBytes);
  bool isWhole = lengthText.size() == lengthBytes;
  lengthText.resize(4);
  size_t length = llvm::support::endian::read32le(lengthText.data());
  if (length > kMaxHeaderBytes)
    return makeError("claims a header of {0} bytes, but the limit is {1}", length, kMaxHeaderBytes);
  std::string text = read(length);
  if (!isWhole || text.size() != length)
    return makeError("is truncated: it ends inside its header");
  return text;
}

static llvm::Error sizeMismatch(StringRef descr, ArrayRef<int64_t> shape, const Twine &found,
                                bool isShort) {
  return makeError(
      "{0}: its header promises '{1}' elements in the shape ({2}), but it has {3} bytes of data",
      isShort ? "is truncated" : "is too long", descr, llvm::interleaved(shape), found.str());
}

static llvm::Expected<Array> readFrom(std::FILE *file, MLIRContext *context) {
  llvm::Expected<std::string> text = readHeaderText(file);
  if (!text)
    return text.takeError();
  Header header;
  bool isParsed = HeaderParser(*text).parse(header);
  Type element = elementTypeOf(header.descr, context);
  if (!element && !header.descr.empty())
    return makeError(
        "holds elements of '{0}'; convert them to bool, numbers or strings with astype",
        header.descr.take_front(40));
  if (!isParsed || !element || !header.shape || !header.isFortranOrder)
    return makeError(
        "has a damaged header: it needs 'descr', 'fortran_order' and a 'shape' of up to {0} sizes",
        Array::kMaxRank);

  // Compared before any memory is taken on the header's word.
  std::optional<int64_t> letters = stringWidth(header.descr);
  int64_t width = letters.value_or(Array::bytesOf(element));
  uint64_t promised = width;
  for (int64_t size : *header.shape)
    promised = llvm::SaturatingMultiply<uint64_t>(promised, size);
  llvm::sys::fs::file_status status;
  if (!llvm::sys::fs::status(fileno(file), status) && llvm::sys::fs::is_regular_file(status))
    if (uint64_t present = status.getSize() - std::ftell(file); present != promised)
      return sizeMismatch(header.descr, *header.shape, Twine(present), present < promised);

  SmallVector<int64_t> shape = *header.shape;
  shape.append(letters ? 1 : 0, width);
  llvm::Expected<Array> array =
      Array::zeros(letters ? IntegerType::get(context, 8) : element, shape);
  if (!array)
    return makeError("cannot be loaded: {0}", llvm::toString(array.takeError()));
  if (size_t present = std::fread(array->at(0), 1, promised, file); present != promised)
    return sizeMismatch(header.descr, *header.shape, Twine(present), true);
  bool isBigEndian = header.descr.starts_with(">") && !letters, isBool = element.isInteger(1);
  int64_t part = isa<ComplexType>(element) ? width / 2 : width;
  for (std::byte *first = array->at(0); (isBigEndian || isBool) && first < array->at(0) + promised;
       first += part) {
    std::reverse(first, first + part);
    if (isBool)
      *first = std::min(*first, std::byte{1});
  }
  if (letters)
    array = decodeStrings(*array, width, header.descr, element);
  return array && *header.isFortranOrder && array->shape.size() > 1 ? inCOrder(*array)
                                                                    : std::move(array);
}

llvm::Expected<Array> piton::readNpy(StringRef path, MLIRContext *context) {
  std::unique_ptr<std::FILE, int (*)(std::FILE *)> file(std::fopen(path.str().c_str(), "rb"),
                                                        std::fclose);
  if (!file)
    return makeError("cannot open '{0}': {1}", path, llvm::errnoAsErrorCode().message());
  llvm::Expected<Array> array = readFrom(file.get(), context);
  return array ? std::move(array) : makeError("'{0}' {1}", path, llvm::toString(array.takeError()));
}

static size_t longestString(const Array &array) {
  size_t longest = 1;
  for (int64_t position : llvm::seq(array.size()))
    longest = std::max(longest, array.stringAt(position).size());
  return longest;
}

static std::string descrOf(const Array &array) {
  Type element = array.element;
  if (array.holdsStrings())
    return "|S" + std::to_string(longestString(array));
  if (isa<ComplexType>(element))
    return "<c" + std::to_string(Array::bytesOf(element));
  if (element.isInteger(1))
    return "|b1";
  int64_t bytes = element.isBF16() ? 4 : Array::bytesOf(element);
  char integerKind = element.isUnsignedInteger() ? 'u' : 'i';
  return llvm::formatv("{0}{1}{2}", bytes == 1 ? '|' : '<',
                       isa<FloatType>(element) ? 'f' : integerKind, bytes);
}

void piton::writeNpy(const Array &array, raw_ostream &out) {
  std::string header = "{'descr': '" + descrOf(array) + "', 'fortran_order': False, 'shape': (" +
                       llvm::interleaved(array.shape).str() +
                       (array.shape.size() == 1 ? ",), }" : "), }");
  constexpr size_t kPreambleBytes = kMagic.size() + 4;
  header.resize(llvm::alignTo(kPreambleBytes + header.size() + 1, 64) - kPreambleBytes - 1, ' ');
  header += '\n';
  out << kMagic << '\1' << '\0' << static_cast<char>(header.size() & 255)
      << static_cast<char>(header.size() >> 8) << header;

  if (array.holdsStrings()) {
    size_t width = longestString(array);
    for (int64_t position : llvm::seq(array.size()))
      (out << array.stringAt(position)).write_zeros(width - array.stringAt(position).size());
    return;
  }
  const auto *bytes = reinterpret_cast<const char *>(array.at(0));
  if (!array.element.isBF16()) {
    out.write(bytes, array.bytes());
    return;
  }
  for (int64_t at = 0, end = array.bytes(); at < end; at += 2)
    out << '\0' << '\0' << bytes[at] << bytes[at + 1];
}
