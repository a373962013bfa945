// Lowers blocks, queues, flags and printing, mostly to calls of the runtime.

#include "Lowering.h"
#include "piton/Dialect/LT/IR/ControlOps.h"

using namespace piton;
using namespace piton::lt;

static void lower(Lowering &lowering, GetBlockIdxOp) {
  lowering.returns(lowering.e.getRegister(abi::BlockIndex));
}

static void lower(Lowering &lowering, GetBlockNumOp) {
  lowering.returns(lowering.e.getRegister(abi::BlockCount));
}

static void lower(Lowering &lowering, SyncAllOp) {
  lowering.notify("barrier", {});
  lowering.e.call("sync_all", {});
}

static Expr callQueue(Emitter &e, StringRef callee, ArrayRef<Expr> arguments) {
  piton::CallOp call = e.call(callee, arguments, {}, e.getI64Type());
  call.setBookkeeping(true);
  return e(call.getResult());
}

/// The bytes from one of a queue's buffers to the next.
static Expr pitchOf(Value queue, const Expr &length) {
  return roundUp(length * elementBytesOf(queue), abi::kBufferAlignment);
}

static void lower(Lowering &lowering, QueueOp op) {
  Emitter &e = lowering.e;
  Expr length = lowering.has("size") ? lowering.number("size") : op.getType().getLength();
  // A queue that was resolved stays only for its guards.
  if (op->use_empty() && !lowering.options.watch)
    return;
  Expr buffers = lowering.number("buffers"), pitch = pitchOf(op, length);
  Address state = e.alloc(abi::kQueueStateBytes), storage = e.alloc(buffers * pitch);
  callQueue(e, "queue_init", {e(state.buffer), buffers});
  Expr tag = lowering.notify("queue",
                             {e(storage.buffer), length * elementBytesOf(op), pitch, buffers,
                              op.getType().getPosition() == Position::VecOut ? 1 : 0},
                             {typeName(op.getType())});
  lowering.notifyAtEndOfLife(storage, tag);
  lowering.returns(Queue{state.buffer, storage.buffer, length, tag});
}

static void lowerTake(Lowering &lowering, Value operand, StringRef event, const Message &deadlock) {
  Emitter &e = lowering.e;
  Queue queue = lowering.queueOf(operand);
  Expr slot = callQueue(e, event, {e(queue.state)});
  Expr tag = lowering.options.watch ? lowering.notify(event, {queue.tag, slot}) : slot;
  e.guard(slot >= 0, "deadlock", deadlock);
  lowering.returns(View{{queue.storage, slot * pitchOf(operand, queue.length)}, queue.length, tag});
}

static void lower(Lowering &lowering, AllocTensorOp op) {
  lowerTake(lowering, op.getQueue(), "alloc_tensor",
            {"finds no free buffer in its queue, and would wait for ever",
             "run lt.free_tensor first, or give the queue more buffers"});
}

static void lower(Lowering &lowering, DequeOp op) {
  lowerTake(lowering, op.getQueue(), "deque",
            {"finds its queue empty, and would wait for ever", "run lt.enque first"});
}

static void lowerGive(Lowering &lowering, Value operand, Value tensor, StringRef event) {
  Queue queue = lowering.queueOf(operand);
  Expr tag = lowering.viewOf(tensor).tag;
  lowering.notify(event, {queue.tag, tag});
  callQueue(lowering.e, event, {lowering.e(queue.state), tag});
}

static void lower(Lowering &lowering, EnqueOp op) {
  lowerGive(lowering, op.getQueue(), op.getTensor(), "enque");
}

static void lower(Lowering &lowering, FreeTensorOp op) {
  lowerGive(lowering, op.getQueue(), op.getTensor(), "free_tensor");
}

static void notifyOfFlag(Lowering &lowering, StringRef event) {
  auto pipe = [&](unsigned position) {
    return llvm::find(abi::kPipeNames, clauseKeyword(lowering.op, "pipes", position)) -
           abi::kPipeNames.begin();
  };
  lowering.notify(event, {pipe(0), pipe(1), lowering.number("id")});
}

static void lower(Lowering &lowering, SetFlagOp) { notifyOfFlag(lowering, "set_flag"); }
static void lower(Lowering &lowering, WaitFlagOp) { notifyOfFlag(lowering, "wait_flag"); }

static void lower(Lowering &lowering, PipeBarrierOp) {
  StringRef pipe = lowering.keyword("pipe");
  if (pipe == "all")
    lowering.notify("barrier", {});
  else
    lowering.notify("pipe_barrier", {llvm::find(abi::kPipeNames, pipe) - abi::kPipeNames.begin()});
}

static void lower(Lowering &lowering, PrintfOp op) {
  Exprs arguments;
  for (Value value : op.getValues()) {
    Expr scalar = lowering.e(value);
    unsigned width = value.getType().isIndex() ? 64 : value.getType().getIntOrFloatBitWidth();
    if (scalar.isFloat())
      scalar = (width < 32 ? scalar.toFloat(32) : scalar).toFloat(64).bits();
    arguments.append({scalar.toInt(64), width});
  }
  lowering.e.call("printf", arguments, {op.getFormat()});
}

static void lower(Lowering &lowering, DumpTensorOp op) {
  Emitter &e = lowering.e;
  View view = lowering.viewOf(op.getSource());
  lowering.notify("dump", {view.tag});
  Expr first = e.make<AdvanceOp>(view.start.buffer, e.value(view.start.offset));
  e.call("dump_tensor", {first, lowering.parameters[0], elementBytesOf(op.getSource()), view.tag},
         {op.getLabel().value_or(""), typeName(elementOf(op.getSource()))});
}

bool lt::lowerControl(Lowering &lowering) {
  return lowerIfOneOf<GetBlockIdxOp, GetBlockNumOp, SyncAllOp, QueueOp, AllocTensorOp, DequeOp,
                      EnqueOp, FreeTensorOp, SetFlagOp, WaitFlagOp, PipeBarrierOp, PrintfOp,
                      DumpTensorOp>(lowering, [&](auto op) { lower(lowering, op); });
}
