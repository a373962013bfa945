// The `lt` dialect without its ops: types, clauses and interfaces.
#pragma once

#include "piton/Dialect/Piton/IR/Emitter.h"

#include "piton/Dialect/LT/IR/LTDialect.h.inc"
#include "piton/Dialect/LT/IR/LTEnums.h.inc"
#define GET_TYPEDEF_CLASSES
#include "piton/Dialect/LT/IR/LTTypes.h.inc"
#define GET_ATTRDEF_CLASSES
#include "piton/Dialect/LT/IR/LTAttrs.h.inc"

namespace piton::lt {

class Footprint;

/// Whether the type is a memref that `lt` ops take as global memory.
bool isGlobalView(Type type);
bool isView(Type type);
/// Of a tensor, queue or memref. The length may be `ShapedType::kDynamic`.
Type elementOf(Value view);
int64_t staticLengthOf(Value view);
int64_t elementBytesOf(Value view);
/// Of a tensor or queue.
Position positionOf(Value local);
/// The type that `arith` uses for an element: `uiN` becomes `iN`.
Type scalarTypeOf(Type element);
/// Whether a list such as "f16 f32" names the type.
bool isOneOf(Type element, StringRef names);

/// Whether the op's module may do what is harmless on the device.
bool followsDeviceIdioms(Operation *op);
/// Whether it has `kAscendApiAttr`, or those idioms.
bool followsAscendApi(Operation *op);

using Effects = SmallVectorImpl<MemoryEffects::EffectInstance>;
/// Works them out from the op's description of itself.
void listEffects(Operation *op, Effects &effects);

LogicalResult verifyKernelOp(Operation *op);
/// Whether a view of the buffers that `owner` makes can leave the region that holds it.
bool viewsEscape(Operation *owner, SymbolTableCollection &symbols);
/// Fails if such a view can outlive them.
LogicalResult verifyNoViewEscapes(Operation *owner, SymbolTableCollection &symbols);

ParseResult parseClauses(OpAsmParser &parser, ArrayAttr &clauses,
                         SmallVectorImpl<OpAsmParser::UnresolvedOperand> &numbers,
                         SmallVectorImpl<Type> &types);
void printClauses(OpAsmPrinter &printer, Operation *op, ArrayAttr clauses, ValueRange numbers,
                  TypeRange types);

/// The inputs of one lane. `b` is the last scalar if there is no second source, and `a` the first
/// if there is none at all.
struct Lane {
  Expr a, b, s, d, j, bit;
  /// The destination's element type, with its signedness.
  Type result;

  /// `a`, `b`, `s`, `d` and `j`, with the data in the destination's type, or floats in f32.
  std::array<Expr, 5> promoted(bool inF32) const;
};

/// What a reduction combines, and how.
struct Reduction {
  enum Span : uint8_t { Pair, DataBlock, Repeat, Row, All } span;
  enum Combiner : uint8_t { Sum, Max, Min } combiner;
};

} // namespace piton::lt

#include "piton/Dialect/LT/IR/LTInterfaces.h.inc"

namespace piton::lt {

/// The arguments of a clause: integer attributes, keywords as string attributes, and values. There
/// are none if the op lacks the clause.
SmallVector<OpFoldResult> clauseArguments(KernelOp op, StringRef clause);
/// A clause's keyword, or an empty string.
StringRef clauseKeyword(KernelOp op, StringRef clause, unsigned position = 0);
LogicalResult verifyClauses(KernelOp op);

/// A clause to build an op with. Its arguments are as `clauseArguments` gives them.
struct WrittenClause {
  StringRef name;
  SmallVector<OpFoldResult, 2> arguments = {};
};
/// Builds any `lt` op. `state` has all its operands but the numbers of its clauses.
Operation *createWithClauses(OpBuilder &builder, const OperationState &state,
                             ArrayRef<WrittenClause> clauses);

} // namespace piton::lt
