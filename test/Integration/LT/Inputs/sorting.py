"""sort32 and mrg_sort, on scores with many ties."""

import numpy as np
from cases import FLOATS, Suite, bits, convert, width

SCORES = [np.nan, -np.nan, np.inf, -np.inf, 0.0, -0.0, 1, 1.5, -1, -2.25, 6e-8, -6e-8]


def ranking(scores):
    """NaN first, then falling scores; the sort is stable."""
    return np.lexsort([np.where(np.isnan(scores), 0, -scores), ~np.isnan(scores)])


def records(scores, indices):
    words = np.stack([bits(scores).astype(np.uint32), bits(indices)], axis=1)
    return words.ravel().view(scores.dtype)


def tied_scores(case, element, size):
    tied = case.rng.choice(convert(SCORES, element), size)
    return np.where(case.rng.random(size) < 0.7, tied, case.plain(element, size))


def sort32(case, element, index_element, repeats):
    case.keeps_nan_bits = True
    scores = case.tensor(element, tied_scores(case, element, 32 * repeats))
    indices = case.source(index_element, 32 * repeats)
    dst = case.destination(element, 256 * repeats // width(element))
    case.emit("sort32", [dst, scores, indices], case.clause("repeat", repeats))
    order = np.concatenate(
        [32 * r + ranking(row) for r, row in enumerate(scores.data.reshape(-1, 32))]
    )
    dst.data[:] = records(scores.data[order], indices.data[order])


def mrg_sort(case, element, lengths, repeats):
    """Each list is a view into one buffer. Merging sorted lists is sorting them stably."""
    case.keeps_nan_bits = True
    per_record, starts = 8 // width(element), np.cumsum([0, *lengths])
    lists, merged = [], []
    for _ in range(repeats):
        parts = [tied_scores(case, element, length) for length in lengths]
        scores = np.concatenate([part[ranking(part)] for part in parts])
        indices, order = case.plain("ui32", len(scores)), ranking(scores)
        lists.append(records(scores, indices))
        merged.append(records(scores[order], indices[order]))
    size = repeats * starts[-1] * per_record
    src, dst = case.tensor(element, np.concatenate(lists)), case.destination(element, size)
    views = [case.slice(src, start, size - start) for start in starts[:-1] * per_record]
    repeat = case.clause("repeat", repeats) if repeats > 1 else ""
    case.emit("mrg_sort", [dst, *views], case.clause("lengths", *lengths), repeat)
    dst.data[:size] = np.concatenate(merged)


suite = Suite()
for element in FLOATS:
    suite.add(sort32, element, "ui32", 1)
    suite.add(sort32, element, "i32", 5)
    for lengths in ((32, 32), (5, 0, 19), (1, 40, 7, 13), (9, 3, 2, 0)):
        suite.add(mrg_sort, element, lengths, forms=[1, 3])
suite.run()
