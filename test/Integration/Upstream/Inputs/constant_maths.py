"""Maths on constants, where parts of each expansion fold, against the same on run-time values."""

import subprocess
import sys

UNARY = ["exp", "log", "sin", "cos", "tan", "tanh", "erf", "rsqrt", "round", "floor", "trunc"]
BITS = ["0x00000000", "0xBFC00000", "0x7F800000", "0x7FC00000", "0x00000001", "0x4E000000"]


def outputs(is_constant):
    lines, results = [], []
    for n, bits in enumerate(BITS):
        lines.append(f"%c{n} = arith.constant {bits} : f32")
        lines.append(f"%x{n} = arith.select %hide, %c{n}, %other : f32")
        x = f"%c{n}" if is_constant else f"%x{n}"
        calls = [f"math.{name} {x} : f32" for name in UNARY] + [f"math.powf {x}, {x} : f32"]
        for short in ("f16", "bf16"):
            lines.append(f"%{short}_{n} = arith.truncf {x} : f32 to {short}")
            calls.append(f"arith.extf %{short}_{n} : {short} to f32")
        for call in calls:
            results.append(f"%r{len(results)}")
            lines.append(f"{results[-1]} = {call}")
    lines += [f"vector.print {result} : f32" for result in results]
    program = "func.func @main(%hide: i1, %other: f32) {\n" + "\n".join(lines) + "\nreturn\n}"
    command = ["piton-run", "-", "--input=i1=1", "--input=f32=0", *sys.argv[1:]]
    return subprocess.check_output(command, input=program, text=True).split()


assert outputs(True) == outputs(False)
