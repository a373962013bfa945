// Builds the loops of a nest, and the code for its nodes inside them.

#include "NestEmitter.h"
#include "piton/Codegen/Costs.h"

namespace piton::kernel {

void emitNest(const LoopNest &nest, KernelContext &context) {
  if (auto pad = nest.stores[0].tensor.getDefiningOp<PadOp>())
    fillBorder(pad, context);
  if (nest.countOf(setOf(nest.outerLoops)) == 0)
    return;
  NestEmitter loops(nest, context);
  if (nest.product)
    return emitMatmul(loops);
  if (nest.rows.empty())
    return emitElementwise(loops);
  // There may be very many rows with nothing in them.
  Expr writes = false;
  for (const Store &store : nest.stores)
    writes = writes | (piton::countOf(context.sizesOf(store.tensor)) != 0);
  auto *emit = context.schedule.getStrategy() == Strategy::Columns ? emitColumns : emitRows;
  context.e.when(writes, [&] { emit(loops); });
}

NestEmitter::NestEmitter(const LoopNest &nest, KernelContext &context)
    : nest(nest), context(context), e(context.e), at(nest.sizes.size(), 0) {
  for (const Polynomial &size : nest.sizes)
    sizes.push_back(context.evaluate(size));
  for (Node *node : nest.order) {
    if (node->kind == Node::Load && !node->isFactor && nest.symbols.countOf(node->source) == 1)
      known[node] =
          fromMemory(e.load(memoryType(node->type), context.addressOf(node->source)), node->type);
    else if (node->kind == Node::Load || node->kind == Node::Index)
      addWalk(node, node->position,
              node->kind == Node::Load ? context.addressOf(node->source) : Address());
  }
  for (const Store &store : nest.stores)
    addWalk(&store, store.position, context.addressOf(store.tensor));
  if (context.isPlain())
    return;
  for (const LoopList &row : nest.rows)
    mergeAtRunTime(row);
  mergeAtRunTime(mergeableOuterLoops(nest));
}

void NestEmitter::addWalk(const void *key, const Polynomial &position, Address base) {
  Walk walk{base, context.evaluate(position.stepOf(kNoLoop)), {}};
  for (Loop loop : llvm::seq<Loop>(nest.sizes.size()))
    walk.steps.push_back(context.evaluate(position.stepOf(loop)));
  walks[key] = walk;
}

/// A loop that merges gives its size to the innermost of its run, and keeps the size 1.
void NestEmitter::mergeAtRunTime(ArrayRef<Loop> loops) {
  Loop innermost = kNoLoop, previous = kNoLoop;
  Expr merges;
  for (Loop loop : llvm::reverse(loops)) {
    std::optional<Conditions> conditions =
        previous == kNoLoop ? std::nullopt : conditionsToMerge(nest, loop, previous);
    previous = loop;
    if (!conditions) {
      innermost = loop;
      merges = true;
      continue;
    }
    for (const auto &[step, span] : *conditions)
      merges = merges & (context.evaluate(step) == context.evaluate(span));
    sizes[innermost] = sizes[innermost] * select(merges, sizes[loop], 1);
    sizes[loop] = select(merges, 1, sizes[loop]);
  }
}

//===--- Loops ---===//

Loop NestEmitter::addLoop(const Expr &size) {
  sizes.push_back(size);
  at.push_back(0);
  return static_cast<Loop>(sizes.size()) - 1;
}

Expr NestEmitter::countOf(ArrayRef<Loop> loops) const {
  return piton::countOf(llvm::map_to_vector<4>(loops, [&](Loop loop) { return sizes[loop]; }));
}

Expr NestEmitter::positionIn(ArrayRef<Loop> loops) const {
  Expr position = 0;
  for (Loop loop : loops)
    position = position * sizes[loop] + at[loop];
  return position;
}

void NestEmitter::moveTo(ArrayRef<Loop> loops, Expr position) {
  for (Loop loop : llvm::reverse(loops))
    std::tie(position, at[loop]) =
        loop == loops.front() ? std::pair(Expr(0), position) : divide(position, sizes[loop]);
}

Expr NestEmitter::workFor(const Expr &elements) const {

  int64_t accesses =
      llvm::count_if(nest.order, [](Node *node) { return node->kind == Node::Load; }) +
      std::ssize(nest.stores);
  return elements * (nest.cost + kMemoryCost * accesses) / 8 + 8;
}

Expr NestEmitter::rowsOfTile(Loop loop, const Expr &length) const {
  if (loop == kNoLoop || context.isPlain())
    return 1;
  ArrayRef<int64_t> tile = context.schedule.getTile();
  Expr rows = length.isLiteral() ? tile[0] : tile[0] * tile[1] / max(length, 1);
  return max(min(rows, sizes[loop]), 1);
}

void NestEmitter::forEachRunOfPart(ArrayRef<Loop> loops, function_ref<void(ArrayRef<Expr>)> body) {
  context.parallel(countOf(loops), 0, [&](const Expr &begin, const Expr &end) {
    e.loopWhile(
        e.typed(begin, e.getI64Type()), [&](ArrayRef<Expr> next) { return next[0] < end; },
        [&](ArrayRef<Expr> next) {
          moveTo(loops, next[0]);
          Exprs lengths(loops.size(), 1);
          lengths.back() = min(sizes[loops.back()] - at[loops.back()], end - next[0]);
          forgetValues();
          body(lengths);
          return Exprs{next[0] + lengths.back()};
        });
  });
}

void NestEmitter::forEachTile(ArrayRef<Loop> loops, ArrayRef<Expr> tile, const Expr &work,
                              function_ref<void()> prepare,
                              function_ref<void(ArrayRef<Expr>)> body) {
  if (context.part) {
    if (prepare)
      prepare();
    return forEachRunOfPart(loops, body);
  }
  Exprs tiles;
  for (auto [loop, length] : llvm::zip_equal(loops, tile))
    tiles.push_back(length.is(1) ? sizes[loop] : ceilDiv(sizes[loop], length));
  context.parallel(piton::countOf(tiles), work, [&](const Expr &begin, const Expr &end) {
    if (prepare)
      prepare();
    e.loop(begin, end, 1, [&](Expr rest) {
      Exprs lengths(tile);
      for (size_t position = loops.size(); position-- > 0;) {
        Loop loop = loops[position];
        Expr number = rest;
        if (position > 0)
          std::tie(rest, number) = divide(rest, tiles[position]);
        at[loop] = tiles[position].is(1) ? 0 : number * tile[position];
        if (!tile[position].is(1) && !(sizes[loop].isLiteral() && tile[position].isLiteral() &&
                                       (sizes[loop] % tile[position]).is(0)))
          lengths[position] = min(sizes[loop] - at[loop], tile[position]);
      }
      forgetValues();
      body(lengths);
    });
  });
  for (Loop loop : loops)
    at[loop] = 0;
}

void NestEmitter::advance(Loop loop, const Expr &length, function_ref<void()> body) {
  if (loop == kNoLoop)
    return body();
  Expr first = at[loop];
  e.loop(0, length, 1, [&](const Expr &offset) {
    at[loop] = first + offset;
    forgetValues();
    body();
  });
  at[loop] = first;
  forgetValues();
}

Exprs NestEmitter::reduceLanes(Loop loop, const Expr &count, ArrayRef<vector::CombiningKind> kinds,
                               function_ref<Exprs()> body) {
  forgetValues();
  Exprs results = e.reduceLanes(count, 0, kinds, [&] {
    lanes = loop;
    laneBody = e.getBlock();
    return body();
  });
  lanes = kNoLoop;
  laneBody = nullptr;
  forgetValues();
  return results;
}

void NestEmitter::runLanes(Loop loop, const Expr &count, function_ref<void()> body) {
  reduceLanes(loop, count, {}, [&] {
    body();
    return Exprs();
  });
}

//===--- Nodes ---===//

Expr NestEmitter::positionOf(const Walk &walk) const {
  Expr position = walk.start;
  for (auto [step, loop] : llvm::zip(walk.steps, at))
    position = step.is(0) || loop.is(0) ? position : position + loop * step;
  return position;
}

Address NestEmitter::addressOf(const void *nodeOrStore, Type element) {
  const Walk &walk = walkOf(nodeOrStore);
  return outsideLanes([&] { return walk.base + positionOf(walk) * bytesOf(element); });
}

Expr NestEmitter::valueOf(Node *node) {
  if (known.contains(node) || values.contains(node))
    return known.contains(node) ? known.at(node) : values.at(node);
  Expr value = variesByLane(node) ? compute(node) : outsideLanes([&] { return compute(node); });
  return values[node] = e.typed(value, node->type);
}

/// The bytes from lane 0's element to each lane's, in 32 bits if the tensor is known to be small.
Expr NestEmitter::laneOffsets(const Expr &step, Value tensor, Type element, const Expr &extra) {
  std::optional<int64_t> count = nest.symbols.countOf(tensor).constant();
  bool isSmall = count && *count <= INT32_MAX / bytesOf(element);
  bool isNear = extra.is(0) && isWithin(step, -4, 4).isTrue();
  unsigned width = isSmall || isNear ? 32 : 64;
  Expr own = step.is(0) ? 0 : e.laneIndex(width) * (step * bytesOf(element)).toInt(width);
  return extra.is(0) ? own : own + extra.toInt(width) * bytesOf(element);
}

Expr NestEmitter::load(Node *node) {
  Type type = memoryType(node->type);
  Address from = addressOf(node, type);
  Expr varying = 0;
  for (auto [operand, scale] : llvm::zip_equal(node->operands, node->index)) {
    Expr index = valueOf(operand);
    if (variesByLane(operand))
      varying = varying + index * context.evaluate(scale);
    else
      from = outsideLanes([&] { return from + index * context.evaluate(scale) * bytesOf(type); });
  }
  Expr mask = node->mask ? valueOf(node->mask) : true;
  // A load that is masked off still looks for its page, which takes long if there is none.
  if (node->mask && !variesByLane(node->mask))
    from.offset = outsideLanes([&] { return select(mask, from.offset, 0); });
  if (!variesByLane(node))
    return e.load(type, from, mask);
  const Expr &step = walkOf(node).steps[lanes];
  if (!varying.is(0) || !nest.isDense(node, lanes) || (node->mask && !step.is(1)))
    return e.load(type, from, mask, laneOffsets(step, node->source, type, varying));
  if (step.is(1))
    return e.read(type, from, {}, mask);
  // A `?` that turns out to be 1 gives all lanes one element.
  Expr first = outsideLanes([&] { return e.load(type, from); });
  Expr moves = outsideLanes([&] { return step != 0; });
  return select(moves, e.read(type, from, {}, moves), first);
}

void NestEmitter::prefetch(Node *node, function_ref<Expr()> bytesAhead) {
  if (context.isPlain() || !nest.isDense(node, lanes) || !node->operands.empty())
    return;
  Address here = addressOf(node, node->type);
  e.prefetch(outsideLanes([&] { return here + bytesAhead(); }), bytesOf(node->type));
}

Expr NestEmitter::compute(Node *node) {
  if (auto ready = staged.find(node); ready != staged.end())
    return fromMemory(e.read(memoryType(ready->second.second), ready->second.first), node->type)
        .to(node->type);
  if (node->kind == Node::Load)
    return fromMemory(load(node), node->type);
  Exprs operands =
      llvm::map_to_vector<4>(node->operands, [&](Node *operand) { return valueOf(operand); });
  switch (node->kind) {
  case Node::Scalar:
    return context.scalar(node->source);
  case Node::Constant:
    return e.make<arith::ConstantOp>(node->constant);
  case Node::Combine:
    return operands.empty() ? e.identity(node->combiner, node->type)
                            : combine(node->combiner, operands[0], operands[1]);
  case Node::MultiplyAdd:
    return multiplyAdd(context.target, operands[0], operands[1], operands[2]);
  case Node::Choose:
    return select(operands[0], operands[1], operands[2]);
  case Node::Index: {
    const Walk &walk = walkOf(node);
    unsigned width = node->type.getIntOrFloatBitWidth();
    Expr first = e.typed(positionOf(walk).toInt(width), node->type);
    return !variesByLane(node) ? first
                               : first + e.laneIndex(width) * walk.steps[lanes].toInt(width);
  }
  default: {
    assert(node->kind == Node::Apply && "reductions and products are known or staged");
    Operation *twin = e.insert(node->op->cloneWithoutRegions());
    twin->setOperands(e.values(operands));
    twin->getResult(0).setType(node->type);
    return e(twin->getResult(0));
  }
  }
}

void NestEmitter::write(ArrayRef<const Store *> stores) {
  Exprs computed = llvm::map_to_vector<4>(
      stores, [&](const Store *store) { return toMemory(valueOf(store->value)); });
  for (auto [store, value] : llvm::zip_equal(stores, computed)) {
    Type type = value.type();
    Address to = addressOf(store, type);
    if (lanes != kNoLoop && walkOf(store).steps[lanes].is(1)) {
      e.write(store->adds ? e.read(type, to) + value : value, to);
      continue;
    }
    Expr offsets =
        lanes == kNoLoop ? Expr() : laneOffsets(walkOf(store).steps[lanes], store->tensor, type);
    e.store(store->adds ? e.load(type, to, true, offsets) + value : value, to, true, offsets);
  }
}

void NestEmitter::writeOutsideRows() {
  write(llvm::filter_to_vector(llvm::make_pointer_range(nest.stores), [&](const Store *store) {
    return nest.rowOf(store->position.loops()) < 0;
  }));
}

} // namespace piton::kernel
