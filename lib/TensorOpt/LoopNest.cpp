// A nest's loops, and how an index follows a reshape.

#include "piton/TensorOpt/LoopNest.h"
#include "piton/Dialect/Piton/IR/LayerOps.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"

namespace piton::kernel {

LoopSet setOf(ArrayRef<Loop> loops) {
  LoopSet set;
  for (Loop loop : loops)
    set.set(loop);
  return set;
}

LoopSet loopsOf(ArrayRef<Polynomial> index) {
  LoopSet set;
  for (const Polynomial &one : index)
    set |= one.loops();
  return set;
}

bool worksInOrder(Operation *op) {
  return isa<RunningSumOp, TensorScatterOp, CountTrueOp, NonzeroOp, ArgMaxPoolOp, WinogradOp>(op) ||
         (isa<linalg::GenericOp>(op) && op->hasAttr(kInOrderAttr));
}

Loop LoopNest::addLoop(const Polynomial &size) {
  sizes.push_back(size);
  return static_cast<Loop>(sizes.size()) - 1;
}

Polynomials LoopNest::addLoops(ArrayRef<Polynomial> shape, LoopList &loops) {
  return llvm::map_to_vector<2>(shape, [&](const Polynomial &size) {
    return size == 1 ? Polynomial(0) : Polynomial::loop(loops.emplace_back(addLoop(size)));
  });
}

Polynomial LoopNest::countOf(const LoopSet &loops) const {
  Polynomial count = 1;
  for (auto [loop, size] : llvm::enumerate(sizes))
    count = loops[loop] ? count * size : count;
  return count;
}

Polynomial LoopNest::positionIn(ArrayRef<Loop> loops) const {
  Polynomial position;
  for (Loop loop : loops)
    position = position * sizes[loop] + Polynomial::loop(loop);
  return position;
}

std::optional<LoopList> LoopNest::loopsOfPosition(const Polynomial &position) const {
  // Each loop must step over all that the ones inside it cover. An index such as `i + j` does not.
  LoopList found;
  auto loops = llvm::seq<Loop>(sizes.size());
  for (LoopSet left = position.loops(); left.any(); left.reset(found.front())) {
    Polynomial covered = countOf(setOf(found));
    auto next = llvm::find_if(
        loops, [&](Loop loop) { return left[loop] && position.stepOf(loop) == covered; });
    if (next == loops.end())
      return std::nullopt;
    found.insert(found.begin(), *next);
  }
  return position.stepOf(kNoLoop) == 0 ? std::optional(found) : std::nullopt;
}

Polynomial LoopNest::positionOfRead(const Node &read) const {
  return read.isFlat ? read.index[0] : positionOf(read.index, symbols.shapeOf(read.source));
}

bool LoopNest::isDense(const Node *node, Loop loop) const {
  return node->kind == Node::Load && symbols.isFlag(node->position.stepOf(loop));
}

int LoopNest::rowOf(const LoopSet &loops) const {
  const auto *found =
      llvm::find_if(rows, [&](const LoopList &row) { return (setOf(row) & loops).any(); });
  return found == rows.end() ? -1 : static_cast<int>(found - rows.begin());
}

bool LoopNest::admitsOuter(const LoopSet &loops) const {
  if (product || loops == setOf(outerLoops))
    return !product;
  return rows.empty() && (loops & ~setOf(resultLoops)).none() && !loops[resultLoops.back()];
}

void LoopNest::setOuter(const LoopSet &loops) {
  if (loops == setOf(outerLoops))
    return;
  rows.push_back(llvm::filter_to_vector<4>(resultLoops, [&](Loop one) { return !loops[one]; }));
  llvm::erase_if(outerLoops, [&](Loop one) { return !loops[one]; });
}

//===--- Reshapes ---===//

void LoopNest::split(Loop loop, const Polynomial &innerSize, const Polynomial &outerSize) {
  Loop high = addLoop(outerSize);
  sizes[loop] = innerSize;
  auto rewrite = [&](Polynomial &one) {
    one = one + one.stepOf(loop) * innerSize * Polynomial::loop(high);
  };
  for (Node &node : nodes) {
    rewrite(node.position);
    llvm::for_each(node.index, rewrite);
  }
  for (Store &store : stores)
    rewrite(store.position);
  auto insert = [&](LoopList &list) {
    if (auto *place = llvm::find(list, loop); place != list.end())
      list.insert(place, high);
  };
  insert(resultLoops);
  insert(outerLoops);
  llvm::for_each(rows, insert);
}

/// Whether `low` stays at least 0 and below `size`. A loop that runs past it is split there.
LoopNest::Outcome LoopNest::confine(const Polynomial &low, const Polynomial &size) {
  Polynomial least = low.stepOf(kNoLoop), most = least;
  for (const Polynomial::Term &term : low.terms()) {
    if (term.loop == kNoLoop)
      continue;
    Polynomial step = low.stepOf(term.loop), length = sizes[term.loop];
    std::optional<Polynomial> inner = size.dividedBy(step),
                              above = inner ? length.dividedBy(*inner) : std::nullopt;
    bool isFixed = product && (productLoops.contains(term.loop) || term.loop == resultLoops.back());
    if (above && *above != 1 && !isFixed && sizes.size() < kMostLoops / 2) {
      split(term.loop, *inner, *above);
      return Outcome::Retry;
    }
    Polynomial &end = term.factor > 0 ? most : least;
    end = end + step * (length + -1);
    if (llvm::count_if(low.terms(), [&](const auto &other) { return other.loop == term.loop; }) >
            1 ||
        (!term.symbols.empty() && !inner))
      return Outcome::Failed;
  }
  bool fits = low == 0 || (least.constant() >= 0 && (size + most * -1).constant() > 0);
  return fits ? Outcome::Done : Outcome::Failed;
}

LoopNest::Outcome LoopNest::unflatten(Polynomial position, ArrayRef<Polynomial> shape,
                                      MutableArrayRef<Polynomial> index) {
  for (size_t axis = shape.size(); axis-- > 1;) {
    Polynomial high, low;
    std::optional<int64_t> size = shape[axis].constant();
    for (const Polynomial::Term &term : position.terms()) {
      Polynomial part(term);
      if (std::optional<Polynomial> quotient = part.dividedBy(shape[axis])) {
        high = high + *quotient;
      } else if (part.constant() > 0 && size > 0) {
        high = high + term.factor / *size;
        low = low + term.factor % *size;
      } else {
        low = low + part;
      }
    }
    if (Outcome outcome = confine(low, shape[axis]); outcome != Outcome::Done)
      return outcome;
    index[axis] = low;
    position = high;
  }
  if (!shape.empty())
    index[0] = position;
  return Outcome::Done;
}

void LoopNest::seeThroughReshape(Node &read, Value input) {
  Polynomials from =
      read.isFlat ? Polynomials{symbols.countOf(read.source)} : symbols.shapeOf(read.source);
  Polynomials to = symbols.shapeOf(input), index(to.size());
  // Runs of axes with equal products are matched up, so that only those that change are
  // unflattened.
  SmallVector<std::pair<size_t, size_t>> cuts = {{0, 0}};
  for (size_t left = 1; left < from.size(); ++left)
    for (size_t right = cuts.back().second + 1; right < to.size() && cuts.back().first < left;
         ++right)
      if (productOf(ArrayRef(from).take_front(left)) == productOf(ArrayRef(to).take_front(right)))
        cuts.emplace_back(left, right);
  cuts.emplace_back(from.size(), to.size());

  Outcome outcome = Outcome::Retry;
  while (outcome == Outcome::Retry) {
    outcome = Outcome::Done;
    for (size_t run = 1; run < cuts.size() && outcome == Outcome::Done; ++run) {
      auto [left, right] = cuts[run - 1];
      size_t leftCount = cuts[run].first - left, rightCount = cuts[run].second - right;
      // A leading size of 1 takes no part of the position.
      for (; rightCount > 1 && to[right] == 1; --rightCount)
        ++right;
      outcome = unflatten(positionOf(ArrayRef(read.index).slice(left, leftCount),
                                     ArrayRef(from).slice(left, leftCount)),
                          ArrayRef(to).slice(right, rightCount),
                          MutableArrayRef(index).slice(right, rightCount));
    }
  }
  read.isFlat = outcome == Outcome::Failed;
  read.index = read.isFlat ? Polynomials{positionOf(read.index, from)} : index;
  read.source = input;
}

//===--- Finishing ---===//

Node *LoopNest::resolve(Node *node) {
  while (node->kind == Node::Same)
    node = node->operands[0];
  if (node->depth >= 0)
    return node;
  if (node->kind == Node::Read) {
    node->kind = Node::Load;
    node->position = positionOfRead(*node);
    node->index.clear();
    node->source = originOf(node->source);
  }
  node->depth = 0;
  node->uses = node->position.loops();
  for (Node *&operand : node->operands) {
    operand = resolve(operand);
    node->uses |= operand->uses;
    node->depth = std::max(node->depth, operand->depth);
  }
  if (node->mask) {
    node->mask = resolve(node->mask);
    node->uses |= node->mask->uses;
  }
  if (node->kind == Node::Reduce) {
    node->uses = setOf(outerLoops);
    ++node->depth;
  }
  if (node->kind == Node::Product)
    node->uses = setOf(resultLoops);
  return order.emplace_back(node);
}

void LoopNest::finish() {
  for (Store &store : stores)
    store.value = resolve(store.value);
}

} // namespace piton::kernel
