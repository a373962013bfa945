"""Random index arithmetic in random loops: -O2 must fault exactly as -O0 does, or not at all."""

import random
import subprocess
import sys

OPS = [
    "addi",
    "addi",
    "subi",
    "muli",
    "muli",
    "minsi",
    "maxsi",
    "minui",
    "andi",
    "ori",
    "xori",
    "divsi",
    "remsi",
    "divui",
    "remui",
]
OPS += ["ceildivsi", "floordivsi", "ceildivui", "shli", "shrsi", "shrui"]
NUMBERS = [0, 1, 2, 3, 4, 8, 8, 16, 16, 24, 56, 64, -1, -8]
EXTREMES = [2**31, 2**32, 2**62, 2**63 - 1, -(2**63)]


def program(rng):
    lines, values = [], ["%n"]

    def define(text):
        lines.append(f"%v{len(lines)} = {text} : index")
        return f"%v{len(lines) - 1}"

    def constant(choices):
        return define(f"arith.constant {rng.choice(choices)}")

    def expression(depth):
        if depth == 0:
            return rng.choice(values[-3:])
        is_constant = rng.random() < 0.7
        right = constant(NUMBERS * 6 + EXTREMES) if is_constant else expression(depth - 1)
        return define(f"arith.{rng.choice(OPS)} {expression(depth - 1)}, {right}")

    loops = rng.choice([1, 1, 2])
    for level in range(loops):
        start, step = constant([0, 0, 8, 1, -8]), constant([1, 8, 8, 16, 3])
        end = constant([4, 8, 33, 64])
        if rng.random() < 0.3:
            end = define(f"arith.minsi {expression(1)}, {end}")
        lines.append(
            f"%last{level} = scf.for %i{level} = {start} to {end} step {step} "
            f"iter_args(%carried{level} = {start}) -> index {{"
        )
        values += [f"%carried{level}", f"%i{level}", f"%i{level}"]
    for _ in range(rng.choice([1, 2])):
        offset, count, part = expression(rng.choice([0, 1, 2])), expression(1), f"%p{len(lines)}"
        lines.append(f"{part} = lt.slice %t offset({offset}) : !whole -> !part")
        count = count if rng.random() < 0.4 else "8"
        lines.append(f"lt.adds {part}, {part}, %one count({count}) : !part, !part, f32")
    for _ in range(loops):
        lines.append(f"scf.yield {expression(1)} : index\n}}")
        del values[-3:]
    body = "\n".join(lines)
    return f"""!whole = !lt.tensor<512xf32, veccalc>
!part = !lt.tensor<?xf32, veccalc>
func.func @main(%n: index, %y: memref<512xf32> {{piton.out}}) {{
%one = arith.constant 1.0 : f32
%t = lt.alloc : !whole
lt.data_copy %t, %y count(512) : !whole, memref<512xf32>
{body}
lt.data_copy %y, %t count(512) : memref<512xf32>, !whole
return
}}"""


def outcome(text, argument, level):
    command = ["piton-run", "-", f"--input=index={argument}", level]
    done = subprocess.run(command, input=text, capture_output=True, text=True, timeout=60)
    return done.returncode, done.stdout, done.stderr


def main():
    faults, seeds = 0, range(int(sys.argv[1]))
    for seed in seeds:
        rng = random.Random(seed)
        text, argument = program(rng), rng.choice([0, 8, 16, 40, -8])
        plain, optimised = outcome(text, argument, "-O0"), outcome(text, argument, "-O2")
        assert plain == optimised and plain[0] in (0, 1), f"{seed}\n{text}\n{plain}\n{optimised}"
        faults += plain[0]
    assert 0 < faults < len(seeds)
    print(f"{len(seeds)} programs agree, {faults} of them on a fault")


main()
