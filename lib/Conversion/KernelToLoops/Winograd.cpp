// The three transforms of Winograd's convolution.
//
// Each multiplies a small square by a matrix from the left, and by its transpose from the right.
// The lanes run along the channels, first for each column of the square and then for each row,
// through a buffer that stays in the first cache.

#include "KernelContext.h"

#include <cmath>

namespace piton::kernel {

using Matrix = SmallVector<SmallVector<double, 6>, 6>;

/// The method evaluates polynomials at these points and at infinity. Those for 4 give less error
/// than the usual 1 and 2, and keep the matrices of the input and the output exact in f32.
static SmallVector<double> pointsFor(int64_t tile) {
  return tile == 2 ? SmallVector<double>{0, 1, -1}
                   : SmallVector<double>{0, 0.625, -0.625, 1.5, -1.5};
}

/// The coefficients of the polynomial that has all the points as roots but one, lowest first.
static SmallVector<double, 6> polynomialWithout(ArrayRef<double> points, size_t skipped) {
  SmallVector<double, 6> coefficients(points.size() + 1);
  coefficients[0] = 1;
  for (auto [number, root] : llvm::enumerate(points))
    for (size_t power = points.size() + 1; number != skipped && power-- > 0;)
      coefficients[power] = (power > 0 ? coefficients[power - 1] : 0) - root * coefficients[power];
  return coefficients;
}

static Matrix matrixOf(WinogradPart part, int64_t tile) {
  SmallVector<double> points = pointsFor(tile);
  Matrix matrix;
  if (part == WinogradPart::Input) {
    for (size_t skipped : llvm::seq(points.size() + 1))
      matrix.push_back(polynomialWithout(points, skipped));
  } else if (part == WinogradPart::Filter) {
    for (double point : points) {
      double scale = 1;
      for (double other : points)
        scale *= other == point ? 1 : point - other;
      matrix.push_back({1 / scale, point / scale, point * point / scale});
    }
    matrix.push_back({0, 0, 1});
  } else {
    for (int64_t power : llvm::seq(tile)) {
      matrix.push_back(
          llvm::map_to_vector<6>(points, [&](double point) { return std::pow(point, power); }));
      matrix.back().push_back(power == tile - 1 ? 1 : 0);
    }
  }
  return matrix;
}

namespace {

class WinogradEmitter {
public:
  WinogradEmitter(WinogradOp op, KernelContext &context)
      : op(op), context(context), e(context.e), tile(op.getTileAttr().getInt()),
        matrix(matrixOf(op.getPart(), tile)), sideIn(std::ssize(matrix[0])),
        sideOut(std::ssize(matrix)), f32(e.getF32Type()),
        working(op.getPart() == WinogradPart::Filter ? e.getF64Type() : f32) {
    Value ofImage = op.getInput(), ofPlanes = op;
    if (op.getPart() == WinogradPart::Output)
      std::swap(ofImage, ofPlanes);
    image = context.addressOf(ofImage);
    planes = context.addressOf(ofPlanes);
    imageSizes = context.sizesOf(ofImage);
    Exprs planeSizes = context.sizesOf(ofPlanes);
    // The filters are one image of one square, with a channel for each of their pairs.
    if (op.getPart() == WinogradPart::Filter) {
      imageSizes = {1, 3, 3, planeSizes[1] * planeSizes[2]};
      planeSizes = {planeSizes[0], 1, 1, 1, imageSizes[3]};
    }
    down = planeSizes[2];
    across = planeSizes[3];
    channels = imageSizes[3];
    squares = planeSizes[1] * down * across;
  }

  void run() {
    Expr pieces = ceilDiv(channels, kLanes), work = min(channels, kLanes) * sideIn * sideOut;
    context.parallel(squares * pieces, work, [&](const Expr &begin, const Expr &end) {
      between = e.temporary(sideOut * sideIn * kLanes * bytesOf(working));
      outside = e.temporary(kLanes * 4);
      e.lanes(kLanes, 0, [&] { e.write(e.typed(0, f32), outside); });
      e.loop(begin, end, 1, [&](const Expr &item) {
        Expr piece;
        std::tie(square, piece) = divide(item, pieces);
        firstChannel = piece * kLanes;
        bool isWhole = (channels <= kLanes).isTrue() || (channels % kLanes).is(0);
        transformSquare(isWhole ? min(channels, kLanes) : min(channels - firstChannel, kLanes));
      });
    });
  }

private:
  static constexpr int64_t kLanes = 128;

  /// Places outside the image read zeros, and write to where nothing reads.
  Address inImage(const Expr &row, const Expr &column) {
    auto [rows, ownColumn] = divide(square, across);
    auto [number, ownRow] = divide(rows, down);
    Expr y = ownRow * tile + row - op.getPadding()[0],
         x = ownColumn * tile + column - op.getPadding()[1];
    Expr isInside = isWithin(y, 0, imageSizes[1] - 1) & isWithin(x, 0, imageSizes[2] - 1);
    Address pixel =
        image + (((number * imageSizes[1] + y) * imageSizes[2] + x) * channels + firstChannel) * 4;
    return {e.value(select(isInside, e(e.pointer(pixel)), e(e.pointer(outside))))};
  }

  Address inPlanes(const Expr &row, const Expr &column) {
    return planes +
           (((row * (tile + 2) + column) * squares + square) * channels + firstChannel) * 4;
  }

  Address inBetween(const Expr &row, const Expr &column) {
    return between + (row * sideIn + column) * (kLanes * bytesOf(working));
  }

  void transformSquare(const Expr &count) {
    bool isOutput = op.getPart() == WinogradPart::Output;
    e.loop(0, sideIn, 1, [&](const Expr &column) {
      multiply(
          count, f32,
          [&](int64_t row) { return isOutput ? inPlanes(row, column) : inImage(row, column); },
          working, [&](int64_t row) { return inBetween(row, column); });
    });
    e.loop(0, sideOut, 1, [&](const Expr &row) {
      multiply(
          count, working, [&](int64_t column) { return inBetween(row, column); }, f32,
          [&](int64_t column) { return isOutput ? inImage(row, column) : inPlanes(row, column); });
    });
  }

  /// The matrix times a vector, for each lane.
  void multiply(const Expr &count, Type given, function_ref<Address(int64_t)> source, Type wanted,
                function_ref<Address(int64_t)> target) {
    auto from = llvm::map_to_vector(llvm::seq(sideIn), source),
         to = llvm::map_to_vector(llvm::seq(sideOut), target);
    e.lanes(count, 0, [&] {
      Exprs vector = llvm::map_to_vector<4>(
          from, [&](const Address &at) { return e.read(given, at).to(working); });
      for (auto [row, at] : llvm::zip_equal(matrix, to))
        e.write(sumOfProducts(row, vector).to(wanted), at);
    });
  }

  /// A factor of 1 comes first, since it needs no instruction.
  Expr sumOfProducts(ArrayRef<double> factors, ArrayRef<Expr> vector) {
    auto terms = llvm::filter_to_vector(llvm::seq(factors.size()),
                                        [&](size_t term) { return factors[term] != 0; });
    std::ranges::stable_partition(terms, [&](size_t term) { return factors[term] == 1; });
    Expr sum = factors[terms[0]] == 1 ? vector[terms[0]] : vector[terms[0]] * factors[terms[0]];
    for (size_t term : llvm::drop_begin(terms))
      if (std::abs(factors[term]) == 1)
        sum = factors[term] > 0 ? sum + vector[term] : sum - vector[term];
      else
        sum = multiplyAdd(context.target, vector[term], factors[term], sum);
    return sum;
  }

  WinogradOp op;
  KernelContext &context;
  Emitter &e;
  int64_t tile;
  Matrix matrix;
  /// Of the square that it takes, and of the one that it gives.
  int64_t sideIn, sideOut;
  /// The filters are transformed only once, so they get f64.
  Type f32, working;
  Address image, planes, between, outside;
  Exprs imageSizes;
  /// The squares along each spatial axis, and in all.
  Expr down, across, squares, channels;
  /// Where the work stands.
  Expr square, firstChannel;
};

} // namespace

void emitInOrder(WinogradOp op, KernelContext &context) { WinogradEmitter(op, context).run(); }

} // namespace piton::kernel
