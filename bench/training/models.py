"""The models. Each takes the module that stands for `tf`, and gives a step and its batches."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Step = Callable[..., Any]
Model = tuple[Step, list[tuple[Any, ...]]]
BATCHES = 4


def draws(seed: int) -> Callable[..., NDArray[np.float32]]:
    generator = np.random.default_rng(seed)
    return lambda *shape: generator.standard_normal(shape, np.float32)


def descent(tf: Any, loss_of: Step, variables: Sequence[Any], rate: float) -> Step:
    def step(x: Any, y: Any) -> Any:
        with tf.GradientTape() as tape:
            loss = loss_of(x, y)
        for variable, gradient in zip(variables, tape.gradient(loss, variables)):  # noqa: B905
            variable.assign_sub(rate * gradient)
        return loss

    return step


def linear_regression(tf: Any) -> Model:
    """1,024 rows of 16 features."""
    normal = draws(0)
    w, b = tf.Variable(tf.zeros([16, 1])), tf.Variable(0.0)
    truth = normal(16, 1)
    inputs = [normal(1024, 16) for _ in range(BATCHES)]

    def loss_of(x: Any, y: Any) -> Any:
        return tf.reduce_mean(tf.square(x @ w + b - y))

    batches = [(tf.constant(x), tf.constant(x @ truth + 0.1 * normal(1024, 1))) for x in inputs]
    return descent(tf, loss_of, [w, b], 0.01), batches


def two_layers(tf: Any) -> Model:
    """784 inputs, 128 hidden units and 10 classes, in batches of 64."""
    normal = draws(1)
    w1, b1 = tf.Variable(normal(784, 128) / 28), tf.Variable(tf.zeros([128]))
    w2, b2 = tf.Variable(normal(128, 10) / 11), tf.Variable(tf.zeros([10]))

    def loss_of(x: Any, labels: Any) -> Any:
        logits = tf.nn.relu(x @ w1 + b1) @ w2 + b2
        return tf.reduce_mean(tf.nn.sparse_softmax_cross_entropy_with_logits(labels, logits))

    batches = [
        (tf.constant(normal(64, 784)), tf.constant(normal(64, 10).argmax(1)))
        for _ in range(BATCHES)
    ]
    return descent(tf, loss_of, [w1, b1, w2, b2], 0.001), batches


def attention(tf: Any) -> Model:
    """Four heads over 8 sequences of 32 tokens of width 64, with a residual and a layer norm."""
    normal = draws(2)
    query, key, value, output = weights = [tf.Variable(normal(64, 64) / 8) for _ in range(4)]
    gain = tf.Variable(tf.ones([64]))

    def heads(x: Any) -> Any:
        return tf.transpose(tf.reshape(x, [8, 32, 4, 16]), [0, 2, 1, 3])

    def loss_of(x: Any, y: Any) -> Any:
        scores = tf.matmul(heads(x @ query), heads(x @ key), transpose_b=True) / 4.0
        mixed = tf.transpose(tf.nn.softmax(scores) @ heads(x @ value), [0, 2, 1, 3])
        hidden = x + tf.reshape(mixed, [8, 32, 64]) @ output
        centred = hidden - tf.reduce_mean(hidden, -1, keepdims=True)
        scale = tf.math.rsqrt(tf.reduce_mean(tf.square(centred), -1, keepdims=True) + 1e-5)
        return tf.reduce_mean(tf.square(centred * scale * gain - y))

    batches = [
        (tf.constant(normal(8, 32, 64)), tf.constant(normal(8, 32, 64))) for _ in range(BATCHES)
    ]
    return descent(tf, loss_of, [*weights, gain], 0.05), batches


MODELS: dict[str, Callable[[Any], Model]] = {
    "linear regression": linear_regression,
    "two layers": two_layers,
    "attention": attention,
}
