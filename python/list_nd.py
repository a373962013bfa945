"""Usage: list_nd.py PACKAGE_FOLDER. Prints the reference page of `piton.nd` and `piton.nn`."""

import ast
import sys
import textwrap
from collections.abc import Iterator
from pathlib import Path

from read_api import (
    Definition,
    assigned_by,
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
# The Python tensor API

This page is generated from the signatures and docstrings of `piton.nd` and `piton.nn`.
[Tensors in Python](../python-tensors.md) is the guide, and [the `nd` reference](nd.md) has the
element types and rules of the ops that these functions record.

- The page assumes `from piton import nd as tf`.
- Wherever a tensor is wanted, a variable, an array, a number or a nested list will do.
- Most functions also take `name` last, as TensorFlow's do. It only labels an op there, so it has no
  effect here, and the page leaves it out."""
# The modules of each section, in order. A function is described in the first section that has it.
SECTIONS = {
    "Tensors": ["_tensor", "_shapes"],
    "Element types": ["_dtypes"],
    "Making tensors": ["_creation"],
    "Arithmetic and reductions": ["_regular", "_math"],
    "Products and norms": ["_linalg"],
    "Reshaping, joining and splitting": ["_shaping"],
    "Indexing and sorting": ["_indexing"],
    "Functions and control flow": ["_function", "_control", "_scan"],
    "Variables and gradients": ["_variables", "_module", "_tape"],
    "Callbacks and printing": ["_host"],
}
SUBMODULES = [
    "nn", "math", "linalg", "random", "ragged", "sparse", "strings", "debugging", "nest", "errors",
]  # fmt: skip
# Only Piton calls the constructors of these.
MADE_BY_PITON = {"DType", "Function", "RaggedTensor"}
WIDTH = 100


def signature(name: str, function: ast.FunctionDef) -> str:
    """Nearly every annotation is `Any`, so it has none."""
    for parameter in ast.walk(function.args):
        if isinstance(parameter, ast.arg):
            parameter.annotation = None
    parameters = [one.replace(" = ", "=").replace("dtypes.", "") for one in parameters_of(function)]
    if function.name != "__init__" and parameters and parameters[-1].startswith("name="):
        parameters.pop()
    return f"{name}({', '.join(parameters)})"


def table(title: str, rows: list[tuple[str, str]]) -> Iterator[str]:
    cells = [(f"`{call}`", " ".join(text.split()).replace("|", r"\|")) for call, text in rows]
    lines = [(title, "description"), ("---", "---"), *cells]
    if rows:
        yield "\n".join(f"| {first} | {second} |" for first, second in lines)


def row_for(name: str, function: ast.FunctionDef) -> tuple[str, str]:
    call = name if is_property(function) else signature(name, function)
    return call, docstring_of(function, name)


def names_after(words: str, names: list[str]) -> Iterator[str]:
    if names:
        yield textwrap.fill(f"{words} {listed(names)}.", WIDTH)


def attributes_in(body: list[ast.stmt]) -> list[str]:
    """Those that a class declares or assigns, itself or in its constructor."""
    names = [name for one in body for name in assigned_by(one)]
    names += [ast.unparse(one.target) for one in body if isinstance(one, ast.AnnAssign)]
    constructor = definitions_in(body).get("__init__")
    for node in ast.walk(constructor) if constructor else []:
        match node:
            case ast.Attribute(ast.Name("self"), name, ast.Store()):
                names.append(name)
    return [name for name in names if not name.startswith("_")]


class Page:
    def __init__(self, modules: dict[str, ast.Module]) -> None:
        self.modules = modules
        self.described: set[Definition] = set()

    def find(self, module: str, name: str) -> Definition | None:
        """Follows imports, and assignments of one name to another."""
        body = self.modules[module].body
        if found := definitions_in(body).get(name):
            return found
        for statement in body:
            match statement:
                case ast.Assign(_, ast.Name(other)) if name in assigned_by(statement):
                    return self.find(module, other)
                case ast.ImportFrom(str(source), aliases, 1) if source in self.modules:
                    names = [alias.name for alias in aliases]
                    if name in (public_names(self.modules[source]) if "*" in names else names):
                        return self.find(source, name)
        return None

    def members_of(self, definition: ast.ClassDef) -> list[ast.stmt]:
        """Its own, after those of any base class that the page does not describe."""
        bases = {ast.unparse(base) for base in definition.bases}
        inherited = [
            member
            for module in self.modules.values()
            for name, base in definitions_in(module.body).items()
            if name in bases and name not in public_names(module)
            for member in base.body
        ]
        return inherited + definition.body

    def describe_class(self, definition: ast.ClassDef) -> Iterator[str]:
        name, members = definition.name, self.members_of(definition)
        methods = {one.name: one for one in members if isinstance(one, ast.FunctionDef)}
        yield f"### `{name}`"
        yield docstring_of(definition, name)
        if (constructor := methods.get("__init__")) and name not in MADE_BY_PITON:
            call = f"`{signature(name, constructor)}` makes one."
            yield f"{call} {ast.get_docstring(constructor) or ''}".rstrip()
        public = {key: one for key, one in methods.items() if is_public(key)}
        rows = [row_for(key, one) for key, one in public.items() if ast.get_docstring(one)]
        yield from table("member", rows)
        others = [
            key if is_property(one) else signature(key, one)
            for key, one in public.items()
            if not (ast.get_docstring(one) or key.startswith("_"))
        ]
        words = "Other members:" if rows else "Members:"
        yield from names_after(words, sorted({*others, *attributes_in(members)}))

    def describe_section(self, title: str, modules: list[str]) -> Iterator[str]:
        homes = {name: one for one in modules for name in public_names(self.modules[one])}
        rows, classes, constants, repeated = [], [], [], []
        for name in sorted(homes, key=str.lower):
            definition = self.find(homes[name], name)
            if definition is None:
                constants.append(name)
            elif definition.name != name:
                rows.append((name, f"Another name for `{definition.name}`."))
            elif definition in self.described:
                repeated.append(name)
            elif isinstance(definition, ast.FunctionDef):
                self.described.add(definition)
                rows.append(row_for(name, definition))
            else:
                classes.append(definition)
        yield f"## {title}"
        yield from table("function", rows)
        yield from names_after("Constants:", constants)
        yield from names_after("Also here, and described above:", repeated)
        for definition in classes:
            yield from self.describe_class(definition)

    def describe_submodule(self, name: str) -> Iterator[str]:
        yield from self.describe_section(f"`tf.{name}`", [name])
        at_top = [
            alias.name
            for one in self.modules["__init__"].body
            if isinstance(one, ast.ImportFrom) and one.module == name
            for alias in one.names
        ]
        yield from names_after("Also directly in `tf`:", at_top)


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    package = Path(sys.argv[1])
    modules = read_modules(package / "nd")
    placed = {*SUBMODULES, *(name for names in SECTIONS.values() for name in names)}
    for name, module in modules.items():
        if public_names(module) and name not in placed:
            sys.exit(f"error: {name}.py has public names; give it a section in {__file__}")
    page = Page(modules)
    paragraphs = [INTRODUCTION]
    for title, names in SECTIONS.items():
        paragraphs += page.describe_section(title, names)
    for name in SUBMODULES:
        paragraphs += page.describe_submodule(name)
    paragraphs += Page(read_modules(package)).describe_section("`piton.nn`", ["nn"])
    print(*paragraphs, sep="\n\n")


if __name__ == "__main__":
    main()
