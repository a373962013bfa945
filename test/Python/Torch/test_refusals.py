# REQUIRES: python-package, torch, torch_mlir
# RUN: %pytest %s
"""What the backend cannot run, it refuses with a reason and the model's line."""

import re

import piton
import pytest
from torch_support import assert_close, compiled, inference, line_of, torch  # noqa: F401

nn = torch.nn


def refused(*parts):
    failed = torch._dynamo.exc.BackendCompilerFailed
    return pytest.raises(failed, match=".*".join(map(re.escape, parts)))


def test_gradients_even_after_a_call_without_them():
    fast, x = compiled(nn.Linear(3, 2)), torch.randn(4, 3)
    fast(x)
    with torch.enable_grad(), refused("needs gradients", "torch.no_grad()"):
        fast(x)


def test_an_input_that_needs_a_gradient():
    with torch.enable_grad(), refused("needs gradients"):
        compiled(lambda x: x * 2)(torch.ones(2, requires_grad=True))


def test_dropout_in_training_mode():
    dropout = nn.Dropout()

    def model(x):
        return dropout(x + 1)

    with refused(line_of(model, 1), "draws random numbers", "model.eval()"):
        compiled(model)(torch.ones(3))


def test_an_op_that_torch_mlir_lacks():
    def model(x):
        y = x + 1
        return torch.special.zeta(y, y)

    with refused(line_of(model, 2), "'aten.special_zeta' is not supported"):
        compiled(model)(torch.ones(3))


def test_an_op_that_torch_mlir_does_not_name():
    def model(x):
        y = x + 1
        z = torch.copysign(y, x)
        return z.sum(0) + 1

    with refused(line_of(model, 2), "'aten.copysign.Tensor' is not supported"):
        compiled(model)(torch.ones(3))


def test_an_op_with_no_form_in_linalg():
    def model(x, index):
        return x.scatter_reduce(0, index, x, "prod")

    with refused(line_of(model, 1), "'aten.scatter_reduce.two' is not supported"):
        compiled(model)(torch.ones(3), torch.tensor([0, 0, 1]))


def test_a_tensor_on_another_device():
    with refused("on 'meta'", "runs on the CPU"):
        compiled(lambda x: x * 2)(torch.ones(2, device="meta"))


def test_an_unknown_option():
    with refused("opt_level and threads, not 'speed'"):
        compiled(lambda x: x * 2, options={"speed": 11})(torch.ones(2))


def test_an_index_out_of_range_is_an_error_at_its_line():
    table = nn.Embedding(5, 2)

    def model(tokens):
        return table(tokens) + 1

    fast = compiled(model)
    with pytest.raises(piton.Error, match=re.escape(line_of(model, 1))):
        fast(torch.tensor([1, 5]))
    assert_close(fast(torch.tensor([1, 4])), model(torch.tensor([1, 4])))
