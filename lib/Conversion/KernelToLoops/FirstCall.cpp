// The work on constants, which only the first call of a program does.
//
//   piton.dispatch @product ins(%x, @w)   =>   scf.if (piton.call "begin_once"(@done)) {
//                                                call @pack(@w, @panels)
//                                                piton.call "end_once"(@done)
//                                                piton.call "discard_pages"(@w)
//                                              }
//                                              the product of %x and @panels
//
// Compiled code does it, so it is as quick as any kernel, and works the same for cached code, for
// libraries and for other machines.

#include "FirstCall.h"
#include "piton/TensorOpt/Globals.h"

namespace piton::kernel {

void FirstCall::fillOnce(Emitter &e, memref::GlobalOp room, function_ref<void()> fill) {
  memref::GlobalOp &known = flags[room];
  if (!known)
    known = createFlag(e, symbols);
  Expr flag = e(addressOf(e, known));
  e.when(e(e.call("begin_once", flag, {}, e.getI64Type()).getResult()) != 0, [&] {
    fillers[e.getBlock()->getParentOp()] = room;
    fill();
    e.call("end_once", flag);
  });
}

func::FuncOp FirstCall::packerFor(Emitter &e, const RightFactor &factor, Attribute layout) {
  func::FuncOp &function = packers[layout];
  if (!function) {
    function = func::FuncOp::create(e.getLoc(), "pack",
                                    e.getFunctionType({e.bufferType(), e.bufferType()}, {}));
    function.setPrivate();
    symbols.insert(function);
    OpBuilder::InsertionGuard restore(e);
    e.setInsertionPointToStart(function.addEntryBlock());
    factor.packAll(e, target, {function.getArgument(0)}, {function.getArgument(1)});
    func::ReturnOp::create(e);
  }
  return function;
}

Value FirstCall::panelsOf(Emitter &e, Value buffer, const RightFactor &factor) {
  // A factor may be a broadcast of its constant, and its last panel may be nearly empty.
  constexpr int64_t kMostGrowth = 16;
  memref::GlobalOp constant = fixedGlobalAt(buffer, symbols);
  if (!constant || !factor.liesWithin(bytesIn(constant)) ||
      !isWithin(factor.packedBytes(), 1, kMostGrowth * bytesIn(constant)).isTrue())
    return {};
  Attribute layout = e.getDenseI64ArrayAttr(
      llvm::map_to_vector(factor.numbers(), [](const Expr &number) { return *number.constant(); }));
  memref::GlobalOp &room = panels[{constant, layout}];
  if (!room)
    room = createRoom(e, symbols, "panels", *factor.packedBytes().constant());
  Value packed = addressOf(e, room);
  fillOnce(e, room,
           [&] { func::CallOp::create(e, packerFor(e, factor, layout), {buffer, packed}); });
  return packed;
}

void FirstCall::discardSpentGlobals() {
  constexpr int64_t kFewestBytes = 16 << 10;
  // Null stands for any other code.
  llvm::MapVector<memref::GlobalOp, SetVector<Operation *>> users;
  module.walk([&](AddressOp address) {
    memref::GlobalOp global = fixedGlobalAt(address, symbols);
    if (!global || bytesIn(global) < kFewestBytes)
      return;
    for (Operation *user : address->getUsers()) {
      while (user && !fillers.contains(user))
        user = user->getParentOp();
      users[global].insert(user);
    }
  });
  for (auto &[global, branches] : users) {
    if (branches.contains(nullptr))
      continue;
    for (Operation *branch : branches) {
      auto isFilledByThen = [&](Operation *other) {
        return llvm::any_of(branches, [&](Operation *earlier) {
          return fillers.at(earlier) == fillers.at(other) &&
                 earlier->getBlock() == branch->getBlock() && !branch->isBeforeInBlock(earlier);
        });
      };
      if (!llvm::all_of(branches, isFilledByThen))
        continue;
      Emitter e(cast<scf::IfOp>(branch).thenYield());
      e.call("discard_pages", {e(addressOf(e, global)), bytesIn(global)});
    }
  }
}

} // namespace piton::kernel
