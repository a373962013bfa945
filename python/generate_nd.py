"""Usage: generate_nd.py RECORDS.json. Prints piton/nd/_regular.py.

RECORDS.json is what `llvm-tblgen --dump-json` makes of the `nd` dialect.
"""

import json
import re
import sys
import textwrap
from pathlib import Path
from typing import Any

HEAD = '''\
"""The ops that follow one pattern, as python/generate_nd.py makes them of their definitions."""

# fmt: off
from typing import Any

from ._dtypes import int64
from ._families import binary, reduction, unary, winner
from ._operators import primitive
'''
# TensorFlow's functions for these have other rules; see _math.py.
WRITTEN_BY_HAND = {"cast", "select", "pow"}
# TensorFlow's name for the operand, where it is not x.
RENAMED = {"relu": "features"}
CLASSES = {"F": "floats", "I": "integers", "C": "complex numbers", "B": "booleans"}


def docstring(op: dict[str, Any]) -> str:
    signature, _, note = op["description"].partition("\n\n")
    classes = re.search(r": ((?:[FICB]\b ?)+)", signature)
    takes = [CLASSES[letter] for letter in classes[1].split()] if classes else []
    listed = " or ".join(filter(None, [", ".join(takes[:-1]), *takes[-1:]]))
    note = re.sub(r"\b[FICB]\b", lambda letter: CLASSES[letter[0]], note.replace("Gives ix. ", ""))
    text = " ".join(f"{op['summary']}. {(takes and f'It takes {listed}.') or ''} {note}".split())
    return textwrap.fill(f'"""{text}"""', 100, initial_indent="    ", subsequent_indent="    ")


def function(op: dict[str, Any], kinds: list[str]) -> str:
    name = op["opName"]
    constant = ""
    if "Nd_ReductionOp" in kinds:
        parameters = "input_tensor: Any, axis: Any = None, keepdims: bool = False"
        call = f'reduction("{name}", input_tensor, axis, keepdims)'
    elif "Nd_ArgOp" in kinds:
        parameters = "input: Any, axis: Any = None, output_type: Any = int64"
        call = f'winner("{name}", input, axis, output_type)'
    else:
        is_binary = re.search(r", y\b", op["description"].partition("\n")[0])
        operands = ["x", "y"] if is_binary else [RENAMED.get(name, "x")]
        parameters = ", ".join(f"{operand}: Any" for operand in operands)
        constant = f'{name.upper()} = primitive("{name}")\n\n\n'
        call = f"{'binary' if is_binary else 'unary'}({name.upper()}, {', '.join(operands)})"
    head = f"def {name}({parameters}, name: str | None = None) -> Any:"
    if len(head) > 100:
        head = f"def {name}(\n    {parameters}, name: str | None = None\n) -> Any:"
    return f"{constant}{head}\n{docstring(op)}\n    return {call}\n"


def main() -> None:
    records = json.loads(Path(sys.argv[1]).read_text(encoding="utf-8"))
    families = ["Nd_ElementwiseOp", "Nd_TrueDivisionOp", "Nd_ReductionOp", "Nd_ArgOp"]
    ops = [records[name] for family in families for name in records["!instanceof"][family]]
    ops = [op for op in ops if op["opName"] not in WRITTEN_BY_HAND and "." not in op["opName"]]
    ops.sort(key=lambda op: op["opName"])
    names = " ".join(f'"{op["opName"]}",' for op in ops)
    listed = textwrap.fill(names, 100, initial_indent="    ", subsequent_indent="    ")
    functions = "\n\n".join(function(op, op["!superclasses"]) for op in ops)
    print(HEAD, f"__all__ = [\n{listed}\n]\n", functions, sep="\n", end="")


if __name__ == "__main__":
    main()
