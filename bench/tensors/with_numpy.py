"""Each program in NumPy. These forms also give the answers that all others must match."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def _standardize(x: Array, axis: int | tuple[int, ...]) -> Any:
    centred = x - x.mean(axis, keepdims=True)
    return centred / np.sqrt(np.mean(centred * centred, axis, keepdims=True) + 1e-5)


def _sigmoid(x: Array) -> Any:
    return 1 / (1 + np.exp(-x))


def _erf(x: Array) -> Any:
    """NumPy has none. This is formula 7.1.26 of Abramowitz and Stegun, good to 1.5e-7."""
    t = 1 / (1 + 0.3275911 * np.abs(x))
    tail = 1.421413741 + t * (-1.453152027 + t * 1.061405429)
    series = t * (0.254829592 + t * (-0.284496736 + t * tail))
    return np.copysign(1 - series * np.exp(-x * x), x)


def rms_norm(x: Array, gain: Array) -> Any:
    return x / np.sqrt(np.mean(x * x, -1, keepdims=True) + 1e-5) * gain


def group_norm(x: Array, gain: Array, bias: Array) -> Any:
    unit = _standardize(x.reshape(len(x), 32, -1), 2).reshape(x.shape)
    return unit * gain[:, None, None] + bias[:, None, None]


def batch_norm(x: Array, gain: Array, bias: Array) -> Any:
    return _standardize(x, (0, 2, 3)) * gain[:, None, None] + bias[:, None, None]


def batch_norm_nhwc(x: Array, gain: Array, bias: Array) -> Any:
    return _standardize(x, (0, 1, 2)) * gain + bias


def layer_norm_gradient(x: Array, gain: Array, bias: Array, dy: Array) -> Any:
    centred = x - x.mean(-1, keepdims=True)
    scale = 1 / np.sqrt(np.mean(centred * centred, -1, keepdims=True) + 1e-5)
    unit, slope = centred * scale, dy * gain
    along = np.mean(slope * unit, -1, keepdims=True)
    dx = scale * (slope - slope.mean(-1, keepdims=True) - unit * along)
    return dx, (dy * unit).sum(0), dy.sum(0)


def cross_entropy(logits: Array, labels: Array) -> Any:
    return np.mean(logsumexp(logits) - logits[np.arange(len(labels)), labels])


def cross_entropy_gradient(logits: Array, labels: Array) -> Any:
    logs, picked = log_softmax(logits), (np.arange(len(labels)), labels)
    slope = np.exp(logs)
    slope[picked] -= 1
    return -logs[picked].mean(), slope / len(labels)


def binary_cross_entropy(logits: Array, targets: Array) -> Any:
    return np.mean(np.maximum(logits, 0) - logits * targets + np.log1p(np.exp(-np.abs(logits))))


def log_softmax(x: Array) -> Any:
    shifted = x - x.max(-1, keepdims=True)
    return shifted - np.log(np.exp(shifted).sum(-1, keepdims=True))


def adam(w: Array, g: Array, m: Array, v: Array) -> Any:
    m, v = 0.9 * m + 0.1 * g, 0.999 * v + 0.001 * (g * g)
    return w - 0.001 * m / (np.sqrt(v) + 1e-8), m, v


def clipped_sgd(a: Array, b: Array, da: Array, db: Array) -> Any:
    rate = 0.1 / np.maximum(np.sqrt(np.vdot(da, da) + np.vdot(db, db)), 1)
    return a - rate * da, b - rate * db


def attention(q: Array, k: Array, v: Array) -> Any:
    return softmax(q @ k.swapaxes(-1, -2) * 0.125) @ v


def embedding(table: Array, ids: Array, positions: Array) -> Any:
    return table[ids] + positions


def embedding_bag(table: Array, ids: Array) -> Any:
    return table[ids].sum(1)


def embedding_gradient(table: Array, ids: Array, dy: Array) -> Any:
    slope = np.zeros_like(table)
    np.add.at(slope, ids, dy)
    return slope


def rotary(x: Array, cos: Array, sin: Array) -> Any:
    low, high = np.split(x, 2, -1)
    return x * cos + np.concatenate([-high, low], -1) * sin


def swiglu(x: Array) -> Any:
    gate, up = np.split(x, 2, -1)
    return gate * _sigmoid(gate) * up


def nchw_to_nhwc(x: Array) -> Any:
    return np.ascontiguousarray(x.transpose(0, 2, 3, 1))


def pixel_shuffle(x: Array) -> Any:
    n, c, h, w = x.shape
    woven = x.reshape(n, c // 4, 2, 2, h, w).transpose(0, 1, 4, 2, 5, 3)
    return woven.reshape(n, c // 4, 2 * h, 2 * w)


def max_pool(x: Array) -> Any:
    x = np.pad(x, [(0, 0), (0, 0), (1, 0), (1, 0)], constant_values=-np.inf)
    x = np.maximum(np.maximum(x[:, :, :-1:2], x[:, :, 1::2]), x[:, :, 2::2])
    return np.maximum(np.maximum(x[..., :-1:2], x[..., 1::2]), x[..., 2::2])


def top_k(x: Array) -> Any:
    indices = np.argpartition(x, -8)[:, -8:]
    indices = np.take_along_axis(indices, np.argsort(-np.take_along_axis(x, indices, 1)), 1)
    return np.take_along_axis(x, indices, 1), indices


def lstm_cell(x: Array, h: Array, c: Array, wx: Array, wh: Array, bias: Array) -> Any:
    i, f, g, o = np.split(x @ wx + h @ wh + bias, 4, 1)
    c = _sigmoid(f) * c + _sigmoid(i) * np.tanh(g)
    return _sigmoid(o) * np.tanh(c), c


def leaky_relu(x: Array) -> Any:
    return np.maximum(x, 0.01 * x)


def bias_gelu(x: Array, bias: Array) -> Any:
    z = x + bias
    return 0.5 * z * (1 + _erf(z * 0.70710678))


def softmax(x: Array) -> Any:
    powers = np.exp(x - x.max(-1, keepdims=True))
    return powers / powers.sum(-1, keepdims=True)


def layer_norm(x: Array, gain: Array, bias: Array) -> Any:
    return _standardize(x, -1) * gain + bias


def logsumexp(x: Array) -> Any:
    top = x.max(1)
    return top + np.log(np.exp(x - top[:, None]).sum(1))


def column_sum(x: Array) -> Any:
    return x.sum(0)


def argmax(x: Array) -> Any:
    return x.argmax(1)


def transpose(x: Array) -> Any:
    return np.ascontiguousarray(x.T)


def cumsum(x: Array) -> Any:
    return x.cumsum(1)


def where(x: Array) -> Any:
    return np.argwhere(x > 1.5)


def sort(x: Array) -> Any:
    return np.sort(x)


def unpool(x: Array, indices: Array) -> Any:
    n, c, h, w = x.shape
    planes = np.zeros((n * c, 4 * h * w), x.dtype)
    np.put_along_axis(planes, indices.reshape(n * c, -1), x.reshape(n * c, -1), 1)
    return planes.reshape(n, c, 2 * h, 2 * w)


def matmul(a: Array, b: Array) -> Any:
    return a @ b


def dense(x: Array, w: Array, bias: Array) -> Any:
    return np.maximum(x @ w + bias, 0)


def mlp_gradient(x: Array, w1: Array, w2: Array, targets: Array) -> Any:
    h = np.tanh(x @ w1)
    dy = (h @ w2 - targets) * (2 / targets.size)
    return x.T @ (dy @ w2.T * (1 - h * h)), h.T @ dy


decode_attention = attention
small_matmuls = matmul
