"""Puts kernels that were read from C++ in the place of the `lt` kernels that they came from.

A `GM_ADDR` is bytes, which `nd.launch` does not pass. So each kernel gets its first signature back,
and casts those arguments to bytes itself.
"""

import re
import sys
from pathlib import Path

FUNCTION = re.compile(
    r"^  func\.func (?:private )?@(\w+)\((.*)\{\n((?:.*\n)*?)  \}\n", re.MULTILINE
)
PARAMETER = re.compile(r"(%[\w.$-]+): (memref<[^>]*>|\w+)( \{[^}]*\})?")
LOCATION = re.compile(r"^#loc.*\n| loc\((?:unknown|#loc)\)", re.MULTILINE)


def with_signature(kernel, model):
    parameters, casts = [], []
    pairs = zip(PARAMETER.findall(kernel[2]), PARAMETER.findall(model[2]), strict=True)
    for (name, given, _), (_, wanted, attributes) in pairs:
        if given != wanted:
            casts.append(f"    {name} = lt.reinterpret_cast {name}_typed : {wanted} -> {given}\n")
            name += "_typed"
        parameters.append(f"{name}: {wanted}{attributes}")
    head = f"  func.func private @{kernel[1]}({', '.join(parameters)}) {{\n"
    return "".join([head, *casts, kernel[3], "  }\n"])


def splice(generated, read_back):
    """Takes two modules as `piton-opt` prints them, the second after `--strip-debuginfo`."""
    read_back = LOCATION.sub("", read_back)
    kernels = {kernel[1]: kernel for kernel in FUNCTION.finditer(read_back)}

    def replaced(function):
        is_launched = re.search(rf"kernel = @{function[1]}\b", generated)
        return with_signature(kernels[function[1]], function) if is_launched else function[0]

    functions = FUNCTION.sub(replaced, generated).partition("\n")[2]
    return read_back.partition("\n")[0] + "\n" + functions


if __name__ == "__main__":
    generated, read_back, spliced = map(Path, sys.argv[1:])
    spliced.write_text(splice(generated.read_text(), read_back.read_text()))
