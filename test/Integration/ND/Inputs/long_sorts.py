"""Checks sort, argsort and top_k against NumPy. The arguments are flags for piton-run."""

import itertools
import sys

import numpy as np
from nd_test import of, random
from piton_test import run

ELEMENTS = ["f32", "f64", "i32", "i64"]
KINDS = ["random", "ties", "limits", "rising", "falling", "constant", "highest", "lowest", "pipe"]
RESULTS = ["sort", "descending sort", "top_k", "argsort", "descending argsort", "top_k's indices"]

# Cuts the next matrix from `%x` for each line of the plan, and joins the results of each op.
PROGRAM = """
!i = tensor<i64>
!v = tensor<?xELEMENT>
!m = tensor<?x?xELEMENT>
!p = tensor<?xi64>
!pm = tensor<?x?xi64>

func.func @main(%x: !v, %ends: !p, %shapes: tensor<?x2xi64>, %ks: !p) -> (!v, !v, !v, !p, !p, !p) {
  %flat = arith.constant dense<-1> : tensor<1xi64>
  %v = nd.strided_slice %x {index = ":0"} : (!v) -> !v
  %p = nd.cast %v : (!v) -> !p
  %all:6 = nd.foldl %ends, %shapes, %ks, %v, %v, %v, %p, %p, %p ({
  ^bb0(%old0: !v, %old1: !v, %old2: !v, %old3: !p, %old4: !p, %old5: !p,
       %end: !i, %shape: tensor<2xi64>, %k: !i):
    %start = nd.size %old0 : (!v) -> !i
    %piece = nd.strided_slice %x, %start, %end {index = "?:?"} : (!v, !i, !i) -> !v
    %rows = nd.reshape %piece, %shape : (!v, tensor<2xi64>) -> !m
    %got0 = nd.sort %rows : (!m) -> !m
    %got1 = nd.sort %rows {direction = "DESCENDING"} : (!m) -> !m
    %got3 = nd.argsort %rows : (!m) -> !pm
    %got4 = nd.argsort %rows {direction = "DESCENDING"} : (!m) -> !pm
    %got2, %got5 = nd.top_k %rows, %k : (!m, !i) -> (!m, !pm)
    JOINS
    nd.yield %new0, %new1, %new2, %new3, %new4, %new5 : !v, !v, !v, !p, !p, !p
  }) {num_elems = 3} : (!p, tensor<?x2xi64>, !p, !v, !v, !v, !p, !p, !p) -> (!v, !v, !v, !p, !p, !p)
  return %all#0, %all#1, %all#2, %all#3, %all#4, %all#5 : !v, !v, !v, !p, !p, !p
}
"""
JOINS = "".join(
    f"""
    %flat{n} = nd.reshape %got{n}, %flat : ({matrix}, tensor<1xi64>) -> {vector}
    %new{n} = nd.concat %old{n}, %flat{n} {{axis = 0}} : ({vector}, {vector}) -> {vector}"""
    for n, (matrix, vector) in enumerate([("!m", "!v")] * 3 + [("!pm", "!p")] * 3)
)


def make_row(element, kind, length):
    dtype = of(element, 0).dtype
    if dtype.kind == "f":
        info = np.finfo(dtype)
        sizes = [0, info.smallest_subnormal, 1, info.max, np.inf, np.nan]
        limits = of(element, [-size for size in map(float, sizes)] + sizes)
        lowest, highest = -np.inf, np.nan
    else:
        lowest, highest = np.iinfo(dtype).min, np.iinfo(dtype).max
        limits = of(element, [lowest, lowest + 1, -1, 0, 1, highest - 1, highest])
    if kind == "limits":
        return random.choice(limits, length)
    if kind == "ties":
        return of(element, random.integers(-3, 4, length))
    if kind == "constant":
        return np.full(length, 7, dtype)
    if kind == "pipe":
        return of(element, abs(np.arange(length) - length // 2))
    row = np.frombuffer(random.bytes(length * dtype.itemsize), dtype).copy()
    if kind in ("highest", "lowest"):
        row[random.random(length) < 0.8] = highest if kind == "highest" else lowest
    if kind in ("rising", "falling"):
        row = np.sort(row)[:: 1 if kind == "rising" else -1]
    return row


def make_plan():
    """Each matrix's kinds of row, their length, and k. Threads share a row only if it is alone."""
    kinds = itertools.cycle(KINDS)
    plan = [(["random", next(kinds)], n, random.integers(n + 1)) for n in range(1, 301)]
    plan += [(KINDS, 1031, k) for k in (1, 16, 17, 128, 129, 1030)]
    plan += [([kind], 17011, k) for kind, k in zip(KINDS, itertools.cycle([5, 9000, 17011]))]
    return [*plan, (["random"], 200000, 100)]


def answers(x, k):
    up = np.argsort(x, kind="stable")
    down = x.shape[1] - 1 - np.argsort(x[:, ::-1], kind="stable")[:, ::-1]
    orders = [up, down, down[:, :k]]
    return [np.take_along_axis(x, order, 1) for order in orders] + orders


def wrong_answers(element):
    plan = make_plan()
    matrices = [np.stack([make_row(element, kind, n) for kind in kinds]) for kinds, n, _ in plan]
    inputs = [
        np.concatenate(matrices, axis=None),
        np.cumsum([x.size for x in matrices]),
        np.array([x.shape for x in matrices]),
        np.array([k for *_, k in plan]),
    ]
    source = PROGRAM.replace("ELEMENT", element).replace("JOINS", JOINS)
    rest = run(source, inputs, len(RESULTS), sys.argv[1:])
    for x, (kinds, length, k) in zip(matrices, plan, strict=True):
        for n, wanted in enumerate(answers(x, k)):
            got, rest[n] = rest[n][: wanted.size], rest[n][wanted.size :]
            if not np.array_equal(got, wanted.ravel(), equal_nan=True):
                yield f"{RESULTS[n]} is wrong for {element} rows {kinds} of {length}, k = {k}"


sys.exit("\n".join(text for element in ELEMENTS for text in wrong_answers(element)) or None)
