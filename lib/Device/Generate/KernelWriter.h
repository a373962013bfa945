// What the code for one tile size of one kernel is built from.
#pragma once

#include "Tiles.h"

#include "mlir/IR/IRMapping.h"

namespace piton::device {

/// A scalar, or elements in local memory.
struct Source {
  Value view;
  Role role = Role::Each;
  /// As the program sees them, which may differ from how they are held.
  Type element = view ? lt::elementOf(view) : Type();
};

/// Rows in global memory. A `stride` is in elements, and may be any number.
struct GlobalRows {
  Value memref;
  Expr start, stride = 0;
};

/// The way through which tiles come in or go out: a queue, or once those are used up, a buffer.
struct Port {
  enum Direction : uint8_t { In, Out, Through };
  Value queue, buffer;
};

/// Gives the place for a result, as late as possible.
using Destination = function_ref<Value()>;

class KernelWriter {
public:
  KernelWriter(LtBuilder &e, kernel::Symbols &symbols, FusedKernelOp kernel,
               const IRMapping &values, const Tile &tile);

  Expr evaluate(const Polynomial &number);
  Expr scalar(Value value) { return e(values.lookup(value)); }
  Value memrefOf(Value tensor);
  static std::string nameOf(Value memref, StringRef suffix);

  //===--- Loops ---===//

  /// As `LtBuilder::forEachPiece`. If `isShared`, the blocks take the pieces in turn.
  void forEachPiece(const Expr &total, int64_t step, StringRef name, bool isShared,
                    LtBuilder::Piece body);
  /// The same for each of some `groups` of `total` items.
  void forEachPiece(const Expr &groups, const Expr &total, int64_t step, StringRef name,
                    bool isShared, function_ref<void(Expr group, Expr start, Expr count)> body);
  /// With a pitch that suits every type in the kernel. It follows the columns if `isTight`.
  Area areaOf(const Expr &rows, int64_t mostRows, const Expr &columns, int64_t mostColumns,
              bool isTight = false);

  //===--- Arithmetic ---===//

  Value buffer(Type element, const Area &area, StringRef name) {
    return e.buffer(heldType(element), area.capacity(), name);
  }
  void map(Destination dst, const Area &area, ArrayRef<Source> sources, Type result,
           function_ref<Expr(ArrayRef<Expr>)> body);
  Source map(StringRef name, const Area &area, ArrayRef<Source> sources, Type result,
             function_ref<Expr(ArrayRef<Expr>)> body);
  void fill(Value dst, const Area &area, const Expr &element, Type type);
  /// The same elements in the type that they are held in.
  Source hold(Value view, const Area &area);
  /// A line of `i32`s that count up from `first`.
  Source countUp(const Area &line, const Expr &first, StringRef name);
  Expr elementOf(const Source &source, const Expr &position);

  //===--- Copies ---===//

  /// One for each `key`. What is used only once needs no queue.
  Port portFor(const void *key, Port::Direction direction, Value memref, int64_t length,
               bool isUsedOnce = false);
  /// Has `fill` write a tensor of the port, and gives that tensor as its reader sees it.
  Value pass(const Port &port, function_ref<void(Value)> fill);
  Value acquire(const Port &port);
  Value handOver(const Port &port, Value tensor);
  void release(const Port &port, Value tensor);
  void copyIn(Value local, const GlobalRows &global, const Area &area) {
    copy(local, global, area, true);
  }
  void copyOut(const GlobalRows &global, Value local, const Area &area) {
    copy(local, global, area, false);
  }

  LtBuilder &e;
  kernel::Symbols &symbols;
  const Tile tile;
  /// In elements: every row of a tile starts at a multiple of this.
  int64_t alignment = 8;

private:
  void copy(Value local, const GlobalRows &global, const Area &area, bool isInwards);

  FusedKernelOp kernel;
  const IRMapping &values;
  Block *home;
  DenseMap<std::pair<const void *, unsigned>, Port> ports;
  /// Those that loads fill, and those that stores empty.
  std::array<int64_t, 2> queueCounts = {};
};

void writeNest(KernelWriter &writer, LoopNest &nest);
void writeScatter(KernelWriter &writer, TensorScatterOp op);
void writePool(KernelWriter &writer, ArgMaxPoolOp op);

} // namespace piton::device
