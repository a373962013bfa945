"""Usage: list_lt.py PACKAGE_FOLDER. Prints the reference page of `piton.lt`."""

import ast
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from read_api import (
    assigned_by,
    declared,
    definitions_in,
    docstring_of,
    is_property,
    is_public,
    listed,
    parameters_of,
    public_names,
    read_modules,
)

INTRODUCTION = """\
# The Python kernel API

This page is generated from the signatures and docstrings of `piton.lt`. Each function links to the
[`lt` ops](lt.md) that it records, which give its element types and rules.
[Kernels in Python](../python-kernels.md) is the guide. The spellings follow Ascend C's public
reference, and have not been compared with the vendor's Python package.

- An `Int`, `Number` or `Bool` is one of Python's numbers, or a run-time `Scalar`. A plain `int` or
  `bool` must be known while the kernel is traced.
- A `Mask` is a number of lanes, or a list of two 64-bit words with the low one first.
- An op that has both `count` and `mask` takes a count, or else a mask with its repeats and strides.
  A count may stand in the mask's position, as in `add(z, x, y, 64)`.
- If `is_set_mask` is false, [the mask register](../language.md#the-mask-register) stands in for the
  mask or the count.
- A `dtype` is a NumPy type, or one of [the element types](#element-types).
- A `View` is a tensor of the same class as the one whose method is called."""
# The modules of each section, in the order of the page.
SECTIONS = {
    "Kernels": ["_kernel", "_arguments"],
    "Numbers": ["_scalars"],
    "Element types": ["_dtypes"],
    "Tensors": ["_tensors"],
    "Queues and buffers": ["_queues"],
    "Copies": ["_copies"],
    "Arithmetic": ["_formulas"],
    "Casts, comparisons and masks": ["_elementwise"],
    "Reductions": ["_reductions"],
    "Rearranging": ["_rearrange"],
    "Sorting": ["_sorting"],
    "Blocks and synchronisation": ["_sync"],
    "Printing": ["_debugging"],
    "Enums and structs": ["_structs"],
}
# Only Piton makes these, so their constructors are left out.
MADE_BY_PITON = {"Explanation", "Kernel", "Launch", "Scalar", "Tensor"}
# Their first argument is an op's name.
RECORDERS = re.compile(r"record\w*|self\._(take|give)")
WIDTH = 100


def signature(name: str, parameters: list[str], result: ast.expr | None = None) -> str:
    gives = "" if result is None else ast.unparse(result)
    end = ")" if gives in ("", "None", "Any") else f") -> {gives}"
    lines = [f"{name}("]
    for number, parameter in enumerate(parameters, 1):
        word = parameter + ("," if number < len(parameters) else end)
        if len(lines[-1]) + len(word) >= WIDTH:
            lines.append(f"    {word}")
        else:
            lines[-1] += word if number == 1 else f" {word}"
    return "\n".join(["```python", "\n".join(lines) + ("" if parameters else end), "```"])


def ops_of(function: ast.FunctionDef) -> list[str]:
    ops = set()
    for node in ast.walk(function):
        match node:
            case ast.Call(callee, [ast.Constant(str(op)), *_]):
                if RECORDERS.fullmatch(ast.unparse(callee)):
                    ops.add(op)
            case ast.Constant(str(text)) if found := re.match(r"lt\.(\w+) ", text):
                ops.add(found[1])
    return sorted(ops)


def describe_function(function: ast.FunctionDef, name: str) -> Iterator[str]:
    if not is_property(function):
        yield signature(function.name, parameters_of(function), function.returns)
    yield docstring_of(function, name)
    if links := [f"[`lt.{op}`](lt.md#lt{op})" for op in ops_of(function)]:
        yield f"It records {' or '.join(links)}."


def describe_class(definition: ast.ClassDef, public: list[str]) -> Iterator[str]:
    name, body = definition.name, definition.body
    methods = {one.name: one for one in body if isinstance(one, ast.FunctionDef)}
    bases = [ast.unparse(base) for base in definition.bases]
    if name in MADE_BY_PITON:
        pass
    elif "__init__" in methods:
        yield signature(name, parameters_of(methods["__init__"]))
    elif definition.decorator_list:
        fields = [one for one in body if isinstance(one, ast.AnnAssign)]
        yield signature(
            name, [declared(ast.unparse(one.target), one.annotation, one.value) for one in fields]
        )
    if docstring := ast.get_docstring(definition):
        yield docstring
    if {"Keyword", "enum.Enum"} & set(bases):
        yield f"Members: {listed([member for one in body for member in assigned_by(one)])}."
    if inherited := [base for base in bases if base in public]:
        yield f"It has the methods of {listed(inherited)}."
    # A method with no docstring is for Piton's own use.
    for method in methods.values():
        if is_public(method.name) and ast.get_docstring(method):
            yield f"#### `{name}.{method.name}`"
            yield from describe_function(method, f"{name}.{method.name}")


def describe_section(modules: list[ast.Module]) -> Iterator[str]:
    public = [name for module in modules for name in public_names(module)]
    definitions = {
        name: one
        for module in modules
        for name, one in definitions_in(module.body).items()
        if name in public
    }
    if others := [name for name in public if name not in definitions]:
        yield f"Constants and type aliases: {listed(others)}."
    for name in sorted(definitions, key=str.lower):
        yield f"### `{name}`"
        match definitions[name]:
            case ast.ClassDef() as definition:
                yield from describe_class(definition, public)
            case ast.FunctionDef() as function:
                yield from describe_function(function, name)


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    modules = read_modules(Path(sys.argv[1]))
    for name, module in modules.items():
        if public_names(module) and not any(name in names for names in SECTIONS.values()):
            sys.exit(f"error: {name}.py has public names; add it to SECTIONS in {__file__}")
    paragraphs = [INTRODUCTION]
    for title, names in SECTIONS.items():
        paragraphs += [f"## {title}", *describe_section([modules[name] for name in names])]
    print(*paragraphs, sep="\n\n")


if __name__ == "__main__":
    main()
