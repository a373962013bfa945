"""The fused ops that `torch.nn`'s attention layers use for inference, as plain ones."""

# mypy: disable-error-code="import-not-found"

from typing import Any

import torch
from torch import Tensor
from torch.nn import functional
from torch_mlir.extras.fx_decomp_util import get_decomposition_table

from ._graphs import memory_order

# The `mask_type` of a mask with a row for each sequence; the others broadcast as they are.
PADDING_MASK = 1


def flash_attention(query: Tensor, *rest: Any, **options: Any) -> Any:
    """With the fused op's order in memory, on which the views that follow it rely."""
    fused = torch.ops.aten._scaled_dot_product_flash_attention_for_cpu.default
    y, other = get_decomposition_table()[fused](query, *rest, **options)
    order = memory_order(query)
    return y.permute(order).contiguous().permute([order.index(axis) for axis in range(4)]), other


def multi_head_attention(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    width: int,
    heads: int,
    in_weight: Tensor,
    in_bias: Tensor,
    out_weight: Tensor,
    out_bias: Tensor,
    mask: Tensor | None = None,
    need_weights: bool = True,
    average_weights: bool = True,
    mask_type: int | None = None,
) -> Any:
    parts = zip((query, key, value), in_weight.chunk(3), in_bias.chunk(3), strict=True)
    q, k, v = (functional.linear(*part).unflatten(2, (heads, -1)).transpose(1, 2) for part in parts)
    scores = (q * (width // heads) ** -0.5) @ k.mT
    if mask is not None:
        mask = mask[:, None, None] if mask_type == PADDING_MASK else mask
        scores = scores.masked_fill(mask.bool(), float("-inf"))
    weights = scores.softmax(-1)
    y = functional.linear((weights @ v).transpose(1, 2).flatten(2), out_weight, out_bias)
    if not need_weights:
        return y, y.new_empty(0)
    return y, weights.mean(1) if average_weights else weights


def encoder_layer(
    x: Tensor,
    width: int,
    heads: int,
    in_weight: Tensor,
    in_bias: Tensor,
    out_weight: Tensor,
    out_bias: Tensor,
    use_gelu: bool,
    norm_first: bool,
    epsilon: float,
    scale1: Tensor,
    shift1: Tensor,
    scale2: Tensor,
    shift2: Tensor,
    weight1: Tensor,
    bias1: Tensor,
    weight2: Tensor,
    bias2: Tensor,
    mask: Tensor | None = None,
    mask_type: int | None = None,
) -> Tensor:
    def attend(x: Tensor) -> Tensor:
        weights = in_weight, in_bias, out_weight, out_bias
        return multi_head_attention(x, x, x, width, heads, *weights, mask, False, False, mask_type)[
            0
        ]

    def feed_forward(x: Tensor) -> Tensor:
        activation = functional.gelu if use_gelu else functional.relu
        return functional.linear(activation(functional.linear(x, weight1, bias1)), weight2, bias2)

    for block, scale, shift in ((attend, scale1, shift1), (feed_forward, scale2, shift2)):
        if norm_first:
            x = x + block(functional.layer_norm(x, (width,), scale, shift, epsilon))
        else:
            x = functional.layer_norm(x + block(x), (width,), scale, shift, epsilon)
    return x
