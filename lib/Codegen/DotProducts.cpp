// The dot product of two words, on the CPU's own instruction or without it.

#include "DotProducts.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

using namespace piton;

/// One of the numbers in a word, widened to the word's type.
static Expr numberIn(const Expr &word, int position, int bits, bool isSigned) {
  if (word.isFloat())
    return (position == 0 ? word.bits() << 16 : word.bits() & -(1 << 16)).bitcast(word.element());
  Expr atTop = word << (32 - bits * (position + 1));
  return (atTop.asUnsigned(!isSigned) >> (32 - bits)).asUnsigned(false);
}

static Expr addInSteps(DotKind kind, const Expr &a, const Expr &b, Expr sum) {
  int bits = kind == DotKind::Bytes ? 8 : 16;
  for (int position : llvm::seq(32 / bits))
    sum = sum +
          numberIn(a, position, bits, kind != DotKind::Bytes) * numberIn(b, position, bits, true);
  return sum;
}

/// Or an empty string.
static std::string intrinsicFor(const Target &target, DotKind kind, int64_t bits) {
  if (bits < 128 || bits > target.vectorBits)
    return "";
  if (kind == DotKind::Bytes)
    return target.hasByteDot ? "avx512.vpdpbusd." + std::to_string(bits) : "";
  if (kind == DotKind::Bf16)
    return target.hasBf16Dot ? "avx512bf16.dpbf16ps." + std::to_string(bits) : "";
  if (!target.hasShortDot)
    return "";
  return bits == 512 ? "avx512.pmaddw.d.512" : (bits == 256 ? "avx2.pmadd.wd" : "sse2.pmadd.wd");
}

Expr piton::addDot(Emitter &e, const Target &target, DotKind kind, const Expr &a, const Expr &b,
                   const Expr &sum) {
  int64_t bits = 32 * (sum.isVector() ? cast<VectorType>(sum.type()).getNumElements() : 1);
  std::string name = intrinsicFor(target, kind, bits);
  if (name.empty())
    return addInSteps(kind, a, b, sum);
  Type number = kind == DotKind::Bf16 ? Type(e.getBF16Type())
                                      : e.getIntegerType(kind == DotKind::Bytes ? 8 : 16);
  SmallVector<Value> operands;
  if (kind != DotKind::Shorts)
    operands.push_back(e.value(sum));
  for (const Expr &words : {a, b})
    operands.push_back(LLVM::BitcastOp::create(
        e, VectorType::get(bits / number.getIntOrFloatBitWidth(), number), e.value(words)));
  Expr result =
      e(LLVM::CallIntrinsicOp::create(e, sum.type(), e.getStringAttr("llvm.x86." + name), operands)
            .getResult(0));
  // LLVM joins this addition to the multiplication where one instruction does both.
  return kind == DotKind::Shorts ? result + sum : result;
}
