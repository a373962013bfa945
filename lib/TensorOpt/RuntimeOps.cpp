// The ops on tensors that the runtime carries out: its functions, variables, stacks and blocks.

#include "BufferTable.h"

#include "llvm/ADT/TypeSwitch.h"

namespace piton::kernel {

/// Runtime/Tensors/Call.h reads these arguments.
template <typename Op>
static void lowerCall(Op op, BufferTable &buffers) {
  Emitter &e = buffers.e;
  Exprs arguments = {op.getInputs().size(), op->getNumResults()};
  for (Value input : op.getInputs())
    arguments.push_back(e(buffers.bufferOf(input)));
  for (Value result : op->getResults())
    arguments.push_back(e(buffers.allocate(result)));
  for (Value number : op.getNumbers())
    arguments.push_back(e(buffers.scalars.lookup(number)));
  arguments.push_back(buffers.target.vectorBits);
  e.call(op.getCallee(), arguments,
         llvm::to_vector(op.getTexts().template getAsValueRange<StringAttr>()));
}

static void lower(ComputeOp op, BufferTable &buffers) { lowerCall(op, buffers); }
static void lower(InvokeOp op, BufferTable &buffers) { lowerCall(op, buffers); }

static void lower(ReadVariableOp op, BufferTable &buffers) {
  buffers.define(op, buffers.callForBuffer("read_variable", {op.getVariable()}), true);
}

static void lower(AssignVariableOp op, BufferTable &buffers) {
  Value contents = op.getContents();
  buffers.e.call("assign_variable", {op.getVariable(), buffers.e(buffers.share(contents)),
                                     buffers.bytesIn(contents), int64_t{op.getHoldsStrings()}});
}

// A stack is its last entry: the stack below it, and then the parts of its value, a word for each.

static constexpr int64_t kWord = 8;

static void lower(EmptyStackOp op, BufferTable &buffers) {
  buffers.define(op, buffers.callForBuffer("empty_stack", {}), true);
}

static void lower(PushOp op, BufferTable &buffers) {
  Emitter &e = buffers.e;
  SmallVector<Value> parts = buffers.send(op->getOperands());
  int64_t references = isa<BufferType>(parts[1].getType()) ? 2 : 1;
  Value entry = buffers.callForBuffer("new_stack_entry", {parts.size(), references});
  for (auto [position, part] : llvm::enumerate(parts))
    StoreOp::create(e,
                    part.getType().isInteger(1) ? e.value(toMemory(e(part)), e.getI8Type()) : part,
                    entry, e.value(position * kWord), Value(), Value());
  buffers.define(op, entry, true);
}

static void lower(PopOp op, BufferTable &buffers) {
  Emitter &e = buffers.e;
  Value entry = buffers.bufferOf(op.getStack());
  SmallVector<Value> parts;
  for (Type type : buffers.partTypes(op->getResultTypes())) {
    Expr part =
        e.make<LoadOp>(memoryType(type), entry, e.value(parts.size() * kWord), Value(), Value());
    parts.push_back(isa<BufferType>(type) ? buffers.retain(e.value(part))
                                          : e.value(fromMemory(part, type)));
  }
  buffers.receive(op->getResults(), parts);
}

static void lower(RunBlocksOp op, BufferTable &buffers) {
  Emitter &e = buffers.e;
  auto function = SymbolTable::lookupNearestSymbolFrom<func::FuncOp>(op, op.getFunctionAttr());
  auto isOutput = [&](size_t position) { return llvm::is_contained(op.getOutputs(), position); };
  auto isWritten = [&](size_t position) { return llvm::is_contained(op.getWritten(), position); };
  auto origins = llvm::map_to_vector(op.getInputs(), originOf);
  for (auto [position, origin] : llvm::enumerate(origins))
    if ((!isOutput(position) && !isWritten(position)) || llvm::count(origins, origin) > 1)
      buffers.scope->borrowed.insert(origin);

  Exprs arguments, copies;
  auto result = op->result_begin();
  for (auto [position, input, type] :
       llvm::enumerate(op.getInputs(), function.getArgumentTypes())) {
    if (!isa<MemRefType>(type))
      arguments.push_back(buffers.scalarOf(input));
    else if (isWritten(position))
      arguments.push_back(copies.emplace_back(e(
          buffers.callForBuffer("own_tensor", {e(buffers.share(input)), buffers.bytesIn(input)}))));
    else if (isFreshDestination(op->getOpOperand(position)))
      arguments.push_back(e(buffers.allocate(*result++)));
    else
      arguments.push_back(
          e(isOutput(position) ? buffers.takeOver(*result++, input) : buffers.bufferOf(input)));
  }

  auto launch = LaunchOp::create(e, op.getBlocks());
  e.createBlock(&launch.getBody());
  SmallVector<Value> operands;
  for (auto [input, argument, type] :
       llvm::zip_equal(op.getInputs(), arguments, function.getArgumentTypes())) {
    if (isa<MemRefType>(type))
      operands.push_back(
          ViewOp::create(e, type, e.value(argument), e.value(0), e.values(buffers.sizesOf(input))));
    else
      operands.push_back(type.isIndex() ? e.index(argument) : e.value(argument, type));
  }
  func::CallOp::create(e, function, operands);
  YieldOp::create(e);
  e.setInsertionPointAfter(launch);
  for (const Expr &copy : copies)
    e.call("release_tensor", copy);
}

bool lowerRuntimeOp(Operation *op, BufferTable &buffers) {
  return TypeSwitch<Operation *, bool>(op)
      .Case<ComputeOp, InvokeOp, ReadVariableOp, AssignVariableOp, EmptyStackOp, PushOp, PopOp,
            RunBlocksOp>([&](auto known) { return lower(known, buffers), true; })
      .Default(false);
}

} // namespace piton::kernel
