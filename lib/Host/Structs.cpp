// Structs that a host gives as JSON, such as a kernel's tiling data.

#include "piton/Host/Structs.h"
#include "piton/Host/InputFiles.h"

#include "mlir/IR/Builders.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"

using namespace piton;
namespace json = llvm::json;

static std::string quoted(const json::Value &value) {
  std::string text = llvm::formatv("{0}", value);
  return text.size() > 40 ? json::fixUTF8(text.substr(0, 40)) + "..." : text;
}

static std::optional<APInt> integerBits(const json::Value &value, IntegerType type) {
  unsigned width = type.getWidth();
  std::optional<bool> truth = value.getAsBoolean();
  std::optional<int64_t> number = truth ? std::optional<int64_t>(*truth) : value.getAsInteger();
  if (std::optional<uint64_t> large = value.getAsUINT64(); large && !number)
    return type.isUnsignedInteger(64) ? std::optional(APInt(64, *large)) : std::nullopt;
  bool fits =
      number && (type.isUnsigned() || width == 1 ? *number >= 0 && llvm::isUIntN(width, *number)
                                                 : llvm::isIntN(width, *number));
  return fits ? std::optional(APInt(64, *number)) : std::nullopt;
}

/// JSON has no numbers that are not finite, so those are the strings "inf", "-inf" and "nan".
static std::optional<APInt> floatBits(const json::Value &value, FloatType type) {
  StringRef word = value.getAsString().value_or("");
  APFloat number(value.getAsNumber().value_or(0));
  if (llvm::is_contained({"inf", "-inf", "nan"}, word))
    number = APFloat(APFloat::IEEEdouble(), word);
  else if (!value.getAsNumber() || !number.isFinite())
    return std::nullopt;
  bool isInexact = false;
  APFloat::opStatus status =
      number.convert(type.getFloatSemantics(), APFloat::rmNearestTiesToEven, &isInexact);
  return (status & APFloat::opOverflow) != 0 ? std::nullopt
                                             : std::optional(number.bitcastToAPInt());
}

namespace {

/// A layout may come from any .mlir file, so nothing in it is trusted.
class StructWriter {
public:
  explicit StructWriter(const Array &bytes) : bytes(bytes) {}

  static int64_t bytesOf(Attribute type) {
    if (auto layout = dyn_cast_if_present<DictionaryAttr>(type))
      return numberIn(layout, "bytes");
    auto scalar = dyn_cast_if_present<TypeAttr>(type);
    return scalar ? Array::bytesOf(scalar.getValue()) : 0;
  }

  llvm::Error writeStruct(const json::Value &value, DictionaryAttr layout, int64_t offset,
                          const std::string &path) {
    const json::Object *given = value.getAsObject();
    if (!given)
      return makeError("has {0}{1}, where an object of the fields of {2} is needed", quoted(value),
                       path.empty() ? "" : " for '" + path + "'", nameOf(layout));
    SmallVector<DictionaryAttr> fields;
    if (auto listed = layout.getAs<ArrayAttr>("fields"))
      for (Attribute field : llvm::make_filter_range(listed, llvm::IsaPred<DictionaryAttr>))
        fields.push_back(cast<DictionaryAttr>(field));
    std::string prefix = path.empty() ? "" : path + ".";
    auto names = llvm::map_to_vector(fields, nameOf);
    for (const json::Object::value_type *entry : json::sortedElements(*given))
      if (!llvm::is_contained(names, StringRef(entry->first)))
        return makeError("has the field '{0}{1}', which {2} does not have; its fields are {3}",
                         prefix, StringRef(entry->first), nameOf(layout), llvm::join(names, ", "));
    for (DictionaryAttr field : fields) {
      const json::Value *contents = given->get(nameOf(field));
      std::string name = prefix + nameOf(field).str();
      auto shape = field.getAs<DenseI64ArrayAttr>("shape");
      if (!contents && !field.contains("optional"))
        return makeError("lacks the field '{0}' of {1}", name, nameOf(layout));
      if (!contents)
        continue;
      if (llvm::Error error =
              write(*contents, field.get("type"), shape ? shape.asArrayRef() : ArrayRef<int64_t>(),
                    offset + numberIn(field, "offset"), name))
        return error;
    }
    return llvm::Error::success();
  }

private:
  static StringRef nameOf(DictionaryAttr record) {
    auto name = record.getAs<StringAttr>("name");
    return name ? name.getValue() : "";
  }

  static int64_t numberIn(DictionaryAttr record, StringRef key) {
    auto number = record.getAs<IntegerAttr>(key);
    return number ? static_cast<int64_t>(number.getValue().getLimitedValue(INT32_MAX)) : 0;
  }

  llvm::Error write(const json::Value &value, Attribute type, ArrayRef<int64_t> shape,
                    int64_t offset, const std::string &path) {
    if (auto layout = dyn_cast_if_present<DictionaryAttr>(type); layout && shape.empty())
      return writeStruct(value, layout, offset, path);
    if (shape.empty())
      return writeScalar(value, dyn_cast_if_present<TypeAttr>(type), offset, path);
    const json::Array *list = value.getAsArray();
    if (!list || std::ssize(*list) != shape[0])
      return makeError("has {0} for '{1}', which takes a list of {2}",
                       list ? "a list of " + std::to_string(list->size()) : quoted(value), path,
                       shape[0]);
    int64_t step = bytesOf(type);
    for (int64_t size : shape.drop_front())
      step = std::min(step * std::clamp<int64_t>(size, 0, INT32_MAX), bytes.size());
    for (auto [position, element] : llvm::enumerate(*list))
      if (llvm::Error error = write(element, type, shape.drop_front(), offset + position * step,
                                    llvm::formatv("{0}[{1}]", path, position)))
        return error;
    return llvm::Error::success();
  }

  llvm::Error writeScalar(const json::Value &value, TypeAttr type, int64_t offset, StringRef path) {
    int64_t width = bytesOf(type);
    if (!type || !type.getValue().isIntOrFloat() || width > 8 || offset + width > bytes.size())
      return makeError("has the field '{0}', which JSON cannot give; pass the struct's bytes",
                       path);
    auto whole = dyn_cast<IntegerType>(type.getValue());
    std::optional<APInt> bits =
        whole ? integerBits(value, whole) : floatBits(value, cast<FloatType>(type.getValue()));
    if (!bits && value.getAsString())
      return makeError("has the text {0} for the field '{1}', which takes a number", quoted(value),
                       path);
    if (!bits)
      return makeError("has {0} for the field '{1}', which does not fit its type, {2}",
                       quoted(value), path, type.getValue());
    std::memcpy(bytes.at(offset), bits->getRawData(), width);
    return llvm::Error::success();
  }

  const Array &bytes;
};

} // namespace

/// LLVM's parser recurses, and the caller's stack may be small.
static bool nestsTooDeeply(StringRef text) {
  constexpr int kMaxDepth = 64;
  int depth = 0;
  bool isQuoted = false;
  for (size_t at = 0; at < text.size() && depth <= kMaxDepth; at += text[at] == '\\' ? 2 : 1) {
    isQuoted ^= text[at] == '"';
    if (!isQuoted)
      depth += StringRef("[{").contains(text[at]) ? 1 : StringRef("]}").contains(text[at]) ? -1 : 0;
  }
  return depth > kMaxDepth;
}

llvm::Expected<Array> piton::structFromJson(StringRef text, DictionaryAttr layout) {
  std::string plain = decodeText(text);
  if (nestsTooDeeply(plain))
    return makeError("nests more deeply than any struct does");
  llvm::Expected<json::Value> value = json::parse(plain);
  if (!value)
    return makeError("is not valid JSON: {0}{1}", llvm::toString(value.takeError()),
                     StringRef(plain).contains("Infinity") || StringRef(plain).contains("NaN")
                         ? R"(; for Infinity and NaN, write "inf" and "nan")"
                         : "");
  llvm::Expected<Array> bytes = Array::zeros(Builder(layout.getContext()).getIntegerType(8, false),
                                             StructWriter::bytesOf(layout));
  if (llvm::Error error =
          bytes ? StructWriter(*bytes).writeStruct(*value, layout, 0, "") : bytes.takeError())
    return error;
  return bytes;
}

llvm::Error piton::checkHoldsStruct(const Array &bytes, DictionaryAttr layout) {
  if (!layout.contains("by_value") || bytes.bytes() >= StructWriter::bytesOf(layout))
    return llvm::Error::success();
  return makeError("has {0} bytes, but its struct has {1}; give all of them, or its fields as JSON",
                   bytes.bytes(), StructWriter::bytesOf(layout));
}
