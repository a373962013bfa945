"""Builds ops on MLIR's own tensors, in the midst of torch-mlir's."""

# mypy: disable-error-code="import-not-found"

from typing import Any

from torch_mlir import ir


def emit(name: str, operands: list[Any], type: Any, **attributes: str) -> Any:
    parsed = {key: ir.Attribute.parse(text) for key, text in attributes.items()}
    type = ir.Type.parse(type) if isinstance(type, str) else type
    return ir.Operation.create(name, [type], operands, parsed).result


def builtin_type(value: Any) -> Any:
    """Such as tensor<?x3xf32> for a !torch.vtensor<[?,3],f32>."""
    sizes, _, element = str(value.type).removeprefix("!torch.vtensor<[")[:-1].partition("],")
    return ir.Type.parse(f"tensor<{sizes.replace(',', 'x')}x{element.removeprefix('s')}>")


def to_builtin(value: Any) -> Any:
    return emit("torch_c.to_builtin_tensor", [value], builtin_type(value))


def replace(op: Any, tensor: Any) -> None:
    op.result.replace_all_uses_with(emit("torch_c.from_builtin_tensor", [tensor], op.result.type))
