// The core ops that the runtime carries out: its functions, variables, stacks and launches.

#include "Storage.h"

namespace piton::nd {

static void emitCall(CoreOp op, Storage &storage) {
  Emitter &e = storage.e;
  Exprs arguments = {op.getInputs().size(), op->getNumResults()};
  for (Value input : op.getInputs())
    arguments.push_back(e(storage.addressOf(input).buffer));
  for (Value result : op->getResults())
    arguments.push_back(e(storage.allocate(result).buffer));
  auto dynamic = op.getDynamicNumbers().begin();
  for (int64_t number : op.getStaticNumbers())
    arguments.push_back(ShapedType::isDynamic(number) ? e(storage.scalars.lookup(*dynamic++))
                                                      : number);
  // The runtime must not use wider registers than the CPU that the program is compiled for has.
  if (op.getKind().ends_with("sort"))
    arguments.push_back(storage.target.vectorBits);
  e.call(op.getKind(), arguments,
         llvm::to_vector(op->getAttrOfType<ArrayAttr>("texts").getAsValueRange<StringAttr>()));
}

static void emit(CoreReadOp op, Storage &storage) {
  Emitter &e = storage.e;
  storage.define(
      op.getResult(0),
      e.call("read_variable", {op.getStaticNumbers()[0]}, {}, e.bufferType()).getResult(), true);
}

static void emit(CoreAssignOp op, Storage &storage) {
  Value x = op.getInputs()[0];
  storage.e.call("assign_variable", {op.getStaticNumbers()[0], storage.e(storage.share(x)),
                                     storage.bytesOf(x), op.getStaticNumbers()[1]});
}

// A stack is its last entry: the stack below it, and then the parts of its value, a word for each.

static constexpr int64_t kWord = 8;

static void emit(CoreStackOp op, Storage &storage) {
  storage.define(op.getResult(0),
                 storage.e.call("empty_stack", {}, {}, storage.e.bufferType()).getResult(), true);
}

static void emit(CorePushOp op, Storage &storage) {
  Emitter &e = storage.e;
  SmallVector<Value> parts = storage.send(op.getInputs());
  int64_t counted = isa<BufferType>(parts[1].getType()) ? 2 : 1;
  Value entry = e.call("new_stack_entry", {parts.size(), counted}, {}, e.bufferType()).getResult();
  for (auto [position, part] : llvm::enumerate(parts))
    StoreOp::create(e,
                    part.getType().isInteger(1) ? e.value(toMemory(e(part)), e.getI8Type()) : part,
                    entry, e.value(position * kWord), Value(), Value());
  storage.define(op.getResult(0), entry, true);
}

static void emit(CorePopOp op, Storage &storage) {
  Emitter &e = storage.e;
  Value entry = storage.addressOf(op.getInputs()[0]).buffer;
  SmallVector<Value> parts;
  for (Type type : storage.partTypes(op.getResultTypes())) {
    Expr part =
        e.make<LoadOp>(memoryType(type), entry, e.value(parts.size() * kWord), Value(), Value());
    parts.push_back(isa<BufferType>(type) ? storage.retain(e.value(part))
                                          : e.value(fromMemory(part, type)));
  }
  storage.receive(op.getResults(), parts);
}

static void emit(CoreLaunchOp op, Storage &storage) {
  Emitter &e = storage.e;
  auto name = op->getAttrOfType<FlatSymbolRefAttr>("kernel");
  auto kernel = SymbolTable::lookupNearestSymbolFrom<func::FuncOp>(op, name);
  ArrayRef<int64_t> uses = op.getStaticNumbers().drop_front();
  for (auto [input, use] : llvm::zip_equal(op.getInputs(), uses))
    if (use == 0 || llvm::count_if(op.getInputs(), [&](Value other) {
                      return originOf(other) == originOf(input);
                    }) > 1)
      storage.scope->borrowed.insert(originOf(input));

  Exprs arguments, copies;
  auto result = op->result_begin();
  for (auto [input, use, type] : llvm::zip_equal(op.getInputs(), uses, kernel.getArgumentTypes())) {
    if (!isa<MemRefType>(type))
      arguments.push_back(storage.scalarOf(input));
    else if (use == 1)
      arguments.push_back(copies.emplace_back(
          e(e.call("own_tensor", {e(storage.share(input)), storage.bytesOf(input)}, {},
                   e.bufferType())
                .getResult())));
    else
      arguments.push_back(
          e((use == 0 ? storage.addressOf(input) : storage.takeOver(*result++, input)).buffer));
  }

  auto launch = piton::LaunchOp::create(e, op.getStaticNumbers()[0]);
  e.createBlock(&launch.getBody());
  SmallVector<Value> operands;
  for (auto [input, argument, type] :
       llvm::zip_equal(op.getInputs(), arguments, kernel.getArgumentTypes())) {
    if (isa<MemRefType>(type))
      operands.push_back(
          ViewOp::create(e, type, e.value(argument), e.value(0), e.values(storage.sizesOf(input))));
    else
      operands.push_back(type.isIndex() ? e.index(argument) : e.value(argument, type));
  }
  func::CallOp::create(e, kernel, operands);
  piton::YieldOp::create(e);
  e.setInsertionPointAfter(launch);
  for (const Expr &copy : copies)
    e.call("release_tensor", copy);
}

void emitRuntimeOp(CoreOp op, Storage &storage) {
  TypeSwitch<Operation *>(op)
      .Case<CoreReadOp, CoreAssignOp, CoreStackOp, CorePushOp, CorePopOp, CoreLaunchOp>(
          [&](auto known) { emit(known, storage); })
      .Default([&](Operation *) { emitCall(op, storage); });
}

} // namespace piton::nd
