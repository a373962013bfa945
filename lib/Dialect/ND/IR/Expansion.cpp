// An op's operands, attributes, regions and results, as its definition sees them.

#include "piton/Dialect/ND/IR/Expansion.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/InterleavedRange.h"

namespace piton::nd {

//===--- Ragged, sparse and complex values ---===//

SmallVector<Type> partTypes(TypeRange types) {
  constexpr int64_t kAny = ShapedType::kDynamic;
  SmallVector<Type> parts;
  for (Type type : types) {
    Type word = IntegerType::get(type.getContext(), 64);
    if (!isa<RaggedType, SparseType>(type)) {
      parts.push_back(type);
      continue;
    }
    parts.push_back(RankedTensorType::get(kAny, elementOf(type)));
    auto sparse = dyn_cast<SparseType>(type);
    parts.push_back(sparse ? RankedTensorType::get({kAny, std::ssize(sparse.getShape())}, word)
                           : RankedTensorType::get(kAny, word));
    if (sparse)
      parts.append(llvm::count(sparse.getShape(), kAny), RankedTensorType::get({}, word));
  }
  return parts;
}

Tensors takeApart(ArrayRef<Item> items, TypeRange types) {
  Tensors parts;
  for (auto [item, type] : llvm::zip_equal(items, types)) {
    parts.push_back(item);
    if (item.layout)
      parts.push_back(item.layout);
    if (auto sparse = dyn_cast<SparseType>(type))
      for (auto [size, fixed] : llvm::zip_equal(item.extent, sparse.getShape()))
        if (ShapedType::isDynamic(fixed))
          parts.push_back(item.graph->scalar(size));
  }
  return parts;
}

Items putTogether(ArrayRef<Tensor> parts, TypeRange types) {
  const Tensor *next = parts.begin();
  Items items;
  for (Type type : types) {
    Item &item = items.emplace_back(*next++);
    if (isa<RaggedType, SparseType>(type))
      item.layout = *next++;
    if (auto sparse = dyn_cast<SparseType>(type)) {
      item.layout = reshape(item.layout, {item.size(0), item.layout.size(1)});
      for (int64_t fixed : sparse.getShape())
        item.extent.push_back(ShapedType::isDynamic(fixed) ? scalarOf(*next++) : fixed);
    }
  }
  return items;
}

Items blankItems(Graph &graph, TypeRange types) {
  return putTogether(
      llvm::map_to_vector<2>(partTypes(types), [&](Type type) { return graph.blank(type); }),
      types);
}

Type typeOfItem(const Item &item) {
  MLIRContext *context = item.element.getContext();
  if (!item.layout)
    return isa<TapeType>(item.element) ? item.element : typeOf(item);
  if (item.layout.rank() == 1)
    return RaggedType::get(context, item.element);
  return SparseType::get(context,
                         llvm::cast<ShapedType>(typeOf(blankLike(item, item.extent))).getShape(),
                         item.element);
}

Item conform(const Item &item, Type type) {
  Graph &graph = *item.graph;
  if (!item.layout)
    return item.element == type ? item : Item(graph.conform(item, type));
  auto sparse = dyn_cast<SparseType>(type);
  Type given = typeOfItem(item);
  if (!graph.check(given.getTypeID() == type.getTypeID() && elementOf(type) == item.element,
                   {"gives {0}, but the result is written as {1}", "write {0}", {given, type}}) ||
      !sparse)
    return item;
  Shape written = graph.blank(RankedTensorType::get(sparse.getShape(), item.element)).shape;
  for (auto [size, known] : llvm::zip(written, item.extent))
    size = size.isUnknown() ? known : size;
  return {
      item, item.layout,
      graph.requireSame(item.extent, written, "write the right sizes in the result type, or ?")};
}

Tensor interleave(const Tensor &x) {
  if (!x.isComplex())
    return x;
  return concat({keepAxes(x.real(), x.rank()), keepAxes(x.imag(), x.rank())}, x.rank());
}

Tensor interleavedBlank(const Tensor &x) {
  return blankLike(x.real(), x.isComplex() ? joined(x.shape, Expr(2)) : x.shape);
}

Tensor deinterleave(const Tensor &x, Type element) {
  if (isa<ComplexType>(element)) {
    Tensor real = sliceAt(x, x.rank() - 1, 0);
    return makeComplex(real, sliceAt(x, x.rank() - 1, 1));
  }
  Tensor same = x;
  same.element = element;
  return same;
}

//===--- Operands and results ---===//

Items Expansion::expand() {
  auto definition = llvm::cast<Operator>(op);
  Items results = definition.expand(*this);
  if (graph.hasFailed ||
      !graph.check(
          results.size() == op->getNumResults(),
          {"has {0} result(s), but {1} are written", "", {results.size(), op->getNumResults()}}))
    return {};
  bool refuses = !definition.getSignature().hasComplexGradient &&
                 llvm::any_of(operands, [](const Item &x) { return x.isComplex(); });
  for (auto [result, type] : llvm::zip_equal(results, op->getResultTypes()))
    result = conform(refuses ? Item(refuseGradient(result, tensors())) : result, type);
  return results;
}

Shape Expansion::shape(size_t position) {
  Shape sizes = elementsOf(operands[position]);
  graph.requireShape(sizes);
  return sizes;
}

Exprs Expansion::entries(size_t position, StringRef name, int64_t length) {
  const Tensor &given = operands[position];
  graph.require(given.count() == length, "shape",
                {"has {0} entries in '{1}', but needs {2}", "", {given.count(), name, length}});
  return elementsOf(reshape(given, {length}));
}

Tensor Expansion::filler(size_t position) {
  return position < size() ? stopGradient(operands[position])
                           : graph.scalar(0, operands[0].element);
}

Type Expansion::resultElement(size_t position, StringRef classes) {
  Type fallback = graph.types().getI64Type();
  if (!graph.check(position < op->getNumResults(),
                   {infersResults ? "cannot infer its result types" : "needs {0} result(s)",
                    infersResults ? "write their types after '->'" : "",
                    {position + 1}}))
    return fallback;
  Type type = op->getResult(position).getType();
  bool isRight = isTensorType(type) && isInClasses(elementOf(type), classes);
  graph.check(isRight,
              {"has the result type {0}", "use a tensor of {1}", {type, describeClasses(classes)}});
  return isRight ? elementOf(type) : fallback;
}

void Expansion::assumeWritten(size_t position, MutableArrayRef<Expr> sizes) const {
  if (position >= op->getNumResults())
    return;
  Shape written = graph.blank(op->getResult(position).getType()).shape;
  for (auto [size, fixed] : llvm::zip(llvm::reverse(sizes), llvm::reverse(written)))
    size = size.isUnknown() ? fixed : size;
}

Tensor Expansion::asIndices(size_t position, const Tensor &indices, const Expr &end) {
  Type element = resultElement(position, "ix");
  if (element.isInteger(32) && graph.builds())
    graph.when(end - 1 > INT32_MAX, [&] {
      Expr greatest = scalarOf(reduce(indices, allAxes(indices.rank()), Combiner::Max));
      graph.require(greatest <= INT32_MAX, "limit",
                    {"gives the index {0}, which does not fit i32", "use i64", {greatest}});
    });
  return cast(indices, element);
}

//===--- Attributes ---===//

StringRef Expansion::defaultOf(StringRef name) const {
  return llvm::cast<Operator>(op).getSignature().defaultOf(name);
}

int64_t Expansion::integer(StringRef name) const {
  int64_t number = 0;
  if (auto given = op->getAttrOfType<IntegerAttr>(name))
    return given.getInt();
  llvm::to_integer(defaultOf(name), number);
  return number;
}

ArrayRef<int64_t> Expansion::integers(StringRef name) const {
  auto given = op->getAttrOfType<DenseI64ArrayAttr>(name);
  return given ? given.asArrayRef() : ArrayRef<int64_t>();
}

bool Expansion::flag(StringRef name) const {
  auto given = op->getAttrOfType<BoolAttr>(name);
  return given ? given.getValue() : defaultOf(name) == "true";
}

double Expansion::real(StringRef name) const {
  auto given = op->getAttrOfType<FloatAttr>(name);
  return given ? given.getValueAsDouble()
               : APFloat(APFloat::IEEEsingle(), defaultOf(name)).convertToDouble();
}

StringRef Expansion::text(StringRef name) const {
  auto given = op->getAttrOfType<StringAttr>(name);
  return given ? given.getValue() : defaultOf(name);
}

int64_t Expansion::normalize(int64_t axis, int64_t rank, StringRef name) {
  bool isRight = graph.check(axis >= -rank && axis < rank,
                             {"has the axis {0} in '{1}', for a rank of {2}",
                              rank == 0 ? "a scalar has no axes" : "use {3} to {4}",
                              {axis, name, rank, -rank, rank - 1}});
  return isRight ? (axis + rank) % rank : 0;
}

int64_t Expansion::axis(int64_t rank) { return normalize(integer("axis"), rank, "axis"); }

Axes Expansion::axes(int64_t rank, StringRef name) {
  Axes found;
  for (int64_t given : integers(name)) {
    int64_t axis = normalize(given, rank, name);
    if (!graph.check(!llvm::is_contained(found, axis),
                     {"names the axis {0} twice in '{1}'", "name each axis once", {axis, name}}) ||
        rank == 0)
      break;
    found.push_back(axis);
  }
  return found;
}

Axes Expansion::reducedAxes(int64_t rank, StringRef name) {
  Axes found = has(name) ? axes(rank, name) : allAxes(rank);
  llvm::sort(found);
  return found;
}

//===--- Regions ---===//

bool Expansion::requireRegions(size_t least, size_t most, StringRef description) {
  size_t count = op->getNumRegions();
  auto endsInYield = [](Region &region) {
    return region.hasOneBlock() && !region.front().empty() &&
           region.front().back().getName().getStringRef() == "nd.yield";
  };
  return graph.check(count >= least && count <= most,
                     {"has {0} region(s)", "it takes {1}", {count, description}}) &&
         graph.check(llvm::all_of(op->getRegions(), endsInYield),
                     {"has a region that does not end in nd.yield",
                      "a region is one block, even if that only yields"});
}

TypeRange Expansion::yieldedTypes(size_t region) const {
  return op->getRegion(region).front().back().getOperandTypes();
}

Items Expansion::run(size_t region, ArrayRef<Item> arguments, TypeRange argumentTypes,
                     TypeRange yielded) {
  if (graph.builds())
    return runner(op->getRegion(region), arguments);
  auto requireTypes = [&](TypeRange found, TypeRange wanted, StringRef verb) {
    graph.check(llvm::equal(found, wanted),
                {"has a region that {0} ({1}), where ({2}) is needed",
                 "the types must be the same; nd.identity converts between static and ? sizes",
                 {verb, llvm::interleaved(found).str(), llvm::interleaved(wanted).str()}});
  };
  requireTypes(op->getRegion(region).getArgumentTypes(), argumentTypes, "takes");
  requireTypes(yieldedTypes(region), yielded, "yields");
  return blankItems(graph, yielded);
}

} // namespace piton::nd
