"""PyTorch's ops in terms of simpler ones, where torch-mlir has no lowering that Piton can use.

torch-mlir turns scans, sorts and scatters into its own dialect, `tm_tensor`.
"""

# mypy: disable-error-code="import-not-found"

import functools
import math
from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch import Tensor
from torch._decomp import get_decompositions
from torch_mlir.extras.fx_decomp_util import get_decomposition_table

from . import _primitives  # noqa: F401 (it defines torch.ops.piton)
from ._arithmetic import ARITHMETIC
from ._attention import encoder_layer, flash_attention, multi_head_attention
from ._recurrent import lstm_layer

aten, piton = torch.ops.aten, torch.ops.piton


def widened(x: Tensor) -> Tensor:
    """In a type that `nd` computes with as PyTorch does: signed, and no half."""
    if x.dtype in (torch.float16, torch.bfloat16):
        return x.float()
    return x.long() if x.dtype in (torch.bool, torch.uint8) else x


def cumsum(x: Tensor, dim: int, *, dtype: torch.dtype | None = None) -> Tensor:
    dtype = dtype or (x.dtype if x.is_floating_point() or x.is_complex() else torch.int64)
    if x.dim() == 0:
        return x.to(dtype, copy=True)
    return piton.cumsum(widened(x.to(dtype)), dim % x.dim()).to(dtype)


def sort(x: Tensor, dim: int = -1, descending: bool = False, stable: bool | None = None) -> Any:
    if x.dim() == 0:
        return x.clone(), torch.zeros_like(x, dtype=torch.int64)
    order = piton.argsort(widened(x), dim % x.dim(), descending)
    return x.gather(dim, order), order


def topk(x: Tensor, k: int, dim: int = -1, largest: bool = True, sorted: bool = True) -> Any:
    if x.dim() == 0:
        return sort(x)
    order = piton.argsort(widened(x), dim % x.dim(), largest).narrow(dim, 0, k)
    return x.gather(dim, order), order


def positions_in(x: Tensor) -> Tensor:
    return torch.arange(x.numel()).view(x.shape)


def put(x: Tensor, positions: Tensor, values: Tensor, accumulate: bool) -> Tensor:
    """Add or write values at flat positions. Of several writes to one position, the last stays."""
    flat, values = x.reshape(-1), values.expand(positions.shape).reshape(-1).to(x.dtype)
    positions = positions.reshape(-1)
    count = positions.numel()
    if count == 0:
        return x.clone()
    if accumulate:
        sums = piton.scatter_nd(positions[:, None], widened(values), widened(flat))
        return (widened(flat) + sums).to(x.dtype).view(x.shape)
    # `nd` can only add, so each position gets the number of its last write, counted from 1.
    positions, order = sort(positions)
    following = torch.arange(count) + 1
    is_last = (following == count) | (positions[following.clamp(max=count - 1)] != positions)
    writes = piton.scatter_nd(positions[:, None], torch.where(is_last, order + 1, 0), widened(flat))
    return torch.where(writes > 0, values[(writes - 1).clamp(min=0)], flat).view(x.shape)


def index_put(
    x: Tensor, indices: Sequence[Tensor | None], values: Tensor, accumulate: bool = False
) -> Any:
    given = [(axis, index) for axis, index in enumerate(indices) if index is not None]
    if all(index.dtype not in (torch.bool, torch.uint8) for _, index in given):
        return put(x, aten.index(positions_in(x), indices), values, accumulate)
    if len(given) > 1 or values.numel() != 1:
        return NotImplemented
    axis, mask = given[0]
    mask = mask.bool()[(..., *[None] * (x.dim() - axis - mask.dim()))]
    value = values.reshape(()).to(x.dtype)
    return torch.where(mask, x + value if accumulate else value, x)


def scatter(x: Tensor, dim: int, index: Tensor, source: Any, accumulate: bool = False) -> Tensor:
    if isinstance(source, Tensor):
        source = source[tuple(slice(size) for size in index.shape)]
    else:
        source = torch.full((), source, dtype=x.dtype)
    return put(x, positions_in(x).gather(dim, index), source, accumulate)


def var_mean(
    x: Tensor, dim: Sequence[int] | None = None, *, correction: Any = None, keepdim: bool = False
) -> Any:
    """In two passes, which need not be in f64 as torch-mlir's are."""
    if x.dim() == 0 or x.is_complex():
        return NotImplemented
    axes = list(dim or range(x.dim()))
    count = math.prod(x.shape[axis] for axis in axes) - (1 if correction is None else correction)
    mean = widened(x).mean(axes, keepdim=True)
    deviation = widened(x) - mean
    variance = (deviation * deviation).sum(axes, keepdim=keepdim) / torch.sym_max(count, 0)
    return variance.to(x.dtype), mean.view(variance.shape).to(x.dtype)


def embedding_bag(
    table: Tensor,
    indices: Tensor,
    offsets: Tensor,
    scale_gradient: bool = False,
    mode: int = 0,
    sparse: bool = False,
    weights: Tensor | None = None,
    has_last_offset: bool = False,
    padding: int = -1,
) -> Any:
    """The modes are sum, mean and maximum. The last three results are for training."""
    if mode == 2:
        return NotImplemented
    count, ones = indices.shape[0], torch.ones_like(offsets)
    bags = offsets.new_zeros(count + 1).index_put((offsets,), ones, True).cumsum(0)[:count] - 1
    is_used = (indices != padding)[:, None]
    rows = table[indices] if weights is None else table[indices] * weights[:, None]

    def per_bag(values: Tensor) -> Tensor:
        sums = values.new_zeros(offsets.shape[0], values.shape[1]).index_put((bags,), values, True)
        return sums[:-1] if has_last_offset else sums

    sums = per_bag(torch.where(is_used, rows, 0))
    y = sums / per_bag(is_used.long()).clamp(min=1) if mode == 1 else sums
    return y, *(offsets.new_empty(0) for _ in range(3))


def pad(x: Tensor, widths: Sequence[int], value: Any = 0) -> Any:
    """A negative width cuts."""
    if all(width >= 0 for width in widths):
        return NotImplemented
    for number, width in enumerate(widths):
        axis, is_end = -1 - number // 2, number % 2
        if width < 0:
            x = x.narrow(axis, 0 if is_end else -width, x.shape[axis] + width)
    return aten.constant_pad_nd(x, [max(width, 0) for width in widths], value)


def max_pool(x: Tensor, *window: Any, **options: Any) -> Any:
    """Of an image that is not in a batch."""
    if x.dim() != 3:
        return NotImplemented
    return tuple(one[0] for one in aten.max_pool2d_with_indices(x[None], *window, **options))


@functools.cache
def decompositions() -> dict[Any, Callable[..., Any]]:
    return {
        **get_decomposition_table(),
        **get_decompositions([aten.addmv, aten.dist, aten.roll]),
        **ARITHMETIC,
        aten.constant_pad_nd.default: pad,
        aten.max_pool2d_with_indices.default: max_pool,
        aten._scaled_dot_product_flash_attention_for_cpu.default: flash_attention,
        aten._native_multi_head_attention.default: multi_head_attention,
        aten._transformer_encoder_layer_fwd.default: encoder_layer,
        aten.mkldnn_rnn_layer.default: lstm_layer,
        aten._embedding_bag.default: embedding_bag,
        aten._embedding_bag_forward_only.default: embedding_bag,
        aten.var_mean.correction: var_mean,
        aten.cumsum.default: cumsum,
        aten.sort.default: sort,
        aten.sort.stable: sort,
        aten.topk.default: topk,
        aten.index_put.default: index_put,
        aten._unsafe_index_put.default: index_put,
        aten.scatter.src: scatter,
        aten.scatter.value: scatter,
        aten.scatter_add.default: functools.partial(scatter, accumulate=True),
    }
