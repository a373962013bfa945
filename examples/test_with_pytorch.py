"""Tests the kernel in layer_norm.mlir against PyTorch: `pytest examples/test_with_pytorch.py`."""

# mypy: disable-error-code="import-not-found, untyped-decorator"

from pathlib import Path

import piton
import pytest

torch = pytest.importorskip("torch")


@pytest.fixture(scope="module", params=[False, True], ids=["fast", "checked"])
def layer_norm(request: pytest.FixtureRequest) -> piton.Function:
    return piton.compile(Path(__file__).with_name("layer_norm.mlir"), check=request.param).main


# One row, rows that end within a data block, and more blocks than rows.
@pytest.mark.parametrize(("rows", "columns", "blocks"), [(1, 64, 1), (33, 100, 4), (2, 7, 8)])
def test_layer_norm(layer_norm: piton.Function, rows: int, columns: int, blocks: int) -> None:
    torch.manual_seed(0)
    x, gamma, beta = torch.randn(rows, columns), torch.randn(columns), torch.randn(columns)
    # The kernel writes y in place, so an element that it misses stays NaN.
    y = torch.full_like(x, torch.nan)
    layer_norm(x, gamma, beta, y, blocks=blocks)
    torch.testing.assert_close(y, torch.nn.functional.layer_norm(x, [columns], gamma, beta))
