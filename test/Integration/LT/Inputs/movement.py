"""Copies, views and the ops that rearrange elements."""

import numpy as np
from cases import DTYPES, WORDS, Suite, Value, convert, maximum, minimum, per_block, round_up, width
from lanes import FORMS, Lanes

ROUTES = ["inwards", "outwards", "local"]


def ends(case, route, element, dst_size, src_size):
    case.keeps_nan_bits = True
    old, new = case.plain(element, dst_size), case.hard(element, src_size)
    dst = (case.memory if route == "outwards" else case.tensor)(element, old, is_output=True)
    return dst, (case.memory if route == "inwards" else case.tensor)(element, new)


def rows_at(rows, length, pitch):
    return (np.arange(rows)[:, None] * pitch + np.arange(length)).ravel()


def copy_count(case, element, route):
    count = case.pick(0, 9) * per_block(element)
    dst, src = ends(case, route, element, count + 3, count + 1)
    case.emit("data_copy", [dst, src], case.clause("count", count))
    dst.data[:count] = src.data[:count]


def copy_blocks(case, element, route):
    rows, length, size = case.pick(1, 5), case.pick(1, 5), per_block(element)
    gaps = case.pick(0, 3), case.pick(0, 3)
    at, to = (rows_at(rows, length * size, (length + gap) * size) for gap in gaps)
    dst, src = ends(case, route, element, to.max() + 1, at.max() + 1)
    case.emit("data_copy", [dst, src], case.clause("blocks", rows, length, *gaps))
    dst.data[to] = src.data[at]


def copy_padded(case, element, form):
    size, rows, length = per_block(element), case.pick(1, 4), case.pick(1, 70)
    left, right = (case.pick(0, size), case.pick(1, size)) if "pad" in form else (0, 0)
    global_gap, local_gap = case.pick(0, 5), case.pick(0, 2)
    slot = round_up(left + length + right, size)
    outside = rows_at(rows, length, length + global_gap)
    inside = rows_at(rows, length, slot + local_gap * size) + left
    numbers = [rows, length * width(element), global_gap * width(element), local_gap]
    if form == "outwards":
        dst, src = ends(case, form, element, outside.max() + 3, inside.max() + 1)
        case.emit("data_copy_pad", [dst, src], case.clause("blocks", *numbers[:2], *numbers[:1:-1]))
        dst.data[outside] = src.data[inside]
        return
    slots = rows_at(rows, slot, slot + local_gap * size)
    dst, src = ends(case, "inwards", element, slots.max() + 1, outside.max() + 1)
    fill = [case.scalar(element)] if "fill" in form else []
    pad = case.clause("pad", left, right) if "pad" in form else ""
    case.emit("data_copy_pad", [dst, src, *fill], case.clause("blocks", *numbers), pad)
    if fill and pad:
        dst.data[slots] = fill[0].data
    else:
        dst.slack[slots] = np.inf
    dst.data[inside], dst.slack[inside] = src.data[outside], 0


def atomic_copy(case, element, mode, op):
    count = 2 * per_block(element) - (3 if op == "data_copy_pad" else 0)
    dst = case.memory(element, case.hard(element, count + 1), is_output=True)
    src = case.source(element, count)
    clause = ("count", count) if op == "data_copy" else ("blocks", 1, count * width(element), 0, 0)
    case.emit(f"set_atomic_{mode}")
    case.emit(op, [dst, src], case.clause(*clause))
    case.emit("set_atomic_none")
    combine = {"add": np.add, "max": maximum, "min": minimum}[mode]
    dst.data[:count] = convert(combine(dst.data[:count], src.data[:count]), element)


def scalars(case, element):
    local, memory = ends(case, "inwards", element, 32, 9)
    type = element.lstrip("u")
    for source, at, to in ((memory, 8, 31), (local, 5, 0)):
        name = case.emit("get_value", [source], case.clause("at", at), result=type)
        case.emit("set_value", [local, Value(name, type, None)], case.clause("at", to))
        local.data[to] = source.data[at]
    case.expect_index(case.emit("get_size", [case.slice(local, 3, 29)], result="index"), 29)


def reinterpret(case, element, other):
    whole = case.destination(element, 32)
    size = 24 * width(element) // width(other)
    type = f"!lt.tensor<{'?' if case.at_run_time else size}x{other}, veccalc>"
    name = case.emit("reinterpret_cast", [case.slice(whole, 8, 24)], result=type)
    view, value = Value(name, type, whole.data[8:].view(DTYPES[other])), case.scalar(other)
    case.emit("set_value", [view, value], case.clause("at", size - 1))
    view.data[-1] = value.data[0]
    case.expect_index(case.emit("get_size", [view], result="index"), size)


def indexed(case, op, element, form):
    """With more lanes than places, a scatter has collisions."""
    lanes = Lanes(case, form, [element])
    at, base = lanes.addresses(element, has_block_stride=False), case.pick(0, 3)
    places = case.rng.integers(0, 90, lanes.j.max() + 1)
    offsets = np.full(len(places), -1)  # An inactive lane's offset does not matter.
    offsets[lanes.j] = places[lanes.j] * width(element)
    offsets = case.tensor(case.rng.choice(["i32", "ui32"]), offsets)
    to, at = (at, base + places[lanes.j])[:: 1 if op == "gather" else -1]
    dst, src = ends(case, "local", element, to.max() + 1, at.max() + 1)
    lanes.emit(op, [dst, src, offsets], case.clause("base", base * width(element)) if base else "")
    dst.data[to] = src.data[at]


def gather_mask(case, element, pattern, form):
    size, block, repeats = 256 // width(element), per_block(element), case.pick(1, 4)
    j = np.arange(repeats * size - (case.pick(1, size - 1) if form == "count" else 0))
    r, i = np.divmod(j, size)
    strides = (
        (case.pick(0, 2), case.pick(0, 17), case.pick(0, 2)) if form == "strided" else (1, 8, 0)
    )
    at = (r * strides[1] + i // block * strides[0]) * block + i % block
    if pattern:
        period, phase = [(2, 0), (2, 1), (4, 0), (4, 1), (4, 2), (4, 3), (1, 0)][pattern - 1]
        chosen, choices, clauses = i % period == phase, [], [case.clause("pattern", pattern)]
    else:
        which = j if form == "count" else 256 * r * strides[2] + i
        choices, clauses = [case.source("ui16", which.max() // 16 + 1)], []
        chosen = np.unpackbits(choices[0].data.view(np.uint8), bitorder="little")[which] == 1
    clauses.append(case.clause(*(("count", len(j)) if form == "count" else ("repeat", repeats))))
    if form == "strided":
        clauses.append(case.clause("strides", *strides))
    dst, src = ends(case, "local", element, chosen.sum(), at.max() + 1)
    count = case.emit("gather_mask", [dst, src, *choices], *clauses, result="index")
    case.expect_index(count, chosen.sum())
    dst.data[: chosen.sum()] = src.data[at[chosen]]


def brcb(case, element, strides):
    block, repeat = strides or (1, 8)
    r, k = np.divmod(np.arange(24), 8)
    size = per_block(element)
    to = ((r * repeat + k * max(block, 1))[:, None] * size + np.arange(size)).ravel()
    dst, src = ends(case, "local", element, to.max() + 1, 24)
    clauses = [case.clause("repeat", 3), case.clause("strides", *strides) if strides else ""]
    case.emit("brcb", [dst, src], *clauses)
    dst.data[to] = np.repeat(src.data[:24], size)


def transpose(case, element, place):
    dst, src = ends(case, "local", element, 256, 256)
    src = dst if place == "in_place" else src
    case.emit("transpose", [dst, src])
    dst.data[:] = src.data.reshape(16, 16).T.flatten()


suite = Suite()
for element in DTYPES:
    suite.add(copy_count, element, forms=ROUTES)
    suite.add(copy_blocks, element, forms=ROUTES)
    suite.add(
        copy_padded, element, forms=["outwards", "inwards", "fill", "pad", "fill_pad"], share=2
    )
    suite.add(scalars, element)
for element in ("f16", "bf16", "f32", "i8", "i16", "i32"):
    for mode in ("add", "max", "min"):
        suite.add(atomic_copy, element, mode, forms=["data_copy", "data_copy_pad"])
for pair in (("f32", "ui8"), ("i8", "i64"), ("i32", "f16")):
    suite.add(reinterpret, *pair)
for pattern, element in enumerate(WORDS, 1):
    suite.add(indexed, "gather", element, forms=FORMS)
    suite.add(indexed, "scatter", element, forms=FORMS)
    suite.add(gather_mask, element, 0, forms=["count", "repeat", "strided"])
    suite.add(gather_mask, element, pattern, forms=["count", "repeat", "strided"])
    suite.add(brcb, element, forms=[(), (0, 9), (3, 1), (2, 3), (1, 0)])
for element in ("f16", "i16", "ui16"):
    suite.add(transpose, element, forms=["apart", "in_place"])
suite.run()
