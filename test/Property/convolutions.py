"""Runs generated networks of convolutions, with the layers that come between them, against NumPy.

Program number N depends on N alone, so `--seed N --programs 1 --save DIR` writes a failing one out.
It is not shrunk.
"""

import math
import sys
from dataclasses import dataclass

import numpy as np
from linalg_named import WINDOWS, is_quantized
from linalg_test import Value
from model_builder import ModelBuilder, slide, sliding
from model_runs import main

CHANNELS = [1, 2, 3, 4, 8, 8, 9, 12, 16, 16, 17, 24, 32]
# Enough for Winograd's way.
MANY_CHANNELS = [32, 32, 33, 40, 48, 64, 130]
SIDES = {1: [1, 2, 7, 16, 33, 100], 2: [1, 2, 3, 5, 7, 8, 9, 12, 14, 19], 3: [1, 2, 3, 5, 6]}


@dataclass
class Image:
    value: Value
    has_channels_last: bool

    @property
    def shape(self):
        return self.value.array.shape

    @property
    def channel(self):
        return len(self.shape) - 1 if self.has_channels_last else 1

    @property
    def spatial(self):
        return [axis for axis in range(1, len(self.shape)) if axis != self.channel]

    @property
    def layout(self):
        """As `WINDOWS` writes it."""
        places = "012"[: len(self.spatial)]
        return f"N{places}C" if self.has_channels_last else f"NC{places}"

    def holding(self, value):
        return Image(value, self.has_channels_last)


class Network(ModelBuilder):
    def __init__(self, seed):
        super().__init__(seed)
        self.is_wide = self.chance(0.35)
        self.element = np.dtype(self.choice(["f4"] * 12 + ["f8", "f2", "i4"] * (not self.is_wide)))
        self.images = []
        if self.chance(0.4):
            # As an exporter leaves the batch or the image's size open.
            hidden = self.choice([[], [], [2, 3], [5, 7, 9, 14, 19]])
            self.hides = hidden.__contains__

    def channels(self):
        return self.choice(MANY_CHANNELS if self.is_wide else CHANNELS)

    def first_image(self):
        rank = 2 if self.is_wide else self.choice([1, 2, 2, 2, 3])
        sides = [self.choice(SIDES[rank][3 * self.is_wide :]) for _ in range(rank)]
        batch, is_last = self.choice([1] * 12 + [2] * 4 + [3] * 3 + [0]), self.chance(0.25)
        shape = [batch, *sides, self.channels()] if is_last else [batch, self.channels(), *sides]
        return Image(self.argument(shape, self.element), is_last)

    def window(self, image):
        """Gives its widths, strides and dilations, and borders with which it fits the image."""
        rank = len(image.spatial)
        widths, strides, dilations = [3] * rank, [1] * rank, [1] * rank
        if not self.chance(0.8 if self.is_wide else 0.25):
            widths = [self.choice([1, 2, 3, 3, 5][: 7 - rank]) for _ in range(rank)]
            widths = [1] * rank if self.chance(0.25) else widths
            strides, dilations = ([self.choice([1, 1, 1, 2, 3]) for _ in widths] for _ in range(2))
        borders, style = [(0, 0)] * len(image.shape), self.choice(["same", "same", "none", "any"])
        for axis, width, dilation in zip(image.spatial, widths, dilations, strict=True):
            reach = (width - 1) * dilation
            low = {"same": reach // 2, "none": 0, "any": self.random.randint(0, 3)}[style]
            high = {"same": reach - low, "none": 0, "any": self.random.randint(0, 3)}[style]
            borders[axis] = low, max(high, reach + 1 - low - image.shape[axis])
        return widths, strides, dilations, borders

    def padded(self, image, borders, number=0):
        return self.pad(image.value, borders, number) if np.any(borders) else image.value

    def groups_of(self, image):
        return self.choice([n for n in (1, 2, 3, 4) if image.shape[image.channel] % n == 0])


def ops_for(image, prefixes):
    return [
        name
        for name, axes in WINDOWS.items()
        if name.startswith(prefixes)
        and axes.split(" ")[0].replace("G", "") == image.layout
        and not (is_quantized(name) or "unsigned" in name)
    ]


def convolution(b, image):
    depthwise = ops_for(image, "depthwise") if b.chance(0.2) else []
    dense = ops_for(image, "conv")
    name = b.choice(depthwise or [*dense, dense[0]])
    first, second, third = WINDOWS[name].split(" ")
    widths, strides, dilations, borders = b.window(image)
    x = b.padded(image, borders, b.choice([0] * 9 + [1]))
    if "G" in first:
        x = b.split(x, image.channel, b.groups_of(image))
    sizes = dict(zip(first, x.array.shape, strict=True)) | dict(zip("012", widths, strict=False))
    sizes |= {"F": sizes["C"] if b.chance(0.4) else b.channels(), "M": b.choice([1, 2, 3])}
    depth = math.prod(widths) * (1 if depthwise else sizes["C"])
    filters = b.parameter([sizes[axis] for axis in second], b.element, depth)
    sums = slide(name, x.array, filters.array, strides, dilations)
    y = b.accumulate(name, [x, filters], sums, sliding(strides, dilations))
    return image.holding(b.join(y, image.channel) if len(third) > len(image.shape) else y)


def nd_convolution(b, image):
    rank, channels = len(image.spatial), image.shape[image.channel]
    if rank == 3 or b.element.kind != "f":
        return None
    image = image if image.has_channels_last else other_layout(b, image)
    widths, strides, dilations, borders = b.window(image)
    attributes = {"strides": strides, "dilations": dilations}
    attributes["explicit_paddings"] = np.ravel(borders[1:-1]).tolist()
    x = np.pad(image.value.array, borders)
    if rank == 2 and b.chance(0.2):
        name = "depthwise_conv2d"
        filters = b.parameter([*widths, channels, b.choice([1, 2])], b.element, math.prod(widths))
        sums = slide("depthwise_conv_2d_nhwc_hwcm", x, filters.array, strides, dilations)
        sums = sums.reshape(*sums.shape[:3], math.prod(sums.shape[3:]))
    else:
        name, groups = f"conv{rank}d", b.groups_of(image) if b.chance(0.3) else 1
        shape = [*widths, channels // groups, b.channels() * groups]
        filters = b.parameter(shape, b.element, math.prod(shape[:-1]))
        pairs = zip(np.split(x, groups, -1), np.split(filters.array, groups, -1), strict=True)
        plain = ops_for(image, "conv")[0]
        sums = np.concatenate([slide(plain, *pair, strides, dilations) for pair in pairs], -1)
    return image.holding(b.nd(name, [image.value, filters], sums.astype(b.element), **attributes))


def pooling(b, image):
    names = ops_for(image, "pooling")
    if not names or b.element.kind != "f":
        return None
    name = b.choice(names)
    widths, strides, dilations, borders = b.window(image)
    start = {"sum": 0, "max": -np.inf, "min": np.inf}[name.split("_")[-1]]
    x, window = b.padded(image, borders, start), b.empty(widths, b.element)
    array = slide(name, x.array, window.array, strides, dilations).astype(b.element)
    outs = b.fill(array.shape, b.element, start)
    y = b.named(name, [x, window], outs, array, sliding(strides, dilations))
    if start == 0:
        return image.holding(b.scaled(y, 1 / math.prod(widths)))
    # A window may hold nothing but padding.
    if not np.isfinite(array).all():
        y = b.with_number("minimumf", b.with_number("maximumf", y, -3), 3)
    return image.holding(y)


def normalization(b, image):
    x = image.value
    if b.chance(0.5):
        scale = b.parameter([image.shape[image.channel]], b.element)
        x = b.combine("mul", x, scale, [image.channel])
    x = b.bias(x, image.channel)
    return image.holding(b.relu(x) if b.chance(0.6) else x)


def residual(b, image):
    other = b.choice([one for one in b.images if one.shape == image.shape])
    return image.holding(b.combine("add", *b.shuffled([image.value, other.value], 1)))


def concatenation(b, image):
    axis = image.channel if b.chance(0.7) else b.random.randrange(len(image.shape))
    rest = np.delete(image.shape, axis).tolist()
    fitting = [
        one.value
        for one in b.images
        if len(one.shape) == len(image.shape) and np.delete(one.shape, axis).tolist() == rest
    ]
    parts = [image.value, *(b.choice(fitting) for _ in range(b.choice([1, 1, 2])))]
    return image.holding(b.concat(b.shuffled(parts, 1), axis))


def part(b, image):
    axis = b.choice([image.channel, *image.spatial])
    start = b.random.randrange(image.shape[axis]) // 2
    stop = b.random.randint(start + 1, image.shape[axis])
    return image.holding(b.slice(image.value, axis, start, stop, b.choice([1, 1, 2])))


def border(b, image):
    borders = [(b.choice([0, 0, 1]), b.choice([0, 0, 2])) for _ in image.shape]
    return image.holding(b.pad(image.value, borders, b.choice([0, 0, -1])))


def other_layout(b, image):
    order = [0, image.channel, *image.spatial]
    if not image.has_channels_last:
        order = [0, *image.spatial, image.channel]
    return Image(b.transpose(image.value, order), not image.has_channels_last)


def shuffle(b, image):
    """As ShuffleNet mixes its groups."""
    x, axis = b.split(image.value, image.channel, b.groups_of(image)), image.channel
    order = list(range(x.array.ndim))
    order[axis : axis + 2] = axis + 1, axis
    return image.holding(b.join(b.transpose(x, order), axis))


def other_rank(b, image):
    axis = image.spatial[0]
    if len(image.spatial) > 1:
        return image.holding(b.join(image.value, axis))
    first = b.choice([n for n in range(1, 9) if image.shape[axis] % n == 0])
    return image.holding(b.split(image.value, axis, first))


def excitation(b, image):
    """Scales each channel by a function of all the channels' means."""
    if b.element != "f4":
        return None
    factors = b.dense(b.mean(image.value, image.spatial), image.shape[image.channel])
    return image.holding(b.combine("mul", image.value, factors, [0, image.channel]))


def head(b, image):
    """What ends a network."""
    ending = b.choice(["image", "image", "mean", "flat", "sum"])
    if ending == "image" or b.element == "f2":
        return image.value
    if ending == "sum":
        return b.mean(image.value, [axis for axis in range(len(image.shape)) if b.chance(0.4)])
    if ending == "mean":
        return b.dense(b.mean(image.value, image.spatial), 10)
    flat = b.join(image.value, 1, len(image.shape) - 1)
    return b.dense(flat, 10) if flat.array.shape[1] < 5000 else flat


CONVOLUTIONS = [*[convolution] * 5, nd_convolution]
LAYERS = [*CONVOLUTIONS, *[normalization, residual, pooling, concatenation] * 2]
LAYERS += [part, border, other_layout, shuffle, other_rank, excitation]
MOST_CHANNELS = 200


def generate(seed):
    b = Network(seed)
    b.images.append(b.first_image())
    length = b.random.randint(2, 6)
    while len(b.images) <= length:
        fitting = [one for one in b.images if one.shape[one.channel] <= MOST_CHANNELS]
        image = b.choice([*fitting, *[fitting[-1]] * 8])
        # A layer gives nothing if it does not suit the image.
        if made := b.choice(LAYERS if len(b.images) > 1 else CONVOLUTIONS)(b, image):
            b.images.append(made)
    b.results += [one.value for one in b.images[1:-1] if b.chance(0.15)]
    b.results.append(head(b, b.images[-1]))
    return b


if __name__ == "__main__":
    sys.exit(main(__doc__, generate))
