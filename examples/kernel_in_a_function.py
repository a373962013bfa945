"""A layer whose rows a kernel normalises, and the same layer in tensor ops. Run it to test it."""

# REQUIRES: python-package
# RUN: %python %s
# RUN: env PITON_CHECK=1 %python %s

from typing import Any

from piton import lt as asc
from piton import nd as tf

WIDTH = 64


@asc.jit
def normalize_rows(x: asc.GlobalTensor, y: asc.GlobalTensor) -> None:
    """Divides each row by its sum. The blocks take the rows in turn."""
    row, work = asc.alloc(asc.float32, WIDTH), asc.alloc(asc.float32, WIDTH)
    total = asc.alloc(asc.float32, 8)
    for start in range(asc.get_block_idx() * WIDTH, x.get_size(), asc.get_block_num() * WIDTH):
        asc.data_copy(row, x[start:], count=WIDTH)
        asc.reduce_sum(total, row, work, WIDTH)
        asc.muls(row, row, 1 / total.get_value(0), WIDTH)
        asc.data_copy(y[start:], row, count=WIDTH)


@tf.function(input_signature=[tf.TensorSpec([None, 16]), tf.TensorSpec([16, WIDTH])])
def layer(x: tf.Tensor, weights: tf.Tensor) -> Any:
    scores = tf.exp(x @ weights)
    # A tensor never changes, so the launch returns what the kernel has written to y.
    return normalize_rows[4](scores, tf.zeros_like(scores))


def main() -> None:
    tf.random.set_seed(0)
    weights = tf.random.normal([16, WIDTH], stddev=0.25)
    for rows in (1, 7, 100):
        x = tf.random.normal([rows, 16])
        tf.debugging.assert_near(layer(x, weights), tf.nn.softmax(x @ weights), rtol=1e-5)
    assert layer.experimental_get_tracing_count() == 1


if __name__ == "__main__":
    main()
