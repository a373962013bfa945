"""The arguments that the accuracy sweep tries."""

import numpy as np

BATCH = 500_000


def special_values(format):
    info, eps = format.info, 2.0**-format.fraction_bits
    tiny, greatest = float(info.tiny), np.ldexp(2 - eps, info.maxexp - 1)
    sizes = [0, np.inf, np.nan, 0.5, 1, 1.5, 2, 3, 2 / eps - 1, 2 / eps, 1 - eps / 2, 1 + eps]
    sizes = np.array([*sizes, tiny * eps, tiny, greatest], format.dtype)
    return np.concatenate([sizes, -sizes])


def every_value(format):
    return format.from_bits(np.arange(2**16))


def random_bits(rng, format, count):
    return format.from_bits(rng.integers(0, 2**64, count, np.uint64))


def samples(rng, format, count):
    """Random bits, and numbers where results vary, where digits cancel, or where they overflow."""
    part, digits = count // 8, format.fraction_bits + 1
    moderate = np.exp2(rng.uniform(-8, 7, 2 * part))
    small = np.exp2(rng.uniform(-digits, 0, part // 2))
    near_overflow = np.log(format.info.max) * rng.uniform(0.95, 1.2, part // 2)
    quarter_turns = np.rint(np.exp2(rng.uniform(0, digits, part))) * (np.pi / 2)
    near_one = 1 + rng.uniform(-1, 1, part) * np.exp2(rng.uniform(-digits, 0, part))
    chosen = np.concatenate([moderate, small, near_overflow, quarter_turns, near_one])
    chosen = format.round(chosen * rng.choice([-1, 1], len(chosen)))
    return np.concatenate([random_bits(rng, format, count - len(chosen)), chosen])


def exponents(rng, format, bases):
    """Most random pairs overflow or vanish, so three exponents in four aim at a finite result."""
    lowest = format.info.minexp - format.fraction_bits - 2
    log_of_result = rng.uniform(lowest, format.info.maxexp + 1, len(bases))
    aimed = log_of_result / np.log2(np.abs(bases.astype(np.float64)))
    aimed = format.round(np.where(bases < 0, np.rint(aimed), aimed))
    return np.where(rng.random(len(bases)) < 0.75, aimed, random_bits(rng, format, len(bases)))


def batches(format, arity, count):
    """Yields lists of arguments. The special values join the first."""
    if format.is_half and arity == 1:
        yield [every_value(format)]
        return
    rng = np.random.default_rng(0)
    special = [grid.ravel() for grid in np.meshgrid(*[special_values(format)] * arity)]
    for start in range(0, count, BATCH):
        size = min(BATCH, count - start)
        if format.is_half:
            first = np.resize(every_value(format), max(size, 2**16))
        else:
            first = samples(rng, format, size)
        arguments = [first, exponents(rng, format, first)] if arity == 2 else [first]
        if start == 0:
            arguments = [np.concatenate(pair) for pair in zip(arguments, special, strict=True)]
        yield arguments
