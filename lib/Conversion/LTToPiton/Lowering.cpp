// The steps that every op takes: guards, the checker's call, registers, and then its own code.

#include "Lowering.h"

using namespace piton;
using namespace piton::lt;

SmallVector<Type> lt::partsOf(Type type) {
  Type buffer = BufferType::get(type.getContext()),
       number = IntegerType::get(type.getContext(), 64);
  if (isa<LocalTensorType>(type))
    return {buffer, number, number, number};
  if (isa<QueueType>(type))
    return {buffer, buffer, number, number};
  return {};
}

std::string lt::typeName(Type type) {
  std::string name;
  llvm::raw_string_ostream(name) << type;
  return name;
}

void Lowering::run() {
  op.describe(*this);
  notifyOfAccesses();
  requireValidAccesses();
  updateRegisters();
  if (alwaysFaults && op->getNumResults() == 0)
    return;
  for (auto lowerFamily : {lowerView, lowerControl, lowerCopy, lowerLanewise, lowerRearrangement,
                           lowerSort, lowerReduction, lowerMatrixOp})
    if (lowerFamily(*this))
      return;
  assert(!updates.empty() && "an op has no lowering");
}

Expr Lowering::getRegister(abi::Register which) {
  return which == abi::AtomicMode && !options.setsAtomicMode ? abi::NoAtomic : e.getRegister(which);
}

void Lowering::require(const Expr &holds, Fault fault, const Message &message) {
  // A buffer too large to make is stopped before the checker hears of it.
  if (!alwaysFaults)
    e.guard(holds, fault == Fault::Limit && options.watch ? "capacity" : faultName(fault), message);
  alwaysFaults |= holds.isFalse();
}

void Lowering::updateRegisters() {
  for (auto &[which, content] : updates) {
    if (which == abi::AtomicMode ? options.setsAtomicMode : options.readsMaskRegister)
      e.setRegister(which, content);
    if (accesses.empty() && (which == abi::AtomicMode || which == abi::CounterMode))
      notify("mode", {which, content});
  }
}

SmallVector<Value> Lowering::takeApart(Value value) {
  if (auto joined = value.getDefiningOp<UnrealizedConversionCastOp>())
    return joined.getOperands();
  return UnrealizedConversionCastOp::create(e, partsOf(value.getType()), value).getResults();
}

View Lowering::viewOf(Value view) {
  auto [known, isNew] = views.try_emplace(view);
  View &parts = known->second;
  if (!isNew)
    return parts;
  int64_t length = staticLengthOf(view);
  if (isa<LocalTensorType>(view.getType())) {
    SmallVector<Value> values = takeApart(view);
    parts = {{values[0], e(values[1])}, e(values[2]), e(values[3])};
  } else if (auto slice = view.getDefiningOp<ViewOp>()) {
    parts = {{slice.getBuffer(), e(slice.getOffset())}, e(slice.getSizes()[0])};
  } else {
    parts = {{AddressOp::create(e, view)}, length};
    if (ShapedType::isDynamic(length))
      parts.length = e(e.createOrFold<memref::DimOp>(view, 0));
  }
  if (!ShapedType::isDynamic(length))
    parts.length = length;
  return parts;
}

Queue Lowering::queueOf(Value queue) {
  SmallVector<Value> values = takeApart(queue);
  int64_t length = staticLengthOf(queue);
  return {values[0], values[1], ShapedType::isDynamic(length) ? e(values[2]) : length,
          e(values[3])};
}

static void replaceByParts(Emitter &e, Operation *op, ArrayRef<Expr> parts) {
  op->replaceAllUsesWith(
      UnrealizedConversionCastOp::create(e, op->getResultTypes(), e.values(parts)));
}

void Lowering::returns(const View &view) {
  if (auto global = dyn_cast<MemRefType>(op->getResult(0).getType()))
    op->replaceAllUsesWith(ViewOp::create(e, global, view.start.buffer, e.value(view.start.offset),
                                          e.value(view.length)));
  else
    replaceByParts(e, op, {e(view.start.buffer), view.start.offset, view.length, view.tag});
}

void Lowering::returns(const Queue &queue) {
  replaceByParts(e, op, {e(queue.state), e(queue.storage), queue.length, queue.tag});
}

void Lowering::returns(const Expr &scalar) {
  Value result = op->getResult(0);
  result.replaceAllUsesWith(result.getType().isIndex() ? e.index(scalar) : e.value(scalar));
}

Address Lowering::addressOf(const Access &access) {
  Address address = viewOf(access.view).start + access.start;
  address.padded = !access.isGlobal() && access.alignment == abi::kDataBlockBytes;
  return address;
}

Type Lowering::laneTypeOf(const Access &access) {
  return access.laneBits == 1 ? e.getI1Type() : scalarTypeOf(elementOf(access.view));
}

static Exprs stridesOf(const Access &access) {
  return access.isDense() ? Exprs() : Exprs{access.blockStride, access.repeatStride};
}

Expr Lowering::read(const Access &access, const Expr &active) {
  return e.read(laneTypeOf(access), addressOf(access), stridesOf(access), active)
      .asUnsigned(elementOf(access.view).isUnsignedInteger());
}

void Lowering::write(const Access &access, const Expr &value, const Expr &active) {
  e.write(e.typed(value, laneTypeOf(access)), addressOf(access), stridesOf(access), active);
}

Expr Lowering::notify(StringRef event, ArrayRef<Expr> arguments, ArrayRef<StringRef> texts) {
  if (!options.watch)
    return 0;
  return e(e.call(("watch_" + event).str(), arguments, texts, e.getI64Type()).getResult());
}

void Lowering::notifyAtEndOfLife(const Address &buffer, const Expr &tag) {
  OpBuilder::InsertionGuard restore(e);
  e.setInsertionPoint(op->getBlock()->getTerminator());
  // Naming the buffer keeps its bytes from being given to another while the checker knows it.
  notify("release", {tag, e(buffer.buffer)});
}

void Lowering::notifyOfAccesses() {
  // Every view is taken apart here, ahead of any region that the op's code opens.
  for (Access &access : accesses)
    viewOf(access.view);
  if (!options.watch || alwaysFaults || accesses.empty() || accesses.front().flags == 0)
    return;
  flags |= op.getDeviceNote().empty() ? 0 : abi::DiffersOnDevice;
  Exprs record = {flow,           overlap,
                  flags,          (flags & abi::IsCopy) != 0 ? getRegister(abi::AtomicMode) : 0,
                  parameters[0],  parameters[1],
                  accesses.size()};
  SmallVector<StringRef> texts = {op.getDeviceNote()};
  for (const Access &access : accesses) {
    View view = viewOf(access.view);
    Address first = addressOf(access);
    int64_t width = elementBytesOf(access.view);
    const Lanes &lanes = access.lanes;
    record.append({e.make<AdvanceOp>(first.buffer, e.value(first.offset)),
                   view.length * width - access.start, view.tag, access.flags, access.alignment,
                   width, access.laneBits, lanes.perRepeat, lanes.total, lanes.mask.low,
                   lanes.mask.high, access.blockStride, access.repeatStride, access.extent()});
    texts.push_back(access.name);
  }
  notify("op", record, texts);
}

Expr lt::orderingKey(const Expr &x, int64_t nanKey) {
  Expr bits = x.bits();
  Expr key = bits ^ ((bits >> (x.width() - 1)) & llvm::maxIntN(x.width()));
  // f16 is tested as an integer, to spare a conversion.
  return select(x.width() == 16 ? (bits & 0x7FFF) > 0x7C00 : isNan(x), nanKey, key);
}
