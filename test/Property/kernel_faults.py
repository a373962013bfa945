"""Plants an op that faults at run time, in a loop only in one of the rounds."""

import numpy as np
from kernel_copies import table
from kernel_lanes import set_mode
from kernel_program import Op


def trigger(b):
    if not b.scope.indices:
        return b.equals(b.unknown(0), 0)
    tile = b.scope.tile
    return b.equals(tile.offset, b.rng.randrange(0, max(1, tile.total), b.machine[tile.count]))


def plant_fault(b):
    fires = trigger(b)

    def either(bad, good, type_="index"):
        return b.choose(fires, b.ssa(b.number(bad, type_), type_), b.ssa(good, type_))

    # The op has buffers of its own, so until it faults it changes only the mask register.
    tensor, array = b.alloc("i32", 64), b.array("i32", 64)
    length = b.machine[tensor].length
    if b.machine.counter_mode:
        set_mode(b, False)
    kind = b.rng.randrange(10)
    if kind == 0:
        count = either(b.pick(-1, length + 1, 2**31, 2**62), 64)
        b.op("add", [tensor] * 3, f"count({count})", lambda m: m.reset_mask())
    elif kind == 1:
        clauses = f"mask({either(b.pick(0, 65), 64)}) repeat(1)"
        b.op("relu", [tensor] * 2, clauses, lambda m: setattr(m, "mask", 2**64 - 1))
    elif kind == 2:
        view = b.slice(tensor, either(b.pick(1, 4), 8))
        b.op("relu", [view] * 2, "count(8)", lambda m: m.reset_mask())
    elif kind == 3:
        b.op("data_copy", [tensor, array], f"count({either(b.pick(7, 72, -8), 64)})")
    elif kind == 4:
        b.op("data_copy_pad", [tensor, array], f"blocks(1, {either(b.pick(6, 260), 28)}, 0, 0)")
    elif kind == 5:
        b.op("get_value", [array], f"at({either(b.pick(-1, 64), 63)})", result=b.name("s", "i32"))
    elif kind == 6:
        offset = either(b.pick(-1, 65), 64)
        b.op("slice", [array], f"offset({offset})", result=b.name("v", "memref<?xi32>"))
    elif kind == 7:
        shift = either(b.pick(33, -1), 32, "i32")
        b.op("shift_left", [tensor, tensor, shift], "count(8)", lambda m: m.reset_mask())
    elif kind == 8:
        offsets = table(b, "ui32", np.append(np.zeros(16, int), b.pick(2, 4 * length, 2**32 - 4)))
        operands = [b.alloc("i32", 24), tensor, offsets]
        b.op("gather", operands, f"count({either(17, 16)})", lambda m: m.reset_mask())
    else:
        b.define("k", "index", f"arith.divsi {b.ssa(7)}, {either(0, 1)} : index", lambda m: 7)

    op, mark = b.scope.body.pop(), f"// fault {fires}."

    def effect(m):
        op.run(m)
        if m[fires] and not m.first_fault:
            m.first_fault = mark

    b.add(Op(f"{op.text} {mark}", effect))
