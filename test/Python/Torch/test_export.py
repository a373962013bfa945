# REQUIRES: python-package, torch, torch_mlir
# RUN: %pytest %s
"""piton.torch.export, and what its programs give."""

import subprocess

import numpy as np
import piton
import pytest
from torch_support import Calls, assert_close, inference, torch  # noqa: F401

nn, Dim = torch.nn, torch.export.Dim


@pytest.fixture
def path(tmp_path):
    return tmp_path / "model.mlir"


def exported(model, inputs, path, **options):
    piton.torch.export(model, inputs, path, **options)
    return piton.compile(path).forward


class Tagger(nn.Module):
    def __init__(self):
        super().__init__()
        self.table, self.head = nn.Embedding(11, 4), nn.Linear(4, 11)
        self.head.weight = self.table.weight
        self.unused = nn.Linear(9, 9)
        self.register_buffer("positions", torch.randn(16, 4), persistent=False)
        self.allowed = torch.arange(11) % 3 > 0

    def forward(self, tokens, mask):
        x = self.table(tokens) + self.positions[mask.cumsum(0)]
        return self.head(x).masked_fill(~self.allowed, -9)


def test_piton_run_takes_it_at_another_length(path):
    model, length = Tagger(), Dim("length", max=15)
    example = torch.tensor([1, 2, 3]), torch.tensor([True, True, False])
    piton.torch.export(model, example, path, dynamic_shapes=({0: length}, {0: length}))
    # The tied weight is stored once, and the unused ones not at all.
    assert path.read_text().count('"0x') == 4

    tokens, mask = torch.randint(11, (7,)), torch.rand(7) > 0.5
    for name, value in {"tokens": tokens, "mask": mask, "want": model(tokens, mask)}.items():
        np.save(path.with_name(name), value.numpy())
    flags = ["--input=tokens.npy", "--input=mask.npy", "--expect=want.npy", "--atol=1e-5"]
    assert subprocess.call(["piton-run", path, *flags], cwd=path.parent) == 0


def test_sizes_that_the_trace_does_not_cover_are_refused(path):
    def model(x, y):
        n = x.shape[0]
        return x * 2 if 4 < n < 10 and n == y.shape[0] and n != 7 else y

    shapes = [({0: Dim.AUTO}, {0: Dim.AUTO})]
    forward = exported(Calls(model), (torch.ones(6), torch.ones(6)), path, dynamic_shapes=shapes)
    assert forward(torch.ones(9), torch.ones(9)).tolist() == [2] * 9
    wrong = {(4, 4): "5 or longer", (10, 10): "9 or shorter", (6, 8): "as long as|Eq", (7, 7): "7"}
    for sizes, message in wrong.items():
        with pytest.raises(piton.Error, match=message):
            forward(*map(torch.ones, sizes))


def test_a_size_that_follows_from_another(path):
    n = Dim("n")
    model, shapes = Calls(lambda x, y: x.sum() + y.sum()), [({0: 2 * n + 1}, {0: n})]
    forward = exported(model, (torch.ones(7), torch.ones(3)), path, dynamic_shapes=shapes)
    assert forward(torch.ones(9), torch.ones(4)) == 13
    with pytest.raises(piton.Error, match="must be in step with the other sizes"):
        forward(torch.ones(8), torch.ones(4))


def test_weights_of_every_type_and_layout(path):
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
    weights = [torch.randint(250, (2, 3)).to(getattr(torch, name)).T for name in names]
    weights += [torch.tensor(2.5), torch.ones(1).expand(2), torch.randn(3, 4)[:, ::2]]
    model = Calls(lambda x: [x + 1, *(x * weight.double() for weight in weights)])
    x = torch.tensor([200, 3], dtype=torch.uint8)
    assert_close([*map(torch.from_numpy, exported(model, x, path)(x))], model(x), 0)


def test_a_strided_view_beside_weights(path):
    linear, x = nn.Linear(3, 3), torch.randn(2, 3)
    model = nn.Sequential(linear, Calls(lambda y: y.as_strided((2, 2), (1, 2), 1)))
    assert_close(torch.from_numpy(exported(model, x, path)(x)), model(x))


def test_a_view_of_attention(path):
    def model(x):
        heads = x.transpose(1, 2)
        y = nn.functional.scaled_dot_product_attention(heads, heads, heads)
        return y.transpose(1, 2).contiguous().view(-1, 8)

    x = torch.randn(3, 5, 2, 4)
    assert_close(torch.from_numpy(exported(Calls(model), x, path)(x)), model(x))


def test_only_tensors_are_arguments_and_results(path):
    class Model(nn.Module):
        def forward(self, x, factor, *, shift, unused=None):
            return {"y": x * factor + shift, "none": None, "x": x}

    x, shift = torch.randn(3), torch.randn(3)
    forward = exported(Model(), (x, 4), path, kwargs={"unused": None, "shift": shift})
    assert_close([*map(torch.from_numpy, forward(shift, x))], [shift * 4 + x, shift])


@pytest.mark.parametrize("kind", [nn.LSTM, nn.GRU])
def test_a_recurrent_layer(path, kind):
    model, x = kind(3, 4, bidirectional=True), torch.randn(3, 2, 3)
    assert_close(torch.from_numpy(exported(model, x, path)(x)[0]), model(x)[0])


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (nn.BatchNorm1d(3), "changes '.*' in place"),
        (Calls(lambda x: x.add_(1)), "changes '.*' in place"),
        (nn.Dropout(), "draws random numbers"),
        (Calls(lambda x: (x, 3)), "returns the constant 3"),
        (Calls(lambda x: torch.special.zeta(x, x)), "'aten.special_zeta' is not supported"),
    ],
)
def test_a_refusal_leaves_the_old_file(path, model, message):
    path.write_text("old")
    with pytest.raises(piton.Error, match=message):
        piton.torch.export(model, torch.randn(2, 3), path)
    assert [file.read_text() for file in path.parent.iterdir()] == ["old"]


def test_a_missing_folder(tmp_path):
    with pytest.raises(piton.Error, match=r"cannot write '.*model\.mlir': No such file"):
        piton.torch.export(nn.ReLU(), torch.ones(2), tmp_path / "missing" / "model.mlir")
