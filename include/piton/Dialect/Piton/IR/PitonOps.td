#ifndef PITON_OPS_TD
#define PITON_OPS_TD


include "mlir/Interfaces/ControlFlowInterfaces.td"
include "mlir/Interfaces/InferTypeOpInterface.td"
include "mlir/Interfaces/SideEffectInterfaces.td"
include "piton/Dialect/Piton/IR/PitonBase.td"
include "piton/Dialect/Piton/IR/PitonInterfaces.td"

//===--- The runtime ---===//

def Piton_GuardOp : Piton_Op<"guard", [AttrSizedOperandSegments]> {
  let summary = "Ends the run with an error at this op's location, unless a condition holds";
  let description = [{
    `{0}`, `{1}`... in the message and the hint stand for the values. `fault` names the class. If
    the fault is in global memory, `memory` is a view's start, and the last value the byte from there.
  }];
  let arguments = (ins I1:$holds, StrAttr:$fault, StrAttr:$message, StrAttr:$hint,
                       Variadic<I64>:$values, Optional<Piton_Buffer>:$memory);
  let assemblyFormat = "$holds $fault $message $hint (`with` $values^)? (`in` $memory^)? attr-dict";
  let hasCanonicalizeMethod = 1;
}

def Piton_CallOp : Piton_Op<"call"> {
  let summary = "Calls the runtime function `piton_<callee>`";
  let description = [{
    The function gets the block's state, this op's location with its texts, and the arguments. A
    `bookkeeping` call touches no tensor data, so loops may move across it. With `function`, that
    function's address is the first argument. `Runtime/Functions.def` has each callee's types.
  }];
  let arguments = (ins StrAttr:$callee, Variadic<AnyTypeOf<[I64, Piton_Buffer]>>:$args,
                       StrArrayAttr:$texts, UnitAttr:$bookkeeping,
                       OptionalAttr<FlatSymbolRefAttr>:$function);
  let results = (outs Optional<AnyTypeOf<[I64, Piton_Buffer]>>:$result);
  let assemblyFormat = "$callee $texts `(` $args `)` attr-dict `:` functional-type($args, results)";
  let hasVerifier = 1;
}

def Piton_ParallelOp : Piton_Op<"parallel", [SingleBlockImplicitTerminator<"YieldOp">]> {
  let summary = "Runs its region on ranges that cover `count` items, on as many threads as pay";
  let description = [{
    The region takes a range's start and end. `work` is roughly the instructions that one item takes.
    Of several faults, that of the lowest item is reported.
  }];
  let arguments = (ins I64:$count, I64:$work);
  let regions = (region SizedRegion<1>:$body);
  let assemblyFormat = "$count `work` $work $body attr-dict";
}

def Piton_LaunchOp : Piton_Op<"launch", [SingleBlockImplicitTerminator<"YieldOp">, NoRegionArguments]> {
  let summary = "Runs its region as a kernel on a number of blocks, and waits for them";
  let arguments = (ins I64Attr:$blocks);
  let regions = (region SizedRegion<1>:$body);
  let assemblyFormat = "$blocks $body attr-dict";
}

def Piton_GetRegisterOp : Piton_Op<"get_register", [MemoryEffects<[MemRead]>]> {
  let summary = "Reads a word of the block's state, such as its index or half of its mask";
  let arguments = (ins StrAttr:$which);
  let results = (outs I64:$value);
  let assemblyFormat = "$which attr-dict";
  let hasVerifier = 1;
}

def Piton_SetRegisterOp : Piton_Op<"set_register", [MemoryEffects<[MemWrite]>]> {
  let summary = "Writes a word of the block's state";
  let arguments = (ins StrAttr:$which, I64:$value);
  let assemblyFormat = "$which `,` $value attr-dict";
  let hasVerifier = 1;
}

//===--- Buffers ---===//

def Piton_AllocOp : Piton_Op<"alloc"> {
  let summary = "Makes a buffer that lives until control leaves the enclosing region";
  let description = [{
    It is aligned and padded to 64 bytes. A `scratch` buffer is small, of constant size, private to
    the lowering of one op, and lies on the stack. No op that is given a `confined` buffer keeps its
    address.
  }];
  let arguments = (ins I64:$bytes, UnitAttr:$scratch, UnitAttr:$confined);
  let results = (outs Res<Piton_Buffer, "", [MemAlloc]>:$buffer);
  let assemblyFormat = "(`scratch` $scratch^)? (`confined` $confined^)? $bytes attr-dict";
}

def Piton_AdvanceOp : Piton_Op<"advance", [Pure]> {
  let summary = "Gives the buffer that starts some bytes into another";
  let arguments = (ins Piton_Buffer:$buffer, I64:$offset);
  let results = (outs Piton_Buffer:$result);
  let assemblyFormat = "$buffer `[` $offset `]` attr-dict";
}

def Piton_AddressOp : Piton_Op<"address", [Pure]> {
  let summary = "Gives the bytes of a memref";
  let arguments = (ins AnyMemRef:$memref);
  let results = (outs Piton_Buffer:$buffer);
  let assemblyFormat = "$memref attr-dict `:` type($memref)";
}

def Piton_ViewOp : Piton_Op<"view", [Pure]> {
  let summary = "Sees part of a buffer as a memref with these sizes and the identity layout";
  let arguments = (ins Piton_Buffer:$buffer, I64:$offset, Variadic<I64>:$sizes);
  let results = (outs AnyMemRef:$memref);
  let assemblyFormat = "$buffer `[` $offset `]` `sizes` `(` $sizes `)` attr-dict `:` type($memref)";
}

def Piton_LoadOp : Piton_Op<"load", [Piton_MemoryAccess, AttrSizedOperandSegments]> {
  let summary = "Loads a scalar or a vector";
  let description = [{
    With `index`, each element lies that many bytes past the offset: a gather. Elements whose mask
    is false are not read, and give zero. `padded` says that the access may read to the end of a
    32-byte data block that it starts in.
  }];
  let arguments = (ins Arg<Piton_Buffer, "", [MemRead]>:$buffer, I64:$offset,
                       Optional<AnyType>:$index, Optional<AnyType>:$mask, UnitAttr:$padded);
  let results = (outs AnyType:$value);
  let assemblyFormat = [{
    $buffer `[` $offset (`+` $index^ `:` type($index))? `]` (`if` $mask^ `:` type($mask))?
    attr-dict `->` type($value)
  }];
}

def Piton_StoreOp : Piton_Op<"store", [Piton_MemoryAccess, AttrSizedOperandSegments]> {
  let summary = "Stores a scalar or a vector";
  let description = [{
    The counterpart of `piton.load`. In a scatter the last element wins. With `compress`, the
    elements whose mask is true are stored next to each other.
  }];
  let arguments = (ins AnyType:$value, Arg<Piton_Buffer, "", [MemWrite]>:$buffer, I64:$offset,
                       Optional<AnyType>:$index, Optional<AnyType>:$mask, UnitAttr:$padded,
                       UnitAttr:$compress);
  let assemblyFormat = [{
    $value `:` type($value) `,` $buffer `[` $offset (`+` $index^ `:` type($index))? `]`
    (`if` $mask^ `:` type($mask))? attr-dict
  }];
}

def Piton_ReadableOp : Piton_Op<"readable", [Piton_MemoryAccess]> {
  let summary = "Gives a buffer in which `bytes` from the offset on may be read";
  let description = [{
    That is the buffer itself if `existing` bytes are enough, and otherwise a copy of them with
    unspecified bytes behind. So it is read only while the original stays as it is. A copy that may
    run past its source then needs no shorter count, and fuses with the ops that follow.
  }];
  let arguments = (ins Arg<Piton_Buffer, "", [MemRead]>:$buffer, I64:$offset, I64:$bytes,
                       I64:$existing, UnitAttr:$padded);
  let results = (outs Piton_Buffer:$result);
  let assemblyFormat = "$buffer `[` $offset `]` `bytes` $bytes `existing` $existing attr-dict";
}

def Piton_PrefetchOp : Piton_Op<"prefetch"> {
  let summary = "Asks for memory to be brought into the cache";
  let description = [{
    The address need not be valid. In a loop over lanes, each lane lies `stride` bytes further on.
  }];
  let arguments = (ins Piton_Buffer:$buffer, I64:$offset, I64Attr:$stride);
  let assemblyFormat = "$buffer `[` $offset `]` `stride` $stride attr-dict";
}

//===--- Arithmetic ---===//

def Piton_SaturateOp : Piton_Op<"saturate", [Pure, SameOperandsAndResultType]> {
  let summary = "Clamps finite floats to `[-limit, limit]`, and keeps infinities and NaN";
  let arguments = (ins AnyTypeOf<[AnyFloat, VectorOfNonZeroRankOf<[AnyFloat]>]>:$x, F64Attr:$limit);
  let results = (outs AnyTypeOf<[AnyFloat, VectorOfNonZeroRankOf<[AnyFloat]>]>:$result);
  let assemblyFormat = "$x `,` $limit attr-dict `:` type($x)";
}

//===--- Loops over lanes ---===//

def Piton_LanesOp : Piton_Op<"lanes", [RecursiveMemoryEffects, NoRegionArguments,
                                       SingleBlockImplicitTerminator<"YieldOp">]> {
  let summary = "Runs scalar code for each of `count` lanes";
  let description = [{
    Lanes run in rising order, in chunks of any size that stay within a repeat of `period` lanes.
    Each op of the body finishes a chunk before the next op starts on it.

    The results combine what all lanes yield, in any order; `reductions` names the combiners as
    `vector.reduction` does. The `each_repeat` region runs after the last lane of every repeat. In a
    loop marked `one_repeat`, `count` is at most `period`.

    ```mlir
    piton.lanes %n {
      %x = piton.read %in[%zero] : f32
      %y = math.exp %x : f32
      piton.write %y, %out[%zero] : f32
    }
    ```
  }];
  let arguments = (ins I64:$count, DefaultValuedAttr<I64Attr, "0">:$period, UnitAttr:$one_repeat,
                       OptionalAttr<StrArrayAttr>:$reductions);
  let results = (outs Variadic<AnyType>:$results);
  let regions = (region SizedRegion<1>:$lane, MaxSizedRegion<1>:$each_repeat);
  let assemblyFormat = [{
    $count (`period` $period^)? (`one_repeat` $one_repeat^)?
    (`reduce` $reductions^ `->` type($results))? $lane (`each_repeat` $each_repeat^)? attr-dict
  }];
  let extraClassDeclaration = [{
    /// Whether a mask, a stride or `each_repeat` depends on where repeats start.
    bool usesRepeats();
    /// Whether it uses repeats, and has not been split into them.
    bool spansRepeats() { return usesRepeats() && !(getOneRepeat() && getEachRepeat().empty()); }
    ::mlir::vector::CombiningKind getCombiner(unsigned result);
  }];
  let hasRegionVerifier = 1;
  let hasCanonicalizeMethod = 1;
}

def Piton_YieldOp : Piton_Op<"yield", [Pure, Terminator,
                                       ParentOneOf<["LanesOp", "LaunchOp", "ParallelOp"]>]> {
  let summary = "Ends a region";
  let arguments = (ins Variadic<AnyType>:$values);
  let builders = [OpBuilder<(ins), [{ build($_builder, $_state, ::mlir::ValueRange()); }]>];
  let assemblyFormat = "attr-dict ($values^ `:` type($values))?";
}

def Piton_LaneIndexOp : Piton_Op<"lane_index", [NoMemoryEffect, HasParent<"LanesOp">]> {
  let summary = "Gives the lane's number, from 0 to `count - 1`";
  let results = (outs AnySignlessInteger:$index);
  let assemblyFormat = "attr-dict `:` type($index)";
}

def Piton_RepeatOp : Piton_Op<"repeat", [NoMemoryEffect, HasParent<"LanesOp">]> {
  let summary = "Gives the number and the lane count of the repeat that `each_repeat` follows";
  let results = (outs I64:$index, I64:$count);
  let assemblyFormat = "attr-dict";
}

def Piton_ActiveOp : Piton_Op<"active", [NoMemoryEffect, HasParent<"LanesOp">]> {
  let summary = "Gives the bit of a 128-bit mask that belongs to the lane's place in its repeat";
  let arguments = (ins I64:$low, I64:$high);
  let results = (outs I1:$active);
  let assemblyFormat = "$low `,` $high attr-dict";
  let hasFolder = 1;
}

class Piton_LaneAccessOp<string mnemonic>
    : Piton_Op<mnemonic, [Piton_LaneAccess, AttrSizedOperandSegments, HasParent<"LanesOp">]> {
  let description = [{
    Without strides, lane `j` is element `j`; an `i1` element is one bit. The strides are the bytes
    from one 32-byte data block to the next, and from one repeat to the next. `padded` says that
    every data block with an active lane may be read whole, and written back unchanged.
  }];
  defvar place = "$buffer `[` $offset `]` (`strides` `(` $strides^ `)`)? (`if` $mask^)?";
  string format = place # " attr-dict `:` type($value)";
  let hasCanonicalizeMethod = 1;
}

def Piton_ReadOp : Piton_LaneAccessOp<"read"> {
  let summary = "Reads the lane's element; its value is unspecified if the mask is false";
  let arguments = (ins Arg<Piton_Buffer, "", [MemRead]>:$buffer, I64:$offset,
                       Variadic<I64>:$strides, Optional<I1>:$mask, UnitAttr:$padded);
  let results = (outs AnyTypeOf<[AnySignlessInteger, AnyFloat]>:$value);
  let assemblyFormat = format;
}

def Piton_WriteOp : Piton_LaneAccessOp<"write"> {
  let summary = "Writes the lane's element, unless the mask is false";
  let arguments = (ins AnyTypeOf<[AnySignlessInteger, AnyFloat]>:$value,
                       Arg<Piton_Buffer, "", [MemWrite]>:$buffer, I64:$offset,
                       Variadic<I64>:$strides, Optional<I1>:$mask, UnitAttr:$padded);
  let assemblyFormat = "$value `,` " # format;
}

#endif // PITON_OPS_TD
