#ifndef PITON_LOCAL_OPS_TD
#define PITON_LOCAL_OPS_TD

// Work on a matrix in local memory, for which `lt` ops are yet to be chosen.

include "mlir/Dialect/Vector/IR/VectorAttributes.td"
include "mlir/Interfaces/SideEffectInterfaces.td"
include "piton/Dialect/Piton/IR/PitonBase.td"

class Piton_LocalOp<string mnemonic, dag own, string format, list<Trait> traits = []>
    : Piton_Op<mnemonic, traits> {
  let arguments = !con(own, (ins Index:$rows, Index:$columns, Index:$pitch,
                                 ConfinedAttr<I64Attr, [IntPositive]>:$most_rows,
                                 ConfinedAttr<I64Attr, [IntPositive]>:$most_pitch));
  string start = format # " `shape` `(` $rows `,` $columns `)` `pitch` `(` $pitch `)` "
                 "`within` `(` $most_rows `,` $most_pitch `)` attr-dict `:` type($dst) ";
  let hasVerifier = 1;
}

def Piton_LocalMapOp : Piton_LocalOp<"local_map",
    (ins AnyType:$dst, Variadic<AnyType>:$sources, StrArrayAttr:$roles),
    "$dst `from` `(` $sources `)` $roles"> {
  let summary = "Computes each element of a matrix in local memory";
  let description = [{
    The matrix has at least one row and one column, its rows start `pitch` elements apart, and
    `within` bounds the rows and the pitch. A source has the role `each` if it is such a matrix too,
    `row` if it is one row that serves for all, `column` if it has an element for each row, and `one`
    if it is a single element. An `f32` tensor may stand for `bf16` or `i1` elements.

    ```mlir
    piton.local_map %y from(%x, %peak) ["each", "column"] shape(%rows, %c100) pitch(%c104) within(64, 104)
        : !lt.tensor<6656xf32, vecout>(!lt.tensor<6656xf32, vecin>, !lt.tensor<64xf32, veccalc>) {
    ^bb0(%a: f32, %b: f32):
      %difference = arith.subf %a, %b : f32
      piton.local_yield %difference : f32
    }
    ```
  }];
  let regions = (region SizedRegion<1>:$body);
  let assemblyFormat = start # "`` `(` type($sources) `)` $body";
}

def Piton_LocalYieldOp : Piton_Op<"local_yield", [Pure, Terminator, HasParent<"LocalMapOp">]> {
  let summary = "Gives one element of a `piton.local_map`";
  let arguments = (ins AnyTypeOf<[AnySignlessInteger, AnyFloat]>:$element);
  let assemblyFormat = "$element attr-dict `:` type($element)";
}

def Piton_LocalFoldOp : Piton_LocalOp<"local_fold",
    (ins AnyType:$dst, AnyType:$source, Vector_CombiningKindAttr:$kind, I64Attr:$axis, UnitAttr:$index),
    "(`index` $index^)? $kind $dst `from` $source `axis` $axis"> {
  let summary = "Combines the elements of a matrix in local memory along one axis";
  let description = [{
    The shape is that of the source, as for `piton.local_map`. Axis 1 gives an element for each row,
    and axis 0 one for each column. With `index`, it gives the `i32` position of each row's first
    greatest or least `f32`, or of its first NaN.
  }];
  let assemblyFormat = start # "`,` type($source)";
}

#endif // PITON_LOCAL_OPS_TD
