// What can be proved about integers from the ops that compute them.

#include "IntegerFacts.h"

#include "piton/Dialect/Piton/IR/Ranges.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Matchers.h"

#include "llvm/ADT/TypeSwitch.h"

using namespace piton;
using llvm::ConstantRange;

/// Bounds on the recursion and on a form's size, which keep the cost linear.
static constexpr unsigned kMaxDepth = 32, kMaxTerms = 8;

static int64_t wrappingSum(uint64_t a, uint64_t b) { return static_cast<int64_t>(a + b); }
static int64_t wrappingProduct(uint64_t a, uint64_t b) { return static_cast<int64_t>(a * b); }

Linear Linear::operator+(const Linear &other) const {
  Linear sum{wrappingSum(constant, other.constant), terms};
  for (auto [value, factor] : other.terms) {
    auto *same = llvm::find_if(sum.terms, [&](auto &term) { return term.first == value; });
    if (same == sum.terms.end())
      sum.terms.emplace_back(value, factor);
    else
      same->second = wrappingSum(same->second, factor);
  }
  llvm::erase_if(sum.terms, [](auto &term) { return term.second == 0; });
  return sum;
}

Linear Linear::operator*(int64_t factor) const {
  Linear product{wrappingProduct(constant, factor)};
  for (auto [value, own] : terms)
    if (int64_t scaled = wrappingProduct(own, factor); scaled != 0)
      product.terms.emplace_back(value, scaled);
  return product;
}

std::optional<Linear> Linear::dividedBy(int64_t divisor) const {
  Linear quotient{constant / divisor, terms};
  for (int64_t &factor : llvm::make_second_range(quotient.terms))
    factor /= divisor;
  return quotient * divisor == *this ? std::optional(quotient) : std::nullopt;
}

bool Linear::operator==(const Linear &other) const {
  return constant == other.constant && terms.size() == other.terms.size() &&
         llvm::all_of(terms, [&](auto &term) { return llvm::is_contained(other.terms, term); });
}

static bool isWord(Value value) {
  return value.getType().isIndex() || value.getType().isInteger(64);
}

Linear IntegerFacts::linear(Value value, unsigned depth) {
  if (auto known = forms.find(value); known != forms.end())
    return known->second;
  if (std::optional<int64_t> number = getConstantIntValue(value))
    return {*number};
  Linear form{0, {{value, 1}}};
  Operation *op = value.getDefiningOp();
  if (!op || depth > kMaxDepth || !llvm::all_of(op->getOperands(), isWord))
    return form;

  auto operand = [&](unsigned position) { return linear(op->getOperand(position), depth + 1); };
  std::optional<int64_t> right =
      op->getNumOperands() == 2 ? getConstantIntValue(op->getOperand(1)) : std::nullopt;
  Linear found = form;
  if (isa<arith::IndexCastOp>(op))
    found = operand(0);
  else if (isa<arith::AddIOp>(op))
    found = operand(0) + operand(1);
  else if (isa<arith::SubIOp>(op))
    found = operand(0) - operand(1);
  else if (isa<arith::MulIOp>(op) && right)
    found = operand(0) * *right;
  else if (isa<arith::ShLIOp>(op) && right && *right >= 0 && *right < 32)
    found = operand(0) * (int64_t{1} << *right);
  return forms[value] = found.terms.size() <= kMaxTerms ? found : form;
}

/// Upstream's `getForInductionVarOwner` also answers for the values that a loop carries.
static scf::ForOp loopCountedBy(Value value) {
  scf::ForOp loop = scf::getForInductionVarOwner(value);
  return loop && loop.getInductionVar() == value ? loop : nullptr;
}

std::optional<uint64_t> piton::knownTripCount(scf::ForOp loop) {
  if (loop.getLowerBound() == loop.getUpperBound())
    return 0;
  APInt from, to, step;
  if (!matchPattern(loop.getLowerBound(), m_ConstantInt(&from)) ||
      !matchPattern(loop.getUpperBound(), m_ConstantInt(&to)) ||
      !matchPattern(loop.getStep(), m_ConstantInt(&step)) || !step.isStrictlyPositive())
    return std::nullopt;
  if (loop.getUnsignedCmp() ? to.ule(from) : to.sle(from))
    return 0;
  return (to - from - 1).udiv(step).getZExtValue() + 1;
}

/// The guards on a loop ensure that its step is positive, and that its counter does not overflow.
static ConstantRange counterRange(const ConstantRange &from, const ConstantRange &to,
                                  const ConstantRange &step) {
  if (to.getSignedMax().sle(from.getSignedMin()))
    return from;
  APInt last = to.getSignedMax() - 1;
  const APInt *first = from.getSingleElement(), *stride = step.getSingleElement();
  if (first && stride && stride->isStrictlyPositive())
    last -= (last - *first).urem(*stride);
  return ConstantRange::getNonEmpty(from.getSignedMin(), last + 1);
}

ConstantRange IntegerFacts::range(Value value, unsigned depth) {
  if (auto known = ranges.find(value); known != ranges.end())
    return known->second;
  if (APInt number; matchPattern(value, m_ConstantInt(&number)))
    return number;
  ConstantRange any = ConstantRange::getFull(widthOf(value)), found = any;
  if (depth > kMaxDepth)
    return any;
  auto rangeOf = [&](Value operand) { return range(operand, depth + 1); };
  auto countsAsSigned = [&](scf::ForOp loop) {
    return !loop.getUnsignedCmp() || (rangeOf(loop.getLowerBound()).isAllNonNegative() &&
                                      rangeOf(loop.getUpperBound()).isAllNonNegative());
  };
  if (scf::ForOp loop = loopCountedBy(value); loop && countsAsSigned(loop))
    found = counterRange(rangeOf(loop.getLowerBound()), rangeOf(loop.getUpperBound()),
                         rangeOf(loop.getStep()));
  else
    found = resultRange(value, rangeOf);
  return ranges.insert_or_assign(value, found.isEmptySet() ? any : found).first->second;
}

bool IntegerFacts::isNeverNegative(const Linear &form) {
  // In enough bits that nothing wraps; a sum that fits 64 bits is then the true value.
  constexpr unsigned kBits = 136;
  auto extreme = [&](const Linear &sum, bool isGreatest) {
    APInt total(kBits, sum.constant, true);
    for (auto [value, factor] : sum.terms) {
      ConstantRange bounds = range(value);
      total +=
          APInt(kBits, factor, true) *
          ((factor > 0) == isGreatest ? bounds.getSignedMax() : bounds.getSignedMin()).sext(kBits);
    }
    return total;
  };
  // A counter stays below its loop's end, which may cancel another term.
  Linear atLastRounds = form;
  for (auto [value, factor] : form.terms) {
    scf::ForOp loop = loopCountedBy(value);
    if (!loop || loop.getUnsignedCmp() || !isWord(value) || factor > 0 || !llvm::isInt<32>(factor))
      continue;
    Linear end = linear(loop.getUpperBound());
    if (end.constant == 0 && end.terms.size() == 1 && end.terms[0].second == 1)
      atLastRounds = atLastRounds + (end - Linear{1, {{value, 1}}}) * factor;
  }
  bool isSmall = llvm::isInt<48>(form.constant) &&
                 llvm::all_of(form.terms, [](auto &term) { return llvm::isInt<48>(term.second); });
  return extreme(form, true).isSignedIntN(64) &&
         (extreme(form, false).isNonNegative() ||
          (isSmall && extreme(atLastRounds, false).isNonNegative()));
}

bool IntegerFacts::isMultipleOf(Value value, int64_t divisor, unsigned depth) {
  Linear form = linear(value);
  return form.constant % divisor == 0 && llvm::all_of(form.terms, [&](auto &term) {
           int64_t rest = divisor >> std::min(llvm::countr_zero<uint64_t>(term.second),
                                              llvm::countr_zero<uint64_t>(divisor));
           // An extension keeps the low bits.
           Value counter = term.first;
           if (isa_and_present<arith::ExtSIOp, arith::ExtUIOp>(counter.getDefiningOp()))
             counter = counter.getDefiningOp()->getOperand(0);
           scf::ForOp loop = loopCountedBy(counter);
           return rest == 1 ||
                  (loop && depth < 4 && isMultipleOf(loop.getLowerBound(), rest, depth + 1) &&
                   isMultipleOf(loop.getStep(), rest, depth + 1));
         });
}

bool IntegerFacts::isAlwaysTrue(Value condition) {
  if (range(condition).getUnsignedMin().isOne())
    return true;
  auto test = condition.getDefiningOp<arith::CmpIOp>();
  if (!test || test.getPredicate() != arith::CmpIPredicate::eq ||
      !matchPattern(test.getRhs(), m_Zero()))
    return false;
  auto lowBits = test.getLhs().getDefiningOp<arith::AndIOp>();
  std::optional<int64_t> mask =
      lowBits && isWord(lowBits) ? getConstantIntValue(lowBits.getRhs()) : std::nullopt;
  return mask && llvm::isMask_64(*mask) && llvm::isUInt<32>(*mask) &&
         isMultipleOf(lowBits.getLhs(), *mask + 1);
}
