# REQUIRES: python-package, torch, torch_mlir
# RUN: %pytest %s
"""What torch.compile(backend="piton") does with weights, arguments and results."""

import subprocess
import sys

import piton
import pytest
from torch_support import assert_as_eager, assert_close, compiled, inference, torch  # noqa: F401

nn = torch.nn


@pytest.fixture
def programs(monkeypatch):
    """The text of each program that is compiled."""
    texts = []

    def compile(text, **options):
        texts.append(text)
        return piton.compile(text, **options)

    monkeypatch.setattr("piton.torch._backend.compile", compile)
    return texts


def test_the_backend_is_found_without_an_import():
    script = """
import sys, torch
assert torch.compile(lambda x: x * 2, backend="piton")(torch.ones(2)).tolist() == [2, 2]
assert "piton.torch" in sys.modules"""
    assert subprocess.call([sys.executable, "-c", script]) == 0


def test_piton_does_not_import_pytorch():
    script = "import piton, sys; assert 'torch' not in sys.modules"
    assert subprocess.call([sys.executable, "-c", script]) == 0


def test_weights_are_never_stale_and_never_text(programs):
    model, x = nn.Linear(256, 256), torch.randn(3, 256)
    fast = compiled(model)
    changes = [
        lambda: None,
        lambda: model.weight.mul_(2),
        lambda: model.bias.data.numpy().fill(3),
        lambda: model.load_state_dict(nn.Linear(256, 256).state_dict()),
        lambda: model.load_state_dict(nn.Linear(256, 256).state_dict(), assign=True),
        lambda: setattr(model.weight, "data", torch.eye(256)),
    ]
    for change in changes:
        change()
        assert_close(fast(x), model(x))
    assert len(programs) == 1
    assert len(programs[0]) < 256 * 256


def test_tensors_outside_the_state_dict():
    class Model(nn.Module):
        def __init__(self):
            super().__init__()
            self.register_buffer("scale", torch.randn(3), persistent=False)
            self.shift = torch.randn(3)

        def forward(self, x):
            return x * self.scale + self.shift + torch.tensor([1.0, 2.0, 3.0])

    model, x = Model(), torch.randn(2, 3)
    fast = compiled(model)
    for _ in range(2):
        assert_close(fast(x), model(x))
        model.scale += 1
        model.shift = torch.randn(3)


def test_one_program_serves_every_length(programs):
    def attend(x):
        batch, length, _ = x.shape
        heads = x.view(batch, length, 2, 4).transpose(1, 2)
        mixed = nn.functional.scaled_dot_product_attention(heads, heads, heads, is_causal=True)
        y = mixed.transpose(1, 2).reshape(batch * length, 8) / length**0.5
        return y, length * 2, torch.arange(length).cumsum(0)

    fast = compiled(attend)
    for length in (5, 3, 17, 40):
        x = torch.randn(3, length, 8)
        torch._dynamo.mark_dynamic(x, 1)
        assert_close(fast(x), attend(x))
    assert len(programs) == 1


def test_numbers_that_vary():
    def scale(x, count, factor, negate):
        return (-x if negate else x) * factor + count % 4

    fast, x = compiled(scale), torch.randn(3)
    for numbers in [(2, 0.5, True), (-7, 1.5, True), (-9, 2.5, True), (3, 0.5, False)]:
        assert_close(fast(x, *numbers), scale(x, *numbers))


def test_layouts():
    def combine(a, b, c, d):
        return a + 1, b * c, d.exp()

    x = torch.randn(4, 6)
    last = torch.randn(2, 3, 4, 5).contiguous(memory_format=torch.channels_last)
    inputs = x.T, x[1:, ::2], x[0, :3].expand(3, 3), last
    got, want = compiled(combine)(*inputs), combine(*inputs)
    assert_close(got, want)
    assert [one.stride() for one in got] == [one.stride() for one in want]


def test_element_types():
    names = [
        "bool",
        "uint8",
        "int8",
        "int16",
        "int32",
        "int64",
        "float16",
        "bfloat16",
        "float32",
        "float64",
    ]
    inputs = [torch.tensor([0, 1, 100, 200]).to(getattr(torch, name)) for name in names]
    assert_as_eager(lambda *xs: [x * x for x in xs], *inputs, tolerance=0)


def test_results_that_are_not_arrays():
    assert_as_eager(
        lambda x, s: {"sum": x.sum() * s, "none": None, "empty": x[:0] + 1, "three": 3},
        torch.randn(4),
        torch.tensor(2.0),
    )


def test_an_input_and_a_buffer_change_in_place():
    def step(x, norm):
        x[1:].mul_(2)
        return norm(x)

    ours, theirs = nn.BatchNorm1d(3), nn.BatchNorm1d(3)
    x = torch.randn(4, 3)
    y = x.clone()
    for _ in range(2):
        assert_close(compiled(step)(x, ours), step(y, theirs))
    assert_close((x, ours.state_dict()), (y, theirs.state_dict()))


def test_results_share_memory_as_in_pytorch():
    def views(x):
        y = x + 1
        return y, y.T, *y.split(1), x[1], y.clone(), x.clone()

    x = torch.randn(2, 3)
    same = x.clone()
    got, want = compiled(views)(x), views(same)
    for step, (ours, theirs) in enumerate(zip(got, want, strict=True), 1):
        ours += step
        theirs += step
    assert_close((x, got), (same, want))


def test_inference_mode_and_frozen_weights():
    model, x = nn.Linear(3, 2), torch.randn(4, 3)
    with torch.inference_mode():
        assert_as_eager(model, x + 1)
    with torch.enable_grad():
        assert_as_eager(model.requires_grad_(False), x, options={"opt_level": 0, "threads": 1})
