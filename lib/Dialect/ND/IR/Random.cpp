// Random numbers from a counter: each element is a hash of the seed and of its position.

#include "RandomBits.h"
#include "piton/Dialect/ND/IR/ArrayOps.h"

#include <numbers>

namespace piton::nd {

//===--- One element ---===//

/// A constant `i64` is a literal, which would shift and narrow as a signed number of no width.
static Expr shiftDown(const Expr &bits, int64_t places) {
  if (std::optional<int64_t> known = bits.constant())
    return static_cast<int64_t>(static_cast<uint64_t>(*known) >> places);
  return (bits.asUnsigned() >> places).asUnsigned(false);
}

static Expr lowWord(const Expr &bits, Emitter &e) {
  if (std::optional<int64_t> known = bits.constant())
    return e.typed(static_cast<int32_t>(*known), e.getI32Type()).asUnsigned();
  return bits.toInt(32).asUnsigned();
}

static Expr highWord(const Expr &bits, Emitter &e) { return lowWord(shiftDown(bits, 32), e); }

Expr threefry(const Expr &key, const Expr &counter) {
  constexpr int kGroups = 5;
  constexpr int32_t kParity = 0x1BD11BDA;
  constexpr std::array<std::array<int, 4>, 2> kRotations = {{{13, 15, 26, 6}, {17, 29, 16, 24}}};
  Emitter &e = counter.emitter();
  std::array keys = {lowWord(key, e), highWord(key, e), Expr()};
  keys[2] = keys[0] ^ keys[1] ^ kParity;
  Expr low = lowWord(counter, e) + keys[0], high = highWord(counter, e) + keys[1];
  for (int group : llvm::seq(kGroups)) {
    for (int places : kRotations[group % 2]) {
      low = low + high;
      high = ((high << places) | (high.asUnsigned() >> (32 - places))) ^ low;
    }
    low = low + keys[(group + 1) % 3];
    high = high + (keys[(group + 2) % 3] + (group + 1));
  }
  return (low.asUnsigned().toInt(64) | (high.asUnsigned().toInt(64) << 32)).asUnsigned(false);
}

/// The top bits become the fraction of a number from 1 to below 2.
Expr bitsToUniform(const Expr &bits, Type real) {
  Emitter &e = bits.emitter();
  if (real.isF64())
    return e.typed(shiftDown(bits, 12) | std::bit_cast<int64_t>(1.0), e.getI64Type())
               .bitcast(real) -
           1;
  // No more bits than the result holds, or rounding could give 1.
  int64_t kept = llvm::cast<FloatType>(real).getFPMantissaWidth() - 1;
  Expr fraction = highWord(bits, e) >> (32 - kept) << (23 - kept);
  return ((fraction | std::bit_cast<int32_t>(1.0F)).bitcast(e.getF32Type()) - 1).to(real);
}

/// The Box-Muller transform, with one word for the radius and one for the angle.
Expr bitsToNormal(const Expr &bits, Type real) {
  Emitter &e = bits.emitter();
  unsigned width = std::max(32U, real.getIntOrFloatBitWidth());
  auto aboveZero = [&](const Expr &word) {
    return ((word >> 1).asUnsigned(false).toFloat(width) + 0.5) * 0x1p-31;
  };
  Expr radius = sqrt(log(aboveZero(highWord(bits, e))) * -2.0);
  return (radius * cos(aboveZero(lowWord(bits, e)) * (2 * std::numbers::pi))).to(real);
}

/// The high half of the product of 128 bits. Unlike a remainder, it has vector instructions.
Expr bitsBelow(const Expr &bits, const Expr &limit) {
  constexpr int64_t kWord = UINT32_MAX;
  Expr bitsLow = bits & kWord, bitsHigh = shiftDown(bits, 32);
  Expr limitLow = limit & kWord, limitHigh = shiftDown(limit, 32);
  Expr middle = bitsHigh * limitLow + shiftDown(bitsLow * limitLow, 32);
  Expr carry = shiftDown(bitsLow * limitHigh + (middle & kWord), 32);
  return bitsHigh * limitHigh + shiftDown(middle, 32) + carry;
}

//===--- Whole tensors ---===//

static Tensor randomBits(Expansion &op) {
  Graph &graph = op.graph;
  Shape shape = op.shape(0);
  Exprs seed = op.entries(1, "seed", 2);
  Tensor key = apply("nd.core.threefry", {graph.scalar(seed[0]), graph.scalar(seed[1])});
  return apply("nd.core.threefry", {key, reshape(graph.iota({countOf(shape)}, 0), shape)});
}

Items RandomUniformOp::expand(Expansion &op) {
  if (!op.graph.check(op.size() != 3, {"has a low bound, but no high one", "give both or neither"}))
    return {};
  if (op.size() == 2)
    return {apply("nd.core.bits_to_uniform", randomBits(op), op.resultElement(0, "F"))};
  Expr low = scalarOf(op[2]), high = scalarOf(op[3]);
  op.graph.require(
      low < high, "parameter",
      {"draws from {0} to below {1}", "use a high bound above the low one", {low, high}});
  Tensor offsets = apply("nd.core.bits_below", {randomBits(op), asI64(op[3]) - asI64(op[2])});
  return {cast(asI64(op[2]) + offsets, op[2].element)};
}

Items RandomNormalOp::expand(Expansion &op) {
  return {apply("nd.core.bits_to_normal", randomBits(op), op.resultElement(0, "F"))};
}

} // namespace piton::nd
