#ifndef PITON_KERNEL_OPS_TD
#define PITON_KERNEL_OPS_TD

include "mlir/Interfaces/ControlFlowInterfaces.td"
include "mlir/Interfaces/FunctionInterfaces.td"
include "mlir/Interfaces/SideEffectInterfaces.td"
include "piton/Dialect/Piton/IR/Schedule.td"

def Piton_FusedKernelOp : Piton_Op<"kernel", [
    FunctionOpInterface, IsolatedFromAbove, HasParent<"::mlir::ModuleOp">]> {
  let summary = "Ops on tensors that run as one nest of loops";
  let description = [{
    Only the tensors that it yields are stored; the others are computed where they are read. Its
    last arguments are the destinations, one for each result. An argument with a `?` is used only by
    a `piton.reshape`, which states its sizes. A kernel may instead consist of dispatches of others,
    which are its stages.

    ```mlir
    piton.kernel private @kernel(%x: tensor<8xf32>, %out: tensor<8xf32>) -> tensor<8xf32>
        attributes {schedule = #piton.schedule<elementwise, tile = [1, 8]>} {
      %y = linalg.generic {...} ins(%x : tensor<8xf32>) outs(%out : tensor<8xf32>) {...}
      piton.kernel_yield %y : tensor<8xf32>
    }
    ```
  }];
  let arguments = (ins SymbolNameAttr:$sym_name, TypeAttrOf<FunctionType>:$function_type,
                       OptionalAttr<StrAttr>:$sym_visibility, OptionalAttr<DictArrayAttr>:$arg_attrs,
                       OptionalAttr<DictArrayAttr>:$res_attrs,
                       OptionalAttr<Piton_ScheduleAttr>:$schedule);
  let regions = (region SizedRegion<1>:$body);
  let extraClassDeclaration = [{
    Region *getCallableRegion() { return &getBody(); }
    ArrayRef<Type> getArgumentTypes() { return getFunctionType().getInputs(); }
    ArrayRef<Type> getResultTypes() { return getFunctionType().getResults(); }
    ArrayRef<BlockArgument> getDestinations() { return getArguments().take_back(getNumResults()); }
    OperandRange getYielded() { return front().back().getOperands(); }
  }];
  let hasCustomAssemblyFormat = 1;
  let hasRegionVerifier = 1;
}

def Piton_KernelYieldOp : Piton_Op<"kernel_yield", [Pure, Terminator, HasParent<"FusedKernelOp">]> {
  let summary = "Ends a kernel, and names the tensors that it stores";
  let arguments = (ins Variadic<AnyRankedTensor>:$values);
  let assemblyFormat = "$values attr-dict `:` type($values)";
}

def Piton_DispatchOp : Piton_Op<"dispatch", [
    AttrSizedOperandSegments, DeclareOpInterfaceMethods<MemoryEffectsOpInterface>,
    DeclareOpInterfaceMethods<SymbolUserOpInterface>]> {
  let summary = "Runs a kernel";
  let description = [{
    On tensors, each result takes the place of one of the `outs`. On buffers there are no results,
    and the `outs` are written. A dispatch that runs `once` has the same inputs every time, so its
    results are kept from the first time on.

    ```mlir
    %y = piton.dispatch @kernel ins(%x : tensor<8xf32>) outs(%empty : tensor<8xf32>) -> tensor<8xf32>
    piton.dispatch @kernel ins(%from : !piton.buffer) outs(%to : !piton.buffer)
    ```
  }];
  let arguments = (ins FlatSymbolRefAttr:$kernel, Variadic<AnyType>:$inputs,
                       Variadic<AnyTypeOf<[AnyRankedTensor, Piton_Buffer]>>:$outputs, UnitAttr:$once);
  let results = (outs Variadic<AnyRankedTensor>:$results);
  let assemblyFormat = [{
    (`once` $once^)? $kernel (`ins` `(` $inputs^ `:` type($inputs) `)`)?
    `outs` `(` $outputs `:` type($outputs) `)` attr-dict (`->` type($results)^)?
  }];
  let extraClassDeclaration = [{
    bool isOnBuffers() { return getNumResults() == 0; }
  }];
}

#endif // PITON_KERNEL_OPS_TD
