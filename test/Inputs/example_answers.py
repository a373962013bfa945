"""`python -m example_answers NAME FOLDER` saves an example's inputs and answers as .npy files."""

import sys
from pathlib import Path

import numpy as np


def normal(random, *shape, dtype=np.float32):
    return random.standard_normal(shape).astype(dtype)


def blank(like):
    """An output's first contents. NaN, so that an element left unwritten is a mismatch."""
    return np.full(like.size, np.nan, np.float32)


def vector_add(random):
    # Ten tiles of 256, so that every buffer is reused, and a tail that ends inside a data block.
    x, y = normal(random, 2, 2560 + 37)
    return {"x": x, "y": y, "blank": blank(x), "z": x + y}


def softmax(random):
    # Around 100, exp overflows f32 unless the maximum is subtracted first.
    x = normal(random, 24, 50) * 3 + 100
    powers = np.exp(x.astype(np.float64))
    return {"x": x, "y": (powers / powers.sum(axis=1, keepdims=True)).astype(np.float32)}


def layer_norm(random):
    x = normal(random, 7, 203) * 2 + 3
    gamma, beta = normal(random, 2, 203)
    wide = x.astype(np.float64)
    centred = wide - wide.mean(axis=1, keepdims=True)
    y = centred / np.sqrt(wide.var(axis=1, keepdims=True) + 1e-5) * gamma + beta
    return {"x": x, "gamma": gamma, "beta": beta, "blank": blank(x), "y": y.astype(np.float32)}


def sum_across_blocks(random):
    x = random.uniform(1, 2, 5003).astype(np.float32)
    return {"x": x, "total": np.float32([x.sum(dtype=np.float64)])}


def top_k(random):
    # Few distinct scores, so that the order of ties is tested.
    scores = random.integers(-20, 20, 128).astype(np.float32)
    where = np.argsort(-scores, kind="stable")[:8]
    return {"scores": scores, "best": scores[where], "where": where.astype(np.int32)}


def matmul_leaky_relu(random):
    x, w = normal(random, 96, 32, dtype=np.float16), normal(random, 32, 48, dtype=np.float16)
    bias = normal(random, 48)
    y = x.astype(np.float64) @ w.astype(np.float64) + bias
    return {"x": x, "w": w, "bias": bias, "y": np.where(y < 0, y * 0.1, y).astype(np.float32)}


def max_unpool2d(random):
    """Pools an image, and expects it back with all but each window's maximum zeroed."""
    image = normal(random, 5, 8, 2, 8, 2)
    pooled = image.max(axis=(2, 4), keepdims=True)
    is_peak = image == pooled
    places = np.arange(256, dtype=np.int64).reshape(8, 2, 8, 2)
    return {
        "pooled": pooled,
        "indices": (is_peak * places).max(axis=(2, 4)),
        "blank": blank(image),
        "unpooled": np.where(is_peak, image, np.float32(0)),
    }


EXAMPLES = {
    make.__name__: make
    for make in (
        vector_add,
        softmax,
        layer_norm,
        sum_across_blocks,
        top_k,
        matmul_leaky_relu,
        max_unpool2d,
    )
}


def save(name, folder):
    folder.mkdir(parents=True, exist_ok=True)
    for stem, array in EXAMPLES[name](np.random.default_rng(0)).items():
        np.save(folder / f"{stem}.npy", array.ravel())


if __name__ == "__main__":
    save(sys.argv[1], Path(sys.argv[2]))
