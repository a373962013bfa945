"""The ways to choose an op's lanes, and the elements that those lanes address."""

import numpy as np
from cases import per_block, width

COUNTS = ["count", "count_current"]
# mask_current reads the register in normal mode, and mask_counter in counter mode.
MASKS = ["mask", "mask_bits", "mask_current", "mask_counter"]
REPEATS = [*MASKS, *(f"strided_{mask}" for mask in MASKS)]
FORMS = [*COUNTS, *REPEATS]


class Lanes:
    """Random lanes in one form. `j` has the active lane numbers, and `r` and `i` their parts."""

    def __init__(self, case, form, elements, whole_repeats=False):
        self.case, self.is_strided = case, form.startswith("strided_")
        self.form = form.removeprefix("strided_")
        self.per_repeat = size = 256 // max(map(width, elements))
        self.repeats = case.pick(2, 7)
        self.count = (self.repeats - 1) * size + (size if whole_repeats else case.pick_length(size))
        self.register = case.rng.random(128) < case.rng.choice([0, 0.1, 0.5, 0.5, 0.9])
        self.register[case.pick(0, size - 1)] = True
        if self.form == "mask":
            self.register = np.arange(128) < case.pick_length(size)
        if self.form != "mask_current":
            self.register[size:] = False
        if self.form in [*COUNTS, "mask_counter"] or whole_repeats:
            self.j = np.arange(self.count)
        else:
            self.j = np.flatnonzero(np.tile(self.register[:size], self.repeats))
        self.r, self.i = np.divmod(self.j, size)
        self.block_strides, self.repeat_strides = [], []

    def addresses(self, element, has_block_stride=True):
        """Takes the next operand's strides, and returns the element of each active lane."""
        size = per_block(element)
        block, repeat = 1, self.per_repeat // size
        if self.is_strided:
            repeat = int(self.case.rng.choice([0, 1, 5, 8, 8, 9, 16, 27]))
            block = int(self.case.rng.choice([0, 1, 1, 2, 3])) if has_block_stride else 1
        self.block_strides += [block] * has_block_stride
        self.repeat_strides.append(repeat)
        return (self.r * repeat + self.i // size * block) * size + self.i % size

    def each_repeat(self):
        return [self.r == r for r in range(self.repeats)]

    def emit(self, op, operands, *clauses):
        case = self.case
        words = np.packbits(self.register, bitorder="little").view("<u8").tolist()
        is_counting = self.form in ("count_current", "mask_counter")
        if is_counting:
            case.emit("set_mask_count")
            case.emit("set_vector_mask", [], case.clause("count", self.count))
        elif self.form == "mask_current":
            case.emit("set_vector_mask", [], case.clause("mask_bits", *words))

        own = {"count": [self.count], "mask": [self.register.sum()], "mask_bits": words}
        if self.form in own:
            lanes = [case.clause(self.form, *own[self.form])]
        else:
            lanes = ["count(current)" if self.form in COUNTS else "mask(current)"]
        if self.form in MASKS:
            # In counter mode the count decides, whatever the repeats say.
            lanes.append(case.clause("repeat", 1 if is_counting else self.repeats))
        if self.is_strided:
            lanes.append(case.clause("strides", *self.block_strides, *self.repeat_strides))
        case.emit(op, operands, *clauses, *lanes)
        if is_counting:
            case.emit("set_mask_norm")
