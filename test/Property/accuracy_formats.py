"""The float formats, and how far a result in one of them is from the exact value."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Format:
    name: str
    # What holds it in NumPy, and what holds a reference for it.
    dtype: type
    wide: type
    fraction_bits: int

    @property
    def info(self):
        return np.finfo(self.dtype)

    @property
    def unused_bits(self):
        return self.info.nmant - self.fraction_bits

    @property
    def is_half(self):
        return 8 * np.dtype(self.dtype).itemsize - self.unused_bits == 16

    def ulp_exponent(self, exact):
        size = np.clip(np.abs(exact), self.info.tiny, self.info.max)
        return np.frexp(size)[1] - 1 - self.fraction_bits

    def round(self, values):
        if not self.unused_bits:
            return values.astype(self.dtype)
        exponent = self.ulp_exponent(values)
        return np.ldexp(np.rint(np.ldexp(values, -exponent)), exponent).astype(self.dtype)

    def from_bits(self, bits):
        unsigned = f"u{np.dtype(self.dtype).itemsize}"
        return (bits.astype(unsigned) << self.unused_bits).view(self.dtype)

    def error(self, actual, exact):
        """In ULP of `exact`. Infinity counts as the number after the largest one."""
        top = np.ldexp(self.wide(1), self.info.maxexp)
        distance = np.abs(np.clip(actual.astype(self.wide), -top, top) - np.clip(exact, -top, top))
        error = np.ldexp(distance, -self.ulp_exponent(exact))
        return np.where(
            np.isnan(error), np.where(np.isnan(actual) & np.isnan(exact), 0, np.inf), error
        )

    def steps(self, first, second):
        """How many floats apart two of the same sign are."""
        first, second = (np.abs(x).view(f"i{x.itemsize}") for x in (first, second))
        return np.abs(first - second) >> self.unused_bits


F16 = Format("f16", np.float16, np.float64, 10)
BF16 = Format("bf16", np.float32, np.float64, 7)
F32 = Format("f32", np.float32, np.float64, 23)
F64 = Format("f64", np.float64, np.longdouble, 52)
