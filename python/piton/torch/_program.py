"""Writes the program for a graph: its lowered function, an entry, and any weights."""

# mypy: disable-error-code="import-not-found"

from collections.abc import Iterator, Mapping
from typing import Any

import torch
from torch.fx import GraphModule, Node

from .._conversions import Error
from ._lowering import lower

ELEMENTS = {
    torch.bool: "i1",
    torch.uint8: "ui8",
    torch.int8: "i8",
    torch.int16: "i16",
    torch.int32: "i32",
    torch.int64: "i64",
    torch.float16: "f16",
    torch.bfloat16: "bf16",
    torch.float32: "f32",
    torch.float64: "f64",
    torch.complex64: "complex<f32>",
    torch.complex128: "complex<f64>",
}
SCALARS = {torch.SymInt: "i64", int: "i64", torch.SymFloat: "f64", float: "f64"}
ALIGNMENT = 64
CHUNK_BYTES = 1 << 22


def type_of(value: Any) -> str:
    if not isinstance(value, torch.Tensor):
        return SCALARS.get(type(value), "i1")
    if value.device.type != "cpu":
        raise Error(f"error: a tensor is on '{value.device}', but Piton runs on the CPU")
    if value.layout != torch.strided:
        raise Error(f"error: a tensor is {value.layout}, but Piton takes only dense ones")
    if value.dtype not in ELEMENTS:
        raise Error(f"error: a tensor is of {value.dtype}, which Piton lacks")
    sizes = "".join(f"{size}x" if isinstance(size, int) else "?x" for size in value.shape)
    return f"tensor<{sizes}{ELEMENTS[value.dtype]}>"


def widened(type: str) -> str:
    """As the lowered function has it."""
    return type.replace("ui8", "i16")


def entry(inputs: dict[Node, str], outputs: list[str], weights: Mapping[Node, Any]) -> str:
    parameters, operands, results, body = [], [], [], []

    def cast(value: str, source: str, target: str) -> str:
        if source == target:
            return value
        body.append(f"{value}.cast = nd.cast {value} : ({source}) -> {target}")
        return f"{value}.cast"

    for node, type in inputs.items():
        value = f"%{node.name}"
        if node not in weights:
            parameters.append(f"{value}: {type}")
            operands.append(cast(value, type, widened(type)))
            continue
        # A bool takes a byte in PyTorch, and MLIR's versions disagree on its size in a resource.
        stored = type.replace("ui8", "i8").replace("i1>", "i8>")
        body.append(f"{value} = arith.constant dense_resource<{node.name}> : {stored}")
        operands.append(cast(cast(value, stored, type), type, widened(type)))
    values = [f"%result.{number}" for number in range(len(outputs))]
    signature = widened(f"({', '.join(inputs.values())}) -> ({', '.join(outputs)})")
    assignment = f"{', '.join(values)} = " if values else ""
    body.append(f"{assignment}func.call @model({', '.join(operands)}) : {signature}")
    for value, type in zip(values, outputs, strict=True):
        results.append(cast(value, widened(type), type))
    body.append(f"return {', '.join(results)} : {', '.join(outputs)}" if results else "return")
    header = f"func.func @forward({', '.join(parameters)}) -> ({', '.join(outputs)}) {{"
    return "\n    ".join([f"  {header}", *body]) + "\n  }\n"


def resources(weights: Mapping[Node, torch.Tensor]) -> Iterator[str]:
    yield "{-#\n  dialect_resources: {\n    builtin: {"
    for number, (node, weight) in enumerate(weights.items()):
        alignment = ALIGNMENT.to_bytes(4, "little").hex()
        yield f'{"," if number else ""}\n      {node.name}: "0x{alignment}'
        dense = weight.detach().resolve_conj().resolve_neg().reshape(-1).contiguous()
        for chunk in dense.as_strided(dense.shape, (1,)).view(torch.uint8).split(CHUNK_BYTES):
            yield chunk.numpy().tobytes().hex()
        yield '"'
    yield "\n    }\n  }\n#-}\n"


def program_text(module: GraphModule, weights: Mapping[Node, torch.Tensor]) -> Iterator[str]:
    """Give the text in pieces. `@forward` takes the placeholders that are not among the weights."""
    graph = module.graph
    inputs = {node: type_of(node.meta["val"]) for node in graph.find_nodes(op="placeholder")}
    outputs = [type_of(node.meta["val"]) for node in graph.output_node().args[0]]
    aliases, opening, rest = lower(module, "model").partition("module {\n")
    yield f"{aliases}{opening}{entry(inputs, outputs, weights)}{rest}"
    if weights:
        yield from resources(weights)
