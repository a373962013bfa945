"""Every row of the race, by group."""

from dataclasses import replace

import numpy as np

from .row import Array, Draw, Row, Sizes


def _normal(deviation: float) -> Draw:
    return lambda random, shape, _: random.normal(0, deviation, shape)


def _uniform(low: float, high: float) -> Draw:
    return lambda random, shape, _: random.uniform(low, high, shape)


def _below(size: str) -> Draw:
    return lambda random, shape, sizes: random.integers(sizes[size], size=shape)


def _one_in_each_window(random: np.random.Generator, shape: tuple[int, ...], sizes: Sizes) -> Array:
    rows, columns = 2 * np.indices(shape)[2:] + random.integers(2, size=(2, *shape))
    return np.asarray(rows * 2 * sizes["W"] + columns)


_WEIGHT = _normal(0.05)
_IDS, _LABELS, _ANGLE = {"ids": _below("V")}, {"labels": _below("C")}, _uniform(-1, 1)

MODELS = [
    Row("rms_norm", dict(R=512, C=2048)),
    Row("group_norm", dict(N=4, C=10, H=32, W=32)),
    Row("batch_norm", dict(N=32, C=64, H=28, W=28)),
    Row("batch_norm_nhwc", dict(N=32, C=64, H=28, W=28)),
    Row("layer_norm_gradient", dict(R=1024, C=768)),
    Row("cross_entropy", dict(R=64, C=32000), _LABELS),
    Row("cross_entropy_gradient", dict(R=1024, C=1000), _LABELS),
    Row("binary_cross_entropy", dict(R=8192, C=80), {"targets": _uniform(0, 1)}),
    Row("log_softmax", dict(R=256, C=4096)),
    Row("adam", dict(R=1024, C=768), {"w": _WEIGHT, "v": _uniform(0.1, 1)}),
    Row("clipped_sgd", dict(R=512, C=1024), {"a": _normal(0.002), "b": _normal(0.002)}),
    Row("attention", dict(B=2, H=12, S=128)),
    Row("decode_attention", dict(B=2, H=12, S=1024)),
    Row("embedding", dict(V=16000, D=384, B=16, S=128), _IDS),
    Row("embedding_bag", dict(V=50000, D=64, B=1024, S=32), _IDS),
    Row("embedding_gradient", dict(V=8000, D=128, B=4096), _IDS),
    Row("rotary", dict(B=2, H=16, S=256, D=64), {"cos": _ANGLE, "sin": _ANGLE}),
    Row("swiglu", dict(R=256, C=2816)),
    Row("nchw_to_nhwc", dict(N=8, C=64, H=56, W=56)),
    Row("pixel_shuffle", dict(N=2, C=32, H=64, W=64)),
    Row("max_pool", dict(N=2, C=64, H=56, W=56)),
    Row("top_k", dict(R=64, C=16000)),
    Row("lstm_cell", dict(B=64, H=256), {"wx": _WEIGHT, "wh": _WEIGHT}),
    Row("small_matmuls", dict(B=2048, M=16)),
]

OPERATORS = [
    Row("leaky_relu", dict(R=1024, C=1024)),
    Row("bias_gelu", dict(R=512, C=3072)),
    Row("softmax", dict(R=2048, C=512)),
    Row("layer_norm", dict(R=2048, C=768)),
    Row("logsumexp", dict(R=1024, C=1024)),
    Row("column_sum", dict(R=4096, C=512)),
    Row("argmax", dict(R=1024, C=2048)),
    Row("transpose", dict(R=1024, C=1536)),
    Row("cumsum", dict(R=512, C=2048)),
    Row("where", dict(R=1024, C=1024)),
    Row("sort", dict(R=256, C=1024)),
    Row("unpool", dict(N=4, C=64, H=32, W=32), {"indices": _one_in_each_window}),
    Row("matmul", dict(M=512, K=512, N=512)),
    Row("dense", dict(M=128, K=768, N=1024), {"w": _WEIGHT}),
    Row("mlp_gradient", dict(B=128, I=784, H=256, O=10), {"w1": _WEIGHT, "w2": _WEIGHT}),
]

BY_PROGRAM = {row.program: row for row in MODELS + OPERATORS}


def _dynamic(program: str, unknown: str) -> Row:
    return replace(BY_PROGRAM[program], variant="dynamic", unknown=unknown)


def _odd(program: str, **sizes: int) -> Row:
    row = BY_PROGRAM[program]
    return replace(row, variant="odd", sizes={**row.sizes, **sizes})


def _half(program: str) -> Row:
    return replace(BY_PROGRAM[program], variant="f16", element="f16")


DYNAMIC = [
    _dynamic("rms_norm", "R"),
    _dynamic("batch_norm", "NHW"),
    _dynamic("cross_entropy_gradient", "R"),
    _dynamic("attention", "BS"),
    _dynamic("swiglu", "R"),
    _dynamic("bias_gelu", "RC"),
    _dynamic("softmax", "RC"),
    _dynamic("layer_norm", "RC"),
    _dynamic("column_sum", "RC"),
    _dynamic("transpose", "RC"),
    _dynamic("matmul", "MKN"),
]

# Each does within 2% as much work as its round row, so that the two times compare.
ODD = [
    _odd("rms_norm", R=511, C=2053),
    _odd("attention", S=127),
    _odd("bias_gelu", R=513, C=3067),
    _odd("softmax", R=2039, C=515),
    _odd("layer_norm", R=2053, C=765),
    _odd("column_sum", R=4099, C=509),
    _odd("transpose", R=1021, C=1543),
    _odd("matmul", M=509, K=515, N=513),
]

HALF = [_half(program) for program in ("rms_norm", "swiglu", "bias_gelu", "softmax", "transpose")]

GROUPS = {
    "parts of models": MODELS,
    "single operators": OPERATORS,
    "dynamic shapes": DYNAMIC,
    "odd sizes": ODD,
    "f16": HALF,
}
ROWS = {row.name: row for rows in GROUPS.values() for row in rows}
