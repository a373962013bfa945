import numpy as np
from nd_test import (
    DTYPES,
    INTEGERS,
    Constant,
    Program,
    check_all,
    evaluate,
    expect,
    expect_fault,
    of,
    op,
)

ROTATIONS = [13, 15, 26, 6, 17, 29, 16, 24]
WORD = 2**32 - 1


def threefry(key, counter):
    """The key, the counter and the result are pairs of 32-bit words, held in uint64."""
    keys = [*key, key[0] ^ key[1] ^ 0x1BD11BDA]
    a, b = ((np.array(counter[at], "u8", ndmin=1) + keys[at]) & WORD for at in (0, 1))
    for done in range(1, 21):
        places = ROTATIONS[(done - 1) % 8]
        a = (a + b) & WORD
        b = ((b << places | b >> (32 - places)) & WORD) ^ a
        if done % 4 == 0:
            a = (a + keys[done // 4 % 3]) & WORD
            b = (b + keys[(done // 4 + 1) % 3] + done // 4) & WORD
    return a, b


# Random123's known answers.
for key, counter, answer in [
    ((0, 0), (0, 0), (0x6B200159, 0x99BA4EFE)),
    ((WORD, WORD), (WORD, WORD), (0x1CB996FC, 0xBB002BE7)),
    ((0x13198A2E, 0x03707344), (0x243F6A88, 0x85A308D3), (0xC4923A9C, 0x483DF7A0)),
]:
    assert tuple(word.item() for word in threefry(key, counter)) == answer


def bits(shape, seed):
    """The hash of the seed is the key, and an element's position is the counter."""
    key = threefry(*((int(entry) & WORD, int(entry) >> 32 & WORD) for entry in seed))
    low, high = threefry([word.item() for word in key], (np.arange(np.prod(shape, dtype=int)), 0))
    return (high << 32 | low).reshape(shape)


def uniform(element, shape, seed):
    kept = {"f16": 10, "bf16": 7, "f32": 23, "f64": 52}[element]
    return of(element, (bits(shape, seed) >> np.uint64(64 - kept)) / 2.0**kept)


def integers(element, shape, seed, low, high):
    draws = [low + (one * (high - low) >> 64) for one in bits(shape, seed).ravel().tolist()]
    return np.array(draws, DTYPES[element]).reshape(shape)


def normal(shape, seed):
    draws = bits(shape, seed)
    radius, angle = (((word >> 1) + 0.5) / 2**31 for word in (draws >> 32, draws & WORD))
    return np.sqrt(-2 * np.log(radius)) * np.cos(2 * np.pi * angle)


# A list is a constant in the static form, and so the key is hashed while compiling.
SEED = [-(2**62) - 5, 2**40 + 7]
for element in "f16", "bf16", "f32", "f64":
    expect("random_uniform", [3, 37], SEED, gives=uniform(element, [3, 37], SEED))
for shape, seed in ([], [0, 0]), ([2, 0], SEED), ([5], of("i32", [-1, 9])):
    expect("random_uniform", shape, seed, gives=uniform("f32", shape, seed))

bounds = [(one, np.iinfo(DTYPES[one]).min, np.iinfo(DTYPES[one]).max) for one in INTEGERS]
bounds += [("ui8", 200, 203), ("i32", -7, -6), ("i64", -3, 2**33)]
for element, low, high in bounds:
    wanted = integers(element, [37], SEED, low, high)
    expect("random_uniform", [37], SEED, of(element, low), of(element, high), gives=wanted)
    if element in ("i64", "ui8"):
        ends = [Constant(of(element, end)) for end in (low, high)]
        expect("random_uniform", [37], SEED, *ends, gives=wanted)

TOLERANCES = {"f16": 2e-3, "bf16": 2e-2, "f32": 2e-5, "f64": 1e-13}
draws = [op("random_normal", [999], SEED, result=f"999x{element}") for element in TOLERANCES]
for form, level in ("static", "-O2"), ("dynamic", "-O0"):
    for got, atol in zip(
        evaluate(*draws, form=form, level=level), TOLERANCES.values(), strict=True
    ):
        np.testing.assert_allclose(got, normal([999], SEED), rtol=0, atol=atol)

large, program = [301, 1001], Program("dynamic")
for name in "random_uniform", "random_normal":
    program.add(op(name, large, SEED, result="301x1001xf32"))
first, *others = (program.run(flag) for flag in ("--threads=1", "--threads=3", "-O0"))
np.testing.assert_array_equal(first[0], uniform("f32", large, SEED))
for other in others:
    np.testing.assert_array_equal(other, first)

expect("straight_through", of("f16", [1, 2]), of("f16", [3, 4]), gives=of("f16", [1, 2]))

three = np.int32(3)
expect_fault("random_uniform", [2], SEED, three, three, result="2xi32", says="from 3 to below 3")
expect_fault("random_normal", [-1], SEED, result="?xf32", says="-1")
expect_fault("random_normal", [1], of("i64", [1, 2, 3]), result="1xf32", says="seed")
expect_fault("straight_through", np.ones(2), np.ones(3), result="2xf64", says="shape")
check_all()
