// What `--piton-expand-upstream` is made of.
#pragma once

#include "piton/Dialect/Piton/IR/TensorOps.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"

namespace piton::upstream {

enum class Outcome : uint8_t { Kept, Expanded, Failed };

// Each rewrites one op by one step. What it builds may need further steps.
Outcome expandLinalgOp(Operation *op);
Outcome expandTensorOp(Operation *op);
Outcome expandBufferOp(Operation *op);
Outcome expandScalarOp(Operation *op);

/// Makes each tensor of `index` one of `i64`.
void widenIndexTensors(func::FuncOp function);

Outcome replace(Operation *op, ValueRange replacements);
/// Gives `Failed`, after an error at the op.
Outcome refuse(Operation *op, const Twine &reason);

Exprs numbersOf(Emitter &e, ValueRange values);
/// Each as an `index`.
SmallVector<Value> indicesOf(Emitter &e, ArrayRef<Expr> numbers);
/// The number as a value of the type of `model`, which may be `index`.
Value inTypeOf(Emitter &e, Value model, const Expr &number);

/// A `linalg.generic` that computes each element of `init` from the same element of each input.
Value mapElements(Emitter &e, ValueRange inputs, Value init, function_ref<Value(ValueRange)> body);
/// One that computes it from its indices.
Value generate(Emitter &e, Value init, function_ref<Value(ArrayRef<Expr>)> body);
Value extractAt(Emitter &e, Value tensor, ArrayRef<Expr> indices);
/// An `nd` op whose one attribute is its axis.
Value createAlongAxis(Emitter &e, StringRef name, ValueRange operands, Type type, IntegerAttr axis);
/// Runs `body` for each index of a shape, in order. It takes and gives the loops' values.
SmallVector<Value> forEachIndex(Emitter &e, ArrayRef<Expr> shape, ValueRange initial,
                                function_ref<SmallVector<Value>(ValueRange, ValueRange)> body);

/// Of a tensor or of a memref.
Exprs shapeOf(Emitter &e, Value shaped);
/// The element of an input that the body gets at these indices of the loops.
Value inputAt(Emitter &e, linalg::GenericOp op, OpOperand &input, ArrayRef<Expr> loops);

} // namespace piton::upstream
