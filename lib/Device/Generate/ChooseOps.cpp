// Chooses the vector ops, masks, repeats and strides for the work on each tile.
//
//   piton.local_map %y from(%x, %peak)       lt.brcb %blocks, %peak repeat(4)
//       ["each", "column"] shape(32, 50) =>  lt.sub %y, %x, %blocks mask(50) repeat(32)
//       { arith.subf }                           strides(1, 1, 0, 7, 7, 1)
//
// Operations.cpp has the ops for each scalar op, Steps.cpp their buffers and lanes, and Folds.cpp
// the reductions.

#include "Steps.h"
#include "piton/Device/Passes.h"

#include "mlir/IR/IRMapping.h"

namespace piton::device {

#define GEN_PASS_DEF_CHOOSEOPSPASS
#include "piton/Device/Passes.h.inc"

/// Between a type and the one that it is held in.
static Expr convertHeld(LtBuilder &e, const Expr &x, Type from, Type to) {
  if (from == to)
    return x;
  return to.isInteger(1) ? x != 0 : e.typed(x, from).to(to);
}

static void lowerToScalarLoop(LtBuilder &e, LocalMapOp map, const Area &area) {
  Block &body = map.getBody().front();
  e.forEach(0, area.rows, 1, "i", [&](const Expr &row) {
    e.forEach(0, area.columns, 1, "j", [&](const Expr &column) {
      std::array<Expr, 4> positions = {row * area.pitch + column, column, row, 0};
      IRMapping values;
      for (auto [argument, view, role] :
           llvm::zip_equal(body.getArguments(), map.getSources(), rolesOf(map))) {
        Expr held = e.get(view, positions[llvm::to_underlying(role)]);
        values.map(argument,
                   e.value(convertHeld(e, held, lt::elementOf(view), argument.getType())));
      }
      for (Operation &scalar : body.without_terminator())
        e.clone(scalar, values);
      Value result = values.lookupOrDefault(body.back().getOperand(0));
      e.set(map.getDst(), positions[0],
            convertHeld(e, e(result), result.getType(), lt::elementOf(map.getDst())));
    });
  });
}

static bool runsOnVectorPipe(LocalMapOp map) {
  Block &body = map.getBody().front();
  // The vector pipe can copy and cast 64-bit integers, but not broadcast them.
  auto isBroadcastWord = [&](Value value) {
    auto argument = dyn_cast<BlockArgument>(value);
    bool varies = value.getParentBlock() == &body &&
                  (argument ? rolesOf(map)[argument.getArgNumber()] == Role::Each
                            : !matchPattern(value, m_Constant()));
    return value.getType().isInteger(64) && !varies;
  };
  return llvm::all_of(body, [&](Operation &op) {
    return (isa<LocalYieldOp>(op) || hasVectorForm(&op)) &&
           llvm::none_of(op.getOperands(), isBroadcastWord);
  });
}

static void lowerMap(LocalMapOp map) {
  LtBuilder e(map);
  Area area = Area::of(e, map);
  if (!runsOnVectorPipe(map))
    return lowerToScalarLoop(e, map, area);

  SmallVector<Role> roles = rolesOf(map);
  auto elementOf = [&](Value view, const Expr &at) {
    StringRef name = sourceName(view.getLoc());
    return e.named(e.get(view, at), name.consume_back("s") ? name : "element");
  };
  Exprs singles;
  for (auto [view, role] : llvm::zip_equal(map.getSources(), roles))
    singles.push_back(role == Role::One ? elementOf(view, 0) : Expr());
  // With no row given, it takes them all at once.
  auto emit = [&](std::optional<Expr> row) {
    Steps steps(e, row ? area.row() : area);
    DenseMap<Value, Value> parts;
    auto partOf = [&](Value view) {
      Value &part = parts[view];
      return part = part ? part : e.from(view, row ? *row * area.pitch : 0);
    };
    SmallVector<Operand> sources;
    for (auto [view, role, single] : llvm::zip_equal(map.getSources(), roles, singles)) {
      if (role == Role::One || (role == Role::Column && row))
        sources.push_back(
            {lt::elementOf(view), role == Role::One ? single : elementOf(view, *row)});
      else
        sources.push_back(
            steps.source(role == Role::Each ? partOf(view) : view, row ? Role::Each : role));
    }
    Operand result = lowerBody(steps, map.getBody().front(), sources, lt::elementOf(map.getDst()));
    steps.emit(result, partOf(map.getDst()));
  };
  bool broadcasts = llvm::is_contained(roles, Role::Row) || llvm::is_contained(roles, Role::Column);
  if (!area.isShort() || (broadcasts && area.rows.is(1)))
    e.forEach(0, area.rows, 1, kLongRowCounter, [&](const Expr &row) { emit(row); });
  else
    emit(std::nullopt);
}

/// Moves the body of `next` into the loop of an earlier map over the same long rows. Each round of
/// that map writes only its own row, which is all that the same round of `next` can read of it.
static scf::ForOp joinRowLoops(scf::ForOp earlier, scf::ForOp next) {
  if (earlier->getBlock() != next->getBlock())
    return next;
  auto between = llvm::make_range(std::next(earlier->getIterator()), next->getIterator());
  if (!llvm::all_of(between, [](Operation &op) {
        return isa<lt::AllocOp, lt::AllocTensorOp>(op) || isPure(&op);
      }))
    return next;
  for (Operation &op : llvm::make_early_inc_range(between))
    op.moveBefore(earlier);
  next.getInductionVar().replaceAllUsesWith(earlier.getInductionVar());
  for (Operation &op : llvm::make_early_inc_range(next.getBody()->without_terminator()))
    op.moveBefore(earlier.getBody()->getTerminator());
  next.erase();
  return earlier;
}

/// The first loop over long rows among the ops that have been built after `before` for `op`.
static scf::ForOp rowLoopFor(Operation *op, Operation *before) {
  for (Operation *made = before ? before->getNextNode() : &op->getBlock()->front(); made != op;
       made = made->getNextNode())
    if (auto loop = dyn_cast<scf::ForOp>(made))
      return sourceName(loop.getInductionVar().getLoc()) == kLongRowCounter ? loop : nullptr;
  return nullptr;
}

static LogicalResult verifyTypes(Operation *op) {
  auto holds = [](Value view, Type element) {
    return isa<lt::LocalTensorType>(view.getType()) && element.isSignlessIntOrFloat() &&
           llvm::is_contained({element, heldType(element)}, lt::elementOf(view));
  };
  bool fits = true;
  if (auto fold = dyn_cast<LocalFoldOp>(op)) {
    Builder types(op);
    auto source = dyn_cast<lt::LocalTensorType>(fold.getSource().getType());
    Type element = source ? source.getElementType() : types.getNoneType();
    bool isForFloats = stringifyEnum(fold.getKind()).ends_with("f");
    fits = holds(fold.getDst(), fold.getIndex() ? types.getI32Type() : element) &&
           (element.isF32() ? isForFloats || fold.getKind() <= vector::CombiningKind::MUL
                            : element.isSignlessInteger() && !element.isInteger(1) && !isForFloats);
  } else {
    auto map = cast<LocalMapOp>(op);
    Block &body = map.getBody().front();
    fits = holds(map.getDst(), body.back().getOperand(0).getType()) &&
           llvm::all_of_zip(map.getSources(), body.getArgumentTypes(), holds);
  }
  return fits ? success() : op->emitOpError("needs local tensors that hold its elements");
}

LogicalResult chooseOps(func::FuncOp kernel) {
  SmallVector<Operation *> ops;
  kernel.walk([&](Operation *op) {
    if (isa<LocalMapOp, LocalFoldOp>(op))
      ops.push_back(op);
  });
  scf::ForOp lastMap;
  Value lastRows;
  for (Operation *op : ops) {
    if (failed(verifyTypes(op)))
      return failure();
    Operation *before = op->getPrevNode();
    isa<LocalMapOp>(op) ? lowerMap(cast<LocalMapOp>(op)) : lowerFold(cast<LocalFoldOp>(op));
    scf::ForOp loop = rowLoopFor(op, before);
    Value rows =
        isa<LocalMapOp>(op) ? cast<LocalMapOp>(op).getRows() : cast<LocalFoldOp>(op).getRows();
    if (std::exchange(lastRows, rows) == rows && loop && lastMap)
      loop = joinRowLoops(lastMap, loop);
    lastMap = isa<LocalMapOp>(op) ? loop : nullptr;
    op->erase();
  }
  if (!ops.empty())
    tidy(kernel);
  return success();
}

namespace {

struct ChooseOps : impl::ChooseOpsPassBase<ChooseOps> {
  void runOnOperation() override {
    for (auto function : getOperation().getOps<func::FuncOp>())
      if (failed(chooseOps(function)))
        return signalPassFailure();
  }
};

} // namespace
} // namespace piton::device
