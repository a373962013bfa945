// Turns tile ops into code on vector registers.

#include "VectorizeTiles.h"
#include "DotProducts.h"
#include "piton/Dialect/Piton/IR/TensorOps.h"
#include "piton/Dialect/Piton/IR/TileOps.h"

#include "mlir/Support/DebugStringHelper.h"
#include "llvm/ADT/TypeSwitch.h"

#include <numeric>

using namespace piton;

/// In bytes. Rows that are a multiple of this apart fall into at most four sets of the L1 cache.
static constexpr int64_t kConflictingStride = 1024;

namespace {

class TileVectorizer {
public:
  TileVectorizer(ModuleOp module, const Target &target, bool scalar)
      : e(module), symbols(module), target(target), scalar(scalar) {}

  void run(Operation *op) {
    e.setInsertionPoint(op);
    e.setLoc(op->getLoc());
    TypeSwitch<Operation *>(op)
        .Case<MatmulTileOp, TransposeTileOp, InterleaveOp, ScanRowOp, MaskBitsOp>(
            [&](auto known) { lower(known); });
    op->erase();
  }

private:
  int64_t lanesOf(Type element) const { return scalar ? 1 : target.lanesOf(bytesOf(element)); }

  /// Calls the function of this name on the op's operands. `build` fills it when it is first
  /// needed.
  void callShared(const Twine &name, Operation *op, function_ref<void(ValueRange)> build) {
    func::FuncOp &function = shared[name.str()];
    if (!function) {
      function = func::FuncOp::create(e.getLoc(), name.str(),
                                      e.getFunctionType(op->getOperandTypes(), {}));
      function.setPrivate();
      symbols.insert(function);
      OpBuilder::InsertionGuard restore(e);
      e.setInsertionPointToStart(function.addEntryBlock());
      build(function.getArguments());
      func::ReturnOp::create(e);
    }
    func::CallOp::create(e, function, op->getOperands());
  }

  //===--- Products ---===//

  void lower(MatmulTileOp op) {
    callShared(
        "multiply_" + Twine(op.getRows()) + "x" + Twine(op.getColumns()) + "_" +
            (op.getDot() ? stringifyDotKind(*op.getDot()).str() : debugString(op.getElement())) +
            (op.getOffsets() ? "_indirect" : "") + (op.getAhead() ? "_ahead" : ""),
        op, [&](ValueRange arguments) { multiply(MatmulTileOp::Adaptor(arguments, op)); });
  }

  Expr multiplyAdd(std::optional<DotKind> dot, const Expr &x, const Expr &y, const Expr &sum) {
    if (dot)
      return addDot(e, target, *dot, e.typed(x, sum.type()), y, sum);
    if (!target.hasFma || !sum.isFloat())
      return x * y + sum;
    return e.make<math::FmaOp>(e.value(x, sum.type()), e.value(y), e.value(sum));
  }

  /// A step's share is at most one row of the panel.
  void prefetchShare(MatmulTileOp::Adaptor tile, const Expr &step, int64_t rowBytes) {
    int64_t lines = llvm::divideCeilSigned(rowBytes, target.cacheLineBytes);
    Expr share = e(tile.getAheadBytes());
    for (int64_t line : llvm::seq(lines))
      e.prefetch({tile.getAhead(), step * share + (share * line).asUnsigned() / lines});
  }

  void multiply(MatmulTileOp::Adaptor tile) {
    Type element = tile.getElement();
    int64_t rows = tile.getRowsAttr().getInt(), columns = tile.getColumnsAttr().getInt();
    int64_t width = std::gcd(lanesOf(element), columns), registers = columns / width,
            registerBytes = width * bytesOf(element);
    Type type = Emitter::widen(element, width);
    Address panel{tile.getPanel()}, sums{tile.getSums()};
    // Rows past the last repeat it, and are not used.
    SmallVector<Value> left;
    for (int64_t row : llvm::seq(rows)) {
      Expr used = min(e(tile.getUsedRows()) - 1, row);
      left.push_back(e.pointer(
          {tile.getLeft(), tile.getOffsets() ? e.load(e.getI64Type(), {tile.getOffsets(), used * 8})
                                             : used * e(tile.getRowStride())}));
    }
    auto sumsAt = [&](int64_t part) {
      return sums + (part / registers * e(tile.getSumsStride()) + part % registers * registerBytes);
    };
    auto loadSums = [&] {
      return llvm::map_to_vector<4>(llvm::seq(rows * registers),
                                    [&](int64_t part) { return e.load(type, sumsAt(part)); });
    };
    Exprs start =
        e.branch(e(tile.getAccumulates()), loadSums, Exprs(rows * registers, e.typed(0, type)));
    Exprs totals =
        e.loop(0, e(tile.getDepth()), 1, start, [&](const Expr &step, ArrayRef<Expr> before) {
          Exprs parts, after;
          if (tile.getAhead())
            prefetchShare(tile, step, columns * bytesOf(element));
          for (int64_t part : llvm::seq(registers))
            parts.push_back(e.load(type, panel + (step * registers + part) * registerBytes));
          for (Value row : left) {
            Expr factor = e.load(element, {row, step * e(tile.getDepthStride())});
            for (const Expr &part : parts)
              after.push_back(multiplyAdd(tile.getDot(), factor, part, before[after.size()]));
          }
          return after;
        });
    for (int64_t part : llvm::seq(rows * registers))
      e.store(totals[part], sumsAt(part));
  }

  //===--- Transposes ---===//

  void lower(TransposeTileOp op) {
    int64_t side = scalar ? 1 : op.getSideAttr().getInt();
    callShared(
        "transpose_" + Twine(side) + "x" + Twine(side) + "_i" + Twine(8 * bytesOf(op.getElement())),
        op, [&](ValueRange arguments) {
          TransposeTileOp::Adaptor tile(arguments, op);
          e.when((e(tile.getRows()) >= side) & (e(tile.getColumns()) >= side),
                 [&] { transposeInSquares(tile, side); }, [&] { transposeInSquares(tile, 1); });
        });
  }

  void transposeInSquares(TransposeTileOp::Adaptor tile, int64_t side) {
    Expr rows = e(tile.getRows()), columns = e(tile.getColumns());
    // Target rows that share a few cache sets evict each other, so each is finished at once.
    Expr band =
        select((e(tile.getToStride()) & (kConflictingStride - 1)) == 0, max(rows, side), side);
    e.loop(0, rows, band, [&](const Expr &top) {
      e.loop(0, columns, side, [&](const Expr &column) {
        e.loop(top, top + band, side, [&](const Expr &row) {
          // The last square moves back to fit, and so writes some elements twice.
          transposeSquare(tile, min(row, rows - side), min(column, columns - side), side);
        });
      });
    });
  }

  void transposeSquare(TransposeTileOp::Adaptor tile, const Expr &row, const Expr &column,
                       int64_t side) {
    int64_t bytes = bytesOf(tile.getElement());
    Expr fromStride = e(tile.getFromStride()), toStride = e(tile.getToStride());
    Address from{tile.getFrom(), row * fromStride + column * bytes},
        to{tile.getTo(), column * toStride + row * bytes};
    Exprs square;
    for (; std::ssize(square) < side; from = from + fromStride)
      square.push_back(e.load(Emitter::widen(e.getIntegerType(8 * bytes), side), from));
    for (const Expr &line : e.transpose(square))
      e.store(line, std::exchange(to, to + toStride));
  }

  void lower(InterleaveOp op) {
    constexpr int64_t kWidest = 32;
    int64_t width = std::min(lanesOf(op.getElement()), kWidest);
    Expr count = e(op.getCount());
    interleave(op, width, 0, count & -width);
    interleave(op, 1, count & -width, count);
  }

  void interleave(InterleaveOp op, int64_t width, const Expr &begin, const Expr &end) {
    int64_t bytes = bytesOf(op.getElement()), ways = std::ssize(op.getPlanes());
    e.loop(begin, end, width, [&](const Expr &first) {
      Exprs parts;
      for (Value plane : op.getPlanes())
        parts.push_back(
            e.load(Emitter::widen(e.getIntegerType(8 * bytes), width), {plane, first * bytes}));
      parts.resize(llvm::PowerOf2Ceil(ways), parts.back());
      Expr all = width == 1 ? Expr() : e.concat(parts);
      for (int64_t part : llvm::seq(ways)) {
        auto source = [&](int64_t lane) {
          return (part * width + lane) % ways * width + (part * width + lane) / ways;
        };
        e.store(width == 1 ? parts[part] : e.shuffle(all, all, width, source),
                {op.getTo(), (first * ways + part * width) * bytes});
      }
    });
  }

  //===--- Scans and masks ---===//

  static Expr zeroOf(Type element) { return isa<FloatType>(element) ? Expr(-0.0) : Expr(0); }

  void lower(ScanRowOp op) {
    int64_t width = lanesOf(op.getElement());
    Expr count = e(op.getCount()), whole = count & -width;
    Expr carry = scan(op, width, 0, whole, zeroOf(op.getElement()));
    if (width > 1)
      scan(op, 1, whole, count, carry);
  }

  /// Within a register, log2(width) shifted additions give the running sums. Gives the last sum.
  Expr scan(ScanRowOp op, int64_t width, const Expr &begin, const Expr &end, const Expr &start) {
    Type type = Emitter::widen(op.getElement(), width);
    Expr zeros = e.typed(zeroOf(op.getElement()), type);
    bool isReversed = op.getReverse();
    auto step = [&](const Expr &done, ArrayRef<Expr> carry) {
      Expr offset =
          (isReversed ? e(op.getCount()) - width - done : done) * bytesOf(op.getElement());
      Expr sums = e.load(type, {op.getFrom(), offset});
      for (int64_t distance = 1; distance < width; distance *= 2)
        sums = sums + e.shuffle(sums, zeros, width, [&](int64_t lane) {
          int64_t other = isReversed ? lane + distance : lane - distance;
          return other >= 0 && other < width ? other : width + (other + width) % width;
        });
      e.store(sums + carry[0], {op.getTo(), offset});
      // Only this addition waits for the register before.
      auto lastLane = [&](int64_t) { return isReversed ? 0 : width - 1; };
      return Exprs{carry[0] + (width == 1 ? sums : e.shuffle(sums, sums, width, lastLane))};
    };
    return e.extract(e.loop(begin, end, width, e.typed(start, type), step)[0], 0);
  }

  void lower(MaskBitsOp op) {
    op.replaceAllUsesWith(
        e.value(e.bitsOfMask(e.load(Emitter::widen(e.getI8Type(), 64), {op.getBytes()}) != 0)));
  }

  Emitter e;
  SymbolTable symbols;
  const Target &target;
  bool scalar;
  llvm::StringMap<func::FuncOp> shared;
};

} // namespace

void piton::vectorizeTiles(ModuleOp module, const Target &target, bool scalar) {
  SmallVector<Operation *> ops;
  module.walk([&](Operation *op) {
    if (isTileOp(op))
      ops.push_back(op);
  });
  TileVectorizer vectorizer(module, target, scalar);
  for (Operation *op : ops)
    vectorizer.run(op);
}
