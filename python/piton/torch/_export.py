"""Writes a model and its weights as one program."""

# mypy: disable-error-code="import-not-found"

import os
import uuid
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import torch
from torch.export import ExportedProgram
from torch.export.graph_signature import InputKind, OutputKind
from torch.fx import Node

from .._compile import StrPath
from .._conversions import Error
from ._decompositions import decompositions
from ._graphs import as_tensor, drop_decided_checks
from ._program import program_text
from ._sizes import check_sizes


def refuse_mutation(program: ExportedProgram) -> None:
    for output in program.graph_signature.output_specs:
        if output.kind != OutputKind.USER_OUTPUT:
            raise Error(
                f"error: the model changes '{output.target}' in place, which an exported program "
                "cannot do; call model.eval(), return the new value, or use torch.compile"
            )


def keep_tensor_outputs(program: ExportedProgram) -> None:
    graph = program.graph
    output = graph.output_node()
    for value in output.args[0]:
        if value is not None and not isinstance(value, Node):
            raise Error(f"error: the model returns the constant {value!r}; return only tensors")
    with graph.inserting_before(output):
        output.args = ([as_tensor(graph, node) for node in output.args[0] if node is not None],)


def take_weights(program: ExportedProgram) -> dict[Node, torch.Tensor]:
    """Give the placeholders that are weights, and drop those that the program does not need."""
    graph = program.graph
    # Buffers outside the state_dict are among the constants.
    stored = {**program.state_dict, **program.constants}
    weights: dict[Node, torch.Tensor] = {}
    tied: dict[object, Node] = {}
    inputs = zip(
        graph.find_nodes(op="placeholder"), program.graph_signature.input_specs, strict=True
    )
    for node, spec in inputs:
        if spec.kind == InputKind.USER_INPUT:
            if not isinstance(node.meta.get("val"), torch.Tensor | torch.SymInt):
                node.replace_all_uses_with(spec.arg.value)
                graph.erase_node(node)
            continue
        if node.users:
            weight = stored[spec.target]
            first = tied.setdefault(id(weight), node)
            if first is node:
                weights[node] = weight
                continue
            node.replace_all_uses_with(first)
        graph.erase_node(node)
    return weights


def write_whole(path: Path, pieces: Iterable[str]) -> None:
    partial = path.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        with partial.open("x", encoding="utf-8") as file:
            file.writelines(pieces)
        os.replace(partial, path)
    except OSError as error:
        raise Error(f"error: cannot write '{path}': {error.strerror}") from None
    finally:
        partial.unlink(missing_ok=True)


def export(
    model: torch.nn.Module,
    inputs: Sequence[Any] | torch.Tensor,
    path: StrPath,
    *,
    kwargs: Mapping[str, Any] | None = None,
    dynamic_shapes: Any = None,
) -> None:
    """Write the model, with its weights as they are now, as a program with the entry `@forward`.

    `inputs` and `kwargs` are an example of its arguments, and `dynamic_shapes` says which of their
    sizes may vary, all as for `torch.export.export`. The entry takes the tensors among those
    arguments, and gives the tensors among the results, in order. On an error, `path` is unchanged.
    """
    arguments = (inputs,) if isinstance(inputs, torch.Tensor) else tuple(inputs)
    with torch.no_grad():
        program = torch.export.export(
            model,
            arguments,
            dict(kwargs or {}),
            dynamic_shapes=dynamic_shapes,
            strict=False,
            # What the trace assumes of sizes must be in the graph, for the program to check it.
            prefer_deferred_runtime_asserts_over_guards=True,
        ).run_decompositions(dict(decompositions()))
    refuse_mutation(program)
    drop_decided_checks(program.graph)
    keep_tensor_outputs(program)
    weights = take_weights(program)
    check_sizes(program)
    write_whole(Path(path), program_text(program.graph_module, weights))
