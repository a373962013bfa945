"""The steps of a generated program that are named ops of `linalg`."""

import numpy as np
from linalg_builder import indices
from linalg_test import affine_maps, listed

# The axes of each operand. A capital is a size, and a digit an axis along which a window slides.
CONTRACTIONS = {
    "dot": "K K ",
    "matvec": "MK K M",
    "vecmat": "K KN N",
    "matmul": "MK KN MN",
    "batch_matvec": "BMK BK BM",
    "batch_vecmat": "BK BKN BN",
    "batch_matmul": "BMK BKN BMN",
    "batch_reduce_matmul": "BMK BKN MN",
    "mmt4d": "MKAC NKBC MNAB",
    "quantized_matmul": "MK KN MN",
    "quantized_batch_matmul": "BMK BKN BMN",
    "conv_1d": "0 0 0",
    "conv_2d": "01 01 01",
    "conv_3d": "012 012 012",
}
WINDOWS = {
    "conv_1d_nwc_wcf": "N0C 0CF N0F",
    "conv_1d_ncw_fcw": "NC0 FC0 NF0",
    "conv_2d_nhwc_hwcf": "N01C 01CF N01F",
    "conv_2d_nhwc_fhwc": "N01C F01C N01F",
    "conv_2d_nchw_fchw": "NC01 FC01 NF01",
    "conv_2d_nhwc_hwcf_q": "N01C 01CF N01F",
    "conv_2d_nchw_fchw_q": "NC01 FC01 NF01",
    "conv_2d_ngchw_gfchw": "NGC01 GFC01 NGF01",
    "conv_2d_nhwgc_gfhwc": "N01GC GF01C N01GF",
    "conv_3d_ndhwc_dhwcf": "N012C 012CF N012F",
    "conv_3d_ncdhw_fcdhw": "NC012 FC012 NF012",
    "depthwise_conv_1d_nwc_wc": "N0C 0C N0C",
    "depthwise_conv_1d_ncw_cw": "NC0 C0 NC0",
    "depthwise_conv_1d_nwc_wcm": "N0C 0CM N0CM",
    "depthwise_conv_2d_nhwc_hwc": "N01C 01C N01C",
    "depthwise_conv_2d_nchw_chw": "NC01 C01 NC01",
    "depthwise_conv_2d_nhwc_hwcm": "N01C 01CM N01CM",
    "depthwise_conv_2d_nhwc_hwc_q": "N01C 01C N01C",
    "depthwise_conv_3d_ndhwc_dhwc": "N012C 012C N012C",
    **{f"pooling_nwc_{kind}": "N0C 0 N0C" for kind in ("sum", "max", "min")},
    **{f"pooling_ncw_{kind}": "NC0 0 NC0" for kind in ("sum", "max")},
    **{f"pooling_nhwc_{kind}": "N01C 01 N01C" for kind in ("sum", "max", "min", "max_unsigned")},
    **{f"pooling_nchw_{kind}": "NC01 01 NC01" for kind in ("sum", "max")},
    **{f"pooling_ndhwc_{kind}": "N012C 012 N012C" for kind in ("sum", "max", "min")},
}


def is_quantized(name):
    return name.startswith("quantized") or name.endswith("_q")


def structured(b, x, table):
    dtype = x.array.dtype
    names = [
        name
        for name, axes in table.items()
        if axes.index(" ") == x.array.ndim
        and (dtype.kind == "i" or not (is_quantized(name) or "unsigned" in name))
    ]
    if not names:
        return []
    name = b.choice(names)
    first, second, third = table[name].split(" ")
    sizes = dict(zip(first, x.array.shape, strict=True))
    widths, strides, dilations = {}, [], []
    for axis in filter(str.isdigit, first):
        if not x.array.size:
            return []
        stride, dilation = (b.choice([1, 1, 2, 3]) if table is WINDOWS else 1 for _ in range(2))
        widths[axis] = b.random.randint(1, min(3, (sizes[axis] - 1) // dilation + 1))
        sizes[axis] = (sizes[axis] - 1 - (widths[axis] - 1) * dilation) // stride + 1
        strides.append(stride)
        dilations.append(dilation)
    for axis in second:
        if axis not in sizes:
            sizes[axis] = max(b.extra_size(sizes.values()), 1 if widths else 0)
    inputs = [x, b.some([{**sizes, **widths}[axis] for axis in second], dtype)]
    wide = dtype
    if is_quantized(name) or (dtype.kind == "i" and b.chance(0.5)):
        wide = np.dtype("i8" if dtype == "i8" else "i4")
    shape = [sizes[axis] for axis in third]
    outs = b.fill(shape, wide, 0) if b.chance(0.6) else b.some(shape, wide)
    operands = listed(inputs)
    if is_quantized(name):
        zeros = [b.constant(b.random.randint(-3, 3), "i4") for _ in range(2)]
        operands = operands.replace(" : ", f", {', '.join(zeros)} : ") + ", i32, i32"
    if table is WINDOWS:
        vector = f"tensor<{len(strides)}xi64>"
        name += f" {{strides = dense<{strides}> : {vector}, "
        name += f"dilations = dense<{dilations}> : {vector}}}"
    text = f"linalg.{name} ins({operands}) outs({listed([outs])}) ->"
    return b.grows(b.tensor(text, outs.array))


def contraction(b, x):
    return structured(b, x, CONTRACTIONS)


def convolution(b, x):
    """Adds axes first if there are too few, as most of these ops take four or five."""
    rank = b.choice([3, 4, 4, 4, 5])
    if x.array.ndim < 3:
        x = broadcast_to_rank(b, x, rank)
    return structured(b, x, WINDOWS)


def contract(b, x):
    rank, dtype = x.array.ndim, x.array.dtype
    if rank == 0:
        return []
    sizes, summed = [*x.array.shape, b.extra_size(x.array.shape)], b.random.randrange(rank)
    right = b.shuffled([summed, rank], 1)
    kept = b.shuffled(loop for loop in range(rank + 1) if loop != summed)
    y, outs = (b.some([sizes[loop] for loop in loops], dtype) for loops in (right, kept))
    maps = affine_maps(rank + 1, map(indices, [range(rank), right, kept]))
    return b.grows(b.named("contract", [x, y], outs, outs.array, f"indexing_maps = [{maps}]"))


def arithmetic(b, x):
    shape, dtype = x.array.shape, x.array.dtype
    unary = ["copy"] + ["square", "abs", "negf", "floor"] * (dtype.kind == "f")
    name = b.choice([*unary, "add", "sub", "mul", "max", "min", "elementwise", "select"])
    inputs = [x] if name in unary else b.shuffled([x, b.some(shape, dtype)])
    if name == "select":
        inputs.insert(0, b.some(shape, np.dtype(bool)))
    kind = "kind = #linalg.elementwise_kind<sub>" if name == "elementwise" else ""
    return b.grows(b.named(name, inputs, b.empty(shape, dtype), x.array, kind))


def without_arrow(b, name, x, outs, rest):
    """These ops do not spell the type of their result."""
    text = f"linalg.{name} ins({listed([x])}) outs({listed([outs])}) {rest}"
    return b.value(b.define(text), outs.array)


def transpose(b, x):
    order = b.shuffled(range(x.array.ndim), 1)
    outs = b.empty([x.array.shape[axis] for axis in order], x.array.dtype)
    return [without_arrow(b, "transpose", x, outs, f"permutation = {order}")] if order else []


def broadcast_to_rank(b, x, rank):
    added, shape = sorted(b.random.sample(range(rank), rank - x.array.ndim)), list(x.array.shape)
    for axis in added:
        shape.insert(axis, min(b.extra_size(shape), 8))
    return without_arrow(b, "broadcast", x, b.empty(shape, x.array.dtype), f"dimensions = {added}")


def broadcast(b, x):
    return [broadcast_to_rank(b, x, x.array.ndim + 1)] if x.array.ndim < 5 else []


def reduce(b, x):
    axes = [axis for axis in range(x.array.ndim) if b.chance(0.5)]
    shape = [size for axis, size in enumerate(x.array.shape) if axis not in axes]
    name, outs = f"reduce {{ arith.add{x.array.dtype.kind} }}", b.some(shape, x.array.dtype)
    return b.grows(without_arrow(b, name, x, outs, f"dimensions = {axes}"))


STEPS = [*[contraction] * 2, *[convolution] * 3, contract, arithmetic, transpose, broadcast, reduce]
