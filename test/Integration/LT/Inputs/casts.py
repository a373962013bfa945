"""Every cast in every mode, against exact rational arithmetic."""

import functools
import math
from fractions import Fraction

import numpy as np
from cases import DTYPES, Suite, convert, width
from lanes import FORMS, Lanes

TARGETS = {
    "f32": ["f32", "f16", "bf16", "i16", "i32", "i64"],
    "f16": ["f32", "i8", "ui8", "i16", "i32"],
    "bf16": ["f32", "i32"],
    "i8": ["f16"],
    "ui8": ["f16"],
    "i16": ["f16", "f32"],
    "i32": ["f32", "i16", "i64"],
    "i64": ["f32", "i32"],
}
# Significant bits, and the exponents of the smallest and largest normal numbers.
FORMATS = {"f16": (11, -14, 15), "bf16": (8, -126, 127), "f32": (24, -126, 127)}
ROUNDERS = {
    "none": round,
    "rint": round,
    "floor": math.floor,
    "ceil": math.ceil,
    "trunc": math.trunc,
    "round": lambda x: math.trunc(x + Fraction(1 if x > 0 else -1, 2)),
    "odd": lambda x: math.floor(x) if math.floor(x) % 2 else math.ceil(x),
}


def modes(source, target):
    if (source, target) == ("f32", "f16"):
        return list(ROUNDERS)
    needs_mode = source == "f32" or (source, target) == ("i64", "f32")
    needs_mode |= source in FORMATS and target in ("i16", "i32")
    return ["rint", "floor", "ceil", "trunc", "round"] + ["none"] * (not needs_mode)


def cast_one(value, source, target, mode):
    if target not in FORMATS:
        limits = np.iinfo(DTYPES[target])
        if math.isfinite(value):
            value = ROUNDERS[mode](Fraction(value))
        return 0 if math.isnan(value) else max(limits.min, min(value, limits.max))
    if value == 0 or not math.isfinite(value):
        return value
    if source == target:
        return math.copysign(ROUNDERS[mode](Fraction(value)), value)
    digits, lowest, highest = FORMATS[target]
    exponent = abs(value).bit_length() if isinstance(value, int) else math.frexp(value)[1]
    step = Fraction(2) ** (max(exponent, lowest + 1) - digits)
    size = abs(ROUNDERS[mode](Fraction(value) / step) * step)
    return math.copysign(min(size, (2 - 2.0 ** (1 - digits)) * 2.0**highest), value)


@functools.cache
def hard_values(source, target):
    """Ties, range limits and subnormals of the target, each with its neighbours in the source."""
    marks = [0, 0.5, 1, 1.5, 2.5, 2**22 + 0.5, 2**23, 70000, 2**24 + 1, 2**32, 2**64]
    if target in FORMATS:
        digits, lowest, highest = FORMATS[target]
        tiniest = Fraction(2) ** (lowest + 1 - digits)
        marks += [tiniest * halves / 2 for halves in (1, 2, 3, 5, 2**digits - 1, 2**digits)]
        for exponent in (0, digits, 14, 30, 55, 62, highest):
            half = Fraction(2) ** (exponent - digits)
            marks += [half * (2**digits + odd) for odd in (1, 3, 2**digits - 2, 2**digits - 1)]
    else:
        top = np.iinfo(DTYPES[target]).max
        marks += [top + Fraction(halves, 2) for halves in range(-2, 5)]
    marks += [-mark for mark in marks]
    if source not in FORMATS:
        limits = np.iinfo(DTYPES[source])
        near = {
            int(mark) + step for mark in [*marks, limits.min, limits.max] for step in (-1, 0, 1)
        }
        return convert([n for n in sorted(near) if limits.min <= n <= limits.max], source)
    values = convert([*map(float, marks), -0.0, np.inf, -np.inf], source)
    patterns = values.view(f"u{values.itemsize}")
    step = 2**16 if source == "bf16" else 1
    # The neighbours of zero and infinity include NaNs with the fewest and the most bits set.
    return np.unique([patterns - step, patterns, patterns + step]).view(values.dtype)


def cast_all(values, source, target, mode):
    return [cast_one(value, source, target, mode) for value in values.tolist()]


def hard_cast(case, source, target, mode):
    values = np.concatenate([hard_values(source, target), case.plain(source, 20)])
    dst, src = case.destination(target, len(values)), case.tensor(source, values)
    case.emit("cast", [dst, src], f"round({mode})", case.clause("count", len(values)))
    dst.data[: len(values)] = cast_all(src.data[: len(values)], source, target, mode)


def cast_lanes(case, source, target, form):
    lanes = Lanes(case, form, [source, target])
    to, at = lanes.addresses(target), lanes.addresses(source)
    dst, src = case.destination(target, to.max() + 1), case.source(source, at.max() + 1)
    lanes.emit("cast", [dst, src], "round(rint)")
    dst.data[to] = cast_all(src.data[at], source, target, "rint")


def last_lane_alone(case, source, target):
    """LLVM can turn a narrowing store of one lane into a store of the wide type."""
    dst, src = case.destination(target, 96), case.source(source, 96)
    case.emit("cast", [dst, src], "round(rint)", case.clause("count", 65))
    dst.data[:65] = cast_all(src.data[:65], source, target, "rint")


suite = Suite()
for source, targets in TARGETS.items():
    for target in targets:
        suite.add(cast_lanes, source, target, forms=FORMS)
        if width(target) < width(source):
            suite.add(last_lane_alone, source, target, share=2)
        for mode in modes(source, target):
            suite.add(hard_cast, source, target, mode)
suite.run()
