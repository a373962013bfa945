#ifndef PITON_SCHEDULE_TD
#define PITON_SCHEDULE_TD

include "mlir/IR/EnumAttr.td"
include "piton/Dialect/Piton/IR/PitonBase.td"

def Piton_Strategy : I32Enum<"Strategy", "how a kernel's loops are ordered", [
  I32EnumCase<"Plain", 0, "plain">,
  I32EnumCase<"Elementwise", 1, "elementwise">,
  I32EnumCase<"Transpose", 2, "transpose">,
  I32EnumCase<"Interleave", 3, "interleave">,
  I32EnumCase<"Rows", 4, "rows">,
  I32EnumCase<"SplitRows", 5, "split_rows">,
  I32EnumCase<"Columns", 6, "columns">,
  I32EnumCase<"Matmul", 7, "matmul">,
  I32EnumCase<"Scan", 8, "scan">,
  I32EnumCase<"InOrder", 9, "in_order">,
  I32EnumCase<"Chain", 10, "chain">,
  I32EnumCase<"Together", 11, "together">,
]> {
  let cppNamespace = "::piton";
}

def Piton_ScheduleAttr : AttrDef<Piton_Dialect, "Schedule"> {
  let mnemonic = "schedule";
  let summary = "How a kernel is to be tiled";
  let description = [{
    A tile is what a thread takes at a time, and `registers` is the part of a tile that is held in
    registers. Both are in elements. At run time a tile is cut to the sizes at hand, and one whose
    rows turn out shorter takes more rows instead. The length of a partial sum decides the rounding
    too, so a change to it changes results.

    | strategy | the lanes run | `tile` | `registers` |
    | --- | --- | --- | --- |
    | `plain` | as the ops are written, on one thread | | |
    | `elementwise` | along the last axis | rows, lanes | |
    | `transpose` | along the last axis, over loads that were transposed first | rows, lanes | the side of a square |
    | `interleave` | along the axis before a very short last one | rows, lanes | |
    | `rows` | along each row that is reduced | rows, the elements in a partial sum | |
    | `split_rows` | the same, but threads share each row | the elements of a piece, and of a partial sum | |
    | `columns` | across the rows that are reduced | the rows in a partial sum, lanes | the rows that are added at once |
    | `matmul` | along the columns of a product | rows, columns, depth | rows, columns |
    | `scan` | along the axis, or across it if it is not the last | lanes | |
    | `in_order` | as the kernel's one op needs | | |
    | `chain` | as its stages need, which each take the same few rows in turn | rows | |
    | `together` | as its stages need, whose tiles the threads take as one list | | |

    ```mlir
    #piton.schedule<matmul, tile = [132, 16, 384], registers = [6, 16]>
    ```
  }];
  let parameters = (ins EnumParameter<Piton_Strategy>:$strategy,
                        OptionalArrayRefParameter<"int64_t">:$tile,
                        OptionalArrayRefParameter<"int64_t">:$registers);
  let hasCustomAssemblyFormat = 1;
  let genVerifyDecl = 1;
}

#endif // PITON_SCHEDULE_TD
