"""Each program in PyTorch, with the library's own fused op wherever it has one."""

# mypy: disable-error-code="import-not-found"
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor


def rms_norm(x: Tensor, gain: Tensor) -> Any:
    return F.rms_norm(x, gain.shape, gain, 1e-5)


def group_norm(x: Tensor, gain: Tensor, bias: Tensor) -> Any:
    return F.group_norm(x, 32, gain, bias)


def batch_norm(x: Tensor, gain: Tensor, bias: Tensor) -> Any:
    return F.batch_norm(x, None, None, gain, bias, training=True)


def batch_norm_nhwc(x: Tensor, gain: Tensor, bias: Tensor) -> Any:
    # The permuted views are what PyTorch calls channels_last: nothing is copied.
    return batch_norm(x.permute(0, 3, 1, 2), gain, bias).permute(0, 2, 3, 1)


def layer_norm_gradient(x: Tensor, gain: Tensor, bias: Tensor, dy: Tensor) -> Any:
    return torch.func.vjp(layer_norm, x, gain, bias)[1](dy)


def cross_entropy(logits: Tensor, labels: Tensor) -> Any:
    return F.cross_entropy(logits, labels)


def cross_entropy_gradient(logits: Tensor, labels: Tensor) -> Any:
    slope, loss = torch.func.grad_and_value(cross_entropy)(logits, labels)
    return loss, slope


def binary_cross_entropy(logits: Tensor, targets: Tensor) -> Any:
    return F.binary_cross_entropy_with_logits(logits, targets)


def log_softmax(x: Tensor) -> Any:
    return F.log_softmax(x, -1)


def adam(w: Tensor, g: Tensor, m: Tensor, v: Tensor) -> Any:
    m, v = m.lerp(g, 0.1), torch.addcmul(0.999 * v, g, g, value=0.001)
    return w.addcdiv(m, v.sqrt() + 1e-8, value=-0.001), m, v


def clipped_sgd(a: Tensor, b: Tensor, da: Tensor, db: Tensor) -> Any:
    rate = 0.1 / torch.hypot(da.norm(), db.norm()).clamp(min=1)
    return a - rate * da, b - rate * db


def attention(q: Tensor, k: Tensor, v: Tensor) -> Any:
    return F.scaled_dot_product_attention(q, k, v)


def embedding(table: Tensor, ids: Tensor, positions: Tensor) -> Any:
    return F.embedding(ids, table) + positions


def embedding_bag(table: Tensor, ids: Tensor) -> Any:
    return F.embedding_bag(ids, table, mode="sum")


def embedding_gradient(table: Tensor, ids: Tensor, dy: Tensor) -> Any:
    return torch.zeros_like(table).index_add_(0, ids, dy)


def rotary(x: Tensor, cos: Tensor, sin: Tensor) -> Any:
    low, high = x.chunk(2, -1)
    return x * cos + torch.cat([-high, low], -1) * sin


def swiglu(x: Tensor) -> Any:
    gate, up = x.chunk(2, -1)
    return F.silu(gate) * up


def nchw_to_nhwc(x: Tensor) -> Any:
    return x.permute(0, 2, 3, 1).contiguous()


def pixel_shuffle(x: Tensor) -> Any:
    return F.pixel_shuffle(x, 2)


def max_pool(x: Tensor) -> Any:
    return F.max_pool2d(x, 3, 2, 1)


def top_k(x: Tensor) -> Any:
    return tuple(x.topk(8))


def lstm_cell(x: Tensor, h: Tensor, c: Tensor, wx: Tensor, wh: Tensor, bias: Tensor) -> Any:
    i, f, g, o = (torch.addmm(bias, x, wx) + h @ wh).chunk(4, 1)
    c = f.sigmoid() * c + i.sigmoid() * g.tanh()
    return o.sigmoid() * c.tanh(), c


def leaky_relu(x: Tensor) -> Any:
    return F.leaky_relu(x, 0.01)


def bias_gelu(x: Tensor, bias: Tensor) -> Any:
    return F.gelu(x + bias)


def softmax(x: Tensor) -> Any:
    return F.softmax(x, -1)


def layer_norm(x: Tensor, gain: Tensor, bias: Tensor) -> Any:
    return F.layer_norm(x, gain.shape, gain, bias)


def logsumexp(x: Tensor) -> Any:
    return x.logsumexp(1)


def column_sum(x: Tensor) -> Any:
    return x.sum(0)


def argmax(x: Tensor) -> Any:
    return x.argmax(1)


def transpose(x: Tensor) -> Any:
    return x.T.contiguous()


def cumsum(x: Tensor) -> Any:
    return x.cumsum(1)


def where(x: Tensor) -> Any:
    return torch.nonzero(x > 1.5)


def sort(x: Tensor) -> Any:
    return x.sort().values


def unpool(x: Tensor, indices: Tensor) -> Any:
    return F.max_unpool2d(x, indices, 2)


def matmul(a: Tensor, b: Tensor) -> Any:
    return a @ b


def dense(x: Tensor, w: Tensor, bias: Tensor) -> Any:
    return torch.addmm(bias, x, w).relu()


def mlp_gradient(x: Tensor, w1: Tensor, w2: Tensor, targets: Tensor) -> Any:
    return torch.func.grad(lambda a, b: F.mse_loss((x @ a).tanh() @ b, targets), (0, 1))(w1, w2)


decode_attention = attention
small_matmuls = matmul
