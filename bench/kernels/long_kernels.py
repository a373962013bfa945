"""Kernels of any number of ops, for measuring compile time."""

import random

_FRAME = """\
!data = memref<1024xf32>
!t = !lt.tensor<1024xf32, veccalc>
func.func @main(%input: !data, %s: f32, %m: index, %r: index, %output: !data {{piton.out}}) {{
{start}
{body}
  lt.data_copy %output, %t0 count(1024) : !data, !t
  return
}}
"""
INPUTS = ["--input=1024xf32=random", "--input=f32=0.75", "--input=index=37", "--input=index=7"]


def _kernel(buffers: int, body: list[str]) -> str:
    start = [
        f"  %t{i} = lt.alloc : !t\n  lt.data_copy %t{i}, %input count(1024) : !t, !data"
        for i in range(buffers)
    ]
    return _FRAME.format(start="\n".join(start), body="\n".join(body))


def _op(choose: random.Random, target: int, source: int, other: int, lanes: str) -> str:
    if choose.random() < 0.5:
        name = choose.choice(["adds", "muls", "leaky_relu"])
        return f"  lt.{name} %t{target}, %t{source}, %s {lanes} : !t, !t, f32"
    name = choose.choice(["add", "sub", "mul", "max"])
    return f"  lt.{name} %t{target}, %t{source}, %t{other} {lanes} : !t, !t, !t"


def fusable_chain(ops: int) -> str:
    """Each op works on the result of the one before, over the same lanes."""
    choose = random.Random(0)
    return _kernel(2, [_op(choose, 0, 0, 1, "count(1024)") for _ in range(ops)])


def unfusable_mix(ops: int) -> str:
    """Each op reads the result of the one before with other strides, under a run-time mask."""
    choose = random.Random(0)
    body = []
    for left in reversed(range(ops)):
        op = _op(choose, left % 3, (left + 1) % 3, (left + 2) % 3, "{}")
        strides = "1, 2, 1, 8, 16, 8" if op.endswith("!t") else "1, 2, 8, 16"
        body.append(op.format(f"mask(%m) repeat(%r) strides({strides})"))
    return _kernel(3, body)
