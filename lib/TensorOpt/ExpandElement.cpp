// Turns one element of a `linalg` op into the nodes of a loop nest.

#include "LinalgReader.h"
#include "piton/Dialect/Piton/IR/TensorOps.h"

namespace piton::kernel {

static Polynomial follow(AffineExpr index, ArrayRef<Polynomial> loops) {
  if (auto loop = dyn_cast<AffineDimExpr>(index))
    return loops[loop.getPosition()];
  if (auto constant = dyn_cast<AffineConstantExpr>(index))
    return constant.getValue();
  auto binary = llvm::cast<AffineBinaryOpExpr>(index);
  Polynomial left = follow(binary.getLHS(), loops), right = follow(binary.getRHS(), loops);
  return index.getKind() == AffineExprKind::Add ? left + right : left * right;
}

static Polynomials follow(AffineMap map, ArrayRef<Polynomial> loops) {
  return llvm::map_to_vector<2>(map.getResults(),
                                [&](AffineExpr index) { return follow(index, loops); });
}

/// Follows a body for one index of the op's loops, keeping what is linear as a polynomial.
class BodyReader {
public:
  BodyReader(const LinalgReader &op, LoopNest &nest, ArrayRef<Polynomial> loops, const Node &parent,
             LinalgReader::AddRead addRead)
      : op(op), nest(nest), loops(loops), parent(parent), addRead(addRead) {}

  Node *nodeOf(Value value) {
    if (!nodes.contains(value)) {
      Node *made = makeNode(value);
      nodes[value] = made;
    }
    return nodes.at(value);
  }

private:
  Polynomial polynomialOf(Value value) {
    if (!polynomials.contains(value)) {
      Polynomial made = makePolynomial(value);
      polynomials[value] = made;
    }
    return polynomials.at(value);
  }

  Polynomial makePolynomial(Value value) {
    Operation *scalar = value.getDefiningOp();
    if (value.getParentBlock() != op.body || isa<arith::ConstantOp>(scalar))
      return nest.symbols.of(value);
    if (auto index = dyn_cast<linalg::IndexOp>(scalar))
      return loops[index.getDim()];
    Polynomial a = polynomialOf(scalar->getOperand(0)),
               b = polynomialOf(scalar->getOperands().back());
    if (isa<arith::IndexCastOp>(scalar))
      return a;
    return isa<arith::MulIOp>(scalar) ? a * b : a + b * (isa<arith::SubIOp>(scalar) ? -1 : 1);
  }

  Node *makeNode(Value value) {
    Type type = isWord(value) ? IntegerType::get(value.getContext(), 64) : value.getType();
    if (op.isLinear(value))
      return nest.add({.kind = Node::Index, .type = type, .position = polynomialOf(value)});
    if (value.getParentBlock() != op.body)
      return nest.add({.kind = Node::Scalar, .type = type, .source = value});
    if (auto argument = dyn_cast<BlockArgument>(value))
      return readInput(argument.getArgNumber());
    Operation *scalar = value.getDefiningOp();
    if (auto constant = dyn_cast<arith::ConstantOp>(scalar))
      return nest.add({.kind = Node::Constant, .type = type, .constant = constant.getValue()});
    if (auto extract = dyn_cast<tensor::ExtractOp>(scalar))
      return readElement(extract, parent.mask);
    if (auto choice = dyn_cast<scf::IfOp>(scalar))
      return choose(choice);
    if (isa<arith::IndexCastOp>(scalar))
      return nodeOf(scalar->getOperand(0));
    auto operands = llvm::map_to_vector<2>(scalar->getOperands(),
                                           [&](Value operand) { return nodeOf(operand); });
    // Narrow indices fill fewer registers.
    if (isa<arith::TruncIOp>(scalar) && operands[0]->kind == Node::Index)
      return nest.add({.kind = Node::Index, .type = type, .position = operands[0]->position});
    return nest.add({.kind = Node::Apply, .type = type, .operands = operands, .op = scalar});
  }

  Node *choose(scf::IfOp choice) {
    Node *condition = nodeOf(choice.getCondition()), *mask = condition;
    if (parent.mask)
      mask = nest.add({.kind = Node::Combine,
                       .type = condition->type,
                       .operands = {parent.mask, condition},
                       .combiner = vector::CombiningKind::AND});
    Node *element = readElement(conditionalReadIn(choice), mask);
    return nest.add({.kind = Node::Choose,
                     .type = element->type,
                     .operands = {condition, element, nodeOf(choice.elseYield().getOperand(0))}});
  }

  Node *read(Value tensor, Polynomials index, Node *mask, bool isFlat = false) {
    return addRead({.kind = Node::Read,
                    .type = getElementTypeOrSelf(tensor),
                    .source = tensor,
                    .index = std::move(index),
                    .mask = mask,
                    .isFlat = isFlat,
                    .isFactor = parent.isFactor,
                    .isReduced = parent.isReduced});
  }

  Node *readInput(unsigned position) {
    Value input = op.op->getOperand(position);
    if (!isa<TensorType>(input.getType()))
      return nodeOf(input);
    return read(input, parent.isFlat ? parent.index : follow(op.maps[position], loops), parent.mask,
                parent.isFlat);
  }

  Node *readElement(tensor::ExtractOp extract, Node *mask) {
    Polynomials shape = nest.symbols.shapeOf(extract.getTensor()), index;
    Node gather{.kind = Node::Load,
                .type = extract.getType(),
                .source = originOf(extract.getTensor()),
                .mask = mask};
    for (auto [axis, value] : llvm::enumerate(extract.getIndices())) {
      index.push_back(op.isLinear(value) ? polynomialOf(value) : 0);
      if (!op.isLinear(value)) {
        gather.operands.push_back(nodeOf(value));
        gather.index.push_back(productOf(ArrayRef(shape).drop_front(axis + 1)));
      }
    }
    gather.position = positionOf(index, shape);
    return gather.operands.empty() ? read(extract.getTensor(), index, mask) : addRead(gather);
  }

  const LinalgReader &op;
  LoopNest &nest;
  ArrayRef<Polynomial> loops;
  const Node &parent;
  LinalgReader::AddRead addRead;
  DenseMap<Value, Node *> nodes;
  DenseMap<Value, Polynomial> polynomials;
};

Polynomials LinalgReader::loopsAt(ArrayRef<Polynomial> index,
                                  ArrayRef<Polynomial> reducedIndex) const {
  Polynomials loops(isReduced.size());
  for (auto [axis, one] : llvm::enumerate(index))
    loops[maps.back().getDimPosition(axis)] = one;
  const Polynomial *next = reducedIndex.begin();
  for (auto [loop, reduces] : llvm::zip_equal(loops, isReduced))
    loop = reduces ? *next++ : loop;
  return loops;
}

Node *LinalgReader::evaluate(LoopNest &nest, ArrayRef<Polynomial> loops, const Node &read,
                             AddRead addRead) const {
  return BodyReader(*this, nest, loops, read, addRead).nodeOf(term);
}

Node *LinalgReader::addTerm(LoopNest &nest, Node *total, Node *next) const {
  bool addsProduct = combiner == vector::CombiningKind::ADD && next->kind == Node::Apply &&
                     isa<arith::MulFOp>(next->op) && next->type.getIntOrFloatBitWidth() >= 32;
  if (addsProduct)
    return nest.add({.kind = Node::MultiplyAdd,
                     .type = next->type,
                     .operands = {next->operands[0], next->operands[1], total}});
  return nest.add(
      {.kind = Node::Combine, .type = next->type, .operands = {total, next}, .combiner = combiner});
}

Node *LinalgReader::unroll(LoopNest &nest, const Node &read, AddRead addRead) const {
  auto combine = [&](SmallVector<Node *, 2> operands) {
    return nest.add({.kind = Node::Combine,
                     .type = read.type,
                     .operands = std::move(operands),
                     .combiner = combiner});
  };
  Node *total = nullptr;
  for (int64_t position : llvm::seq(std::max<int64_t>(*productOf(reducedSizes).constant(), 0))) {
    Polynomials index(reducedSizes.size());
    for (auto [one, size] : llvm::reverse(llvm::zip_equal(index, reducedSizes)))
      one = std::exchange(position, position / *size.constant()) % *size.constant();
    Node *next = evaluate(nest, loopsAt(read.index, index), read, addRead);
    total = total ? addTerm(nest, total, next) : next;
  }
  if (!total)
    return combine({});
  // A longer sum starts from +0, and so must this one.
  bool isFloatSum = combiner == vector::CombiningKind::ADD && isa<FloatType>(read.type);
  return isFloatSum ? combine({combine({}), total}) : total;
}

/// The index that runs over a shape along a row's loops, if they can be grouped so.
static std::optional<Polynomials> indexAlong(const LoopNest &nest, const LoopList &row,
                                             ArrayRef<Polynomial> shape) {
  Polynomials index;
  const Loop *next = row.begin();
  for (const Polynomial &size : shape) {
    const Loop *first = next;
    while (next != row.end() && nest.countOf(setOf({first, next})) != size)
      ++next;
    if (nest.countOf(setOf({first, next})) != size)
      return std::nullopt;
    index.push_back(nest.positionIn({first, next}));
  }
  return next == row.end() ? std::optional(index) : std::nullopt;
}

Node *LinalgReader::reduce(LoopNest &nest, const Node &read, AddRead addRead) const {
  nest.setOuter(loopsOf(read.index));
  // A row that the nest has already is shared, so that its sweeps can share their values too.
  std::optional<Polynomials> index;
  auto matches = [&](const LoopList &row) {
    return (index = indexAlong(nest, row, reducedSizes)).has_value();
  };
  auto row = static_cast<int>(llvm::find_if(nest.rows, matches) - nest.rows.begin());
  if (!index)
    index = nest.addLoops(reducedSizes, nest.rows.emplace_back());
  Node inner = read;
  inner.isReduced = true;
  Node *operand = evaluate(nest, loopsAt(read.index, *index), inner, addRead);
  return nest.add({.kind = Node::Reduce,
                   .type = read.type,
                   .operands = {operand},
                   .combiner = combiner,
                   .row = row});
}

Node *LinalgReader::multiply(LoopNest &nest, AddRead addRead) const {
  ProductLoops &own = nest.productLoops;
  auto addLoop = [&](const Polynomial &size, LoopList &into) {
    return nest.addLoops(size, into)[0];
  };
  Polynomials shape = symbols->shapeOf(result()), index(shape.size());
  for (int64_t axis : batchAxes)
    index[axis] = addLoop(shape[axis], own.batch);
  for (int64_t axis : rowAxes)
    index[axis] = addLoop(shape[axis], own.rows);
  own.columns = nest.addLoop(shape.back());
  index.back() = Polynomial::loop(own.columns);
  Polynomials loops = loopsAt(index, nest.addLoops(reducedSizes, own.depth));
  nest.product = nest.add(
      {.kind = Node::Product, .type = getElementTypeOrSelf(result()), .op = &body->front()});
  for (unsigned side : {leftFactor, 1 - leftFactor})
    nest.product->operands.push_back(addRead({.kind = Node::Read,
                                              .type = nest.product->type,
                                              .source = op->getOperand(side),
                                              .index = follow(maps[side], loops),
                                              .isFactor = true}));
  return nest.product;
}

void LinalgReader::expand(LoopNest &nest, Node &read, AddRead addRead) const {
  Node *value = nullptr;
  if (reducedSizes.empty())
    value = evaluate(nest, read.isFlat ? Polynomials() : loopsAt(read.index, {}), read, addRead);
  else if (kind == Product)
    value = multiply(nest, addRead);
  else
    value = kind == Map ? unroll(nest, read, addRead) : reduce(nest, read, addRead);
  read.kind = Node::Same;
  read.operands = {value};
  nest.cost += cost;
}

} // namespace piton::kernel
