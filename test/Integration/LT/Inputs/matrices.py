"""matmul and softmax, on shapes that fill no vector or tile evenly."""

import numpy as np
from cases import FLOATS, Suite, per_block, round_up


def matmul(case, element, shape, form):
    m, n, k = shape
    a, b = (case.tensor(element, case.plain(element, size)) for size in (m * k, k * n))
    c = case.destination("f32", m * n + 3)
    bias = [case.tensor("f32", case.plain("f32", n))] if "bias" in form else []
    mode = "mode(accumulate)" if "accumulate" in form else ""
    case.emit("matmul", [c, a, b, *bias], case.clause("shape", *shape), mode)

    left = a.data[: m * k].reshape(m, k, 1).astype(np.float64)
    terms = [left * b.data[: k * n].reshape(1, k, n)]
    terms += [np.broadcast_to(row.data[:n], (m, 1, n)) for row in bias]
    terms += [c.data[: m * n].reshape(m, 1, n)] * bool(mode)
    terms = np.concatenate(terms, axis=1)
    c.data[: m * n] = terms.sum(axis=1).ravel()
    c.slack[: m * n] = (k + 2) * 2.0**-23 * np.abs(terms).sum(axis=1).ravel()


def softmax(case, element, columns, place):
    pitch = round_up(columns, per_block(element)) + case.pick(0, 1) * per_block(element)
    at = np.arange(9)[:, None] * pitch + np.arange(columns)
    values = np.full(at.max() + 1, np.nan)  # Reading between the rows would show.
    values[at] = case.rng.standard_normal(at.shape) * 4
    values[at[1]] += 1000
    values[at[2]] -= 1000
    values[at[3, -1]], values[at[4, 0]], values[at[5, -1]] = np.nan, np.inf, -np.inf
    values[at[6]] = -np.inf
    src = case.tensor(element, values, is_output=place == "in_place")
    dst = src if place == "in_place" else case.destination(element, len(values))
    clauses = [case.clause("shape", 9, columns), case.clause("pitch", pitch) * (pitch != columns)]
    case.emit("softmax", [dst, src], *clauses)

    rows = src.data[at].astype(np.float64)
    powers = np.exp(rows - rows.max(axis=1, keepdims=True))
    dst.data[at] = powers / powers.sum(axis=1, keepdims=True)
    if element == "f16":
        dst.slack[at] = 1.5 * np.spacing(dst.data[at]).astype(np.float64)
    else:
        dst.slack[at] = (columns + 128) * 2.0**-23 * dst.data[at] + 2.0**-126


suite = Suite()
for element in ("f16", "bf16", "f32"):
    for shape in ((1, 1, 1), (7, 19, 5), (13, 67, 33), (0, 5, 3)):
        suite.add(matmul, element, shape, forms=["plain", "bias", "accumulate", "bias_accumulate"])
for element in FLOATS:
    for columns in (1, 7, 64, 333):
        suite.add(softmax, element, columns, forms=["apart", "in_place"])
suite.run()
