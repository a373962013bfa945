// Does in 64 bits what LLVM has in a width such as 24: a copy of three bytes, or packed bit-fields.

#include "Flatten.h"

#include "llvm/ADT/PostOrderIterator.h"

using namespace llvm;

static bool isOdd(const Value *value) {
  auto *type = dyn_cast<IntegerType>(value->getType());
  return type && type->getBitWidth() < 64 && !is_contained({1U, 8U, 16U, 32U}, type->getBitWidth());
}

static bool canWiden(Instruction *instruction) {
  return isa<LoadInst, StoreInst, TruncInst, ZExtInst, SExtInst, BinaryOperator, ICmpInst,
             SelectInst, PHINode, FreezeInst>(instruction);
}

namespace {

class Widener {
public:
  explicit Widener(LLVMContext &context) : b(context) {}

  /// Each instruction comes after those that it uses, unless it is a phi.
  void run(ArrayRef<Instruction *> odd) {
    for (Instruction *instruction : odd) {
      b.SetInsertPoint(instruction);
      Value *made = widen(*instruction);
      if (isOdd(instruction))
        widened[instruction] = made;
      else if (made)
        instruction->replaceAllUsesWith(b.CreateZExtOrTrunc(made, instruction->getType()));
    }
    for (Instruction *instruction : odd)
      if (auto *phi = dyn_cast<PHINode>(instruction))
        for (auto [value, block] : zip_equal(phi->incoming_values(), phi->blocks()))
          cast<PHINode>(widened[phi])->addIncoming(lowBitsOf(value), block);
    for (Instruction *instruction : reverse(odd)) {
      if (isOdd(instruction))
        instruction->replaceAllUsesWith(PoisonValue::get(instruction->getType()));
      instruction->eraseFromParent();
    }
  }

private:
  /// The bits above its own may be anything.
  Value *lowBitsOf(Value *value) {
    Value *known = widened.lookup(value);
    return known ? known : b.CreateZExtOrTrunc(value, b.getInt64Ty());
  }

  Value *extended(Value *value, bool isSigned) {
    uint64_t spare = 64 - std::min(value->getType()->getIntegerBitWidth(), 64U);
    return isSigned ? b.CreateAShr(b.CreateShl(lowBitsOf(value), spare), spare)
                    : b.CreateAnd(lowBitsOf(value), UINT64_MAX >> spare);
  }

  /// Calls `visit` on pieces of 4, 2 and 1 bytes, with the bit at which each starts.
  void forEachPiece(Instruction &access, function_ref<void(Type *, Value *, uint64_t)> visit) {
    uint64_t bytes = access.getDataLayout().getTypeStoreSize(getLoadStoreType(&access));
    for (uint64_t done = 0; done < bytes; done += bit_floor(bytes - done))
      visit(b.getIntNTy(8 * bit_floor(bytes - done)),
            b.CreateConstGEP1_64(b.getInt8Ty(), getLoadStorePointerOperand(&access), done),
            8 * done);
  }

  Value *widen(Instruction &old) {
    Value *first = old.getOperand(0);
    if (isa<LoadInst>(old)) {
      Value *whole = b.getInt64(0);
      forEachPiece(old, [&](Type *type, Value *address, uint64_t bit) {
        whole = b.CreateOr(b.CreateShl(lowBitsOf(b.CreateLoad(type, address)), bit), whole);
      });
      return whole;
    }
    if (isa<StoreInst>(old)) {
      forEachPiece(old, [&](Type *type, Value *address, uint64_t bit) {
        b.CreateStore(b.CreateTrunc(b.CreateLShr(lowBitsOf(first), bit), type), address);
      });
      return nullptr;
    }
    if (isa<PHINode>(old))
      return b.CreatePHI(b.getInt64Ty(), old.getNumOperands());
    if (isa<SelectInst>(old))
      return b.CreateSelect(first, lowBitsOf(old.getOperand(1)), lowBitsOf(old.getOperand(2)));
    if (old.getNumOperands() == 1)
      return extended(first, isa<SExtInst>(old));
    auto *test = dyn_cast<ICmpInst>(&old);
    bool isSigned = test ? test->isSigned()
                         : is_contained({Instruction::AShr, Instruction::SDiv, Instruction::SRem},
                                        old.getOpcode());
    Value *left = extended(first, isSigned), *right = extended(old.getOperand(1), isSigned);
    return test ? b.CreateICmp(test->getPredicate(), left, right)
                : b.CreateBinOp(cast<BinaryOperator>(old).getOpcode(), left, right);
  }

  IRBuilder<> b;
  DenseMap<Value *, Value *> widened;
};

} // namespace

void piton::ascendc::widenOddIntegers(Function &function) {
  SmallVector<Instruction *> odd;
  for (BasicBlock *block : ReversePostOrderTraversal<Function *>(&function))
    for (Instruction &instruction : *block)
      if (isOdd(&instruction) || any_of(instruction.operand_values(), isOdd))
        odd.push_back(&instruction);
  // The translator refuses what is left.
  if (all_of(odd, canWiden))
    Widener(function.getContext()).run(odd);
}
