#ifndef PITON_ND_CORE_OPS_TD
#define PITON_ND_CORE_OPS_TD

include "piton/Dialect/ND/IR/NDBase.td"

/// All core ops have one form: tensors, numbers, the results' dynamic sizes, and perhaps a kind.
/// In `derivative`, `op[i]` is an input, `g` the gradient of the result `y`, and `n` the numbers.
class Nd_CoreOp<string mnemonic, string text, string note, string derivative = "",
                list<Trait> traits = [NoMemoryEffect]>
    : Op<Nd_Dialect, "core." # mnemonic,
         traits # [Nd_Core, AttrSizedOperandSegments] #
         !if(!empty(derivative), []<Trait>, [DeclareOpInterfaceMethods<Nd_Differentiable>])> {
  let summary = text;
  let description = note;
  let arguments = (ins Variadic<AnyType>:$inputs, Variadic<I64>:$dynamic_numbers,
                       Variadic<I64>:$sizes, DenseI64ArrayAttr:$static_numbers,
                       DefaultValuedStrAttr<StrAttr, "">:$kind);
  let results = (outs Variadic<AnyType>:$outputs);
  let skipDefaultBuilders = 1;
  let builders = [OpBuilder<(ins), "(void)$_state;">];
  let assemblyFormat = [{
    ($kind^)? $inputs `` custom<DynamicIndexList>($dynamic_numbers, $static_numbers)
    (`sizes` `(` $sizes^ `)`)? attr-dict `:` functional-type($inputs, $outputs)
  }];
  let extraClassDefinition = !if(!empty(derivative), "", [{
    void $cppClass::differentiate(Backward &op) {
      [[maybe_unused]] const Tensor &g = op.gradients[0], &y = op.results[0];
      [[maybe_unused]] ArrayRef<Expr> n = op.numbers;
  }] # derivative # "}");
}

//===--- Views ---===//

def Nd_CoreAliasOp : Nd_CoreOp<"alias", "Gives a tensor a second name",
    "Tapes tell the two names apart.", "op.send(0, g);">;

def Nd_CoreRouteOp : Nd_CoreOp<"route", "Gives its first input, and sends the gradient to the others",
    [{The kind `zero` sends zeros instead, and `refuse` makes a gradient an error.}], [{
  for (size_t input = 1; input < op.size(); ++input)
    op.send(input, op.kind == "zero" ? zerosLike(op[input]) : g);
}]>;

def Nd_CoreReshapeOp : Nd_CoreOp<"reshape", "Sees the same elements in another shape", "",
    "op.send(0, reshape(g, op[0].shape));">;

def Nd_CoreBroadcastOp : Nd_CoreOp<"broadcast", "Adds leading axes, and stretches sizes of 1",
    "The numbers are the input's axes that may be stretched.",
    "op.send(0, unbroadcast(g, op[0].shape, literals(n)));">;

def Nd_CoreTransposeOp : Nd_CoreOp<"transpose", "Reorders the axes",
    "The numbers are the input's axes, in their new order.",
    "op.send(0, transpose(g, invertPermutationVector(literals(n))));">;

def Nd_CoreSliceOp : Nd_CoreOp<"slice", "Takes a strided window",
    "The numbers are the first index on each axis, and then the steps.",
    "op.set(0, update(op.soFar(0), g, Window::of(n), Combiner::Sum));">;

def Nd_CoreIotaOp : Nd_CoreOp<"iota", "Gives each element's index on one axis", "">;

//===--- Moving data ---===//

def Nd_CoreUpdateOp : Nd_CoreOp<"update", "Writes its first input into a window of its second", [{
  The window is as for `nd.core.slice`. The kind `sum` adds to it; otherwise it must not have been
  written before. Without a second input, what lies outside the window is undefined.
}], [{
  op.send(0, slice(g, Window::of(n), op[0].shape));
  op.send(1, g);
}]>;

def Nd_CoreGatherOp : Nd_CoreOp<"gather", "Picks slices by their indices",
    "The numbers are the axis and the count of batch axes.", [{
  op.set(0, scatter(op.soFar(0), op[1], g, literals(n)[0], literals(n)[1], Combiner::Sum));
}]>;

def Nd_CoreScatterOp : Nd_CoreOp<"scatter", "Combines slices into the places that indices name", [{
  The reverse of `nd.core.gather`, with the inputs slices, indices and, unless it is zeros, the
  tensor to start from. It works in row-major order, and checks the indices. Its derivative is for
  the kinds `sum` and `last`.
}], [{
  op.send(0, gather(g, op[1], literals(n)[0], literals(n)[1]));
  op.send(2, g);
}]>;

def Nd_CoreNonzeroOp : Nd_CoreOp<"nonzero", "Gives the positions in a vector that are true", "">;

//===--- Arithmetic ---===//

def Nd_CoreReduceOp : Nd_CoreOp<"reduce", "Combines the elements along some axes",
    "The kind is `sum`, `prod`, `max` or `min`. A product has no derivative of its own.", [{
  Axes axes = literals(n);
  Tensor spread = keepAxes(g, axes);
  if (op.kind == "sum")
    return op.send(0, broadcast(spread, op[0].shape));
  Tensor wins = cast(op[0] == keepAxes(y, axes), widened(g).element);
  op.send(0, cast(wins * (widened(spread) / keepAxes(sum(wins, axes), axes)), g.element));
}]>;

def Nd_CoreCumsumOp : Nd_CoreOp<"cumsum", "Adds up the elements so far along an axis",
    "The numbers are the axis, whether to leave each element out of its own sum, and whether to go backwards.",
    "op.send(0, cumsum(g, literals(n)[0], n[1].is(1), n[2].is(0)));">;

def Nd_CoreMatmulOp : Nd_CoreOp<"matmul", "Multiplies two batches of matrices", "", [{
  op.send(0, matmul(g, swapLastAxes(op[1])));
  op.send(1, matmul(swapLastAxes(op[0]), g));
}]>;

def Nd_CorePoolOp : Nd_CoreOp<"pool", "Gives each window's greatest element, and its index",
    "The input is a stack of planes. The numbers are the window's size, its stride and the padding.", [{
  Tensor planes = blankLike(op[0], {op[0].size(0), op[0].size(1) * op[0].size(2)});
  op.send(0, reshape(scatter(planes, op.results[1], g, 1, 1, Combiner::Sum), op[0].shape));
}]>;

//===--- Stacks ---===//

def Nd_CoreStackOp : Nd_CoreOp<"stack", "Gives an empty stack", "">;

def Nd_CorePushOp : Nd_CoreOp<"push", "Gives a stack with one more entry", "", [{
  auto [rest, top] = pop(g);
  op.send(0, rest);
  op.send(1, top);
}]>;

def Nd_CorePopOp : Nd_CoreOp<"pop", "Gives a stack without its last entry, and that entry", "",
    "op.send(0, push(op.gradientOrZeros(0), op.gradientOrZeros(1)));">;

//===--- The runtime ---===//

def Nd_CoreComputeOp : Nd_CoreOp<"compute", "Has the runtime compute its results", [{
  The kind names the function, which gets the addresses of the inputs and the results, and then the
  numbers. The attribute `texts` goes with the call.
}]>;

def Nd_CoreCallOp : Nd_CoreOp<"call", "Calls the runtime as `nd.core.compute` does, for an effect",
    "", "", []>;

def Nd_CoreReadOp : Nd_CoreOp<"read", "Gives a variable's contents",
    "The number is the variable's.", "", []>;

def Nd_CoreAssignOp : Nd_CoreOp<"assign", "Sets a variable's contents",
    "The numbers are the variable's, and whether it holds strings.", "", []>;

def Nd_CoreLaunchOp : Nd_CoreOp<"launch", "Runs the function `kernel` on its inputs", [{
  The numbers are the count of blocks, and then for each input 0 if it is only read, 1 if it may be
  written, and 2 if it is a result.
}], "", []>;

#endif // PITON_ND_CORE_OPS_TD
