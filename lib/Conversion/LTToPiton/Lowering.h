// What the lowerings of all `lt` ops share.
#pragma once

#include "piton/Codegen/Target.h"
#include "piton/Dialect/LT/IR/Footprint.h"

namespace piton::lt {

/// What holds for the whole module.
struct LoweringOptions {
  Target target;
  bool plain = false, watch = false, clip = false;
  /// A register that no op reads, or that no op changes, needs no code.
  bool readsMaskRegister = false, setsAtomicMode = false;
  /// Whether local buffers need addresses that a kernel can compute with.
  bool usesAddresses = false;
};

/// A tensor or memref, taken apart. The tag of a queue's tensor ends in its buffer's number.
struct View {
  Address start;
  Expr length, tag = 0;
};

/// A queue, taken apart.
struct Queue {
  Value state, storage;
  Expr length, tag;
};

/// The types that a tensor or queue is taken apart into, or none for any other type.
SmallVector<Type> partsOf(Type type);

/// Lowers one op. Its description of itself becomes guards, and leaves the accesses to work from.
class Lowering final : public Footprint {
public:
  Lowering(KernelOp op, const LoweringOptions &options) : Footprint(op), e(op), options(options) {}

  void run();

  Expr valueOf(Value scalar) override { return e(scalar); }
  Expr lengthOf(Value view) override {
    return isView(view.getType()) ? viewOf(view).length : queueOf(view).length;
  }
  Expr offsetOf(Value view) override { return viewOf(view).start.offset; }
  Expr getRegister(abi::Register which) override;
  using Footprint::require;
  void require(const Expr &holds, Fault fault, const Message &message,
               const GlobalPlace &place) override;
  void warnUnless(const Expr &holds, const Message &message) override;
  bool clipsOverruns() const override { return options.clip; }

  View viewOf(Value view);
  Queue queueOf(Value queue);
  /// Gives the op's result.
  void returns(const View &view);
  void returns(const Queue &queue);
  void returns(const Expr &scalar);

  Address addressOf(const Access &access);
  /// The same as one pointer, for the runtime.
  Expr pointerTo(const Address &at) { return e(e.pointer(at)); }
  /// The type of an access's lanes in `arith`: an integer, unless each lane is one element.
  Type laneTypeOf(const Access &access);
  /// Within a loop over lanes.
  Expr read(const Access &access, const Expr &active);
  void write(const Access &access, const Expr &value, const Expr &active);
  /// The f32 lanes of a vector register.
  int64_t registerLanes() const { return options.target.vectorBits / 32; }

  /// Calls the checker, if it is watching, and gives the answer or 0.
  Expr notify(StringRef event, ArrayRef<Expr> arguments, ArrayRef<StringRef> texts = {});
  /// Memory that lives as long as the op's buffers do.
  Address allocate(const Expr &bytes);
  /// Tells the runtime of the `count` buffers that the op makes, for as long as they live, and
  /// gives their tag. `details` are the checker's further arguments.
  Expr announce(StringRef event, const Address &first, const Expr &bytes, const Expr &pitch,
                const Expr &count, ArrayRef<Expr> details);

  Emitter e;
  const LoweringOptions &options;

private:
  SmallVector<Value> takeApart(Value value);
  /// Gives whether the checker wants the op skipped.
  Expr notifyOfAccesses();
  void updateRegisters();
  void emitCode();

  /// Set once a guard is known to fail, so that no code is built from absurd numbers.
  bool alwaysFaults = false;
  DenseMap<Value, View> views;
};

std::string typeName(Type type);

template <typename... Ops>
bool lowerIfOneOf(Lowering &lowering, auto lower) {
  Operation *op = lowering.op;
  return ((isa<Ops>(op) && (lower(cast<Ops>(op)), true)) || ...);
}

/// Each lowers the ops of one family, and says whether the op is one of them.
bool lowerView(Lowering &lowering);
bool lowerControl(Lowering &lowering);
bool lowerSync(Lowering &lowering);
bool lowerCopy(Lowering &lowering);
bool lowerLanewise(Lowering &lowering);
bool lowerRearrangement(Lowering &lowering);
bool lowerSort(Lowering &lowering);
bool lowerMerge(Lowering &lowering);
bool lowerReduction(Lowering &lowering);
bool lowerMatrixOp(Lowering &lowering);

/// Copies each row of an op's source to the same row of its destination.
void copyRows(Lowering &lowering);
/// The table that `abi::Flow::Fractal` names.
Address tableOfBlockStarts(Lowering &lowering);

/// Lets the checker see an upstream op's accesses to global memory.
void notifyOfUpstreamAccesses(Operation *op);
/// Makes a loop that waits for another block let that block run. It is a race, but must not hang.
void yieldIfPolling(scf::WhileOp loop);

/// A score and an index, as the ops that sort keep them.
inline constexpr int64_t kRecordBytes = 8;

/// An integer that orders as the float does, with -0 below +0; NaN gives `nanKey`.
Expr orderingKey(const Expr &x, int64_t nanKey);
/// An i32 above its type's minimum that is greater for a score that sorts earlier.
Expr rankKey(const Expr &score);

} // namespace piton::lt
