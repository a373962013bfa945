#ifndef LT_CONTROL_OPS_TD
#define LT_CONTROL_OPS_TD

include "piton/Dialect/LT/IR/LTBase.td"

//===--- Modes ---===//

def Lt_SetVectorMaskOp : Lt_Op<"set_vector_mask", (ins), ["mask(N)", "mask_bits(N, N)", "count(N)"]> {
  let summary = "Sets the 128 bits of the mask register, and leaves its mode alone";
  let meaning = [{
    `mask(m)` sets the lowest `m` bits, `mask_bits(lo, hi)` takes the **low word first**, and
    `count(n)` stores the number `n`, for counter mode.
  }];
}

/// An op that only stores a constant in the block's state.
class Lt_ModeOp<string mnemonic, string text, code effect> : Lt_Op<mnemonic, (ins), NoClauses> {
  let summary = text;
  let extraClassDefinition = "void $cppClass::describe(Footprint &footprint) { footprint." # effect # "; }";
}

def Lt_ResetMaskOp : Lt_ModeOp<"reset_mask", "Sets every bit of the mask register", "setsMask({})">;
def Lt_SetMaskCountOp : Lt_ModeOp<"set_mask_count",
    "Enters counter mode, where the mask register holds a number of lanes", "sets(abi::CounterMode, 1)">;
def Lt_SetMaskNormOp : Lt_ModeOp<"set_mask_norm",
    "Enters normal mode, where the mask register holds a bit for each lane", "sets(abi::CounterMode, 0)">;

class Lt_AtomicOp<string mnemonic, string mode, string formula>
    : Lt_ModeOp<mnemonic, "Makes copies to global memory store `" # formula # "`",
                "sets(abi::AtomicMode, abi::" # mode # ")"> {
  let meaning = [{
    `g` is the element in global memory, and `x` the one copied. In the modes add, max and min, each
    element is updated atomically, in any order between blocks, and must be one of
    `f16 bf16 f32 i8 i16 i32`. A block starts in mode none.
  }];
}

def Lt_SetAtomicAddOp : Lt_AtomicOp<"set_atomic_add", "AtomicAdd", "g + x">;
def Lt_SetAtomicMaxOp : Lt_AtomicOp<"set_atomic_max", "AtomicMax", "max(g, x)">;
def Lt_SetAtomicMinOp : Lt_AtomicOp<"set_atomic_min", "AtomicMin", "min(g, x)">;
def Lt_SetAtomicNoneOp : Lt_AtomicOp<"set_atomic_none", "NoAtomic", "x">;

//===--- Blocks ---===//

class Lt_LaunchQueryOp<string mnemonic, string text> : Lt_Op<mnemonic, (ins), NoClauses, "", [], /*isPure=*/1> {
  let summary = text;
  let hasRules = 0;
  let results = (outs Index:$result);
  let resultFormat = "type($result)";
}

def Lt_GetBlockIdxOp : Lt_LaunchQueryOp<"get_block_idx", "Gives this block's number, from 0">;
def Lt_GetBlockNumOp : Lt_LaunchQueryOp<"get_block_num", "Gives the number of blocks launched">;

//===--- Queues ---===//

def Lt_QueueOp : Lt_OwnerOp<"queue",
    ["buffers(N) [size(N)] [depth(N)] [pipes(v|mte2|mte3, v|mte2|mte3)] [until(end)]"], Lt_Queue> {
  let summary = "Makes a queue of 1 to 64 buffers";
  let meaning = [{
    `size` and the lifetime are as for `lt.alloc`. Each buffer is free, held or queued, and starts
    free. At most `depth` of them may be queued at once; by default, all.

    `pipes(from, to)` names the pipe that fills a buffer and the one that empties it, as a
    `TQueBind` does. The default is `(mte2, v)` at `vecin` and `(v, mte3)` at `vecout`. At the other
    positions, a queue orders all three.
  }];
}

defvar QueueRule = [{
  void $cppClass::describe(Footprint &footprint) {
    describeQueueUse(footprint, getQueue(), getTensor());
  }
}];

class Lt_TakeOp<string mnemonic> : Lt_Op<mnemonic, (ins Lt_Queue:$queue), NoClauses> {
  let results = (outs Lt_Tensor:$tensor);
  let resultFormat = "qualified(type($tensor))";
  let extraClassDefinition = QueueRule;
}

class Lt_GiveOp<string mnemonic> : Lt_Op<mnemonic, (ins Lt_Queue:$queue, Lt_Tensor:$tensor), NoClauses> {
  let extraClassDefinition = QueueRule;
}

def Lt_AllocTensorOp : Lt_TakeOp<"alloc_tensor"> {
  let summary = "Holds the buffer that has been free longest, whose contents become undefined";
  let meaning = "\n    With no free buffer, it is a deadlock fault.";
}

def Lt_EnqueOp : Lt_GiveOp<"enque"> {
  let summary = "Queues the held buffer that the tensor is a view of";
}

def Lt_EnqueBetweenOp : Lt_Op<"enque_between", (ins Lt_Queue:$queue, Lt_Tensor:$tensor),
                              ["pipes(v|mte2|mte3, v|mte2|mte3)"]> {
  let summary = "Queues a buffer as `lt.enque` does, but for two other pipes than the queue's own";
  let meaning = [{
    In a queue with `pipes(mte2, mte3)`, a buffer can so go to the vector pipe first, and on from there.
  }];
  let extraClassDefinition = QueueRule;
}

def Lt_DequeOp : Lt_TakeOp<"deque"> {
  let summary = "Holds the buffer that has been queued longest";
  let meaning = "\n    Its earlier views are usable again. With none queued, it is a deadlock fault.";
}

def Lt_FreeTensorOp : Lt_GiveOp<"free_tensor"> {
  let summary = "Frees a held buffer, whose views become stale for good";
}

def Lt_ResetPipeOp : Lt_Op<"reset_pipe", (ins), NoClauses> {
  let summary = "Gives up all the block's buffers, queues and event ids, as `TPipe::Reset` does";
  let meaning = [{
    They no longer count towards the capacity, and their views are stale. All pipes are ordered.
  }];
}

//===--- Checks ---===//

def Lt_RequireOp : Lt_Op<"require", (ins I1:$holds, Variadic<Index>:$values), NoClauses> {
  let summary = "Ends the run with a fault, unless a condition holds";
  let meaning = [{
    ```
    lt.require %fits, "bounds", "has the index {0} in an array of {1}", %i, %length
    ```

    It states a rule of the language that a kernel was written in. The first text is the fault's
    class: `arithmetic`, `assertion`, `bounds`, `limit`, `parameter` or `shape`. In the message, `{0}`,
    `{1}` and so on stand for the values.
  }];
  let extraAttributes = (ins StrAttr:$fault, StrAttr:$message);
  let assemblyFormat = "$holds `,` $fault `,` $message (`,` $values^)? attr-dict";
}

//===--- Printing ---===//

def Lt_PrintfOp
    : Lt_Op<"printf", (ins Variadic<AnyTypeOf<[Lt_Scalar, Index]>>:$values), NoClauses> {
  let summary = "Prints scalars on standard output";
  let meaning = [{
    ```
    lt.printf "tile %d has maximum %.3f\n", %tile, %peak : index, f32
    ```

    A conversion is `%[flags][width][.precision]` and then `d`, `i`, `u` or `x` for an integer or an
    `index`, or `f`, `e` or `g` for a float; `%%` is a percent sign. Flags are `-`, `+`, `0` and a
    space. Each line starts with its block's number, and is printed whole once it ends.
  }];
  let extraAttributes = (ins StrAttr:$format);
  let assemblyFormat = "$format (`,` $values^ `:` type($values))? attr-dict";
}

def Lt_DumpTensorOp : Lt_Op<"dump_tensor", (ins Lt_View:$source), ["[count(N)]"]> {
  let summary = "Prints the elements of a tensor or memref on standard output";
  let meaning = [{
    ```
    lt.dump_tensor "scores", %t count(20) : !lt.tensor<128xf32, vecin>
    ```

    The label is optional, and `count` defaults to the whole view. Each line shows one data block.
    Under `--check`, an undefined element is shown as `?`, and a stale or queued view is a fault.
    The mask register is left alone.
  }];
  let extraAttributes = (ins OptionalAttr<StrAttr>:$label);
  let operandFormat = "($label^ `,`)? $source";
}

#endif // LT_CONTROL_OPS_TD
