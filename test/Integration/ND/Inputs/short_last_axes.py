"""Checks kernels that interleave their last axis. The arguments are flags for piton-run."""

import sys

import numpy as np
from nd_test import agree, element_of, of, sample, type_of
from piton_test import run

inputs, arguments, lines, results = [], [], [], []


def written(array, is_dynamic):
    """Only a last axis of static size is interleaved, so only the longer axes become ?."""
    sizes = ["?" if is_dynamic and size > 4 else size for size in array.shape]
    return f"tensor<{''.join(f'{size}x' for size in sizes)}{element_of(array)}>"


def argument(array, is_dynamic=False):
    value = f"%a{len(inputs)}", written(array, is_dynamic)
    inputs.append(array)
    arguments.append(": ".join(value))
    return value


def constant(values):
    array, name = np.array(values), f"%c{len(lines)}"
    lines.append(f"{name} = arith.constant dense<{values}> : {type_of(array)}")
    return name, type_of(array)


def emit(name, *operands, gives, attributes="", is_returned=True):
    names, types = (", ".join(part) for part in zip(*operands, strict=True))
    value = f"%r{len(lines)}", written(gives, "?" in types)
    lines.append(f"{value[0]} = nd.{name} {names} {{{attributes}}} : ({types}) -> {value[1]}")
    if is_returned:
        results.append((*value, gives, lines[-1]))
    return value


def transpose(x, perm, is_dynamic=False, **options):
    attributes = f"perm = array<i64: {', '.join(map(str, perm))}>"
    value = argument(x, is_dynamic)
    return emit("transpose", value, gives=x.transpose(perm), attributes=attributes, **options)


# NCHW to NHWC, in every width of element.
for element, channels in ("i1", 3), ("i8", 3), ("ui8", 4), ("f16", 3), ("bf16", 2), ("f64", 3):
    transpose(sample(element, 2, channels, 7, 19), [0, 2, 3, 1])
for element, channels, height in ("i16", 4, 5), ("f32", 3, 131), ("i64", 2, 9), ("f32", 3, 0):
    transpose(sample(element, 2, channels, height, 67), [0, 2, 3, 1], is_dynamic=True)
transpose(sample("complex<f32>", 37, 21), [1, 0])

# Pixel shuffles.
for element, factor, height, width in ("f32", 2, 45, 37), ("i8", 3, 5, 71), ("f64", 4, 3, 17):
    x, perm = sample(element, 2, factor, factor, height, width), [0, 3, 1, 4, 2]
    moved = transpose(x, perm, is_returned=False)
    shape = [2, height * factor, width * factor]
    emit("reshape", moved, constant(shape), gives=x.transpose(perm).reshape(shape))

# A bias, a scale for each row, and outputs of several widths from one kernel.
for rows, ways, is_dynamic in (17, 2, False), (1025, 4, False), (5, 3, True), (70001, 3, True):
    x, bias, scale = sample("f32", rows, ways), sample("f32", ways), sample("f32", rows, 1)
    total = emit("add", argument(x, is_dynamic), argument(bias), gives=x + bias)
    emit("less", total, argument(scale, is_dynamic), gives=x + bias < scale)
    emit("cast", total, gives=of("f64", x + bias))
    emit("cast", total, gives=of("i16", x + bias))

x, rows = sample("i32", 531, 3), sample("i64", 1033) + 9
emit("strided_slice", argument(x), gives=x[::-1, ::-1], attributes='index = "::-1, ::-1"')
emit("strided_slice", argument(x, True), gives=x[1::2, 1:], attributes='index = "1::2, 1:"')
emit("gather", argument(x), argument(rows, True), gives=x[rows])
hot = of("f32", rows[:, None] == np.arange(4))
emit("one_hot", argument(rows), constant(4), gives=hot)

names, types, *_ = zip(*results, strict=True)
head = f"func.func @main({', '.join(arguments)}) -> ({', '.join(types)}) {{"
source = "\n".join([head, *lines, f"return {', '.join(names)} : {', '.join(types)}", "}"])
outputs = run(source, inputs, len(results), ["--guard-pages", "--threads=3", *sys.argv[1:]])
wrong = [
    f"{line}\ngave {got!r}\nnot {wanted!r}"
    for got, (*_, wanted, line) in zip(outputs, results, strict=True)
    if not agree(got, wanted, 0, False)
]
sys.exit("\n\n".join(wrong) or None)
