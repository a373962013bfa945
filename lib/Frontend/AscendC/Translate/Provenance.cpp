// Which object each pointer of a flattened kernel points into.

#include "Provenance.h"
#include "../Recorded.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Operator.h"

using namespace llvm;
using namespace piton::ascendc;

/// The pointers that an integer is a sum of. Gives false if the sum is too long to follow.
static bool addPointersIn(Value *integer, SmallVectorImpl<Value *> &pointers, int depth = 0) {
  if (auto *cast = dyn_cast<PtrToIntOperator>(integer))
    pointers.push_back(cast->getPointerOperand());
  auto *sum = dyn_cast<BinaryOperator>(integer);
  if (!sum ||
      !is_contained({Instruction::Add, Instruction::Sub, Instruction::And}, sum->getOpcode()))
    return true;
  return depth < 8 && addPointersIn(sum->getOperand(0), pointers, depth + 1) &&
         addPointersIn(sum->getOperand(1), pointers, depth + 1);
}

/// What a pointer is computed from, or nothing if that is not known.
static SmallVector<Value *, 2> sourcesOf(Value *pointer) {
  if (auto *step = dyn_cast<GEPOperator>(pointer))
    return {step->getPointerOperand()};
  if (auto *choice = dyn_cast<SelectInst>(pointer))
    return {choice->getTrueValue(), choice->getFalseValue()};
  if (isa<PHINode, FreezeInst>(pointer))
    return SmallVector<Value *, 2>(cast<User>(pointer)->operands());
  SmallVector<Value *, 2> summed;
  if (auto *cast = dyn_cast<IntToPtrInst>(pointer))
    if (addPointersIn(cast->getOperand(0), summed) && summed.size() == 1)
      return summed;
  return {};
}

const Provenance::Origins &Provenance::originsOf(Value *pointer) {
  if (auto found = known.find(pointer); found != known.end())
    return found->second;
  Origins origins;
  SmallSetVector<Value *, 8> reached;
  reached.insert(pointer);
  for (size_t next = 0; next < reached.size(); ++next) {
    Value *value = reached[next];
    if (isa<Argument, AllocaInst, GlobalValue>(value) || recordedName(value) == "pointer")
      origins.objects.insert(value);
    else if (isa<ConstantPointerNull, UndefValue>(value))
      origins.mayBeNull = true;
    else if (SmallVector<Value *, 2> sources = sourcesOf(value); !sources.empty())
      reached.insert_range(sources);
    else
      origins.isUnknown = true;
  }
  return known[pointer] = std::move(origins);
}

const Provenance::Objects &Provenance::escaped() {
  if (escapedObjects)
    return *escapedObjects;
  Objects &objects = escapedObjects.emplace();
  for (Instruction &instruction : instructions(kernel)) {
    if (isa<StoreInst, PtrToIntInst>(instruction) &&
        instruction.getOperand(0)->getType()->isPointerTy())
      objects.insert_range(originsOf(instruction.getOperand(0)).objects);
    for (Value *operand : instruction.operands())
      if (auto *cast = dyn_cast<PtrToIntOperator>(operand); cast && isa<Constant>(cast))
        objects.insert_range(originsOf(cast->getPointerOperand()).objects);
  }
  return objects;
}

Value *Provenance::objectOf(Value *pointer) {
  const Origins &origins = originsOf(pointer);
  bool isOne = origins.objects.size() == 1 && !origins.mayBeNull && !origins.isUnknown;
  return isOne ? origins.objects.front() : nullptr;
}

Provenance::Objects Provenance::candidatesOf(Value *pointer) {
  Origins origins = originsOf(pointer);
  if (origins.isUnknown)
    origins.objects.insert_range(escaped());
  return origins.objects;
}
