// A kernel's counters, and how an index follows a reshape.

#include "Kernel.h"

#include "mlir/Interfaces/DestinationStyleOpInterface.h"

namespace piton::nd {

Counters setOf(ArrayRef<Counter> counters) {
  Counters set;
  for (Counter counter : counters)
    set.set(counter);
  return set;
}

Counters countersOf(ArrayRef<Polynomial> index) {
  Counters set;
  for (const Polynomial &one : index)
    set |= one.counters();
  return set;
}

Value originOf(Value tensor) {
  while (auto reshape = tensor.getDefiningOp<CoreReshapeOp>())
    tensor = reshape->getOperand(0);
  return tensor;
}

bool isFusible(Operation *op) {
  return isa<DestinationStyleOpInterface, CoreReshapeOp, tensor::EmptyOp>(op);
}

void forEachInput(Operation *root, function_ref<void(Value)> visit) {
  root->walk([&](Operation *op) {
    auto structured = dyn_cast<DestinationStyleOpInterface>(op);
    for (OpOperand &operand : op->getOpOperands())
      if (isNdType(operand.get().getType()) && !isa<tensor::DimOp>(op) &&
          !(structured && structured.isDpsInit(&operand)))
        visit(originOf(operand.get()));
  });
}

Counter Kernel::addCounter(const Polynomial &size) {
  sizes.push_back(size);
  return static_cast<Counter>(sizes.size()) - 1;
}

Polynomials Kernel::sweep(ArrayRef<Polynomial> shape, CounterList &counters) {
  return llvm::map_to_vector<2>(shape, [&](const Polynomial &size) {
    return size == 1 ? Polynomial(0) : Polynomial::counter(counters.emplace_back(addCounter(size)));
  });
}

Polynomial Kernel::countOf(const Counters &counters) const {
  Polynomial count = 1;
  for (auto [counter, size] : llvm::enumerate(sizes))
    count = counters[counter] ? count * size : count;
  return count;
}

Polynomial Kernel::positionIn(ArrayRef<Counter> counters) const {
  Polynomial position;
  for (Counter counter : counters)
    position = position * sizes[counter] + Polynomial::counter(counter);
  return position;
}

int Kernel::rowOf(const Counters &counters) const {
  const auto *found =
      llvm::find_if(rows, [&](const CounterList &row) { return (setOf(row) & counters).any(); });
  return found == rows.end() ? -1 : static_cast<int>(found - rows.begin());
}

bool Kernel::admitsOuter(const Counters &counters) const {
  if (product || counters == setOf(outer))
    return !product;
  return rows.empty() && (counters & ~setOf(whole)).none() && !counters[whole.back()];
}

void Kernel::setOuter(const Counters &counters) {
  if (counters == setOf(outer))
    return;
  rows.push_back(llvm::filter_to_vector<4>(whole, [&](Counter one) { return !counters[one]; }));
  llvm::erase_if(outer, [&](Counter one) { return !counters[one]; });
}

//===--- Reshapes ---===//

void Kernel::split(Counter counter, const Polynomial &inner, const Polynomial &outerSize) {
  Counter high = addCounter(outerSize);
  sizes[counter] = inner;
  auto rewrite = [&](Polynomial &one) {
    one = one + one.stepOf(counter) * inner * Polynomial::counter(high);
  };
  for (Node &node : nodes) {
    rewrite(node.place);
    llvm::for_each(node.index, rewrite);
  }
  for (Store &store : stores)
    rewrite(store.place);
  auto insert = [&](CounterList &list) {
    if (auto *place = llvm::find(list, counter); place != list.end())
      list.insert(place, high);
  };
  insert(whole);
  insert(outer);
  llvm::for_each(rows, insert);
}

/// Whether `low` stays at least 0 and below `size`. A counter that runs past it is split there.
Kernel::Outcome Kernel::confine(const Polynomial &low, const Polynomial &size) {
  Polynomial least = low.stepOf(kNoCounter), most = least;
  for (const Polynomial::Term &term : low.terms()) {
    if (term.counter == kNoCounter)
      continue;
    Polynomial step = low.stepOf(term.counter), length = sizes[term.counter];
    std::optional<Polynomial> inner = size.dividedBy(step),
                              above = inner ? length.dividedBy(*inner) : std::nullopt;
    bool isFixed = product && (llvm::is_contained(productCounters, term.counter) ||
                               term.counter == whole.back());
    if (above && *above != 1 && !isFixed && sizes.size() < kMostCounters / 2) {
      split(term.counter, *inner, *above);
      return Outcome::Retry;
    }
    Polynomial &end = term.factor > 0 ? most : least;
    end = end + step * (length + -1);
    if (llvm::count_if(low.terms(),
                       [&](const auto &other) { return other.counter == term.counter; }) > 1 ||
        (!term.symbols.empty() && !inner))
      return Outcome::Failed;
  }
  bool fits = low == 0 || (least.constant() >= 0 && (size + most * -1).constant() > 0);
  return fits ? Outcome::Done : Outcome::Failed;
}

Kernel::Outcome Kernel::unflatten(Polynomial position, ArrayRef<Polynomial> shape,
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

void Kernel::seeThroughReshape(Node &read, Value operand, Symbols &symbols) {
  Polynomials from =
      read.isFlat ? Polynomials{symbols.countOf(read.source)} : symbols.shapeOf(read.source);
  Polynomials to = symbols.shapeOf(operand), index(to.size());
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
  read.source = operand;
}

//===--- Finishing ---===//

Node *Kernel::resolve(Node *node, Symbols &symbols) {
  while (node->kind == Node::Same)
    node = node->operands[0];
  if (node->phase >= 0)
    return node;
  if (node->kind == Node::Read) {
    node->kind = Node::Load;
    node->place =
        node->isFlat ? node->index[0] : positionOf(node->index, symbols.shapeOf(node->source));
    node->index.clear();
    node->source = originOf(node->source);
  }
  node->phase = 0;
  node->uses = node->place.counters();
  for (Node *&operand : node->operands) {
    operand = resolve(operand, symbols);
    node->uses |= operand->uses;
    node->phase = std::max(node->phase, operand->phase);
  }
  if (node->kind == Node::Reduce) {
    node->uses = setOf(outer);
    ++node->phase;
  }
  if (node->kind == Node::Product)
    node->uses = setOf(whole);
  return order.emplace_back(node);
}

void Kernel::finish(Symbols &symbols) {
  for (Store &store : stores)
    store.value = resolve(store.value, symbols);
}

} // namespace piton::nd
