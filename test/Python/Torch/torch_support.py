"""What the tests of piton.torch share. Every answer comes from PyTorch itself."""

import pytest

torch = pytest.importorskip("torch")
pytest.importorskip("torch_mlir")


@pytest.fixture(autouse=True)
def inference():
    torch.manual_seed(0)
    torch.compiler.reset()
    with torch.no_grad():
        yield


def compiled(function, **options):
    """With no graph break, so that no op is left to PyTorch."""
    return torch.compile(function, backend="piton", fullgraph=True, **options)


def assert_close(got, want, tolerance=1e-5):
    torch.testing.assert_close(got, want, rtol=tolerance, atol=tolerance, equal_nan=True)


def assert_as_eager(function, *inputs, tolerance=1e-5, **options):
    assert_close(compiled(function, **options)(*inputs), function(*inputs), tolerance)


def line_of(function, offset):
    """How a message names the line that many below a function's first."""
    return f"{function.__code__.co_filename}:{function.__code__.co_firstlineno + offset}:"


class Calls(torch.nn.Module):
    def __init__(self, function):
        super().__init__()
        self.function = function

    def forward(self, *inputs):
        return self.function(*inputs)
