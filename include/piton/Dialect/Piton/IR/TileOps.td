#ifndef PITON_TILE_OPS_TD
#define PITON_TILE_OPS_TD

// Work on a tile that crosses lanes, which a loop over lanes cannot express.

include "mlir/Interfaces/InferTypeOpInterface.td"
include "mlir/Interfaces/SideEffectInterfaces.td"
include "piton/Dialect/Piton/IR/LayerEnums.td"
include "piton/Dialect/Piton/IR/PitonBase.td"

def Piton_Source : Arg<Piton_Buffer, "", [MemRead]>;
def Piton_Target : Arg<Piton_Buffer, "", [MemWrite]>;
def Piton_Element : TypeAttrOf<AnyTypeOf<[AnySignlessInteger, AnyFloat]>>;
def Piton_Count : ConfinedAttr<I64Attr, [IntPositive]>;

def Piton_MatmulTileOp : Piton_Op<"matmul_tile", [AttrSizedOperandSegments]> {
  let summary = "Multiplies a few rows of a matrix by a packed panel, with all the sums in registers";
  let description = [{
    The panel has `depth` dense rows of `columns` elements, and `sums` has `rows` of them. Only
    `used_rows` rows of `left` are read. Those lie `row_stride` bytes apart, or else at the `i64`
    `offsets`. The sums start from what `sums` holds if the op `accumulates`, and otherwise from
    zero. With `ahead`, each row of the panel also prefetches the next so many bytes from there on.
    With `dot`, a `piton.dot` takes the place of the multiplication.

    ```mlir
    piton.matmul_tile 6 by 16 of f32 left(%a, %row_stride, %c4, %used_rows) panel(%b, %depth)
                      sums(%c, %c64, %false)
    ```
  }];
  let arguments = (ins Piton_Count:$rows, Piton_Count:$columns, Piton_Element:$element,
                       OptionalAttr<Piton_DotKind>:$dot,
                       Piton_Source:$left, I64:$row_stride, I64:$depth_stride, I64:$used_rows,
                       Arg<Optional<Piton_Buffer>, "", [MemRead]>:$offsets,
                       Piton_Source:$panel, I64:$depth,
                       Arg<Piton_Buffer, "", [MemRead, MemWrite]>:$sums, I64:$sums_stride,
                       I1:$accumulates, Optional<Piton_Buffer>:$ahead, Optional<I64>:$ahead_bytes);
  let assemblyFormat = [{
    $rows `by` $columns `of` $element (`dot` $dot^)?
    `left` `(` $left `,` $row_stride `,` $depth_stride `,` $used_rows `)` (`offsets` $offsets^)?
    `panel` `(` $panel `,` $depth `)` `sums` `(` $sums `,` $sums_stride `,` $accumulates `)`
    (`ahead` `(` $ahead^ `,` $ahead_bytes `)`)? attr-dict
  }];
}

def Piton_TransposeTileOp : Piton_Op<"transpose_tile"> {
  let summary = "Writes the transpose of a matrix, in squares of `side` registers";
  let description = "The strides are the bytes from one row to the next.";
  let arguments = (ins ConfinedAttr<I64Attr, [IntPositivePowerOf2]>:$side, Piton_Element:$element,
                       Piton_Source:$from, I64:$from_stride, Piton_Target:$to, I64:$to_stride,
                       I64:$rows, I64:$columns);
  let assemblyFormat = [{
    $rows `by` $columns `of` $element `from` `(` $from `,` $from_stride `)`
    `to` `(` $to `,` $to_stride `)` `side` $side attr-dict
  }];
}

def Piton_InterleaveOp : Piton_Op<"interleave"> {
  let summary = "Writes `count` elements from each of some planes, taking the planes in turn";
  let arguments = (ins Piton_Element:$element, Arg<Variadic<Piton_Buffer>, "", [MemRead]>:$planes,
                       Piton_Target:$to, I64:$count);
  let assemblyFormat = "$count `of` $element `from` `(` $planes `)` `to` $to attr-dict";
}

def Piton_ScanRowOp : Piton_Op<"scan_row"> {
  let summary = "Writes the running sums of `count` neighbouring elements";
  let arguments = (ins Piton_Element:$element, Piton_Source:$from, Piton_Target:$to, I64:$count,
                       UnitAttr:$reverse);
  let assemblyFormat = "$count `of` $element `from` $from `to` $to (`reverse` $reverse^)? attr-dict";
}

def Piton_MaskBitsOp : Piton_Op<"mask_bits"> {
  let summary = "Gives a bit for each of 64 bytes, which is set if the byte is not zero";
  let arguments = (ins Piton_Source:$bytes);
  let results = (outs I64:$bits);
  let assemblyFormat = "$bytes attr-dict";
}

#endif // PITON_TILE_OPS_TD
