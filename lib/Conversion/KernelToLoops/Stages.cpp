// The strategies `together` and `chain`, for kernels that consist of others.

#include "KernelEmitter.h"
#include "piton/TensorOpt/Chain.h"

namespace piton::kernel {

/// `between` has the buffers of the tensors that only the stages see.
KernelContext KernelEmitter::contextOf(StageEmitter &stage, KernelContext &outer,
                                       const llvm::SmallBitVector &packed,
                                       const DenseMap<Value, Value> &between) {
  auto bufferOf = [&](Value value) {
    if (!isa<TensorType>(value.getType()))
      return outer.scalars().lookup(value);
    return between.lookup_or(value, outer.addressOf(value).buffer);
  };
  auto operands = llvm::map_to_vector(
      llvm::concat<Value>(stage.dispatch.getInputs(), stage.dispatch.getResults()), bufferOf);
  KernelEmitter &inner = *stage.kernel;
  KernelContext context(outer.e, target, inner.symbols, inner.kernel, operands);
  if (inner.nest && inner.nest->product) {
    auto argument = dyn_cast<BlockArgument>(stage.dispatch->getOperand(inner.rightArgument()));
    if (argument && packed[argument.getArgNumber()])
      context.panels = {operands[inner.rightArgument()]};
  }
  return context;
}

/// Makes one loop of several whose items do not depend on each other, in the place of the last.
static void mergeLoops(Emitter &e, ArrayRef<ParallelOp> loops) {
  Exprs starts = {0};
  Expr work = 0;
  for (ParallelOp loop : loops) {
    starts.push_back(starts.back() + e(loop.getCount()));
    work = max(work, e(loop.getWork()));
  }
  e.parallel(starts.back(), work, [&](const Expr &begin, const Expr &end) {
    for (auto [loop, start, next] : llvm::zip(loops, starts, llvm::drop_begin(starts))) {
      Expr from = max(begin, start) - start, to = min(end, next) - start;
      e.when(from < to, [&, &loop = loop] {
        IRRewriter rewriter(e);
        Block &body = loop->getRegion(0).front();
        SmallVector<Value> range = e.values({from, to});
        body.back().erase();
        rewriter.inlineBlockBefore(&body, e.getBlock(), e.getInsertionPoint(), range);
      });
    }
  });
  for (ParallelOp loop : loops)
    loop.erase();
}

void KernelEmitter::emitTogether(KernelContext &context, const llvm::SmallBitVector &packed) {
  Emitter &e = context.e;
  SmallVector<ParallelOp> loops;
  for (StageEmitter &stage : stages) {
    KernelContext inner = contextOf(stage, context, packed, DenseMap<Value, Value>());
    stage.kernel->emitOps(inner);
    // A small product has no such loop.
    if (auto loop = dyn_cast<ParallelOp>(*std::prev(e.getInsertionPoint()));
        loop && !llvm::is_contained(loops, loop))
      loops.push_back(loop);
  }
  if (loops.size() > 1)
    mergeLoops(e, loops);
}

void KernelEmitter::emitChain(KernelContext &context, const llvm::SmallBitVector &packed) {
  Emitter &e = context.e;
  DenseMap<Value, Value> between;
  auto links =
      llvm::map_to_vector(MutableArrayRef(stages).drop_back(),
                          [](StageEmitter &stage) -> Value { return stage.dispatch.getResult(0); });
  // Nothing touches them yet.
  for (Value link : links)
    between[link] = context.addressOf(kernel.getYielded()[0]).buffer;

  // Each part reads all of a right factor, so those are packed ahead.
  SmallVector<Address> panels;
  Expr rows, rowsOfMatrix, work = 0;
  for (StageEmitter &stage : stages) {
    KernelContext inner = contextOf(stage, context, packed, between);
    const LoopNest *own = stage.kernel->nest.get();
    if (&stage == stages.begin()) {
      Slabs slabs = *slabsOf(stage.kernel->kernel, own, stage.kernel->symbols);
      rows = inner.evaluate(slabs.all);
      rowsOfMatrix = inner.evaluate(slabs.ofMatrix);
    }
    if (own && own->product) {
      RightFactor factor(*own, inner.schedule,
                         [&](const Polynomial &number) { return inner.evaluate(number); });
      work = work +
             countOf(factor.depth) * factor.columns.size / target.lanesOf(bytesOf(factor.element));
      if (!inner.panels.buffer) {
        inner.panels = e.temporary(factor.packedBytes());
        factor.packAll(e, target, inner.addressOf(own->rightFactor()->source), inner.panels);
      }
    }
    panels.push_back(inner.panels);
  }

  Exprs rowBytes = llvm::map_to_vector<4>(links, [&](Value link) {
    return piton::countOf(context.sizesOf(link)) * bytesOf(getElementTypeOrSelf(link)) /
           max(rows, 1);
  });
  int64_t most = context.schedule.getTile()[0];
  Expr parts = ceilDiv(rowsOfMatrix, most), largest = min(rowsOfMatrix, most);
  context.parallel(rows / max(rowsOfMatrix, 1) * parts, largest * (work + rowBytes[0]),
                   [&](const Expr &begin, const Expr &end) {
                     auto buffers = llvm::map_to_vector(
                         rowBytes, [&](const Expr &bytes) { return e.temporary(largest * bytes); });
                     e.loop(begin, end, 1, [&](const Expr &number) {
                       auto [matrix, own] = divide(number, max(parts, 1));
                       Expr first = matrix * rowsOfMatrix + own * most;
                       // The stages address a whole tensor, of which only this part's rows exist.
                       for (auto [link, buffer, bytes] : llvm::zip_equal(links, buffers, rowBytes))
                         between[link] = e.pointer(buffer + -(first * bytes));
                       for (auto [stage, ownPanels] : llvm::zip_equal(stages, panels)) {
                         KernelContext inner = contextOf(stage, context, packed, between);
                         inner.panels = ownPanels;
                         inner.part = {first, first + min(rowsOfMatrix - own * most, most),
                                       max(rows, 1), most};
                         stage.kernel->emitOps(inner);
                       }
                     });
                   });
}

} // namespace piton::kernel
