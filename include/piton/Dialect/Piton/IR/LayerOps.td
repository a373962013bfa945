#ifndef PITON_LAYER_OPS_TD
#define PITON_LAYER_OPS_TD

// What the layers of models are rewritten to, because it runs faster than their `linalg` ops.

include "mlir/Interfaces/DestinationStyleOpInterface.td"
include "mlir/Interfaces/InferTypeOpInterface.td"
include "mlir/Interfaces/SideEffectInterfaces.td"
include "piton/Dialect/Piton/IR/LayerEnums.td"
include "piton/Dialect/Piton/IR/PitonBase.td"
include "piton/Dialect/Piton/IR/PitonInterfaces.td"

def Piton_PadOp : Piton_Op<"pad", [
    NoMemoryEffect, DestinationStyleOpInterface, AllTypesMatch<["dest", "result"]>,
    AllElementTypesMatch<["source", "dest", "border"]>]> {
  let summary = "Gives a tensor with a border of one value round it";
  let description = [{
    `dest` gives only the shape. The kernel that computes the source writes it into place, and
    fills the border alone.

    ```mlir
    %wide = piton.pad %x at [0, 1] with %zero into %empty : tensor<4x6xf32>, f32 into tensor<4x8xf32>
    ```
  }];
  let arguments = (ins AnyRankedTensor:$source, AnyRankedTensor:$dest,
                       AnyTypeOf<[AnyInteger, AnyFloat]>:$border, DenseI64ArrayAttr:$starts);
  let results = (outs AnyRankedTensor:$result);
  let assemblyFormat = [{
    $source `at` $starts `with` $border `into` $dest attr-dict
    `:` type($source) `,` type($border) `into` type($dest)
  }];
  let extraClassDeclaration = [{
    MutableOperandRange getDpsInitsMutable() { return getDestMutable(); }
    /// As far as the types show.
    static bool fits(RankedTensorType source, ArrayRef<int64_t> starts, RankedTensorType result);
  }];
  let hasVerifier = 1;
}

def Piton_WinogradOp : Piton_Op<"winograd", [NoMemoryEffect, Piton_SizedResults]> {
  let summary = "Applies one of the three transforms of Winograd's convolution with 3x3 filters";
  let description = [{
    The convolution's result is cut into squares with a side of `tile`, and each square takes
    `(tile + 2)^2` products in place of `9 * tile^2`. Each of those products has a plane.

    | part | takes | gives |
    | --- | --- | --- |
    | `input` | batch, height, width, channels | planes, batch, squares down, squares across, channels |
    | `filter` | 3, 3, channels, features | planes, channels, features |
    | `output` | planes, batch, squares down, squares across, features | batch, height, width, features |

    The input counts as zero outside its image, which starts `padding` rows and columns in.

    ```mlir
    %planes = piton.winograd input %x tile 4 padding [1, 1]
        : tensor<1x8x8x64xf32> -> tensor<36x1x2x2x64xf32>
    ```
  }];
  let arguments = (ins Piton_WinogradPart:$part, RankedTensorOf<[F32]>:$input, I64Attr:$tile,
                       DefaultValuedOptionalAttr<DenseI64ArrayAttr, "{0, 0}">:$padding,
                       Variadic<I64>:$sizes);
  let results = (outs RankedTensorOf<[F32]>:$result);
  let assemblyFormat = [{
    $part $input `tile` $tile (`padding` $padding^)? (`sizes` `(` $sizes^ `)`)? attr-dict
    `:` type($input) `->` type($result)
  }];
  let hasVerifier = 1;
}

def Piton_DotOp : Piton_Op<"dot", [Pure, SameOperandsAndResultType]> {
  let summary = "Multiplies the small numbers in one word by those in another, and adds them up";
  let description = [{
    A word is an `i32`, or for `bf16x2` an `f32`, and has its first number in its low bits.
    `u8x4_i8x4` takes unsigned bytes on the left and signed ones on the right. With `bf16x2`,
    subnormal factors and sums may count as zero.

    ```mlir
    %sum = piton.dot i16x2 %a, %b : i32
    ```
  }];
  let arguments = (ins Piton_DotKind:$kind, AnyType:$left, AnyType:$right);
  let results = (outs AnyType:$result);
  let assemblyFormat = "$kind $left `,` $right attr-dict `:` type($result)";
  let hasVerifier = 1;
}

#endif // PITON_LAYER_OPS_TD
