// Turns an access at a run-time address into a choice among the places that it may mean. `lt` keeps
// no tensor or queue in memory, so this is how arrays of them work.

#include "../Recorded.h"
#include "Flatten.h"

#include "llvm/Analysis/Utils/Local.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace piton::ascendc;

/// Each place costs a few instructions in each access.
static constexpr size_t kMostPlainPlaces = 4, kMostHandlePlaces = 256;

namespace {
struct Place {
  Value *isMeant, *address;
};
} // namespace

static void chooseAmong(Instruction &access, ArrayRef<Place> places) {
  IRBuilder<> builder(&access);
  Type *type = getLoadStoreType(&access);
  Value *isAny = builder.getFalse();
  for (const Place &place : places)
    isAny = builder.CreateOr(place.isMeant, isAny);
  require(builder, isAny, "bounds", "uses a pointer outside the variable that it points to");
  Value *loaded = nullptr;
  for (const Place &place : places) {
    Value *held = builder.CreateAlignedLoad(type, place.address, Align());
    if (auto *store = dyn_cast<StoreInst>(&access))
      builder.CreateAlignedStore(
          builder.CreateSelect(place.isMeant, store->getValueOperand(), held), place.address,
          Align());
    else
      loaded = loaded ? builder.CreateSelect(place.isMeant, held, loaded) : held;
  }
  if (loaded)
    access.replaceAllUsesWith(loaded);
  eraseForZero(access);
}

using Slots = SmallVector<std::pair<uint64_t, Type *>>;

/// Lists the handles in a type, with their offsets, up to one more than any access may choose from.
static void addHandles(Type *type, uint64_t offset, const DataLayout &sizes, Slots &slots) {
  if (isHandle(type))
    slots.emplace_back(offset, type);
  if (!holdsHandles(type) || slots.size() > 16 * kMostHandlePlaces)
    return;
  if (auto *record = dyn_cast<StructType>(type))
    for (auto [field, start] :
         zip_equal(record->elements(), sizes.getStructLayout(record)->getMemberOffsets()))
      addHandles(field, offset + start, sizes, slots);
  if (auto *array = dyn_cast<ArrayType>(type))
    for (uint64_t index : seq(array->getNumElements()))
      addHandles(array->getElementType(),
                 offset + index * sizes.getTypeAllocSize(array->getElementType()), sizes, slots);
}

static Slots handlesOf(AllocaInst &variable) {
  Slots slots;
  addHandles(variable.getAllocatedType(), 0, variable.getDataLayout(), slots);
  return slots;
}

static Value *offsetOf(Value *pointer, IRBuilderBase &builder) {
  Value *offset = builder.getInt64(0);
  for (; auto *step = dyn_cast<GetElementPtrInst>(pointer); pointer = step->getPointerOperand())
    offset = builder.CreateAdd(emitGEPOffset(&builder, step->getDataLayout(), step, true), offset);
  return offset;
}

bool piton::ascendc::spellOutIndices(AllocaInst &variable) {
  VariableUses uses(variable);
  if (uses.isStored || uses.hasOtherUses || !variable.isStaticAlloca())
    return false;
  uint64_t size = *variable.getAllocationSize(variable.getDataLayout());
  Slots handles = handlesOf(variable);
  SmallVector<std::pair<Instruction *, SmallVector<uint64_t>>> indexed;
  for (auto [access, offset, bytes, stride] : uses.accesses) {
    if (!bytes || (stride != 0 && !isa<LoadInst, StoreInst>(access)))
      return false;
    if (stride == 0)
      continue;
    if (size / stride > (handles.empty() ? kMostPlainPlaces : kMostHandlePlaces))
      return false;
    Type *type = getLoadStoreType(access);
    SmallVector<uint64_t> &offsets = indexed.emplace_back(access, SmallVector<uint64_t>()).second;
    for (uint64_t at = mod(offset, stride); at + *bytes <= size; at += stride) {
      auto *slot = find_if(handles, [&](auto &handle) { return handle.first == at; });
      if (isHandle(type) ? slot != handles.end() && slot->second == type : slot == handles.end())
        offsets.push_back(at);
    }
  }
  for (auto &[access, offsets] : indexed) {
    IRBuilder<> builder(access);
    Value *offset = offsetOf(getLoadStorePointerOperand(access), builder);
    chooseAmong(*access, map_to_vector(offsets, [&](uint64_t at) {
      return Place{builder.CreateICmpEQ(offset, builder.getInt64(at)),
                   builder.CreatePtrAdd(&variable, builder.getInt64(at))};
    }));
  }
  return !indexed.empty();
}

namespace {

/// Keeps each handle of a variable in a cell of its own, whose address is never taken.
class HandleCells {
public:
  explicit HandleCells(Function &function) : entry(function.getEntryBlock()) {
    for (Instruction &instruction : entry)
      if (auto *variable = dyn_cast<AllocaInst>(&instruction))
        slotsOf[variable] = handlesOf(*variable);
  }

  void rewrite(Instruction &access) {
    Value *pointer = getLoadStorePointerOperand(&access);
    Type *type = getLoadStoreType(&access);
    IRBuilder<> builder(&access);
    int64_t offset = 0;
    Value *base = GetPointerBaseWithConstantOffset(pointer, offset, access.getDataLayout());
    if (auto *variable = dyn_cast<AllocaInst>(base))
      return chooseAmong(access, Place{builder.getTrue(), cellAt(variable, offset, type)});

    SmallVector<const Value *> objects;
    getUnderlyingObjects(pointer, objects, nullptr, /*MaxLookup=*/0);
    bool isKnown = all_of(objects, IsaPred<AllocaInst>);
    SmallVector<std::pair<AllocaInst *, uint64_t>> candidates;
    for (auto &[variable, slots] : slotsOf)
      for (auto [at, held] : slots)
        if (held == type && (!isKnown || is_contained(objects, variable)))
          candidates.emplace_back(variable, at);
    if (candidates.size() > kMostHandlePlaces)
      return refuse(access, "this may be any of more than " + Twine(kMostHandlePlaces) +
                                " tensors or queues, which is Piton's limit; use a shorter array, "
                                "and keep none in the variables of a recursive function");
    chooseAmong(access, map_to_vector(candidates, [&](auto candidate) {
                  auto [variable, at] = candidate;
                  return Place{builder.CreateICmpEQ(
                                   pointer, builder.CreatePtrAdd(variable, builder.getInt64(at))),
                               cellAt(variable, at, type)};
                }));
  }

private:
  AllocaInst *cellAt(AllocaInst *variable, uint64_t offset, Type *type) {
    AllocaInst *&cell = cells[{variable, offset, type}];
    if (!cell) {
      IRBuilder<> builder(&entry.front());
      cell = builder.CreateAlloca(type);
      builder.CreateStore(Constant::getNullValue(type), cell);
    }
    return cell;
  }

  BasicBlock &entry;
  MapVector<AllocaInst *, Slots> slotsOf;
  DenseMap<std::tuple<AllocaInst *, uint64_t, Type *>, AllocaInst *> cells;
};

} // namespace

void piton::ascendc::moveHandlesToRegisters(Function &function) {
  SmallVector<Instruction *> accesses;
  for (Instruction &instruction : instructions(function))
    if (isa<LoadInst, StoreInst>(instruction) && isHandle(getLoadStoreType(&instruction)))
      accesses.push_back(&instruction);
  HandleCells cells(function);
  for (Instruction *access : accesses)
    cells.rewrite(*access);
}
