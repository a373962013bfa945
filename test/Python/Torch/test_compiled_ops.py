# REQUIRES: python-package, torch, torch_mlir
# RUN: %pytest %s
"""Layers, and the ops that Piton decomposes itself, through torch.compile."""

import pytest
from torch_support import assert_as_eager, inference, torch  # noqa: F401

nn, F = torch.nn, torch.nn.functional
static_and_dynamic = pytest.mark.parametrize("dynamic", [False, True])


@static_and_dynamic
def test_running_sums(dynamic):
    def sums(x):
        return x.cumsum(0), x.cumsum(-1, dtype=torch.float64), (x > 0).cumsum(1), x[0, 0].cumsum(0)

    assert_as_eager(sums, torch.randn(3, 5), dynamic=dynamic)


@static_and_dynamic
def test_sorting(dynamic):
    def sorts(x, ties):
        stable = [tuple(ties.sort(dim=0, descending=down, stable=True)) for down in (False, True)]
        return tuple(x.sort()), tuple(x.topk(2)), tuple(x.topk(2, 0, largest=False)), stable

    x = torch.randn(4, 7)
    x[1, 2] = torch.nan
    ties = torch.randint(3, (9, 2), dtype=torch.uint8) * 100
    assert_as_eager(sorts, x, ties, dynamic=dynamic)


@static_and_dynamic
def test_scatters(dynamic):
    def scatters(x, index, rows):
        written, masked = x.clone(), x.clone()
        written[:, rows] = x[:, :1] * 2
        masked[x[:, 0] > 0] = -1.0
        return (
            written,
            masked,
            x.scatter(1, index, x * 3),
            x.scatter(1, index, 7.0),
            x.scatter_add(1, index, x),
            x.index_put((rows,), x[0], accumulate=True),
        )

    index, rows = torch.tensor([[4, 0, 4], [1, 2, 3]]), torch.tensor([-1, 0, 0, 2, 1, 0])
    assert_as_eager(scatters, torch.randn(4, 5), index, rows, dynamic=dynamic)


def test_a_convolutional_network():
    model = nn.Sequential(
        nn.Conv2d(3, 8, 3, stride=2, padding=1),
        nn.BatchNorm2d(8),
        nn.ReLU(),
        nn.MaxPool2d(2),
        nn.Conv2d(8, 8, 3, groups=8),
        nn.Dropout(),
        nn.AdaptiveAvgPool2d(1),
        nn.Flatten(),
        nn.Linear(8, 4),
    )
    model(torch.randn(4, 3, 20, 20))
    assert_as_eager(model.eval(), torch.randn(2, 3, 20, 20))


def test_the_fused_attention_layers():
    after = nn.TransformerEncoderLayer(8, 2, 16, batch_first=True).eval()
    before = nn.TransformerEncoderLayer(8, 2, 16, 0, "gelu", batch_first=True, norm_first=True)
    attention = nn.MultiheadAttention(8, 2, batch_first=True).eval()
    padding = torch.arange(5) >= torch.tensor([[5], [3]])
    future = torch.ones(5, 5, dtype=torch.bool).triu(1)

    def layers(x):
        return (
            after(x, src_key_padding_mask=padding),
            before(x, future),
            attention(x, x, x, padding),
            attention(x, x, x, need_weights=False),
        )

    before.eval()
    assert_as_eager(layers, torch.randn(2, 5, 8))


@pytest.mark.parametrize("bias", [False, True])
def test_an_lstm(bias):
    model = nn.LSTM(3, 4, bias=bias, batch_first=True, bidirectional=True)
    with torch._dynamo.config.patch(allow_rnn=True):
        assert_as_eager(lambda x: model(x), torch.randn(2, 3, 3))


def test_bags_of_embeddings():
    def bags(table, indices, offsets, weights):
        return (
            F.embedding_bag(indices, table, offsets, mode="sum", per_sample_weights=weights),
            F.embedding_bag(indices, table, offsets, padding_idx=2, include_last_offset=True),
        )

    indices, offsets = torch.tensor([1, 2, 2, 0, 4, 3]), torch.tensor([0, 2, 2, 3, 6])
    assert_as_eager(bags, torch.randn(5, 3), indices, offsets, torch.randn(6))


def test_strided_views():
    def views(x):
        batch = x.shape[0]
        y = x + 1
        return F.group_norm(y, 2), y.as_strided((batch, 1, 12), (12, 5, 1)) * 2

    x = torch.randn(5, 4, 3)
    assert_as_eager(lambda x: (x + 1).as_strided((2, 3), (1, 2), 1) * 2, x)
    torch._dynamo.mark_dynamic(x, 0)
    assert_as_eager(views, x)


def test_reshapes_of_sizes_that_vary():
    def reshapes(x):
        a, b, _ = x.shape
        shapes = [(a * b, 6), (a, -1), (b, a, 2, 3), (-1, b, 1, 3), (1, a, b * 2, -1), (-1,)]
        return [x.view(shape) + 1 for shape in shapes]

    x = torch.randn(4, 5, 6)
    torch._dynamo.mark_dynamic(x, (0, 1))
    assert_as_eager(reshapes, x)


def test_nan_and_infinity():
    def special(x):
        return (
            [x.clamp(-1, 1), x.clamp_min(0), x.clamp(max=x.T), F.hardtanh(x), F.relu6(x)],
            [x.maximum(x.T), x.minimum(x.T), x.argmax(), x.argmin(1), *x.max(0, keepdim=True)],
            [x == x, x != x, x >= x, x <= x, x.isfinite(), x**0.5, x // 0.1, x.fmod(2)],
        )

    inf = torch.inf
    assert_as_eager(special, torch.tensor([[1, torch.nan, inf], [-inf, -2.5, -inf], [7, 0, 7]]))


def test_integers_that_no_float_holds():
    def exact(x):
        return -x, x // 3, x // (-x.abs() - 1), x % -7, x**2, x.fmod(5)

    assert_as_eager(exact, torch.tensor([2**60 + 1, -(2**40) - 1, -7]), tolerance=0)


@static_and_dynamic
def test_windows_and_borders(dynamic):
    def images(x):
        return (
            F.max_pool2d(x, 2),
            F.pad(x, (1, -2, -1, 0), value=3),
            F.pad(x, (1, 2), "reflect"),
            F.interpolate(x[None], scale_factor=2),
        )

    assert_as_eager(images, torch.randn(3, 5, 6), dynamic=dynamic)


def test_bytes_are_unsigned():
    def unsigned(x):
        return x / 255, x * 0.5, x + x, x // 3, x > 100, x.max(), x.argmax(), x.sum(), (~x).float()

    assert_as_eager(unsigned, torch.tensor([1, 127, 128, 250], dtype=torch.uint8))


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16])
def test_long_sums_of_halves(dtype):
    def sums(x):
        return x.sum(1), x.mean(1), x.cumsum(1), x @ x.T, x.softmax(1), F.layer_norm(x, (5000,))

    assert_as_eager(sums, torch.rand(2, 5000).to(dtype), tolerance=2 * torch.finfo(dtype).eps)
