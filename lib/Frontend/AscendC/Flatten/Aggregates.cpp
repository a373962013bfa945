// How variables are used, and splitting those that LLVM's SROA leaves whole.

#include "Flatten.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"

#include <numeric>

using namespace llvm;
using namespace piton::ascendc;

/// Whether a use is the address of a load, a store, a fill or a copy.
static bool isAccess(const Use &use) {
  User *user = use.getUser();
  return isa<LoadInst, MemIntrinsic>(user) ||
         (isa<StoreInst>(user) && use.getOperandNo() == StoreInst::getPointerOperandIndex());
}

static std::optional<uint64_t> bytesAccessedBy(Instruction &access) {
  auto *block = dyn_cast<MemIntrinsic>(&access);
  if (!block)
    return access.getDataLayout().getTypeStoreSize(getLoadStoreType(&access));
  auto *length = dyn_cast<ConstantInt>(block->getLength());
  return length ? std::optional(length->getZExtValue()) : std::nullopt;
}

VariableUses::VariableUses(AllocaInst &variable) {
  SmallVector<std::tuple<Instruction *, int64_t, uint64_t>> pending = {{&variable, 0, 0}};
  while (!pending.empty()) {
    auto [pointer, offset, stride] = pending.pop_back_val();
    for (Use &use : pointer->uses()) {
      auto *user = cast<Instruction>(use.getUser());
      SmallMapVector<Value *, APInt, 4> indices;
      APInt constant(64, offset, true);
      if (auto *step = dyn_cast<GEPOperator>(user);
          step && step->collectOffset(variable.getDataLayout(), 64, indices, constant)) {
        uint64_t common = stride;
        for (const APInt &scale : make_second_range(indices))
          common = std::gcd(common, scale.abs().getZExtValue());
        pending.emplace_back(user, constant.getSExtValue(), common);
      } else if (isAccess(use)) {
        accesses.push_back({user, offset, bytesAccessedBy(*user), stride});
      } else {
        (isa<StoreInst>(user) ? isStored : hasOtherUses) = true;
      }
    }
  }
}

namespace {

class FieldSplitter {
public:
  FieldSplitter(AllocaInst &variable, StructType *type)
      : variable(variable), type(type), sizes(variable.getDataLayout()),
        layout(*sizes.getStructLayout(type)), fields(type->getNumElements()) {}

  bool run() {
    if (!survey(variable, 0))
      return false;
    for (auto [use, offset] : withinField)
      use->set(addressAt(offset));
    for (auto [block, side] : acrossFields)
      splitBlock(*block, side.first, side.second);
    for (Instruction *step : reverse(steps))
      step->eraseFromParent();
    variable.eraseFromParent();
    return true;
  }

private:
  uint64_t startOf(unsigned field) const { return layout.getElementOffset(field); }
  uint64_t endOf(unsigned field) const {
    return startOf(field) + sizes.getTypeAllocSize(type->getElementType(field));
  }
  bool isInOneField(uint64_t offset, uint64_t bytes) const {
    return offset < layout.getSizeInBytes() &&
           bytes <= endOf(layout.getElementContainingOffset(offset)) - offset &&
           offset < endOf(layout.getElementContainingOffset(offset));
  }

  /// Whether every use of a pointer stays within one field, or can be split.
  bool survey(Instruction &pointer, uint64_t offset) {
    return all_of(pointer.uses(), [&](Use &use) {
      auto *user = cast<Instruction>(use.getUser());
      if (auto *step = dyn_cast<GetElementPtrInst>(user))
        return surveyStep(use, *step, offset);
      std::optional<uint64_t> bytes = isAccess(use) ? bytesAccessedBy(*user) : std::nullopt;
      if (bytes && isInOneField(offset, *bytes)) {
        withinField.emplace_back(&use, offset);
        return true;
      }
      auto *block = dyn_cast<MemIntrinsic>(user);
      return block && bytes && !isa<MemMoveInst>(block) &&
             acrossFields.try_emplace(block, std::pair(use.getOperandNo(), offset)).second;
    });
  }

  bool surveyStep(Use &use, GetElementPtrInst &step, uint64_t offset) {
    Type *source = step.getSourceElementType();
    APInt moved(64, offset);
    auto *first = dyn_cast<ConstantInt>(step.getOperand(1));
    bool staysInside = first && first->isZero() && source->isAggregateType();
    if (!step.accumulateConstantOffset(sizes, moved)) {
      withinField.emplace_back(&use, offset);
      return staysInside && isInOneField(offset, sizes.getTypeAllocSize(source));
    }
    steps.push_back(&step);
    // A pointer to an array or struct that is a member leads to no other member. That of the first
    // member cannot be told from the whole object's.
    uint64_t target = moved.getZExtValue();
    if (!staysInside || !source->isStructTy() || target == 0 || !isInOneField(target, 1) ||
        !type->getElementType(layout.getElementContainingOffset(target))->isAggregateType())
      return survey(step, target);
    for (Use &further : step.uses())
      withinField.emplace_back(&further, target);
    return true;
  }

  Value *addressAt(uint64_t offset) {
    unsigned field = layout.getElementContainingOffset(offset);
    IRBuilder<> builder(&variable);
    if (!fields[field])
      fields[field] = builder.CreateAlloca(type->getElementType(field));
    if (offset == startOf(field))
      return fields[field];
    builder.SetInsertPoint(fields[field]->getNextNode());
    return builder.CreatePtrAdd(fields[field], builder.getInt64(offset - startOf(field)));
  }

  void splitBlock(MemIntrinsic &block, unsigned operand, uint64_t offset) {
    IRBuilder<> builder(&block);
    for (unsigned field : seq(type->getNumElements())) {
      uint64_t from = std::max(offset, startOf(field));
      uint64_t to = std::min(offset + *bytesAccessedBy(block), endOf(field));
      if (from >= to)
        continue;
      auto *part = cast<MemIntrinsic>(block.clone());
      if (isa<MemCpyInst>(block))
        part->setArgOperand(1 - operand, builder.CreatePtrAdd(block.getArgOperand(1 - operand),
                                                              builder.getInt64(from - offset)));
      part->setArgOperand(operand, addressAt(from));
      part->setLength(builder.getInt64(to - from));
      builder.Insert(part);
    }
    block.eraseFromParent();
  }

  AllocaInst &variable;
  StructType *type;
  const DataLayout &sizes;
  const StructLayout &layout;
  SmallVector<AllocaInst *> fields;
  SmallVector<std::pair<Use *, uint64_t>> withinField;
  /// With the operand that names the variable, and the offset there.
  MapVector<MemIntrinsic *, std::pair<unsigned, uint64_t>> acrossFields;
  /// The address computations that are replaced.
  SmallVector<Instruction *> steps;
};

} // namespace

bool piton::ascendc::splitIntoFields(AllocaInst &variable) {
  auto *type = dyn_cast<StructType>(variable.getAllocatedType());
  return type && type->getNumElements() > 0 && FieldSplitter(variable, type).run();
}

using FieldValues = DenseMap<std::pair<Value *, unsigned>, Value *>;

/// Works a field out where its struct is made.
static Value *fieldOf(Value *whole, unsigned field, FieldValues &known) {
  if (Value *found = FindInsertedValue(whole, field))
    return found;
  if (Value *found = known.lookup({whole, field}))
    return found;
  Type *type = whole->getType()->getStructElementType(field);
  IRBuilder<> builder(cast<Instruction>(whole));
  Value *made = nullptr;
  if (auto *merge = dyn_cast<PHINode>(whole)) {
    PHINode *part = builder.CreatePHI(type, merge->getNumIncomingValues());
    made = known[{whole, field}] = part;
    for (auto [value, block] : zip(merge->incoming_values(), merge->blocks()))
      part->addIncoming(fieldOf(value, field, known), block);
  } else if (auto *choice = dyn_cast<SelectInst>(whole)) {
    made =
        builder.CreateSelect(choice->getCondition(), fieldOf(choice->getTrueValue(), field, known),
                             fieldOf(choice->getFalseValue(), field, known));
  } else if (auto *load = dyn_cast<LoadInst>(whole)) {
    made = builder.CreateAlignedLoad(
        type, builder.CreateStructGEP(whole->getType(), load->getPointerOperand(), field), Align());
  } else {
    builder.SetInsertPoint(cast<Instruction>(whole)->getNextNode());
    made = builder.CreateExtractValue(whole, field);
  }
  return known[{whole, field}] = made;
}

void piton::ascendc::splitStructValues(Function &function) {
  FieldValues known;
  for (Instruction *instruction : to_vector(make_pointer_range(instructions(function)))) {
    auto *type = instruction->getNumOperands() == 0
                     ? nullptr
                     : dyn_cast<StructType>(instruction->getOperand(0)->getType());
    if (!type)
      continue;
    Value *whole = instruction->getOperand(0);
    if (auto *part = dyn_cast<ExtractValueInst>(instruction); part && part->getNumIndices() == 1) {
      part->replaceAllUsesWith(fieldOf(whole, part->getIndices()[0], known));
    } else if (auto *store = dyn_cast<StoreInst>(instruction)) {
      IRBuilder<> builder(store);
      for (unsigned field : seq(type->getNumElements()))
        builder.CreateAlignedStore(fieldOf(whole, field, known),
                                   builder.CreateStructGEP(type, store->getPointerOperand(), field),
                                   Align());
      store->eraseFromParent();
    }
  }
}
