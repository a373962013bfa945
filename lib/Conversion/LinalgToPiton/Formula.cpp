// Turns a `linalg` op into nodes of a kernel.

#include "Formula.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"

namespace piton::nd {

using vector::CombiningKind;

int64_t costOf(Operation *op) {
  if (isa<arith::DivFOp, math::SqrtOp>(op))
    return 4;
  if (isa<math::AbsFOp, math::AbsIOp, math::FloorOp, math::CeilOp, math::TruncOp,
          math::RoundEvenOp>(op))
    return 1;
  bool isSlow =
      isa<math::MathDialect>(op->getDialect()) ||
      isa<arith::DivSIOp, arith::DivUIOp, arith::RemSIOp, arith::RemUIOp, arith::RemFOp>(op);
  return isSlow ? kSlowOpCost : 1;
}

static CombiningKind combinerOf(Operation *op) {
  using enum CombiningKind;
  return TypeSwitch<Operation *, CombiningKind>(op)
      .Case<arith::MulFOp, arith::MulIOp>([](auto) { return MUL; })
      .Case([](arith::MaximumFOp) { return MAXIMUMF; })
      .Case([](arith::MinimumFOp) { return MINIMUMF; })
      .Case([](arith::MaxSIOp) { return MAXSI; })
      .Case([](arith::MinSIOp) { return MINSI; })
      .Case([](arith::MaxUIOp) { return MAXUI; })
      .Case([](arith::MinUIOp) { return MINUI; })
      .Case([](arith::AndIOp) { return AND; })
      .Case([](arith::OrIOp) { return OR; })
      .Default(ADD);
}

static bool isWord(Value value) {
  return value.getType().isIndex() || value.getType().isInteger(64);
}

/// Whether a value of the body is a formula of the loops' counters.
static bool isIndexing(Value value, Block *body) {
  Operation *op = value.getDefiningOp();
  if (value.getParentBlock() != body || isa_and_present<linalg::IndexOp, arith::ConstantOp>(op))
    return isWord(value);
  return isa_and_present<arith::IndexCastOp, arith::AddIOp, arith::MulIOp>(op) &&
         llvm::all_of(op->getOperands(), [&](Value operand) { return isIndexing(operand, body); });
}

Formula::Formula(Operation *op, Symbols &symbols) : op(op), symbols(symbols) {
  auto structured = llvm::cast<linalg::LinalgOp>(op);
  Block *body = structured.getBlock();
  maps = structured.getIndexingMapsArray();
  term = body->getTerminator()->getOperand(0);
  takesFlatIndex = !structured.hasIndexSemantics() &&
                   llvm::all_of(maps, [](AffineMap map) { return map.isIdentity(); });
  for (Operation &scalar : body->without_terminator()) {
    bool isFree = isa<tensor::ExtractOp>(scalar)
                      ? llvm::all_of(ValueRange(scalar.getOperands()).drop_front(),
                                     [&](Value one) { return isIndexing(one, body); })
                      : isa<arith::ConstantOp>(scalar) || isIndexing(scalar.getResult(0), body);
    cost += isFree ? 0 : costOf(&scalar);
  }

  Polynomials loopSizes(structured.getNumLoops());
  for (auto [operand, map] : llvm::zip_equal(op->getOperands(), maps))
    for (auto [size, index] : llvm::zip_equal(symbols.shapeOf(operand), map.getResults()))
      if (auto loop = dyn_cast<AffineDimExpr>(index))
        loopSizes[loop.getPosition()] = size;
  for (auto [iterator, size] : llvm::zip_equal(structured.getIteratorTypesArray(), loopSizes)) {
    if (isReduced.emplace_back(iterator == utils::IteratorType::reduction))
      reduced.push_back(size);
    reducesLastAxis = size == 1 ? reducesLastAxis : isReduced.back();
  }
  if (reduced.empty()) {
    kind = cost == 0 ? View : Map;
    return;
  }

  Operation *combine = term.getDefiningOp();
  combiner = combinerOf(combine);
  term = combine->getOperand(combine->getOperand(0) == body->getArguments().back() ? 1 : 0);
  std::optional<int64_t> count = productOf(reduced).constant();
  // Vectors then run across the results. Along the last axis, that needs loads with a stride.
  bool hasShortStride = isReduced.back() && reduced.back().constant() <= 4 && reduced.size() > 1 &&
                        !isReduced.end()[-2];
  int64_t mostUnrolled = reducesLastAxis ? 4 : 9;
  if (count && *count <= (hasShortStride ? 16 : mostUnrolled)) {
    cost *= std::max<int64_t>(*count, 1);
    return;
  }
  kind = Reduction;
  if (!isa<linalg::ContractOp>(op))
    return;
  // A product with a vector is bound by memory, and gains nothing from tiles.
  bool isThin = loopSizes.end()[-3] == 1 || loopSizes.end()[-2] == 1 || productOf(loopSizes) == 0;
  kind = isThin ? Reduction : Product;
  reducesLastAxis = false;
}

Polynomials Formula::loopsAt(ArrayRef<Polynomial> index, ArrayRef<Polynomial> reducedIndex) const {
  const Polynomial *kept = index.begin(), *summed = reducedIndex.begin();
  return llvm::map_to_vector<2>(isReduced,
                                [&](bool reduces) { return reduces ? *summed++ : *kept++; });
}

namespace {

/// Follows a body, keeping what is linear in the counters as a polynomial.
class BodyReader {
public:
  BodyReader(Kernel &kernel, Symbols &symbols, Block *body, ArrayRef<Polynomial> loops,
             const Node &parent, Formula::Reader reader)
      : kernel(kernel), symbols(symbols), body(body), loops(loops), parent(parent), reader(reader) {
  }

  Node *read(Value tensor, Polynomials index, bool isFlat = false) {
    return reader({.kind = Node::Read,
                   .type = elementOf(tensor.getType()),
                   .source = tensor,
                   .index = std::move(index),
                   .isFlat = isFlat,
                   .isDirect = parent.isDirect,
                   .isReduced = parent.isReduced});
  }

  Node *nodeOf(Value value) {
    if (!nodes.contains(value)) {
      Node *made = make(value);
      nodes[value] = made;
    }
    return nodes.at(value);
  }

  DenseMap<Value, Node *> nodes;

private:
  std::optional<Polynomial> polynomialOf(Value value) {
    Operation *op = value.getDefiningOp();
    if (!isWord(value) || (!op && value.getParentBlock() == body))
      return std::nullopt;
    if (value.getParentBlock() != body || isa<arith::ConstantOp>(op))
      return symbols.of(value);
    if (auto index = dyn_cast<linalg::IndexOp>(op))
      return loops[index.getDim()];
    if (!isIndexing(value, body))
      return std::nullopt;
    Polynomial a = *polynomialOf(op->getOperand(0)), b = *polynomialOf(op->getOperands().back());
    if (isa<arith::IndexCastOp>(op))
      return a;
    return isa<arith::AddIOp>(op) ? a + b : a * b;
  }

  Node *make(Value value) {
    Operation *op = value.getDefiningOp();
    if (std::optional<Polynomial> place = polynomialOf(value))
      return kernel.add(
          {.kind = Node::Index, .type = IntegerType::get(value.getContext(), 64), .place = *place});
    if (value.getParentBlock() != body)
      return kernel.add({.kind = Node::Scalar, .type = value.getType(), .source = value});
    if (auto constant = dyn_cast<arith::ConstantOp>(op))
      return kernel.add(
          {.kind = Node::Constant, .type = value.getType(), .constant = constant.getValue()});
    if (auto extract = dyn_cast<tensor::ExtractOp>(op))
      return makeExtract(extract);
    if (isa<arith::IndexCastOp>(op))
      return nodeOf(op->getOperand(0));
    auto operands =
        llvm::map_to_vector<2>(op->getOperands(), [&](Value operand) { return nodeOf(operand); });
    // Narrow indices fill fewer registers.
    if (isa<arith::TruncIOp>(op) && operands[0]->kind == Node::Index)
      return kernel.add(
          {.kind = Node::Index, .type = value.getType(), .place = operands[0]->place});
    return kernel.add(
        {.kind = Node::Apply, .type = value.getType(), .operands = operands, .op = op});
  }

  Node *makeExtract(tensor::ExtractOp extract) {
    Polynomials shape = symbols.shapeOf(extract.getTensor()), index;
    Node load{
        .kind = Node::Load, .type = extract.getType(), .source = originOf(extract.getTensor())};
    for (auto [axis, value] : llvm::enumerate(extract.getIndices())) {
      std::optional<Polynomial> linear = polynomialOf(value);
      index.push_back(linear.value_or(0));
      if (!linear) {
        load.operands.push_back(nodeOf(value));
        load.index.push_back(productOf(ArrayRef(shape).drop_front(axis + 1)));
      }
    }
    load.place = positionOf(index, shape);
    return load.operands.empty() ? read(extract.getTensor(), index) : reader(load);
  }

  Kernel &kernel;
  Symbols &symbols;
  Block *body;
  ArrayRef<Polynomial> loops;
  const Node &parent;
  Formula::Reader reader;
};

Polynomials follow(AffineMap map, ArrayRef<Polynomial> loops) {
  return llvm::map_to_vector<2>(map.getResults(), [&](AffineExpr index) {
    auto loop = dyn_cast<AffineDimExpr>(index);
    return loop ? loops[loop.getPosition()] : Polynomial(0);
  });
}

} // namespace

Node *Formula::evaluate(Kernel &kernel, ArrayRef<Polynomial> loops, const Node &read,
                        Reader reader) const {
  Block *body = &op->getRegion(0).front();
  BodyReader values(kernel, symbols, body, loops, read, reader);
  for (auto [operand, map, argument] :
       llvm::zip(op->getOperands().drop_back(), maps, body->getArguments()))
    if (!argument.use_empty())
      values.nodes[argument] =
          values.read(operand, read.isFlat ? read.index : follow(map, loops), read.isFlat);
  return values.nodeOf(term);
}

Node *Formula::unroll(Kernel &kernel, const Node &read, Reader reader) const {
  Node *total = nullptr;
  for (int64_t position : llvm::seq(std::max<int64_t>(*productOf(reduced).constant(), 0))) {
    Polynomials index(reduced.size());
    for (auto [one, size] : llvm::reverse(llvm::zip_equal(index, reduced)))
      one = std::exchange(position, position / *size.constant()) % *size.constant();
    Node *next = evaluate(kernel, loopsAt(read.index, index), read, reader);
    total = total ? kernel.add({.kind = Node::Combine,
                                .type = read.type,
                                .operands = {total, next},
                                .combiner = combiner})
                  : next;
  }
  // With no operands it is the identity. A longer sum starts from +0, and so must this one.
  Node *start = kernel.add({.kind = Node::Combine, .type = read.type, .combiner = combiner});
  if (total && (combiner != CombiningKind::ADD || !isa<FloatType>(read.type)))
    return total;
  return total ? kernel.add({.kind = Node::Combine,
                             .type = read.type,
                             .operands = {start, total},
                             .combiner = combiner})
               : start;
}

Node *Formula::reduce(Kernel &kernel, const Node &read, Reader reader) const {
  kernel.setOuter(countersOf(read.index));
  // A row that the kernel has already is shared, so that its passes can share their values too.
  Polynomials index;
  auto matches = [&](const CounterList &row) {
    index.clear();
    const Counter *next = row.begin();
    for (const Polynomial &size : reduced) {
      const Counter *first = next;
      while (next != row.end() && kernel.countOf(setOf({first, next})) != size)
        ++next;
      if (kernel.countOf(setOf({first, next})) != size)
        return false;
      index.push_back(kernel.positionIn({first, next}));
    }
    return next == row.end();
  };
  auto row = static_cast<int>(llvm::find_if(kernel.rows, matches) - kernel.rows.begin());
  if (row == std::ssize(kernel.rows))
    index = kernel.sweep(reduced, kernel.rows.emplace_back());
  Node inner = read;
  inner.isReduced = true;
  Node *operand = evaluate(kernel, loopsAt(read.index, index), inner, reader);
  return kernel.add({.kind = Node::Reduce,
                     .type = read.type,
                     .operands = {operand},
                     .combiner = combiner,
                     .row = row});
}

Node *Formula::multiply(Kernel &kernel, Reader reader) const {
  Polynomials sizes = symbols.shapeOf(op->getResult(0)), loops;
  sizes.push_back(reduced[0]);
  for (const Polynomial &size : sizes)
    loops.push_back(
        Polynomial::counter(kernel.productCounters.emplace_back(kernel.addCounter(size))));
  kernel.product =
      kernel.add({.kind = Node::Product, .type = elementOf(op->getResult(0).getType())});
  for (unsigned side : {0, 1})
    kernel.product->operands.push_back(reader({.kind = Node::Read,
                                               .type = kernel.product->type,
                                               .source = op->getOperand(side),
                                               .index = follow(maps[side], loops),
                                               .isDirect = true}));
  return kernel.product;
}

void Formula::expand(Kernel &kernel, Node &read, Reader reader) const {
  Node *value = nullptr;
  if (reduced.empty())
    value = evaluate(kernel, read.index, read, reader);
  else if (kind == Product)
    value = multiply(kernel, reader);
  else
    value = kind == Map ? unroll(kernel, read, reader) : reduce(kernel, read, reader);
  read.kind = Node::Same;
  read.operands = {value};
  kernel.cost += cost;
}

} // namespace piton::nd
