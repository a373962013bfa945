import numpy as np
from nd_test import check_all, expect, of, sample


def pool(x, kernel, stride, padding, ceil_mode):
    starts = []
    for size, k, s, p in zip(x.shape[-2:], kernel, stride, padding, strict=True):
        count = (size + 2 * p - k + (s - 1) * ceil_mode) // s + 1
        starts.append([n * s - p for n in range(count) if n * s - p < size])
    height, width = x.shape[-2:]
    at = np.zeros((*x.shape[:-2], *map(len, starts)), "i8")
    for *plane, i, j in np.ndindex(at.shape):
        best, flat = None, x[tuple(plane)].ravel()
        for row in range(max(starts[0][i], 0), min(starts[0][i] + kernel[0], height)):
            for column in range(max(starts[1][j], 0), min(starts[1][j] + kernel[1], width)):
                here = row * width + column
                if best is None or flat[here] > flat[best] or np.isnan(flat[here]):
                    best = here
        at[(*plane, i, j)] = best
    planes = x.reshape(*x.shape[:-2], 1, height * width)
    return np.take_along_axis(planes, at, -1), at


def unpool(x, at, *plane):
    y = np.zeros_like(x, shape=(*x.shape[:-2], *plane))
    for place in np.ndindex(x.shape):
        y[place[:-2]].flat[at[place]] = x[place]
    return y


odd = sample("f32", 2, 2, 7, 9)
odd[0, 0], odd[0, 1, 1:3, 2:4] = -np.inf, np.nan
for x, kernel, stride, padding, ceil_mode in [
    (odd, (3, 2), (2, 1), (1, 1), False),
    (odd, (2, 2), (2, 2), (1, 1), True),
    (sample("ui8", 2, 6, 6), (3, 3), (2, 2), (0, 0), True),
    (np.full((1, 2, 2), -128, "i1"), (2, 2), (1, 1), (1, 1), False),
    (sample("bf16", 0, 4, 4), (1, 1), (3, 3), (0, 0), True),
]:
    answer = pool(x, kernel, stride, padding, ceil_mode)
    expect(
        "max_pool2d",
        x,
        kernel_size=kernel,
        stride=stride,
        padding=padding,
        ceil_mode=ceil_mode,
        gives=answer,
    )
x = sample("f16", 1, 5, 40)
values, at = pool(x, (2, 2), (2, 2), (0, 0), False)
expect("max_pool2d", x, kernel_size=[2], gives=(values, of("i32", at)))
expect("max_unpool2d", values, of("i32", at), kernel_size=[2], gives=unpool(values, at, 4, 40))

x, at = sample("ui8", 2, 3, 2, 2), abs(sample("i64", 2, 3, 2, 2)) % 4
for size in [2, 2], [6, 6], [3, 4, 5], [2, 3, 5, 4]:
    expect("max_unpool2d", x, at, size, kernel_size=[2], gives=unpool(x, at, *size[-2:]))
expect("max_unpool2d", x, at, [], kernel_size=[2], gives=unpool(x, at, 4, 4))
expect(
    "max_unpool2d",
    x,
    at,
    kernel_size=[3, 2],
    stride=[2, 3],
    padding=[1, 0],
    gives=unpool(x, at, 3, 5),
)
check_all()
