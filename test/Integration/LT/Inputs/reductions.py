"""Reductions: their exact order of summation, their slots, and the index that they choose."""

import functools

import numpy as np
from cases import FLOATS, Suite, bits, convert, maximum, minimum, per_block, width
from lanes import COUNTS, FORMS, REPEATS, Lanes

ORDERS = ["value_index", "index_value", "only_value", "only_index"]


def add(a, b):
    total = a + b
    if total.dtype != np.float16:
        return total
    return np.where(np.isfinite(a) & np.isfinite(b), np.clip(total, -65504, 65504), total).astype(
        "f2"
    )


def tree_sum(values):
    values = np.pad(values, (0, (1 << (len(values) - 1).bit_length()) - len(values)))
    while len(values) > 1:
        values = add(values[0::2], values[1::2])
    return values[0]


def extreme(op, values):
    """Returns the result, and the first place that is NaN or else equal to it."""
    tied = values[np.isnan(values) | (values == (np.max if "max" in op else np.min)(values))]
    result = functools.reduce(maximum if "max" in op else minimum, tied)
    return result, np.argmax(np.isnan(values) if np.isnan(result) else values == result)


def numbers(case, kind, element, size):
    """Data of a kind that shows one mistake."""
    plain = case.plain(element, size)
    if kind == "huge":  # f16 sums saturate, and come back down.
        return case.rng.uniform(-1, 1, size) * float(np.finfo(plain.dtype).max)
    if kind == "negative_zero":  # Only an inactive lane or padding makes the sum +0.
        return np.full(size, -0.0)
    if kind == "zeros":
        return case.rng.choice([0.0, -0.0], size)
    if kind == "ties":
        return case.rng.integers(-3, 4, size)
    if kind in ("nan", "inf"):
        plain[case.rng.random(size) < 0.03] = float(kind)
    return plain


def repeat_values(lanes, values, r):
    """A repeat's lanes with +0 in the inactive ones, and which are active."""
    row, is_active = np.zeros(lanes.per_repeat, values.dtype), np.zeros(lanes.per_repeat, bool)
    row[lanes.i[lanes.r == r]], is_active[lanes.i[lanes.r == r]] = values[lanes.r == r], True
    return row, is_active


def index_bits(index, element, size):
    return np.array([index]).astype(f"u{size}").view(convert([], element).dtype)


def partial(case, op, element, order, kind, form):
    lanes = Lanes(case, form, [element])
    at = lanes.addresses(element)
    step = case.pick(0, 3) if lanes.is_strided else 1
    lanes.block_strides.insert(0, step)
    group = {"whole": lanes.per_repeat, "block": per_block(element), "pair": 2}[op.split("_")[0]]
    slot = {"value_index": 2, "index_value": 2, "only_index": 4 // width(element)}.get(order, 1)
    groups = lanes.per_repeat // group
    src = case.tensor(element, numbers(case, kind, element, at.max() + 1))
    size = ((lanes.repeats - 1) * step + 1) * slot * groups
    # The least alignment that the op allows.
    offset = 0 if "pair" in op else slot * groups
    dst = case.slice(case.destination(element, offset + size), offset, size)
    lanes.emit(op, [dst, src], f"order({order})" if order else "")

    for r in range(lanes.repeats):
        row, is_active = repeat_values(lanes, src.data[at], r)
        for g in np.flatnonzero(is_active.reshape(groups, group).any(axis=1)):
            members = np.arange(g * group, (g + 1) * group)
            if "sum" in op:
                result = [tree_sum(row[members])]
            else:
                members = members[is_active[members]]
                value, first = extreme(op, row[members])
                index = index_bits(
                    members[first], element, 4 if order == "only_index" else width(element)
                )
                orders = {"value_index": [value, *index], "index_value": [*index, value]}
                result = index if order == "only_index" else orders.get(order, [value])
            start = (r * step * groups + g) * slot
            dst.data[start : start + slot] = result


def expect_total(op, order, dst, values, j, per_repeat, is_count):
    if op == "reduce_sum":
        rows = np.zeros((j.max() // per_repeat + 1, per_repeat), values.dtype)
        rows.flat[j] = values
        sums = np.array([tree_sum(row) for row in rows])
        dst.data[0] = functools.reduce(add, sums) if is_count else tree_sum(sums)
        return
    dst.data[0], first = extreme(op, values)
    if order == "value_index":
        bits(dst.data)[1] = j[first] % 2 ** (8 * width(dst.element))


def total(case, op, element, order, kind, form):
    lanes = Lanes(case, form, [element])
    at = lanes.addresses(element, has_block_stride=False)
    src = case.tensor(element, numbers(case, kind, element, at.max() + 1))
    dst = case.slice(case.destination(element, 8), 1 if op == "reduce_sum" else 2, 2)
    work = case.destination(element, 16)
    lanes.emit(op, [dst, src, work], f"order({order})" if order else "")
    expect_total(op, order, dst, src.data[at], lanes.j, lanes.per_repeat, form in COUNTS)


def full_repeats(case, op, element, kind, repeats, clause):
    """Every lane is active. With 600 repeats of f16, the index wraps."""
    size = 256 // width(element)
    values = convert(numbers(case, kind, element, repeats * size), element)
    order = "" if op == "reduce_sum" else "value_index"
    if order and repeats:
        values[-5] = 1000
    src, dst, work = (
        case.tensor(element, values),
        case.destination(element, 2),
        case.source(element, 16),
    )
    lanes = [("count", len(values))] if clause == "count" else [("mask", size), ("repeat", repeats)]
    clauses = [f"order({order})" if order else "", *(case.clause(*each) for each in lanes)]
    case.emit(op, [dst, src, work], *clauses)
    if repeats:
        expect_total(op, order, dst, values, np.arange(len(values)), size, clause == "count")


suite = Suite()
SUMMANDS, CANDIDATES = ["plain", "huge", "negative_zero", "inf"], ["plain", "ties", "zeros", "nan"]
for element in FLOATS:
    for kind in SUMMANDS if element == "f16" or suite.options.full else ["plain"]:
        for op in ("whole_reduce_sum", "block_reduce_sum", "pair_reduce_sum"):
            suite.add(partial, op, element, "", kind, forms=REPEATS)
        suite.add(total, "reduce_sum", element, "", kind, forms=FORMS, share=2)
    for number, (order, kind) in enumerate(zip(ORDERS, reversed(CANDIDATES), strict=True)):
        for which in ("max", "min"):
            suite.add(partial, f"whole_reduce_{which}", element, order, kind, forms=REPEATS)
            suite.add(total, f"reduce_{which}", element, "value_index", kind, forms=FORMS)
        which = ("max", "min")[number % 2]
        suite.add(partial, f"block_reduce_{which}", element, "", kind, forms=REPEATS)
    suite.add(total, "reduce_max", element, "", "nan", forms=FORMS)
    suite.add(total, "reduce_min", element, "only_value", "zeros", forms=FORMS)
    for clause in ("count", "mask"):
        suite.add(full_repeats, "reduce_sum", element, "plain", 300, clause)
    for repeats in (3, 4):
        suite.add(full_repeats, "reduce_sum", element, "negative_zero", repeats, "mask", share=2)
    suite.add(full_repeats, "reduce_sum", element, "negative_zero", 3, "count")
    suite.add(full_repeats, "reduce_sum", element, "plain", 0, forms=["count", "mask"])
    suite.add(full_repeats, "reduce_max", element, "plain", 600, forms=["count", "mask"])
suite.run()
