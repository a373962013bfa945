// Pointers, and the memory behind them. Every access goes through a view of its object, so no
// pointer can reach outside that.
//
// Where a pointer must be a number, as in memory, its address is its object's number times 2^44,
// plus its offset. Local buffers share the number 0 with null, from `kFirstLocalAddress` on.

#include "../Recorded.h"
#include "Translator.h"
#include "piton/Dialect/LT/IR/MemoryOps.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/Demangle/Demangle.h"

using namespace piton;
using namespace piton::ascendc;
using Predicate = arith::CmpIPredicate;

static constexpr int64_t kOffsetBits = 44, kFirstLocalAddress = 1 << 20;

static bool isLocalBuffer(llvm::Value *object) { return isRecorded(object); }

static bool isConstant(llvm::Value *object) {
  auto *global = dyn_cast<llvm::GlobalVariable>(object);
  return global && global->isConstant();
}

Value Translator::translateStep(llvm::GEPOperator &step) {
  llvm::SmallMapVector<llvm::Value *, APInt, 4> indices;
  APInt constant(64, 0);
  step.collectOffset(flat.getDataLayout(), 64, indices, constant);
  Value moved = b.createOrFold<arith::AddIOp>(valueOf(step.getPointerOperand()),
                                              integer(constant.getSExtValue()));
  for (auto &[index, scale] : indices)
    moved = b.createOrFold<arith::AddIOp>(
        moved, b.createOrFold<arith::MulIOp>(resize(valueOf(index), b.getI64Type(), true),
                                             integer(scale.getSExtValue())));
  return moved;
}

Value Translator::startOf(llvm::Value *object) {
  if (isLocalBuffer(object)) {
    Value address = lt::GetPhyAddrOp::create(b, b.getIndexType(), memoryOf(object));
    return arith::AddIOp::create(b, resize(address, b.getI64Type(), true),
                                 integer(kFirstLocalAddress));
  }
  int64_t number = objectNumbers.try_emplace(object, objectNumbers.size() + 1).first->second;
  Value start = integer(number << kOffsetBits);
  if (!isa<llvm::Argument>(object))
    return start;
  // An empty array is the null pointer, which is how a kernel is told of a missing input.
  Value size = lt::GetSizeOp::create(b, b.getIndexType(), memoryOf(object));
  return arith::SelectOp::create(b, compare(Predicate::eq, size, toIndex(integer(0))), integer(0),
                                 start);
}

Value Translator::addressOf(llvm::Value *pointer) {
  llvm::Value *object = provenance.objectOf(pointer);
  return object ? b.createOrFold<arith::AddIOp>(startOf(object), valueOf(pointer))
                : valueOf(pointer);
}

Value Translator::pointerFrom(Value address, llvm::Value *pointer) {
  llvm::Value *object = provenance.objectOf(pointer);
  return object ? b.createOrFold<arith::SubIOp>(address, startOf(object)) : address;
}

Value Translator::comparePointers(Predicate predicate, llvm::Value *first, llvm::Value *second) {
  llvm::Value *object = provenance.objectOf(first);
  if (!object || object != provenance.objectOf(second))
    return compare(predicate, addressOf(first), addressOf(second));
  // An offset may be below 0, so any common start will do that keeps both above it.
  auto raised = [&](llvm::Value *pointer) {
    return b.createOrFold<arith::AddIOp>(valueOf(pointer), integer(int64_t{1} << kOffsetBits));
  };
  return compare(predicate, raised(first), raised(second));
}

static std::optional<std::vector<uint8_t>> contentsOf(llvm::GlobalVariable &global) {
  if (!global.hasInitializer())
    return std::nullopt;
  const llvm::DataLayout &sizes = global.getDataLayout();
  std::vector<uint8_t> bytes(sizes.getTypeAllocSize(global.getValueType()));
  llvm::Type *byteType = llvm::Type::getInt8Ty(global.getContext());
  for (auto [offset, byte] : llvm::enumerate(bytes))
    if (auto *known = dyn_cast_if_present<llvm::ConstantInt>(llvm::ConstantFoldLoadFromConst(
            global.getInitializer(), byteType, APInt(64, offset), sizes)))
      byte = known->getZExtValue();
  return bytes;
}

Value Translator::memoryOf(llvm::Value *object) {
  if (isLocalBuffer(object))
    return handleOf(cast<llvm::CallInst>(object)->getArgOperand(1));
  if (Value known = memories.lookup(object))
    return known;
  Type byte = b.getIntegerType(8, false);
  OpBuilder::InsertionGuard restore(b);
  b.setInsertionPointToStart(&function.front());
  if (auto *variable = dyn_cast<llvm::AllocaInst>(object)) {
    auto bytes = static_cast<int64_t>(
        variable->getAllocationSize(flat.getDataLayout()).value_or(llvm::TypeSize::getZero()));
    return memories[object] = memref::AllocaOp::create(b, MemRefType::get(bytes, byte));
  }
  auto *global = dyn_cast<llvm::GlobalVariable>(object);
  std::optional<std::vector<uint8_t>> bytes = global ? contentsOf(*global) : std::nullopt;
  if (!bytes)
    return refuse("'" + llvm::demangle(object->getName()) + "' has no definition in this file",
                  MemRefType::get(ShapedType::kDynamic, byte));
  auto type = MemRefType::get(std::ssize(*bytes), byte);
  OpBuilder detached(b.getContext());
  auto constant = memref::GlobalOp::create(
      detached, b.getLoc(), "cpp.constant", b.getStringAttr("private"), type,
      DenseElementsAttr::get(RankedTensorType::get(type.getShape(), byte), ArrayRef(*bytes)),
      /*constant=*/true, nullptr);
  return memories[object] = memref::GetGlobalOp::create(b, type, symbols.insert(constant));
}

std::array<Value, 3> Translator::locateGlobal(llvm::Value *pointer, Value moved, bool isWritten) {
  Value place = b.createOrFold<arith::AddIOp>(valueOf(pointer), moved);
  llvm::Value *known = provenance.objectOf(pointer);
  if (known && !isLocalBuffer(known))
    return {memoryOf(known), place, integer(1, b.getI1Type())};

  Type anyBytes = MemRefType::get(ShapedType::kDynamic, b.getIntegerType(8, false));
  Value memory, offset = integer(kOffsetOfNoArray), isFound = integer(0, b.getI1Type());
  for (llvm::Value *object : provenance.candidatesOf(pointer)) {
    if (isLocalBuffer(object) || isa<llvm::Function>(object) || (isWritten && isConstant(object)))
      continue;
    Value bytes = reinterpret(memoryOf(object), anyBytes), start = startOf(object);
    Value within = arith::SubIOp::create(b, place, start);
    Value isNear = compare(
        Predicate::ult, arith::AddIOp::create(b, within, integer(int64_t{1} << (kOffsetBits - 1))),
        integer(int64_t{1} << kOffsetBits));
    Value isIt = b.createOrFold<arith::AndIOp>(isNear, compare(Predicate::ne, start, integer(0)));
    memory = memory ? arith::SelectOp::create(b, isIt, bytes, memory) : bytes;
    offset = arith::SelectOp::create(b, isIt, within, offset);
    isFound = b.createOrFold<arith::OrIOp>(isFound, isIt);
  }
  return {memory ? memory : placeholder(anyBytes), offset, isFound};
}

Value Translator::localBufferAt(Value address) {
  Type bytes = b.getType<lt::LocalTensorType>(ShapedType::kDynamic, b.getIntegerType(8, false),
                                              lt::Position::VecCalc);
  return createOp("from_phy_addr", {}, bytes, "address",
                  b.createOrFold<arith::SubIOp>(address, integer(kFirstLocalAddress)));
}

Value Translator::access(llvm::Value *pointer, Value moved, Type type, Value stored) {
  // Messages then name no op, for the kernel called none.
  Location line = b.getLoc();
  b.setLoc(namedLocation("cpp.pointer", line));
  llvm::scope_exit restore([&] { b.setLoc(line); });
  if (hasFailed)
    return placeholder(type);
  Value place = b.createOrFold<arith::AddIOp>(valueOf(pointer), moved);
  if (llvm::Value *object = provenance.objectOf(pointer)) {
    if (!stored || !isConstant(object))
      return accessBytes(memoryOf(object), place, type, stored);
    require(integer(0, b.getI1Type()), "bounds", "writes into a constant");
    return {};
  }

  auto accessGlobal = [&] {
    auto [memory, offset, isFound] = locateGlobal(pointer, moved, stored != nullptr);
    require(isFound, "bounds",
            stored
                ? "writes through a pointer that is null, or that leads to no array that may change"
                : "uses a pointer that is null, or that leads to no array");
    return accessBytes(memory, offset, type, stored);
  };
  if (llvm::none_of(provenance.candidatesOf(pointer), isLocalBuffer))
    return accessGlobal();
  Value isLocal =
      compare(Predicate::ult, arith::SubIOp::create(b, place, integer(kFirstLocalAddress)),
              integer(int64_t{1} << (kOffsetBits - 2)));
  auto branch = scf::IfOp::create(b, stored ? TypeRange() : type, isLocal, true, true);
  for (Region *region : branch.getRegions()) {
    b.setInsertionPointToStart(&region->front());
    Value loaded = region == &branch.getThenRegion()
                       ? accessBytes(localBufferAt(place), integer(0), type, stored)
                       : accessGlobal();
    scf::YieldOp::create(b, stored ? ValueRange() : loaded);
  }
  b.setInsertionPointAfter(branch);
  return stored ? Value() : branch.getResult(0);
}

Value Translator::accessBytes(Value bytes, Value offset, Type type, Value stored) {
  // An element that does not start at a multiple of its size gets a view that does.
  int64_t width = llvm::divideCeil(type.getIntOrFloatBitWidth(), 8);
  Type element = type.isF64() ? b.getI64Type() : type;
  Value skew = b.createOrFold<arith::AndIOp>(offset, integer(width - 1));
  Value index = b.createOrFold<arith::ShRSIOp>(offset, integer(llvm::Log2_64(width)));
  Value view = viewOf(bytes, skew, element);
  auto convert = [&](Value value, Type to) {
    return value.getType() == to ? value : arith::BitcastOp::create(b, to, value);
  };
  if (stored)
    return createOp("set_value", {view, convert(stored, element)}, {}, "at", index);
  return convert(createOp("get_value", view, element, "at", index), type);
}

void Translator::translateBlockAccess(llvm::MemIntrinsic &block) {
  auto *known = dyn_cast<llvm::ConstantInt>(block.getLength());
  int64_t width = known ? llvm::MinAlign(known->getZExtValue(), 8) : 1;
  Type unit = b.getIntegerType(8 * width);
  Value length = resize(valueOf(block.getLength()), b.getI64Type(), false);
  auto loop = scf::ForOp::create(b, integer(0), length, integer(width));
  loop.setUnsignedCmp(true);
  OpBuilder::InsertionGuard restore(b);
  b.setInsertionPointToStart(loop.getBody());
  Value offset = loop.getInductionVar(), contents;
  if (auto *move = dyn_cast<llvm::MemMoveInst>(&block)) {
    Value mirrored =
        arith::SubIOp::create(b, arith::SubIOp::create(b, length, integer(width)), offset);
    offset = arith::SelectOp::create(
        b, comparePointers(Predicate::ugt, move->getRawDest(), move->getRawSource()), mirrored,
        offset);
  }
  if (auto *copy = dyn_cast<llvm::MemTransferInst>(&block))
    contents = access(copy->getRawSource(), offset, unit);
  else
    contents = b.createOrFold<arith::MulIOp>(
        resize(valueOf(cast<llvm::MemSetInst>(block).getValue()), unit, false),
        integer(0x0101010101010101, unit));
  access(block.getRawDest(), offset, unit, contents);
}
