"""Runs a program with upstream's own tools, which lower it by `--convert-linalg-to-loops`."""

import shutil
import subprocess
import tempfile
from pathlib import Path

import numpy as np
from linalg_test import element_of

PASSES = [
    "--transform-interpreter",
    "--test-transform-dialect-erase-schedule",
    "--one-shot-bufferize=bufferize-function-boundaries",
    "--convert-linalg-to-loops",
    "--memref-expand",
    "--expand-strided-metadata",
    "--lower-affine",
    "--arith-expand",
    "--convert-scf-to-cf",
    "--convert-to-llvm",
    "--reconcile-unrealized-casts",
]

# Only the transform dialect lowers these two ops.
LOWER_PACKS = """
!any = !transform.any_op
!pack = !transform.op<"linalg.pack">
!unpack = !transform.op<"linalg.unpack">
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !any {transform.readonly}) {
    %packs = transform.structured.match ops{["linalg.pack"]} in %root : (!any) -> !pack
    transform.structured.lower_pack %packs {lowerPadLikeWithInsertSlice = false} : (!pack) ->
      (!transform.op<"tensor.pad">, !transform.op<"tensor.expand_shape">,
       !transform.op<"linalg.transpose">)
    %unpacks = transform.structured.match ops{["linalg.unpack"]} in %root : (!any) -> !unpack
    transform.structured.lower_unpack %unpacks {lowerUnpadLikeWithExtractSlice = false}
      : (!unpack) -> (!transform.op<"tensor.empty">, !transform.op<"linalg.transpose">,
       !transform.op<"tensor.collapse_shape">, !transform.op<"tensor.extract_slice">)
    transform.yield
  }
}
"""


class UpstreamError(Exception):
    """One of upstream's tools failed."""


def static_type(kind, value):
    sizes = "".join(f"{size}x" for size in value.array.shape)
    return f"{kind}<{sizes}{element_of(value.array.dtype)}>"


def transfer(function, descriptor, value):
    """Calls libc's `read` or `write` on the bytes of a value's buffer."""
    name, memref = value.name, static_type("memref", value)
    return [
        f"{name}_at = memref.extract_aligned_pointer_as_index {name}_buffer : {memref} -> index",
        f"{name}_bytes = arith.constant {value.array.nbytes} : index",
        f"{name}_file = arith.constant {descriptor} : i32",
        f"call @{function}({name}_file, {name}_at, {name}_bytes) : (i32, index, index) -> index",
    ]


def caller(arguments, results):
    """A function that reads the arguments from standard input, and writes the results."""
    lines = [f"func.func private @{name}(i32, index, index) -> index" for name in ("read", "write")]
    lines.append("func.func @start() {")
    for value in [*arguments, *results]:
        lines.append(f"{value.name}_buffer = memref.alloc() : {static_type('memref', value)}")
    for value in arguments:
        name, memref, tensor = (
            value.name,
            static_type("memref", value),
            static_type("tensor", value),
        )
        lines += transfer("read", 0, value)
        lines += [
            f"{name}_fixed = bufferization.to_tensor {name}_buffer restrict : {memref} to {tensor}",
            f"{name} = tensor.cast {name}_fixed : {tensor} to {value.type}",
        ]
    names, types = (
        [", ".join(getattr(value, field) for value in values) for values in (arguments, results)]
        for field in ("name", "type")
    )
    lines.append(f"{names[1]} = call @main({names[0]}) : ({types[0]}) -> ({types[1]})")
    for value in results:
        name, memref, tensor = (
            value.name,
            static_type("memref", value),
            static_type("tensor", value),
        )
        lines += [
            f"{name}_fixed = tensor.cast {name} : {value.type} to {tensor}",
            f"bufferization.materialize_in_destination {name}_fixed in writable {name}_buffer"
            f" : ({tensor}, {memref}) -> ()",
        ]
        lines += transfer("write", 1, value)
    return "\n".join([*lines, "return", "}"])


def output_of(command, **streams):
    done = subprocess.run(command, capture_output=True, check=False, **streams)
    if done.returncode != 0:
        raise UpstreamError(f"{command[0]}: {done.stderr.decode()[:500]}")
    return done.stdout


def reference(program, results):
    """Gives an array for each result."""
    text = LOWER_PACKS + program.text(results) + caller(program.arguments, results)
    runner = Path(shutil.which("mlir-runner")).resolve()
    library = runner.parents[1] / "lib" / "libmlir_c_runner_utils.so"
    with tempfile.TemporaryDirectory() as folder:
        lowered, inputs = Path(folder) / "lowered.mlir", Path(folder) / "inputs"
        output_of(["mlir-opt", *PASSES, "-o", lowered], input=text.encode())
        inputs.write_bytes(b"".join(value.array.tobytes() for value in program.arguments))
        with inputs.open("rb") as stream:
            options = ["-e=start", "--entry-point-result=void", f"--shared-libs={library}"]
            data = output_of([runner, lowered, *options], stdin=stream)
    arrays, start = [], 0
    for like in (value.array for value in results):
        array = np.frombuffer(data, like.dtype, like.size, start).reshape(like.shape)
        # LLVM defines only the lowest bit of a stored `i1`.
        arrays.append(np.asarray(array.view("u1") & 1 == 1) if like.dtype == bool else array)
        start += like.nbytes
    return arrays
