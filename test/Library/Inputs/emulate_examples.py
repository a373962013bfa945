"""`emulate_examples.py EXAMPLES RUNTIME` runs every example on AArch64, against NumPy's answers.

It writes one C program that calls them all, and that prints the bytes of their outputs.
"""

import io
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
from example_answers import EXAMPLES

# For each example: its blocks, and the names of its arguments and of its outputs among its arrays.
# A `-` is an argument of static shape that starts as zeros.
CALLS = {
    "gelu_with_reference": (4, "x -", "y"),
    "launch_in_a_layer": (1, "x w", "y"),
    "layer_norm": (2, "x gamma beta blank", "y"),
    "leaky_relu": (1, "x -", "y"),
    "linear_regression": (1, "x y", "w b loss"),
    "matmul_leaky_relu": (2, "x w bias -", "y"),
    "max_unpool2d": (2, "pooled indices blank", "unpooled"),
    "ping_pong": (1, "x y blank", "z"),
    "pooling_autoencoder": (1, "x encoder decoder", "loss next_encoder next_decoder"),
    "ragged_sentences": (1, "words lengths weights", "scores padded"),
    "second_derivative": (1, "x", "first second"),
    "softmax": (1, "x -", "y"),
    "sparse_graph": (1, "edges weights features", "means"),
    "sum_across_blocks": (6, "x - -", "total"),
    "top_k": (1, "scores - -", "best where"),
    "two_layer_network": (1, "x labels w1 w2", "steps loss labels"),
    "vector_add": (3, "x y blank", "z"),
}
ARRAYS = EXAMPLES | {
    "gelu_with_reference": EXAMPLES["gelu"],
    "ping_pong": EXAMPLES["vector_add"],
    "leaky_relu": lambda _: {"x": np.float16([-2, 3] * 256), "y": np.float16([-0.2, 3] * 256)},
    "ragged_sentences": lambda _: {
        "words": np.int32([0, 2, 1, 3, 2, 3]),
        "lengths": np.int64([3, 1, 2]),
        "weights": np.float32([0.5, -1, 2, 4]),
        "scores": np.float32([0.5, 4, 3]),
        "padded": np.int32([[0, 2, 1], [3, -1, -1], [2, 3, -1]]),
    },
}


def call_in_c(name, header, blocks, inputs, answers):
    """A block of C that calls the example's first function, as its header describes it."""
    comment, function = re.search(r"/\* @(.*?)\*/\nint (\w+)", header, re.DOTALL).groups()
    lines, arguments, results, written = [], ["context"], [], []
    inputs = iter(inputs)
    for value, kind, sizes, remark in re.findall(r"(\w+): (\w+)<((?:[\d?]+x)*)\w+>(.*)", comment):
        sizes = sizes.split("x")[:-1]
        open_axes = [axis for axis, size in enumerate(sizes) if size == "?"]
        if value.startswith("result"):
            lines.append(f"void *{value};")
            arguments += [f"(void *)&{value}"] + ["&(int64_t){0}"] * len(open_axes)
            results.append(value)
            continue
        array = next(inputs)
        if array is None:
            array = np.zeros([int(size) for size in sizes], np.float64)
        shape = [array.size] if kind == "memref" else array.shape
        contents = ",".join(map(str, array.tobytes()))
        lines.append(f"static _Alignas(8) unsigned char {value}[] = {{{contents}}};")
        arguments += [f"(void *){value}"] + [str(shape[axis]) for axis in open_axes]
        if "an output" in remark:
            written.append(value)
    lines += [
        f"{name}_context *context = {name}_create();",
        f"{name}_set_blocks(context, {blocks});",
        f"if ({function}({', '.join(arguments)})) return fputs({name}_error(context), stderr), 1;",
    ]
    for value, answer in zip(results + written, answers, strict=True):
        lines.append(f"fwrite({value}, 1, {answer.nbytes}, stdout);")
    return "\n".join(["{", *lines, "}"])


def main(folder, runtime):
    assert set(CALLS) == {path.stem for path in folder.glob("*.mlir")}, "CALLS lacks an example"
    includes, calls, expected = ["#include <stdio.h>"], [], []
    for name, (blocks, inputs, outputs) in CALLS.items():
        flags = ["--triple=aarch64-linux-gnu", "--emit=obj", f"-o={name}.o", f"--header={name}.h"]
        subprocess.run(["piton-compile", folder / f"{name}.mlir", *flags], check=True)
        arrays = ARRAYS[name](np.random.default_rng(0))
        answers = [arrays[output] for output in outputs.split()]
        header = Path(f"{name}.h").read_text()
        includes.append(f'#include "{name}.h"')
        calls.append(call_in_c(name, header, blocks, map(arrays.get, inputs.split()), answers))
        expected += [(name, answer) for answer in answers]
    Path("examples.c").write_text("\n".join([*includes, "int main(void) {", *calls, "}\n"]))
    objects = [f"{name}.o" for name in CALLS]
    link = ["aarch64-linux-gnu-gcc", "examples.c", *objects, runtime, "-lstdc++", "-lm"]
    subprocess.run([*link, "-o", "examples"], check=True)

    printed = io.BytesIO(subprocess.check_output(["qemu-aarch64", "examples"]))
    for name, answer in expected:
        actual = np.frombuffer(printed.read(answer.nbytes), answer.dtype)
        tolerance = {2: 1e-3, 4: 1e-5, 8: 1e-12}[answer.itemsize]
        np.testing.assert_allclose(actual, answer.ravel(), tolerance, tolerance, err_msg=name)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2])
