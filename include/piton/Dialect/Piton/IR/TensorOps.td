#ifndef PITON_TENSOR_OPS_TD
#define PITON_TENSOR_OPS_TD

// What tensor programs need, and upstream's `linalg` and `tensor` lack.

include "mlir/Dialect/Vector/IR/VectorAttributes.td"
include "mlir/IR/SymbolInterfaces.td"
include "mlir/Interfaces/DestinationStyleOpInterface.td"
include "mlir/Interfaces/InferTypeOpInterface.td"
include "mlir/Interfaces/SideEffectInterfaces.td"
include "piton/Dialect/Piton/IR/PitonBase.td"
include "piton/Dialect/Piton/IR/PitonInterfaces.td"

class Piton_SizedSyntax<string start, string types> {
  string format = start # " (`sizes` `(` $sizes^ `)`)? attr-dict `:` " # types;
}

def Piton_Indices : RankedTensorOf<[I32, I64]>;

//===--- Shapes and windows ---===//

def Piton_TensorReshapeOp : Piton_Op<"reshape", [
    NoMemoryEffect, Piton_SizedResults, AllElementTypesMatch<["input", "result"]>]> {
  let summary = "Sees the same elements in another shape";
  let description = [{
    Unlike upstream's reshapes, it can regroup `?` axes, and has its sizes as scalars.

    ```mlir
    %rows = piton.reshape %x sizes(%n) : tensor<?x?x8xf32> -> tensor<?x8xf32>
    ```
  }];
  let arguments = (ins AnyRankedTensor:$input, Variadic<I64>:$sizes);
  let results = (outs AnyRankedTensor:$result);
  let assemblyFormat = Piton_SizedSyntax<
      "$input",
      "type($input) `->` type($result)">.format;
  let hasVerifier = 1;
}

def Piton_AddSliceOp : Piton_Op<"add_slice", [
    NoMemoryEffect, DestinationStyleOpInterface, SameVariadicOperandSize,
    AllTypesMatch<["dest", "result"]>, AllElementTypesMatch<["source", "dest"]>]> {
  let summary = "Adds a tensor to a strided window of another";
  let description = "It is to `tensor.insert_slice` what `+=` is to `=`.";
  let arguments = (ins AnyRankedTensor:$source, AnyRankedTensor:$dest, Variadic<I64>:$starts,
                       Variadic<I64>:$steps);
  let results = (outs AnyRankedTensor:$result);
  let assemblyFormat = [{
    $source `to` $dest `[` $starts `]` `[` $steps `]` attr-dict `:` type($source) `to` type($dest)
  }];
  let extraClassDeclaration = [{
    MutableOperandRange getDpsInitsMutable() { return getDestMutable(); }
  }];
  let hasVerifier = 1;
}

//===--- Ops that work in order ---===//

def Piton_RunningSumOp : Piton_Op<"scan", [
    NoMemoryEffect, Piton_SizedResults, AllElementTypesMatch<["input", "result"]>]> {
  let summary = "Adds up the elements so far along an axis";
  let description = [{
    `exclusive` leaves each element out of its own sum, and `reverse` starts at the end.

    ```mlir
    %sums = piton.scan %x axis 1 reverse : tensor<4x100xf32> -> tensor<4x100xf32>
    ```
  }];
  let arguments = (ins AnyRankedTensor:$input, I64Attr:$axis, UnitAttr:$exclusive,
                       UnitAttr:$reverse, Variadic<I64>:$sizes);
  let results = (outs AnyRankedTensor:$result);
  let assemblyFormat = Piton_SizedSyntax<
      "$input `axis` $axis (`exclusive` $exclusive^)? (`reverse` $reverse^)?",
      "type($input) `->` type($result)">.format;
  let hasVerifier = 1;
}

def Piton_TensorScatterOp : Piton_Op<"scatter", [
    NoMemoryEffect, Piton_SizedResults, AttrSizedOperandSegments,
    AllElementTypesMatch<["slices", "result"]>]> {
  let summary = "Combines slices into the places along an axis that indices name";
  let description = [{
    It starts from `base`, or else from zeros, and takes the slices in row-major order. Without a
    `kind`, the last slice for a place wins. The first `batch_axes` axes of the indices go with
    those of the result. An index that is out of bounds is a fault.
  }];
  let arguments = (ins AnyRankedTensor:$slices, RankedTensorOf<[AnyInteger]>:$indices,
                       Optional<AnyRankedTensor>:$base, I64Attr:$axis, I64Attr:$batch_axes,
                       OptionalAttr<Vector_CombiningKindAttr>:$kind, Variadic<I64>:$sizes);
  let results = (outs AnyRankedTensor:$result);
  let assemblyFormat = Piton_SizedSyntax<
      "(`by` $kind^)? $slices `at` $indices (`into` $base^ `:` type($base))? `axis` $axis " #
      "`batch_axes` $batch_axes",
      "type($slices) `,` type($indices) `->` type($result)">.format;
  let hasVerifier = 1;
}

def Piton_CountTrueOp : Piton_Op<"count_true", [NoMemoryEffect, Piton_SizedResults]> {
  let summary = "Counts the true elements ahead of each piece of a mask, and then all of them";
  let description = "The result has one more element than there are pieces.";
  let arguments = (ins RankedTensorOf<[I1], [HasAnyRankOfPred<[1]>], "1-D tensor">:$mask,
                       ConfinedAttr<I64Attr, [IntPositive]>:$piece, Variadic<I64>:$sizes);
  let results = (outs RankedTensorOf<[I64], [HasAnyRankOfPred<[1]>], "1-D tensor">:$counts);
  let assemblyFormat = Piton_SizedSyntax<
      "$mask `piece` $piece",
      "type($mask) `->` type($counts)">.format;
}

def Piton_NonzeroOp : Piton_Op<"nonzero", [NoMemoryEffect, Piton_SizedResults]> {
  let summary = "Gives the positions of a mask's true elements";
  let description = "`counts` is what `piton.count_true` gives, and lets threads share the pieces.";
  let arguments = (ins RankedTensorOf<[I1], [HasAnyRankOfPred<[1]>], "1-D tensor">:$mask,
                       RankedTensorOf<[I64], [HasAnyRankOfPred<[1]>], "1-D tensor">:$counts,
                       ConfinedAttr<I64Attr, [IntPositive]>:$piece, Variadic<I64>:$sizes);
  let results = (outs RankedTensorOf<[I64], [HasAnyRankOfPred<[1]>], "1-D tensor">:$positions);
  let assemblyFormat = Piton_SizedSyntax<
      "$mask `,` $counts `piece` $piece",
      "type($mask) `,` type($counts) `->` type($positions)">.format;
}

def Piton_Pair : ConfinedAttr<DenseI64ArrayAttr, [DenseArrayCount<2>]>;

def Piton_ArgMaxPoolOp : Piton_Op<"max_pool", [
    NoMemoryEffect, Piton_SizedResults, AllElementTypesMatch<["input", "values"]>]> {
  let summary = "Gives the greatest element of each window in a stack of planes, and its index";
  let description = "Of equal elements the first wins, and of NaNs the last.";
  let arguments = (ins AnyRankedTensor:$input, Piton_Pair:$window, Piton_Pair:$stride,
                       Piton_Pair:$padding, Variadic<I64>:$sizes);
  let results = (outs AnyRankedTensor:$values, Piton_Indices:$indices);
  let assemblyFormat = Piton_SizedSyntax<
      "$input `window` $window `stride` $stride `padding` $padding",
      "type($input) `->` type(results)">.format;
  let hasVerifier = 1;
}

//===--- Stacks ---===//

def Piton_EmptyStackOp : Piton_Op<"empty_stack", [NoMemoryEffect]> {
  let summary = "Gives a stack with no entries";
  let description = [{
    ```mlir
    %none = piton.empty_stack : !piton.stack<tensor<4xf32>>
    %one = piton.push %none, %x : !piton.stack<tensor<4xf32>>
    %rest, %top = piton.pop %one : !piton.stack<tensor<4xf32>>
    ```
  }];
  let results = (outs Piton_Stack:$stack);
  let assemblyFormat = "attr-dict `:` qualified(type($stack))";
}

def Piton_HoldsEntry : TypesMatchWith<"the entry is of the stack's type", "stack", "entry",
                                      "::llvm::cast<::piton::StackType>($_self).getEntryType()">;

def Piton_PushOp : Piton_Op<"push", [NoMemoryEffect, Piton_HoldsEntry, AllTypesMatch<["stack", "longer"]>]> {
  let summary = "Gives a stack with one more entry";
  let arguments = (ins Piton_Stack:$stack, AnyType:$entry);
  let results = (outs Piton_Stack:$longer);
  let assemblyFormat = "$stack `,` $entry attr-dict `:` qualified(type($stack))";
}

def Piton_PopOp : Piton_Op<"pop", [NoMemoryEffect, Piton_HoldsEntry, AllTypesMatch<["stack", "rest"]>]> {
  let summary = "Gives a stack without its last entry, and that entry";
  let arguments = (ins Piton_Stack:$stack);
  let results = (outs Piton_Stack:$rest, AnyType:$entry);
  let assemblyFormat = "$stack attr-dict `:` qualified(type($stack))";
}

//===--- Tensors and the runtime ---===//

class Piton_TensorCallOp<string mnemonic, string text, list<Trait> traits>
    : Piton_Op<mnemonic, traits # [Piton_SizedResults, AttrSizedOperandSegments]> {
  let summary = text;
  let arguments = (ins StrAttr:$callee, StrArrayAttr:$texts, Variadic<AnyRankedTensor>:$inputs,
                       Variadic<I64>:$numbers, Variadic<I64>:$sizes);
  let results = (outs Variadic<AnyRankedTensor>:$outputs);
  let assemblyFormat = Piton_SizedSyntax<
      "$callee $texts `(` $inputs `)` (`numbers` `(` $numbers^ `)`)?",
      "functional-type($inputs, $outputs)">.format;
  let hasVerifier = 1;
}

def Piton_ComputeOp : Piton_TensorCallOp<"compute", "Has a function of the runtime compute its results",
                                         [NoMemoryEffect]> {
  let description = [{
    The function gets the addresses of the inputs and the results, and then the numbers.
    `Runtime/Functions.def` says how many of each it takes.

    ```mlir
    %order = piton.compute "order_rows" [](%x) numbers(%c5, %c2) : (tensor<5x2xi64>) -> tensor<5xi64>
    ```
  }];
}

def Piton_InvokeOp : Piton_TensorCallOp<"invoke", "Calls the runtime as `piton.compute` does, for an effect", []>;

def Piton_ReadVariableOp : Piton_Op<"read_variable"> {
  let summary = "Gives the contents of the variable with a number";
  let arguments = (ins I64Attr:$variable);
  let results = (outs AnyStaticShapeTensor:$contents);
  let assemblyFormat = "$variable attr-dict `:` type($contents)";
}

def Piton_AssignVariableOp : Piton_Op<"assign_variable"> {
  let summary = "Sets the contents of the variable with a number";
  let arguments = (ins I64Attr:$variable, AnyRankedTensor:$contents, UnitAttr:$holds_strings);
  let assemblyFormat = "$variable `,` $contents attr-dict `:` type($contents)";
}

def Piton_RunBlocksOp : Piton_Op<"run_blocks", [
    Piton_SizedResults, AttrSizedOperandSegments, DeclareOpInterfaceMethods<SymbolUserOpInterface>]> {
  let summary = "Runs a function of memrefs on a number of blocks, with tensors as its arguments";
  let description = [{
    The inputs at the positions `outputs` become the results. Those at `written` are copied first,
    since the function may write them.
  }];
  let arguments = (ins FlatSymbolRefAttr:$function, I64Attr:$blocks, Variadic<AnyRankedTensor>:$inputs,
                       DenseI64ArrayAttr:$outputs, DenseI64ArrayAttr:$written, Variadic<I64>:$sizes);
  let results = (outs Variadic<AnyRankedTensor>:$results);
  let assemblyFormat = Piton_SizedSyntax<
      "$function `[` $blocks `]` `(` $inputs `)` `outputs` $outputs `written` $written",
      "functional-type($inputs, $results)">.format;
}

#endif // PITON_TENSOR_OPS_TD
