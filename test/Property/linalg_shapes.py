"""The steps of a generated program that only move elements: `tensor` ops, `pack` and `unpack`."""

import math

from linalg_builder import MOST_STEPS
from linalg_test import element_of, listed


def numbers(b, values, are_values):
    """A list in which each number is a literal, or else an SSA value."""
    texts = [b.size(n) if flag else str(n) for n, flag in zip(values, are_values, strict=True)]
    return f"[{', '.join(texts)}]"


def sizes_of(b, shape):
    return numbers(b, shape, map(b.hides, shape))


def slice_of(b, x):
    """Gives the offsets, sizes and strides as text, and a shape that may lack some sizes of 1."""
    starts, counts, steps = [], [], []
    for size in x.array.shape:
        start, step = b.random.randrange(max(size, 1)) * b.chance(0.6), b.choice([1, 1, 1, 2, 3])
        most = len(range(start, size, step))
        starts.append(start)
        counts.append(b.choice([most, most, min(most, 1), b.random.randint(min(most, 1), most)]))
        steps.append(step)
    drops = b.chance(0.6) and not b.hides(1)
    offsets, strides = (
        numbers(b, values, [b.chance(0.2) or not x.array.size for _ in values])
        for values in (starts, steps)
    )
    shape = [count for count in counts if count != 1 or not drops]
    return f"{offsets} {sizes_of(b, counts)} {strides}", shape


def extract_slice(b, x):
    place, shape = slice_of(b, x)
    return [b.result(f"tensor.extract_slice {x.name}{place} : {x.type} to", shape, x.array.dtype)]


def insert_slice(b, x):
    place, shape = slice_of(b, x)
    part = b.some(shape, x.array.dtype)
    text = f"tensor.insert_slice {part.name} into {x.name}{place} : {part.type} into"
    return [b.tensor(text, x.array)]


def is_expressible(b, size, parts):
    """Upstream wants a size to be a `?` just if one of those that it is made of is."""
    return b.hides(size) == any(map(b.hides, parts))


def reshape(b, x):
    """Joins two axes, or splits one."""
    shape = list(x.array.shape)
    if not shape:
        return []
    axis = b.random.randrange(len(shape))
    joins = axis + 1 < len(shape) and (len(shape) > 3 or b.chance(0.5))
    groups = [[at] for at in range(len(shape) + (not joins))]
    groups[axis : axis + 2] = [[axis, axis + 1]]
    if joins:
        parts = shape[axis : axis + 2]
        shape[axis : axis + 2] = [math.prod(parts)]
    else:
        inner = b.choice([n for n in range(1, 18) if shape[axis] % n == 0])
        parts = shape[axis : axis + 1] = [shape[axis] // inner, inner]
    # Upstream crashes as it lowers a split into two unknown sizes.
    if not is_expressible(b, math.prod(parts), parts) or (not joins and all(map(b.hides, parts))):
        sizes = f"tensor<{len(shape)}xindex>"
        listing = b.define(f"tensor.from_elements {', '.join(map(b.size, shape))} : {sizes}")
        text = f"tensor.reshape {x.name}({listing}) : ({x.type}, {sizes}) ->"
        return [b.result(text, shape, x.array.dtype)]
    text = f"tensor.collapse_shape {x.name} {groups}"
    if not joins:
        text = f"tensor.expand_shape {x.name} {groups} output_shape {sizes_of(b, shape)}"
    return [b.result(f"{text} : {x.type} into", shape, x.array.dtype)]


def pad(b, x):
    rank, dtype = x.array.ndim, x.array.dtype
    if rank == 0 or x.array.size > MOST_STEPS:
        return []
    low, high = ([b.choice([0, 0, 1, 3]) for _ in range(rank)] for _ in range(2))
    # Upstream's verifier refuses the offset of an empty source at the end of an axis.
    high = [after if size else after + 1 for after, size in zip(high, x.array.shape, strict=True)]
    shape = list(map(sum, zip(low, x.array.shape, high, strict=True)))
    # A padded size is a `?` only if its padding or its source's size is unknown.
    low, high = numbers(b, low, map(b.hides, shape)), numbers(b, high, [b.chance(0.1) for _ in low])
    places = ", ".join(f"%p{axis}: index" for axis in range(rank))
    body = (
        f"^bb0({places}): tensor.yield {b.constant(b.choice([0, 1]), dtype)} : {element_of(dtype)}"
    )
    text = f"tensor.pad {x.name} low{low} high{high} {{ {body} }} : {x.type} to"
    return [b.result(text, shape, dtype)]


def concat(b, x):
    shape, dtype = list(x.array.shape), x.array.dtype
    if not shape or x.array.size > MOST_STEPS:
        return []
    axis, parts = b.random.randrange(len(shape)), [x]
    for _ in range(b.random.randint(0, 2)):
        shape[axis] = b.extra_size(shape[:axis] + shape[axis + 1 :])
        parts.insert(b.random.randint(0, len(parts)), b.some(shape, dtype))
    shape[axis] = sum(part.array.shape[axis] for part in parts)
    # Upstream's verifier refuses the offset of an empty part at the end of an axis.
    if not parts[-1].array.size:
        return []
    names, types = listed(parts).split(" : ")
    return [b.result(f"tensor.concat dim({axis}) {names} : ({types}) ->", shape, dtype)]


def packing(outer, tiled, tiles):
    return f"outer_dims_perm = {outer} inner_dims_pos = {tiled} inner_tiles = {tiles}"


def is_static(b, *shapes):
    """Upstream lowers `pack` and `unpack` of any other tensors only in part."""
    return all(size and not b.hides(size) for shape in shapes for size in shape)


def pack(b, x):
    shape, rank, dtype = list(x.array.shape), x.array.ndim, x.array.dtype
    if not 1 <= rank <= 3:
        return []
    tiled, outer = b.random.sample(range(rank), b.random.randint(1, rank)), b.shuffled(range(rank))
    tiles = [b.choice([1, 2, 3, 4, 8]) for _ in tiled]
    padding = ""
    for axis, tile in zip(tiled, tiles, strict=True):
        if shape[axis] % tile:
            padding = f"padding_value({b.constant(1, dtype)} : {element_of(dtype)})"
        shape[axis] = -(-shape[axis] // tile)
    shape = [shape[axis] for axis in outer] + tiles
    if not is_static(b, shape, x.array.shape):
        return []
    text = f"linalg.pack {x.name} {padding} {packing(outer, tiled, tiles)}"
    return [b.result(f"{text} into {b.empty(shape, dtype).name} : {x.type} ->", shape, dtype)]


def unpack(b, x):
    packed, dtype = list(x.array.shape), x.array.dtype
    if len(packed) < 2:
        return []
    rank = len(packed) - b.random.randint(1, len(packed) // 2)
    tiled, outer = b.random.sample(range(rank), len(packed) - rank), b.shuffled(range(rank))
    shape = [packed[outer.index(axis)] for axis in range(rank)]
    for axis, tile in zip(tiled, packed[rank:], strict=True):
        shape[axis] = shape[axis] * tile - b.random.randrange(max(tile, 1)) * b.chance(0.5)
    if not is_static(b, packed, shape):
        return []
    text = f"linalg.unpack {x.name} {packing(outer, tiled, packed[rank:])}"
    return [b.result(f"{text} into {b.empty(shape, dtype).name} : {x.type} ->", shape, dtype)]


STEPS = [extract_slice, extract_slice, insert_slice, reshape, reshape, pad, concat, pack, unpack]
