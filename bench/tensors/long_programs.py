"""Programs of any number of ops, for measuring compile time."""

import random

INPUTS = ["--input=64x64xf32=random"] * 2


def fusable_chain(ops: int) -> str:
    """Each op works element by element on the result of the one before."""
    binary = [f"{name} @, %y" for name in ("add", "subtract", "multiply", "maximum")]
    return _program(ops, [*binary, "tanh @", "leaky_relu @"])


def unfusable_mix(ops: int) -> str:
    """Most ops need whole rows or columns of the result of the one before."""
    along_axes = ["softmax @ {axis = 0}", "softmax @", "cumsum @", "cumsum @ {axis = 1}"]
    return _program(ops, [*along_axes, "matmul %y, @", "transpose @", "add @, %y"])


def _program(ops: int, choices: list[str]) -> str:
    """In a choice, `@` stands for the result of the op before."""
    choose = random.Random(0)
    lines = ["!t = tensor<64x64xf32>", "func.func @main(%v0: !t, %y: !t) -> !t {"]
    for position in range(ops):
        op = choose.choice(choices).replace("@", f"%v{position}")
        operands = ", ".join(["!t"] * op.count("%"))
        lines.append(f"  %v{position + 1} = nd.{op} : ({operands}) -> !t")
    return "\n".join([*lines, f"  return %v{ops} : !t", "}", ""])
