// Checks an op's operands and attributes against the text in its definition.

#include "piton/Dialect/ND/IR/Signature.h"
#include "piton/Dialect/ND/IR/Graph.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/TypeSwitch.h"

namespace piton::nd {

using Parameter = Signature::Parameter;

static SmallVector<Parameter> parseParameters(StringRef text) {
  SmallVector<Parameter> parameters;
  for (StringRef item : llvm::split(text, ", ")) {
    if (item.empty())
      continue;
    Parameter &parameter = parameters.emplace_back();
    parameter.isOptional = item.consume_front("[") && item.consume_back("]");
    std::tie(item, parameter.initial) = item.split(" = ");
    std::tie(parameter.name, parameter.description) = item.split(": ");
    parameter.isOptional |= !parameter.initial.empty();
    parameter.isVariadic = parameter.name.consume_back("...");
  }
  return parameters;
}

Signature::Signature(StringRef operands, StringRef attributes, bool hasComplexGradient)
    : operands(parseParameters(operands)), attributes(parseParameters(attributes)),
      hasComplexGradient(hasComplexGradient) {}

StringRef Signature::defaultOf(StringRef attribute) const {
  return llvm::find_if(attributes, [&](const Parameter &one) { return one.name == attribute; })
      ->initial;
}

namespace {

struct ElementClass {
  StringLiteral word, members;
  bool (*contains)(Type);
};

bool isIndexType(Type type) { return type.isSignlessInteger(32) || type.isSignlessInteger(64); }

} // namespace

static constexpr std::array<ElementClass, 10> kClasses = {{
    {"F", "f16, bf16, f32, f64",
     [](Type type) { return isa<Float16Type, BFloat16Type, Float32Type, Float64Type>(type); }},
    {"I", "i8, i16, i32, i64, ui8",
     [](Type type) {
       return isIndexType(type) || type.isSignlessInteger(8) || type.isUnsignedInteger(8) ||
              type.isSignlessInteger(16);
     }},
    {"C", "complex<f32>, complex<f64>",
     [](Type type) {
       auto complex = dyn_cast<ComplexType>(type);
       return complex && isa<Float32Type, Float64Type>(complex.getElementType());
     }},
    {"B", "i1", [](Type type) { return type.isSignlessInteger(1); }},
    {"S", "!nd.string", [](Type type) { return isa<StringType>(type); }},
    {"ix", "i32, i64", isIndexType},
    {"shape", "i32, i64", isIndexType},
    {"ui8", "ui8", [](Type type) { return type.isUnsignedInteger(8); }},
    {"f32", "f32", [](Type type) { return type.isF32(); }},
    {"f64", "f64", [](Type type) { return type.isF64(); }},
}};

static bool hasWord(StringRef words, StringRef word) {
  return llvm::is_contained(llvm::split(words, ' '), word);
}

static SmallVector<const ElementClass *> classesIn(StringRef words) {
  SmallVector<const ElementClass *> found;
  for (StringRef word : llvm::split(words, ' '))
    for (const ElementClass &known : kClasses)
      if (known.word == word)
        found.push_back(&known);
  return found.empty() ? classesIn("F I C B S") : found;
}

bool isInClasses(Type element, StringRef classes) {
  return llvm::any_of(classesIn(classes), [&](auto *known) { return known->contains(element); });
}

std::string describeClasses(StringRef classes) {
  std::string list = llvm::join(
      llvm::map_range(classesIn(classes), [](auto *known) { return StringRef(known->members); }),
      ", ");
  size_t last = list.rfind(", ");
  return last == std::string::npos ? list : list.replace(last, 2, " or ");
}

Type elementOf(Type type) {
  return TypeSwitch<Type, Type>(type)
      .Case<ShapedType, RaggedType, SparseType>([](auto known) { return known.getElementType(); })
      .Default(type);
}

static bool verifyKind(Graph &graph, const Parameter &parameter, Type type) {
  StringRef words = parameter.description;
  bool isAny = hasWord(words, "any"), isRagged = hasWord(words, "ragged");
  bool isSparse = hasWord(words, "sparse"), isTape = hasWord(words, "tape");
  bool isDense = hasWord(words, "tensor") || !(isRagged || isSparse || isTape);
  StringRef other = isTape ? "a !nd.tape" : (isRagged ? "a ragged tensor" : "a sparse tensor");
  return graph.check(
      (isDense && isTensorType(type)) || ((isRagged || isAny) && isa<RaggedType>(type)) ||
          ((isSparse || isAny) && isa<SparseType>(type)) || (isTape && isa<TapeType>(type)),
      {"has {0} for '{1}'",
       isDense ? "use a ranked tensor of {3}, with up to 32 axes and 2^56 elements" : "use {2}",
       {type, parameter.name, other, describeClasses("")}});
}

static bool verifyOperand(Graph &graph, const Parameter &parameter, Type type) {
  StringRef words = parameter.description;
  if (!verifyKind(graph, parameter, type) || isa<TapeType>(type))
    return !graph.hasFailed;
  if (!isInClasses(elementOf(type), words))
    return graph.check(false, {"has {0} for '{1}', whose elements must be {2}",
                               isa<StringType>(elementOf(type)) ? "" : "convert it with nd.cast",
                               {type, parameter.name, describeClasses(words)}});
  if (isa<RaggedType>(type))
    return true;
  ArrayRef<int64_t> shape = isa<SparseType>(type) ? llvm::cast<SparseType>(type).getShape()
                                                  : llvm::cast<ShapedType>(type).getShape();
  struct Rule {
    StringLiteral word, wanted;
    bool holds;
  };
  for (const Rule &rule :
       {Rule{"scalar", "rank 0", shape.empty()}, Rule{"vector", "rank 1", shape.size() == 1},
        Rule{"matrix", "rank 2", shape.size() == 2},
        Rule{"rank>=1", "rank 1 or more", !shape.empty()},
        Rule{"rank>=2", "rank 2 or more", shape.size() >= 2},
        Rule{"shape", "rank 1, and a static length of up to 32",
             shape.size() == 1 && shape[0] >= 0 && shape[0] <= kMaxRank}})
    if (!rule.holds && hasWord(words, rule.word))
      return graph.check(false, {"has {0} for '{1}', which must have {2}",
                                 "",
                                 {type, parameter.name, StringRef(rule.wanted)}});
  return true;
}

static bool verifyOperands(Graph &graph, ArrayRef<Parameter> parameters, Operation *op) {
  TypeRange types = op->getOperandTypes();
  bool meansSelect = op->getName().stripDialect() == "where" && types.size() == 3;
  auto least = llvm::count_if(parameters, [](const Parameter &one) { return !one.isOptional; });
  bool isOpen = llvm::any_of(parameters, [](const Parameter &one) { return one.isVariadic; });
  int64_t spare = std::ssize(types) - least;
  if (spare < 0 || (!isOpen && types.size() > parameters.size())) {
    auto spell = [](const Parameter &one) {
      std::string name = (one.name + (one.isVariadic ? "..." : "")).str();
      return one.isOptional ? "[" + name + "]" : name;
    };
    return graph.check(false,
                       {"has {0} operand(s), but takes ({1})",
                        meansSelect ? "to choose between two tensors, use nd.select" : "",
                        {types.size(), llvm::join(llvm::map_range(parameters, spell), ", ")}});
  }
  Type shared;
  for (const Parameter &parameter : parameters) {
    int64_t extra = parameter.isVariadic ? spare : std::min<int64_t>(spare, parameter.isOptional);
    int64_t count = extra + (parameter.isOptional ? 0 : 1);
    bool isOwn = llvm::any_of(ArrayRef<StringRef>{"own", "any", "ix", "shape", "tape"},
                              [&](StringRef word) { return hasWord(parameter.description, word); });
    for (Type type : types.take_front(count)) {
      if (!verifyOperand(graph, parameter, type))
        return false;
      shared = shared || isOwn ? shared : elementOf(type);
      if (!isOwn && shared != elementOf(type))
        return graph.check(false, {"has operands with elements of {0} and of {1}",
                                   "nothing is promoted: convert one with nd.cast",
                                   {shared, elementOf(type)}});
    }
    types = types.drop_front(count);
    spare -= extra;
  }
  return true;
}

/// An example of the right spelling if the attribute has another type, and otherwise nothing.
static std::string misspelling(StringRef type, Attribute value) {
  auto unless = [](bool isRight, const Twine &example) { return isRight ? "" : example.str(); };
  auto integer = dyn_cast<IntegerAttr>(value);
  auto real = dyn_cast<FloatAttr>(value);
  auto list = dyn_cast<ArrayAttr>(value);
  auto text = dyn_cast<StringAttr>(value);
  if (type == "int")
    return unless(integer && integer.getType().isSignlessInteger(64), "an i64, such as 1");
  if (type == "ints")
    return unless(isa<DenseI64ArrayAttr>(value), "a list such as array<i64: 1, 2>");
  if (type == "bool")
    return unless(isa<BoolAttr>(value), "true or false");
  if (type == "f32")
    return unless(real && real.getType().isF32(), "a number such as 0.1 : f32");
  if (type == "str")
    return unless(static_cast<bool>(text), "a string in quotes");
  if (type == "sym")
    return unless(isa<FlatSymbolRefAttr>(value), "a name such as @name");
  if (type == "syms")
    return unless(list && llvm::all_of(list, llvm::IsaPred<FlatSymbolRefAttr>),
                  "a list such as [@a, @b]");
  return unless(text && llvm::is_contained(llvm::split(type, '|'), text.getValue()),
                "one of \"" + llvm::join(llvm::split(type, '|'), "\", \"") + "\"");
}

static bool verifyAttributes(Graph &graph, ArrayRef<Parameter> parameters, Operation *op) {
  auto names = llvm::map_range(parameters, [](const Parameter &one) { return one.name; });
  for (NamedAttribute given : op->getAttrs())
    if (!isAnnotation(given) && !llvm::is_contained(names, given.getName().getValue()))
      return graph.check(false, {"has the unknown attribute '{0}'",
                                 parameters.empty() ? "it takes none" : "it takes: {1}",
                                 {given.getName().getValue(), llvm::join(names, ", ")}});
  for (const Parameter &parameter : parameters) {
    Attribute value = op->getAttr(parameter.name);
    if (!value && parameter.isOptional)
      continue;
    std::string wanted =
        misspelling(parameter.description, value ? value : UnitAttr::get(op->getContext()));
    if (!wanted.empty())
      return graph.check(
          false, {value ? "has a wrong '{0}': it must be {1}" : "needs the attribute '{0}': {1}",
                  "",
                  {parameter.name, wanted}});
  }
  return true;
}

bool Signature::verify(Operation *op, Graph &graph) const {
  for (Type type : op->getResultTypes())
    if (!isTensorType(type) && !isa<RaggedType, SparseType, TapeType>(type))
      return graph.check(false, {"has the result type {0}",
                                 "use a ranked tensor of {1}, with up to 32 axes and 2^56 elements",
                                 {type, describeClasses("")}});
  return verifyOperands(graph, operands, op) && verifyAttributes(graph, attributes, op);
}

} // namespace piton::nd
