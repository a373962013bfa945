"""Lowers a graph of ATen ops to `linalg` on tensors, with torch-mlir."""

# mypy: disable-error-code="import-not-found"

import bisect
import functools
import re
import subprocess
import traceback
from pathlib import Path
from typing import Any

import torch
from torch.fx import Graph, GraphModule, Node
from torch_mlir import _mlir_libs, ir
from torch_mlir.dialects.torch import register_dialect
from torch_mlir.extras.fx_importer import FxImporter
from torch_mlir.passmanager import PassManager

from .._conversions import Error
from ._builtin import replace
from ._places import Place, place_of
from ._primitives import is_primitive, lower_primitive
from ._reshapes import RESHAPES, changes_varying_sizes, lower_reshape, simplify_strided_views
from ._scalars import spell_scalar_ops
from ._unsigned import widen_unsigned

# Within torch-mlir, an op's location is its node's number as a line of this file.
NODES = "<nodes>"
NODE = re.compile(rf'"?{NODES}"?:(\d+):0')
NODE_OR_ALIAS = re.compile(rf"{NODE.pattern}|#loc\d*(?=[),\] ](?!= ))")
LEFT_OVER = re.compile(r'^ *(?:%[^=\n]* = )?"?(?:torch|torch_c|tm_tensor|ml_program)\..*', re.M)
LACKING = "is not supported"


def new_context() -> Any:
    context = ir.Context()
    register_dialect(context)
    context.allow_unregistered_dialects = True
    return context


@functools.cache
def pipeline() -> str:
    """torch-mlir's own, without its last check, which would refuse `nd` ops."""
    passes = PassManager.parse(
        "builtin.module(torchdynamo-export-to-torch-backend-pipeline,"
        "torch-backend-to-linalg-on-tensors-backend-pipeline)",
        new_context(),
    )
    return str(passes).replace(",torch-verify-linalg-on-tensors-backend-contract", "")


def refuse_random(node: Node) -> None:
    if torch.Tag.nondeterministic_seeded in getattr(node.target, "tags", ()):
        raise place_of(node).error(
            "draws random numbers, which Piton cannot take from PyTorch's generator; "
            "call model.eval() if it is dropout, or else pass the numbers as an input"
        )


def lower_ahead(function: Any, nodes: list[Node]) -> None:
    """Lower the ops that are not left to torch-mlir."""
    for op in [view.operation for view in function.entry_block.operations]:
        if op.name not in ("torch.operator", *RESHAPES):
            continue
        node = nodes[int(NODE.findall(str(op.location))[0])]
        if is_primitive(node) or (op.name in RESHAPES and changes_varying_sizes(node)):
            with ir.InsertionPoint(op), op.location:
                replace(op, (lower_primitive if is_primitive(node) else lower_reshape)(op, node))
            op.erase()


def import_graph(module: GraphModule, name: str, places: list[Place]) -> str:
    nodes = list(module.graph.nodes)
    for number, node in enumerate(nodes):
        node.meta["stack_trace"] = f'File "{NODES}", line {number},'
    with new_context() as context:
        importer = FxImporter(context=context)
        try:
            function = importer.import_stateless_graph(module.graph, func_name=name)
        except Exception as error:
            # The importer's exceptions do not say which node it was at.
            for frame, _ in reversed(list(traceback.walk_tb(error.__traceback__))):
                if isinstance(node := frame.f_locals.get("node"), Node) and node in nodes:
                    reason = str(error).partition("\n")[0].partition(", {")[0][:200]
                    place = places[nodes.index(node)]
                    raise place.error(f"{LACKING}: torch-mlir says: {reason}") from error
            raise
        # PyTorch has already decided which sizes broadcast.
        function.attributes["torch.assume_strict_symbolic_shapes"] = ir.UnitAttr.get()
        lower_ahead(function, nodes)
        return str(importer.module.operation.get_asm(enable_debug_info=True))


def run_passes(text: str) -> "subprocess.CompletedProcess[str]":
    """In a process of its own, since torch-mlir aborts on some ops that it lacks."""
    command = [
        str(Path(_mlir_libs.__file__).with_name("torch-mlir-opt")),
        f"--pass-pipeline={pipeline()}",
        "--allow-unregistered-dialect",
        "--mlir-print-debuginfo",
        "--mlir-print-op-on-diagnostic=false",
    ]
    return subprocess.run(
        command, input=text, capture_output=True, encoding="utf-8", errors="replace", check=False
    )


def fails_up_to(module: GraphModule, count: int, places: list[Place]) -> bool:
    """Whether torch-mlir fails on the graph's first nodes."""
    graph = Graph()
    copies: dict[Node, Node] = {}
    for node in list(module.graph.nodes)[:count]:
        copies[node] = graph.node_copy(node, copies.__getitem__)
    tensors = [node for node in copies if isinstance(node.meta.get("val"), torch.Tensor)]
    graph.output([copies[node] for node in tensors if not node.users.keys() <= copies.keys()])
    return run_passes(import_graph(GraphModule(module, graph), "part", places)).returncode != 0


def failure(module: GraphModule, messages: str, places: list[Place]) -> Error:
    for line in messages.splitlines():
        # A constant's location may be that of any op that uses it.
        if "error: " in line and "torch.constant" not in line and (found := NODE.search(line)):
            reason = line.partition("error: ")[2].partition(": %")[0][:200]
            detail = "" if "failed to legalize" in reason else f": torch-mlir says: {reason}"
            return places[int(found[1])].error(f"{LACKING}{detail}")
    counts = range(1, len(places))
    number = bisect.bisect(counts, False, key=lambda count: fails_up_to(module, count, places))
    return places[number].error(LACKING)


def node_at(text: str, position: int) -> int:
    """The number of the node that the next location names, through any aliases."""
    while found := NODE_OR_ALIAS.search(text, position):
        if found[1]:
            return int(found[1])
        definition = f"{found[0]} = "
        position = text.index(definition) + len(definition)
    return 0


def lower(module: GraphModule, name: str) -> str:
    """Give the text of a private function with the model's locations. This uses up the graph."""
    simplify_strided_views(module.graph)
    widen_unsigned(module.graph)
    spell_scalar_ops(module.graph)
    places = [place_of(node) for node in module.graph.nodes]
    for node in module.graph.nodes:
        refuse_random(node)
    done = run_passes(import_graph(module, name, places))
    if done.returncode:
        raise failure(module, done.stderr, places)
    text = done.stdout
    if left := LEFT_OVER.search(text):
        raise places[node_at(text, left.start())].error(f"{LACKING}: it has no form in linalg")
    text = text.replace(" attributes {torch.assume_strict_symbolic_shapes}", "")
    text = text.replace(f"func.func @{name}(", f"func.func private @{name}(", 1)
    return NODE.sub(lambda found: places[int(found[1])].location(), text)
