#ifndef LT_REARRANGE_OPS_TD
#define LT_REARRANGE_OPS_TD

include "piton/Dialect/LT/IR/LTBase.td"

class Lt_IndexedOp<string mnemonic>
    : Lt_Op<mnemonic, (ins Lt_Tensor:$dst, Lt_Tensor:$src, Lt_Tensor:$offsets),
            After<"[base(N)]", Lanes>.all, W> {
  let meaning = [{
    Lane `j` has the **byte** address `base + offsets[j]`, which must be a multiple of the element's
    size; `base` defaults to 0, and the sum does not wrap.
    `%offsets` is `ui32`, or `i32` read as unsigned. The one stride is the repeat stride of
    the side that is not addressed. Where lanes store to one address, the last wins.
  }];
}

def Lt_GatherOp : Lt_IndexedOp<"gather"> {
  let summary = "Loads each active lane of `%dst` from its address in `%src`";
}

def Lt_ScatterOp : Lt_IndexedOp<"scatter"> {
  let summary = "Stores each active lane of `%src` at its address in `%dst`";
  let deviceNote = "does not exist on Atlas A2, though other Ascend products have it";
}

def Lt_GatherMaskOp
    : Lt_Op<"gather_mask", (ins Lt_Tensor:$dst, Lt_Tensor:$src, Optional<Lt_Tensor>:$bits),
            After<"[pattern(N)]", ["count(N)", "repeat(N) [strides(N, N, N)]"]>.all, W,
            [AttrSizedOperandSegments]> {
  let summary = "Packs the chosen lanes at the start of `%dst`, and gives their number";
  let meaning = [{
    Either `%bits` or `pattern` chooses, and the rest of `%dst` is left alone.
    Patterns 1 and 2 take the even and the odd lanes, 3 to 6
    every fourth lane from lane 0 to 3, and 7 all.

    With `count(n)`, lane `j < n` uses bit `j`. With `repeat`, `strides(blk, rep, bits_rep)`
    defaults to `(1, 8, 0)`, and the bits of repeat `r` start at data block `r * bits_rep`. Every
    candidate lane counts as read.
  }];
  let results = (outs Index:$result);
  let operandFormat = "$dst `,` $src (`,` $bits^)?";
  let typeFormat = "qualified(type($dst)) `,` qualified(type($src)) (`,` qualified(type($bits))^)?";
  let resultFormat = "type($result)";
}

def Lt_BrcbOp : Lt_Op<"brcb", (ins Lt_Tensor:$dst, Lt_Tensor:$src), ["repeat(N) [strides(N, N)]"], W> {
  let summary = "Fills a data block with each element";
  let meaning = [{
    For `k < 8`, `src[8 * r + k]` fills data block `r * rep + k * blk`. `strides(blk, rep)` defaults
    to `(1, 8)`, and a `blk` of 0 acts as 1.
  }];
}

def Lt_TransposeOp
    : Lt_Op<"transpose", (ins Lt_Tensor:$dst, Lt_Tensor:$src), NoClauses, "f16 i16 ui16"> {
  let summary = "Transposes a 16 by 16 matrix";
  let meaning = [{
    The two views may start at the same address.
  }];
}

def Lt_Sort32Op
    : Lt_Op<"sort32", (ins Lt_Tensor:$dst, Lt_Tensor:$scores, Lt_Tensor:$indices), ["repeat(N)"], F> {
  let summary = "Sorts each run of 32 scores into records";
  let meaning = [{
    A record has 8 bytes: a score, padded with zeros to 4 bytes, and its index (`ui32` or `i32`).
    Repeat `r` writes 32 records at byte `256 * r`, by falling score. NaN ranks first, the two zeros
    are equal, and ties keep their order.
  }];
}

def Lt_MrgSortOp : Lt_Op<"mrg_sort", (ins Lt_Tensor:$dst, Variadic<Lt_Tensor>:$lists),
                         ["lengths(N...) [repeat(N)]"], F, [AttrSizedOperandSegments]> {
  let summary = "Merges two to four lists of records";
  let meaning = [{
    Records and their order are those of `lt.sort32`. Each list is aligned to 8 bytes, and has a
    length of up to 4095 records. The first-ranking head moves to `%dst`, on ties the earliest
    list's, until all are empty. `repeat` is 1 (the default) to 255, and each further one
    starts `8 * sum(lengths)` bytes later
    in every operand.
  }];
}

#endif // LT_REARRANGE_OPS_TD
