"""Splits a graph into a program and the little that stays in Python.

Python keeps the arithmetic on sizes and the views at the end. So results share memory, and have
strides, as they do in PyTorch.
"""

# mypy: disable-error-code="import-not-found"

import operator
from collections.abc import Callable
from typing import Any

import torch
from torch.fx import Graph, GraphModule, Node

from ._graphs import add_call, as_tensor, attribute, is_scalar

aten = torch.ops.aten
Runner = Callable[..., list[Any]]


def is_view(node: Node) -> bool:
    source = node.args[0] if node.target is operator.getitem else node
    return bool(getattr(source.target, "is_view", False))


def before_program(module: GraphModule) -> set[Node]:
    """The inputs and constants, and the numbers that follow from those alone."""
    known: set[Node] = set()
    for node in module.graph.nodes:
        if node.op == "get_attr":
            is_known = isinstance(attribute(module, node), torch.Tensor)
        else:
            is_known = is_scalar(node) and known.issuperset(node.all_input_nodes)
        if is_known or node.op == "placeholder":
            known.add(node)
    return known


def after_program(graph: Graph) -> set[Node]:
    """The output, and the views that lead to it."""
    found = {graph.output_node()}
    for node in reversed(graph.nodes):
        if node.op == "call_function" and is_view(node) and not found.isdisjoint(node.users):
            found.add(node)
    return found


def program_nodes(graph: Graph, results: list[Node], known: set[Node]) -> list[Node]:
    needed = set(results)
    for node in reversed(graph.nodes):
        if node.op == "call_function" and node.is_impure():
            needed.add(node)
        if node in needed and node not in known:
            needed.update(node.all_input_nodes)
    return [node for node in graph.nodes if node in needed]


def extract(
    module: GraphModule, results: list[Node], known: set[Node]
) -> tuple[GraphModule, list[Node]]:
    """Give the graph that computes the results, and the known nodes that it takes."""
    nodes = program_nodes(module.graph, results, known)
    tensors = [node for node in nodes if node in known and not is_scalar(node)]
    # A size that is read from its tensor tells the compiler which sizes are equal.
    axes = {
        size.node.expr: (node, axis)
        for node in tensors
        for axis, size in enumerate(node.meta["val"].shape)
        if isinstance(size, torch.SymInt)
    }
    sizes = {
        node: axes[value.node.expr]
        for node in nodes
        if node in known
        and isinstance(value := node.meta["val"], torch.SymInt)
        and value.node.expr in axes
    }
    inputs = [node for node in nodes if node in known and node not in sizes]

    graph, copies = Graph(), {}
    for node in inputs:
        copies[node] = graph.placeholder(node.name)
        copies[node].meta["val"] = node.meta["val"]
    for node, (tensor, axis) in sizes.items():
        copies[node] = add_call(
            graph, node, node.meta["val"], aten.sym_size.int, copies[tensor], axis
        )
    for node in nodes:
        if node not in known:
            copies[node] = graph.node_copy(node, copies.__getitem__)
    graph.output([as_tensor(graph, copies[node]) for node in results])
    return GraphModule(module, graph), inputs


def split(module: GraphModule, compile: Callable[[GraphModule, list[Any]], Runner]) -> GraphModule:
    """Give a graph that calls what `compile` makes of the program and its traced results."""
    before, after = before_program(module), after_program(module.graph)
    results = [
        node
        for node in module.graph.nodes
        if node not in before and node not in after and not after.isdisjoint(node.users)
    ]
    graph = Graph()
    copies: dict[Node, Node] = {}
    for node in module.graph.nodes:
        if node in before:
            copies[node] = graph.node_copy(node, copies.__getitem__)
    program, inputs = extract(module, results, before)
    if any(node.op == "call_function" for node in program.graph.nodes):
        runner = compile(program, [node.meta["val"] for node in results])
        call = graph.call_function(runner, tuple(copies[node] for node in inputs))
        for number, node in enumerate(results):
            copies[node] = graph.call_function(operator.getitem, (call, number))
    for node in module.graph.nodes:
        if node in after:
            copies[node] = graph.node_copy(node, copies.__getitem__)
    return GraphModule(module, graph)
