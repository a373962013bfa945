// Sizes and indices as formulas, which can be compared and divided without building any IR.

#include "piton/TensorOpt/Polynomial.h"
#include "piton/Dialect/Piton/IR/TensorOps.h"

namespace piton::kernel {

void Polynomial::add(const Term &term) {
  auto key = [](const Term &one) { return std::tie(one.loop, one.symbols); };
  auto *place = llvm::partition_point(sum, [&](const Term &one) { return key(one) < key(term); });
  if (place == sum.end() || key(*place) != key(term))
    place = sum.insert(place, {term.loop, term.symbols, 0});
  // Like the integers that it stands for, it wraps.
  llvm::AddOverflow(place->factor, term.factor, place->factor);
  if (place->factor == 0)
    sum.erase(place);
}

Polynomial Polynomial::operator+(const Polynomial &other) const {
  Polynomial result = *this;
  for (const Term &term : other.sum)
    result.add(term);
  return result;
}

Polynomial Polynomial::operator*(const Polynomial &other) const {
  Polynomial result;
  for (const Term &a : sum) {
    for (const Term &b : other.sum) {
      Term term{std::max(a.loop, b.loop), a.symbols, 0};
      term.symbols.append(b.symbols);
      llvm::sort(term.symbols);
      llvm::MulOverflow(a.factor, b.factor, term.factor);
      result.add(term);
    }
  }
  return result;
}

std::optional<Polynomial> Polynomial::dividedBy(const Polynomial &divisor) const {
  if (divisor.sum.size() != 1 || divisor.sum[0].factor < 1)
    return std::nullopt;
  const Term &by = divisor.sum[0];
  Polynomial result;
  for (const Term &term : sum) {
    if (term.factor % by.factor != 0 || !std::ranges::includes(term.symbols, by.symbols))
      return std::nullopt;
    Term quotient{term.loop, {}, term.factor / by.factor};
    std::ranges::set_difference(term.symbols, by.symbols, std::back_inserter(quotient.symbols));
    result.add(quotient);
  }
  return result;
}

std::optional<int64_t> Polynomial::constant() const {
  if (sum.empty())
    return 0;
  bool isPlain = sum.size() == 1 && sum[0].loop == kNoLoop && sum[0].symbols.empty();
  return isPlain ? std::optional(sum[0].factor) : std::nullopt;
}

LoopSet Polynomial::loops() const {
  LoopSet found;
  for (const Term &term : sum)
    if (term.loop != kNoLoop)
      found.set(term.loop);
  return found;
}

Polynomial Polynomial::stepOf(Loop loop) const {
  Polynomial step;
  for (const Term &term : sum)
    if (term.loop == loop)
      step.add({kNoLoop, term.symbols, term.factor});
  return step;
}

Polynomial productOf(ArrayRef<Polynomial> sizes) {
  return std::accumulate(sizes.begin(), sizes.end(), Polynomial(1), std::multiplies());
}

Polynomial positionOf(ArrayRef<Polynomial> index, ArrayRef<Polynomial> sizes) {
  Polynomial position;
  for (auto [one, size] : llvm::zip_equal(index, sizes))
    position = position * size + one;
  return position;
}

Polynomial Symbols::name(Meaning meaning) {
  meanings.push_back(meaning);
  return Polynomial::symbol(meanings.size() - 1);
}

Polynomial Symbols::analyze(Value integer) {
  constexpr size_t kMostSymbols = 8;
  if (std::optional<int64_t> known = getConstantIntValue(integer))
    return *known;
  if (auto converted = integer.getDefiningOp<arith::IndexCastOp>())
    if (integer.getType().isInteger(64) || converted.getIn().getType().isInteger(64))
      return of(converted.getIn());
  if (auto size = integer.getDefiningOp<tensor::DimOp>(); size && size.getConstantIndex())
    return shapeOf(size.getSource())[*size.getConstantIndex()];
  if (auto multiply = integer.getDefiningOp<arith::MulIOp>()) {
    Polynomial left = of(multiply.getLhs()), product = left * of(multiply.getRhs());
    if (product.terms().empty() || product.terms()[0].symbols.size() <= kMostSymbols)
      return product;
  }
  return name({integer});
}

Polynomial Symbols::of(Value integer) {
  if (!integers.contains(integer)) {
    Polynomial found = analyze(integer);
    integers[integer] = found;
  }
  return integers.at(integer);
}

Polynomials Symbols::shapeOf(Value tensor) {
  if (shapes.contains(tensor) || !isa<TensorType>(tensor.getType()))
    return shapes.lookup(tensor);
  if (Value destination = destinationOf(tensor)) {
    Polynomials shape = shapeOf(destination);
    return shapes[tensor] = shape;
  }
  auto type = llvm::cast<RankedTensorType>(tensor.getType());
  ValueRange stated = statedSizesOf(tensor);
  Polynomials shape;
  for (auto [axis, size] : llvm::enumerate(type.getShape())) {
    if (ShapedType::isStatic(size))
      shape.push_back(size);
    else
      shape.push_back(stated.empty() ? name({tensor, static_cast<int64_t>(axis)})
                                     : of(stated[type.getDynamicDimIndex(axis)]));
  }
  return shapes[tensor] = shape;
}

bool Symbols::isFlag(unsigned symbol) const {
  auto widened = meanings[symbol].value.getDefiningOp<arith::ExtUIOp>();
  return widened && widened.getIn().getType().isInteger(1);
}

bool Symbols::isFlag(const Polynomial &number) const {
  ArrayRef<Polynomial::Term> terms = number.terms();
  return terms.size() == 1 && terms[0].factor == 1 &&
         llvm::all_of(terms[0].symbols, [&](unsigned symbol) { return isFlag(symbol); });
}

bool Symbols::hasFlag(const Polynomial &number) const {
  return llvm::any_of(number.terms(), [&](const Polynomial::Term &term) {
    return llvm::any_of(term.symbols, [&](unsigned symbol) { return isFlag(symbol); });
  });
}

Expr Symbols::evaluate(const Polynomial &number, function_ref<Expr(Value)> valueOf) const {
  Expr sum = 0;
  for (const Polynomial::Term &term : number.terms()) {
    Expr product = 1;
    for (unsigned symbol : term.symbols)
      product = product * valueOf(meanings[symbol].value);
    sum = sum + product * term.factor;
  }
  return sum;
}

double Symbols::estimate(const Polynomial &number) const {
  constexpr double kTypicalSize = 512;
  double total = 0;
  for (const Polynomial::Term &term : number.terms())
    total += std::abs(static_cast<double>(term.factor)) *
             std::pow(kTypicalSize,
                      llvm::count_if(term.symbols, [&](unsigned one) { return !isFlag(one); }));
  return total;
}

} // namespace piton::kernel
