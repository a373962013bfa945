// A kernel's loops, and the code for its nodes inside them.

#include "Nest.h"

namespace piton::nd {

Nest::Nest(Kernel &kernel, Storage &storage)
    : kernel(kernel), storage(storage), e(storage.e), outer(kernel.outer), rows(kernel.rows),
      at(kernel.sizes.size(), 0) {
  for (const Polynomial &size : kernel.sizes)
    sizes.push_back(storage.evaluate(size));
  for (Node *node : kernel.order) {
    bool isDirect = kernel.product && llvm::is_contained(kernel.product->operands, node);
    if (node->kind == Node::Load && storage.symbols.countOf(node->source) == 1 && !isDirect)
      known[node] = storage.scalarOf(node->source);
    else if (node->kind == Node::Load || node->kind == Node::Index)
      addWalk(node, node->place,
              node->kind == Node::Load ? storage.addressOf(node->source) : Address());
  }
  for (const Store &store : kernel.stores)
    addWalk(&store, store.place, storage.addressOf(store.tensor));
  if (storage.plain)
    return;

  // A reduction may take its row in any order, so it takes the order of memory.
  for (CounterList &row : rows) {
    auto isOnRow = [&](const Store &store) { return (store.place.counters() & setOf(row)).any(); };
    auto denseLoads = [&](Counter counter) {
      return llvm::count_if(kernel.order, [&](Node *node) { return isDense(node, counter); });
    };
    if (llvm::none_of(kernel.stores, isOnRow))
      llvm::stable_sort(row, [&](Counter a, Counter b) { return denseLoads(a) < denseLoads(b); });
    merge(row);
  }
  // The last loop of a product is its columns.
  Counter columns = kernel.product ? outer.pop_back_val() : kNoCounter;
  merge(outer);
  if (kernel.product)
    outer.push_back(columns);
}

void Nest::addWalk(const void *key, const Polynomial &place, Address base) {
  Walk walk{base, storage.evaluate(place.stepOf(kNoCounter)), {}};
  for (Counter counter : llvm::seq<Counter>(kernel.sizes.size()))
    walk.steps.push_back(storage.evaluate(place.stepOf(counter)));
  walks[key] = walk;
}

void Nest::merge(CounterList &counters) {
  SmallVector<Polynomial, 4> places;
  for (Node *node : kernel.order)
    if (walks.contains(node))
      places.push_back(node->place);
  for (const Store &store : kernel.stores)
    places.push_back(store.place);

  Counter inner = kNoCounter, previous = kNoCounter;
  Expr isUnbroken = true;
  for (Counter counter : llvm::to_vector(llvm::reverse(counters))) {
    Expr follows = previous == kNoCounter ? false : isUnbroken;
    for (const Polynomial &place : places) {
      if (follows.isFalse())
        break;
      Polynomial step = place.stepOf(counter),
                 span = place.stepOf(previous) * kernel.sizes[previous];
      if (step != span)
        follows =
            follows &
            (step == 0 || span == 0 ? false : storage.evaluate(step) == storage.evaluate(span));
    }
    previous = counter;
    if (follows.isFalse()) {
      inner = counter;
      isUnbroken = true;
      continue;
    }
    sizes[inner] = sizes[inner] * select(follows, sizes[counter], 1);
    sizes[counter] = select(follows, 1, sizes[counter]);
    isUnbroken = follows;
    if (follows.isTrue())
      llvm::erase(counters, counter);
  }
}

bool Nest::isDense(const Node *load, Counter counter) const {
  return load->kind == Node::Load && counter < std::ssize(kernel.sizes) &&
         storage.symbols.isFlag(load->place.stepOf(counter));
}

//===--- Loops ---===//

Counter Nest::addCounter(const Expr &size) {
  sizes.push_back(size);
  at.push_back(0);
  return static_cast<Counter>(sizes.size()) - 1;
}

Expr Nest::countOf(ArrayRef<Counter> counters) const {
  return nd::countOf(
      llvm::map_to_vector<4>(counters, [&](Counter counter) { return sizes[counter]; }));
}

Expr Nest::positionIn(ArrayRef<Counter> counters) const {
  Expr position = 0;
  for (Counter counter : counters)
    position = position * sizes[counter] + at[counter];
  return position;
}

/// For numbers of at least 0, for which unsigned division is cheaper.
static std::pair<Expr, Expr> divide(const Expr &number, const Expr &divisor) {
  if (divisor.is(1))
    return {number, 0};
  Expr quotient = (number.asUnsigned() / divisor).asUnsigned(false);
  return {quotient, number - quotient * divisor};
}

void Nest::moveTo(ArrayRef<Counter> counters, Expr position) {
  for (Counter counter : llvm::reverse(counters))
    std::tie(position, at[counter]) = counter == counters.front()
                                          ? std::pair(Expr(0), position)
                                          : divide(position, sizes[counter]);
}

int64_t Nest::pieceOf(const Expr &size, int64_t about) {
  constexpr int64_t kWholeRegisters = 64;
  int64_t length = size.constant().value_or(0);
  if (length > 0 && length <= 2 * about)
    return length;
  for (int64_t piece = about; length > 0 && piece <= 2 * about; piece += kWholeRegisters)
    if (length % piece == 0)
      return piece;
  return about;
}

Expr Nest::workFor(const Expr &elements) const {
  // An access to memory beyond the first cache takes about as long as three instructions.
  int64_t accesses =
      llvm::count_if(kernel.order, [](Node *node) { return node->kind == Node::Load; }) +
      std::ssize(kernel.stores);
  return elements * (kernel.cost + 3 * accesses) / 8 + 8;
}

void Nest::forEachTile(ArrayRef<Counter> counters, ArrayRef<Expr> tile, const Expr &work,
                       function_ref<void()> prepare, function_ref<void(ArrayRef<Expr>)> body) {
  Exprs tiles;
  for (auto [counter, length] : llvm::zip_equal(counters, tile))
    tiles.push_back(length.is(1) ? sizes[counter] : ceilDiv(sizes[counter], length));
  storage.parallel(nd::countOf(tiles), work, [&](const Expr &begin, const Expr &end) {
    if (prepare)
      prepare();
    e.loop(begin, end, 1, [&](Expr rest) {
      Exprs lengths(tile);
      for (size_t position = counters.size(); position-- > 0;) {
        Counter counter = counters[position];
        Expr number = rest;
        if (position > 0)
          std::tie(rest, number) = divide(rest, tiles[position]);
        at[counter] = tiles[position].is(1) ? 0 : number * tile[position];
        if (!tile[position].is(1) && !(sizes[counter].isLiteral() && tile[position].isLiteral() &&
                                       (sizes[counter] % tile[position]).is(0)))
          lengths[position] = min(sizes[counter] - at[counter], tile[position]);
      }
      forget();
      body(lengths);
    });
  });
  for (Counter counter : counters)
    at[counter] = 0;
}

void Nest::advance(Counter counter, const Expr &length, function_ref<void()> body) {
  if (counter == kNoCounter)
    return body();
  Expr first = at[counter];
  e.loop(0, length, 1, [&](const Expr &offset) {
    at[counter] = first + offset;
    forget();
    body();
  });
  at[counter] = first;
  forget();
}

Exprs Nest::runLanes(Counter counter, const Expr &count, ArrayRef<vector::CombiningKind> kinds,
                     function_ref<Exprs()> body) {
  forget();
  Exprs results = e.reduceLanes(count, 0, kinds, [&] {
    lane = counter;
    laneBody = e.getBlock();
    return body();
  });
  lane = kNoCounter;
  laneBody = nullptr;
  forget();
  return results;
}

//===--- Nodes ---===//

Address Nest::outside(function_ref<Address()> build) {
  OpBuilder::InsertionGuard restore(e);
  if (laneBody)
    e.setInsertionPoint(laneBody->getParentOp());
  return build();
}

Expr Nest::positionOf(const Walk &walk) const {
  Expr position = walk.start;
  for (auto [step, counter] : llvm::zip(walk.steps, at))
    position = step.is(0) || counter.is(0) ? position : position + counter * step;
  return position;
}

Address Nest::addressOf(const void *nodeOrStore, Type element) {
  const Walk &walk = walkOf(nodeOrStore);
  return outside([&] { return walk.base + positionOf(walk) * bytesOf(element); });
}

Expr Nest::valueOf(Node *node) {
  if (known.contains(node) || values.contains(node))
    return known.contains(node) ? known.at(node) : values.at(node);
  Expr value;
  if (lane != kNoCounter && node->uses[lane])
    value = compute(node);
  else
    outside([&] { return value = compute(node), Address(); });
  return values[node] = e.typed(value, node->type);
}

/// The bytes from lane 0's element to each lane's, in 32 bits if the tensor is known to be small.
Expr Nest::laneOffsets(const Expr &step, Value tensor, Type element, const Expr &extra) {
  std::optional<int64_t> count = storage.symbols.countOf(tensor).constant();
  bool isSmall = count && *count <= INT32_MAX / bytesOf(element);
  bool isNear = extra.is(0) && isWithin(step, -4, 4).isTrue();
  unsigned width = isSmall || isNear ? 32 : 64;
  Expr own = step.is(0) ? 0 : e.laneIndex(width) * (step * bytesOf(element)).toInt(width);
  return extra.is(0) ? own : own + extra.toInt(width) * bytesOf(element);
}

Expr Nest::load(Node *node) {
  Type type = memoryType(node->type);
  Address from = addressOf(node, type);
  Expr varying = 0;
  for (auto [operand, scale] : llvm::zip_equal(node->operands, node->index)) {
    Expr index = valueOf(operand);
    if (lane != kNoCounter && operand->uses[lane])
      varying = varying + index * storage.evaluate(scale);
    else
      from = outside([&] { return from + index * storage.evaluate(scale) * bytesOf(type); });
  }
  if (lane == kNoCounter || !node->uses[lane])
    return e.load(type, from);
  const Expr &step = walkOf(node).steps[lane];
  if (!varying.is(0) || !isDense(node, lane))
    return e.load(type, from, true, laneOffsets(step, node->source, type, varying));
  if (step.is(1))
    return e.read(type, from);
  // A `?` that turns out to be 1 gives all lanes one element.
  Expr first, moves;
  outside([&] { return first = e.load(type, from), moves = step != 0, Address(); });
  return select(moves, e.read(type, from, {}, moves), first);
}

void Nest::prefetch(Node *node, function_ref<Expr()> bytesAhead) {
  if (storage.plain || !isDense(node, lane) || !node->operands.empty())
    return;
  Address here = addressOf(node, node->type);
  e.prefetch(outside([&] { return here + bytesAhead(); }), bytesOf(node->type));
}

Expr Nest::compute(Node *node) {
  if (auto ready = staged.find(node); ready != staged.end())
    return fromMemory(e.read(memoryType(ready->second.second), ready->second.first), node->type)
        .to(node->type);
  if (node->kind == Node::Load)
    return fromMemory(load(node), node->type);
  Exprs operands =
      llvm::map_to_vector<4>(node->operands, [&](Node *operand) { return valueOf(operand); });
  switch (node->kind) {
  case Node::Scalar:
    return e(storage.scalars.lookup(node->source));
  case Node::Constant:
    return e.make<arith::ConstantOp>(node->constant);
  case Node::Combine:
    return operands.empty() ? e.identity(node->combiner, node->type)
                            : combine(node->combiner, operands[0], operands[1]);
  case Node::Index: {
    const Walk &walk = walkOf(node);
    unsigned width = node->type.getIntOrFloatBitWidth();
    Expr first = e.typed(positionOf(walk).toInt(width), node->type);
    return lane == kNoCounter || !node->uses[lane]
               ? first
               : first + e.laneIndex(width) * walk.steps[lane].toInt(width);
  }
  default: {
    assert(node->kind == Node::Apply && "reductions and products are known or staged");
    Operation *twin = e.insert(node->op->cloneWithoutRegions());
    twin->setOperands(e.values(operands));
    return e(twin->getResult(0));
  }
  }
}

void Nest::write(ArrayRef<const Store *> stores) {
  Exprs computed = llvm::map_to_vector<4>(
      stores, [&](const Store *store) { return toMemory(valueOf(store->value)); });
  for (auto [store, value] : llvm::zip_equal(stores, computed)) {
    Type type = value.type();
    Address to = addressOf(store, type);
    if (lane != kNoCounter && walkOf(store).steps[lane].is(1)) {
      e.write(store->adds ? e.read(type, to) + value : value, to);
      continue;
    }
    Expr offsets =
        lane == kNoCounter ? Expr() : laneOffsets(walkOf(store).steps[lane], store->tensor, type);
    e.store(store->adds ? e.load(type, to, true, offsets) + value : value, to, true, offsets);
  }
}

//===--- Kernels ---===//

/// The variable that a kernel's root goes to next, if the kernel could write it in place.
static CoreAssignOp assignmentOf(const Kernel &kernel) {
  Operation *next = kernel.root->getNextNode();
  auto assign = dyn_cast<CoreAssignOp>(next);
  return assign && assign.getInputs()[0] == kernel.root->getResult(0) && kernel.rows.empty()
             ? assign
             : nullptr;
}

/// A variable is written in place if nothing sees it but reads of the same element that end here.
static void reuseVariable(Kernel &kernel, Storage &storage, CoreAssignOp assign) {
  const Store &store = kernel.stores.front();
  SetVector<Value> ending;
  for (Node *node : kernel.order)
    if (node->kind == Node::Load && node->source.getDefiningOp<CoreReadOp>() &&
        storage.diesHere(node->source))
      ending.insert(node->source);
  for (Node *node : kernel.order)
    if (node->kind == Node::Load && (node->place != store.place || !node->operands.empty()))
      ending.remove(node->source);
  Emitter &e = storage.e;
  Exprs arguments = {assign.getStaticNumbers()[0], storage.bytesOf(store.tensor), ending.size()};
  for (Value snapshot : ending)
    arguments.push_back(e(storage.addressOf(snapshot).buffer));
  storage.define(store.tensor,
                 e.call("variable_for_update", arguments, {}, e.bufferType()).getResult(), true);
}

void emitKernel(Kernel &kernel, Storage &storage) {
  auto update = dyn_cast<CoreUpdateOp>(kernel.root);
  for (const Store &store : kernel.stores) {
    bool isRoot = &store == kernel.stores.begin();
    if (isRoot && update && update.getInputs().size() > 1)
      storage.takeOver(store.tensor, update.getInputs()[1]);
    else if (CoreAssignOp assign = isRoot && !update ? assignmentOf(kernel) : nullptr)
      reuseVariable(kernel, storage, assign);
    else
      storage.allocate(store.tensor);
  }
  if (kernel.countOf(setOf(kernel.outer)) == 0)
    return;
  Nest nest(kernel, storage);
  if (kernel.product)
    return emitProduct(nest);
  if (kernel.rows.empty())
    return emitMap(nest);
  // There may be very many rows with nothing in them.
  Expr writes = false;
  for (const Store &store : kernel.stores)
    writes = writes | (storage.bytesOf(store.tensor) != 0);
  storage.e.when(writes, [&] { emitReductions(nest); });
}

} // namespace piton::nd
