#ifndef PITON_ND_CORE_OPS_TD
#define PITON_ND_CORE_OPS_TD

// With the element-wise ops and those of the `piton` dialect, these are all that `nd` ops become.
// Their derivatives are in Derivatives.cpp.

include "mlir/Dialect/Vector/IR/VectorAttributes.td"
include "piton/Dialect/ND/IR/NDBase.td"
include "piton/Dialect/Piton/IR/PitonInterfaces.td"

class Nd_CoreOp<string mnemonic, string syntax, string types, list<Trait> traits = []>
    : Op<Nd_Dialect, "core." # mnemonic, traits # [NoMemoryEffect, Piton_SizedResults]> {
  let results = (outs AnyRankedTensor:$result);
  let assemblyFormat = syntax # " (`sizes` `(` $sizes^ `)`)? attr-dict `:` " # types # " type($result)";
  let hasVerifier = 1;
}

/// The result holds elements of the operand `input`.
class Nd_CoreViewOp<string mnemonic, string syntax, list<Trait> traits = []>
    : Nd_CoreOp<mnemonic, syntax, "type($input) `->`",
                traits # [AllElementTypesMatch<["input", "result"]>]>;

//===--- For tapes ---===//

def Nd_CoreAliasOp : Nd_CoreViewOp<"alias", "$input"> {
  let summary = "Gives a tensor or a stack a second name, which tapes tell apart from the first";
  let arguments = (ins AnyType:$input, Variadic<I64>:$sizes);
  let results = (outs AnyType:$result);
  let hasVerifier = 0;
}

def Nd_CoreRouteOp : Nd_CoreViewOp<"route",
    "$input (`to` `(` $targets^ `:` type($targets) `)`)? (`zero` $zero^)? (`refuse` $refuse^)?",
    [AttrSizedOperandSegments]> {
  let summary = "Gives its input, and sends the gradient to its targets instead";
  let description = "With `zero` it sends zeros, and with `refuse` a gradient for a target is an error.";
  let arguments = (ins AnyRankedTensor:$input, Variadic<AnyType>:$targets, UnitAttr:$zero,
                       UnitAttr:$refuse, Variadic<I64>:$sizes);
  let hasVerifier = 0;
}

//===--- Views ---===//

def Nd_CoreBroadcastOp : Nd_CoreViewOp<"broadcast", "$input `stretched` $stretched"> {
  let summary = "Adds leading axes, and stretches sizes of 1";
  let description = [{
    Only the input's axes that are listed may be stretched.

    ```mlir
    %wide = nd.core.broadcast %x stretched [0] sizes(%n) : tensor<1xf32> -> tensor<4x?xf32>
    ```
  }];
  let arguments = (ins AnyRankedTensor:$input, DenseI64ArrayAttr:$stretched, Variadic<I64>:$sizes);
}

def Nd_CoreTransposeOp : Nd_CoreViewOp<"transpose", "$input `order` $order"> {
  let summary = "Puts the input's axes in a new order";
  let arguments = (ins AnyRankedTensor:$input, DenseI64ArrayAttr:$order, Variadic<I64>:$sizes);
}

def Nd_CoreSliceOp : Nd_CoreViewOp<"slice", "$input `[` $starts `]` `[` $steps `]`",
                                   [AttrSizedOperandSegments]> {
  let summary = "Takes a window, which has a start and a step on each axis";
  let arguments = (ins AnyRankedTensor:$input, Variadic<I64>:$starts, Variadic<I64>:$steps,
                       Variadic<I64>:$sizes);
}

def Nd_CoreIotaOp : Nd_CoreOp<"iota", "`axis` $axis", ""> {
  let summary = "Gives each element's index on one axis";
  let arguments = (ins I64Attr:$axis, Variadic<I64>:$sizes);
}

//===--- Moving data ---===//

def Nd_CoreUpdateOp : Nd_CoreViewOp<"update",
    "(`adds` $adds^)? $input (`into` $base^ `:` type($base))? `at` `[` $starts `]` `[` $steps `]`",
    [AttrSizedOperandSegments]> {
  let summary = "Writes its input into a window of a base";
  let description = [{
    Unless the op `adds`, the window must not have been written before. Without a base, what lies
    outside the window is undefined.
  }];
  let arguments = (ins AnyRankedTensor:$input, Optional<AnyRankedTensor>:$base, Variadic<I64>:$starts,
                       Variadic<I64>:$steps, UnitAttr:$adds, Variadic<I64>:$sizes);
}

def Nd_CoreGatherOp : Nd_CoreOp<"gather", "$input `at` $indices `axis` $axis `batch_axes` $batch_axes",
    "type($input) `,` type($indices) `->`", [AllElementTypesMatch<["input", "result"]>]> {
  let summary = "Picks slices by their indices, as the reverse of `piton.scatter`";
  let arguments = (ins AnyRankedTensor:$input, RankedTensorOf<[AnyInteger]>:$indices, I64Attr:$axis,
                       I64Attr:$batch_axes, Variadic<I64>:$sizes);
}

//===--- Arithmetic ---===//

def Nd_CoreReduceOp : Nd_CoreViewOp<"reduce", "$kind $input `axes` $axes"> {
  let summary = "Combines the elements along some axes";
  let description = "A product has no derivative of its own.";
  let arguments = (ins Vector_CombiningKindAttr:$kind, AnyRankedTensor:$input, DenseI64ArrayAttr:$axes,
                       Variadic<I64>:$sizes);
}

def Nd_CoreMatmulOp : Nd_CoreOp<"matmul", "$lhs `,` $rhs", "type($lhs) `,` type($rhs) `->`",
                                [AllElementTypesMatch<["lhs", "rhs", "result"]>]> {
  let summary = "Multiplies two batches of matrices";
  let arguments = (ins AnyRankedTensor:$lhs, AnyRankedTensor:$rhs, Variadic<I64>:$sizes);
}

def Nd_CoreConvolveOp : Nd_CoreOp<"convolve", "$input `,` $filters `strides` $strides `dilations` $dilations",
    "type($input) `,` type($filters) `->`", [AllElementTypesMatch<["input", "filters", "result"]>]> {
  let summary = "Slides filters over an input, in groups of channels and without padding";
  let description = [{
    The input's axes are the batch, the spatial ones, the groups and each group's channels. The
    filters' are the spatial ones, a group's channels, the groups and each group's features. It has
    no derivative: under a tape, a convolution is a product of its windows instead.
  }];
  let arguments = (ins AnyRankedTensor:$input, AnyRankedTensor:$filters, DenseI64ArrayAttr:$strides,
                       DenseI64ArrayAttr:$dilations, Variadic<I64>:$sizes);
}

#endif // PITON_ND_CORE_OPS_TD
