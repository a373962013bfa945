"""The fused op that `torch.nn.LSTM` uses on the CPU, as plain ones."""

# mypy: disable-error-code="import-not-found"

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional


def lstm_layer(
    x: Tensor,
    input_weight: Tensor,
    state_weight: Tensor,
    input_bias: Tensor,
    state_bias: Tensor,
    state: Tensor,
    cell: Tensor,
    reverse: bool,
    batch_sizes: Sequence[int],
    mode: int,
    width: int,
    layers: int,
    has_biases: bool,
    *_: Any,
) -> Any:
    """One direction of one layer, with time as the first axis. The last result is for training."""
    steps = functional.linear(x, input_weight, input_bias + state_bias if has_biases else None)
    direction, states = -1 if reverse else 1, []
    for step in steps.unbind()[::direction]:
        admit, keep, new, show = (step + functional.linear(state, state_weight)).chunk(4, -1)
        cell = keep.sigmoid() * cell + admit.sigmoid() * new.tanh()
        state = show.sigmoid() * cell.tanh()
        states.append(state)
    y = torch.stack(states[::direction]).view(*x.shape[:2], width)
    return y, state, cell, x.new_empty(0, dtype=torch.uint8)
