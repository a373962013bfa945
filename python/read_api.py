"""What list_lt.py and list_nd.py share.

It reads a package's sources without importing them, so it needs no built module.
"""

import ast
import sys
from pathlib import Path

Definition = ast.FunctionDef | ast.ClassDef


def read_modules(folder: Path) -> dict[str, ast.Module]:
    files = sorted(folder.glob("*.py"))
    return {file.stem: ast.parse(file.read_text(encoding="utf-8")) for file in files}


def definitions_in(body: list[ast.stmt]) -> dict[str, Definition]:
    """Of a function with overloads, it gives the definition that follows them."""
    return {one.name: one for one in body if isinstance(one, Definition)}


def assigned_by(statement: ast.stmt) -> list[str]:
    targets = statement.targets if isinstance(statement, ast.Assign) else []
    return [node.id for one in targets for node in ast.walk(one) if isinstance(node, ast.Name)]


def public_names(module: ast.Module) -> list[str]:
    for statement in module.body:
        if isinstance(statement, ast.Assign) and assigned_by(statement) == ["__all__"]:
            return list(ast.literal_eval(statement.value))
    return []


def declared(name: str, kind: ast.expr | None, default: ast.expr | None) -> str:
    text = name + (f": {ast.unparse(kind)}" if kind else "")
    if isinstance(default, ast.Call) and isinstance(default.keywords[0].value, ast.Lambda):
        default = default.keywords[0].value.body  # field(default_factory=lambda: ...)
    return text + (f" = {ast.unparse(default)}" if default else "")


def parameters_of(function: ast.FunctionDef) -> list[str]:
    given = function.args
    positional = given.posonlyargs + given.args
    defaults = [None] * (len(positional) - len(given.defaults)) + given.defaults
    texts = [
        declared(one.arg, one.annotation, default)
        for one, default in zip(positional, defaults, strict=True)
        if one.arg not in ("self", "cls")
    ]
    if given.vararg:
        texts.append(declared(f"*{given.vararg.arg}", given.vararg.annotation, None))
    elif given.kwonlyargs:
        texts.append("*")
    for one, default in zip(given.kwonlyargs, given.kw_defaults, strict=True):
        texts.append(declared(one.arg, one.annotation, default))
    if given.kwarg:
        texts.append(declared(f"**{given.kwarg.arg}", given.kwarg.annotation, None))
    return texts


def is_public(member: str) -> bool:
    return not member.startswith("_") or member in ("__call__", "__getitem__")


def is_property(function: ast.FunctionDef) -> bool:
    return "property" in map(ast.unparse, function.decorator_list)


def docstring_of(definition: Definition, name: str) -> str:
    if not (docstring := ast.get_docstring(definition)):
        sys.exit(f"error: {name} is public, and so needs a docstring")
    return docstring


def listed(names: list[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)
