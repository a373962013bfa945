"""Trains a small network to tell three spirals apart, and plots its loss if you pass --plot."""

# REQUIRES: python-package
# RUN: %if matplotlib %{ rm -f %t.svg && %with_matplotlib %python %s --plot %t.svg %} \
# RUN: %else %{ %python %s %}
# RUN: %if matplotlib %{ grep -q 'cross entropy' %t.svg %}

# mypy: disable-error-code="import-not-found"

import argparse
import itertools
import math
from collections.abc import Sequence

from piton import nd as tf

CLASSES, BATCH, STEPS = 3, 64, 1000


def spirals(count: int) -> tuple[tf.Tensor, tf.Tensor]:
    """Gives random points in the plane, and the arm that each lies on."""
    labels = tf.random.uniform([count], maxval=CLASSES, dtype=tf.int32)
    radius = tf.random.uniform([count], 0.1, 1.0)
    start = tf.cast(labels, tf.float32) * (2 * math.pi / CLASSES)
    angle = start + 6 * radius + tf.random.normal([count], stddev=0.3)
    return tf.stack([radius * tf.cos(angle), radius * tf.sin(angle)], axis=1), labels


class Dense(tf.Module):
    def __init__(self, inputs: int, outputs: int) -> None:
        self.weights = tf.Variable(tf.random.normal([inputs, outputs], stddev=inputs**-0.5))
        self.bias = tf.Variable(tf.zeros([outputs]))

    def __call__(self, x: tf.Tensor) -> tf.Tensor:
        y: tf.Tensor = x @ self.weights + self.bias
        return y


class Network(tf.Module):
    def __init__(self, *widths: int) -> None:
        self.layers = [Dense(*pair) for pair in itertools.pairwise(widths)]

    def __call__(self, x: tf.Tensor) -> tf.Tensor:
        for layer in self.layers[:-1]:
            x = tf.nn.relu(layer(x))
        return self.layers[-1](x)


class Adam:
    def __init__(self, variables: Sequence[tf.Variable], rate: float) -> None:
        self.variables, self.rate = variables, rate
        self.means = [tf.Variable(tf.zeros_like(one)) for one in variables]
        self.squares = [tf.Variable(tf.zeros_like(one)) for one in variables]
        self.steps = tf.Variable(0.0)

    def apply(self, gradients: Sequence[tf.Tensor]) -> None:
        self.steps.assign_add(1.0)
        # Both averages start at zero, which this corrects for.
        rate = self.rate * tf.sqrt(1 - 0.999**self.steps) / (1 - 0.9**self.steps)
        rows = zip(self.variables, gradients, self.means, self.squares, strict=True)
        for variable, gradient, mean, square in rows:
            mean.assign(0.9 * mean + 0.1 * gradient)
            square.assign(0.999 * square + 0.001 * gradient**2)
            variable.assign_sub(rate * mean / (tf.sqrt(square) + 1e-7))


def train(network: Network) -> list[float]:
    """Gives the loss of each step."""
    optimizer = Adam(network.trainable_variables, rate=0.01)

    # One compiled call draws a batch, computes its gradients and updates all the variables.
    @tf.function
    def step() -> object:
        points, labels = spirals(BATCH)
        with tf.GradientTape() as tape:
            losses = tf.nn.sparse_softmax_cross_entropy_with_logits(labels, network(points))
            loss = tf.reduce_mean(losses)
        optimizer.apply(tape.gradient(loss, optimizer.variables))
        return loss

    return [float(step()) for _ in range(STEPS)]


def plot(losses: list[float], path: str) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(6, 3), layout="constrained")
    axes = figure.subplots()
    axes.semilogy(losses, linewidth=0.7)
    axes.set(title="Three spirals", xlabel="step", ylabel="cross entropy of the batch")
    figure.savefig(path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--plot", metavar="FILE", help="where to save the plot, such as loss.png")
    path = parser.parse_args().plot

    tf.random.set_seed(0)
    network = Network(2, 32, 32, CLASSES)
    losses = train(network)

    points, labels = spirals(2000)
    is_right = tf.argmax(network(points), axis=1, output_type=tf.int32) == labels
    accuracy = float(tf.reduce_mean(tf.cast(is_right, tf.float32)))
    print(f"The loss fell from {losses[0]:.3f} to {losses[-1]:.3f}.")
    print(f"The network is right for {accuracy:.1%} of new points.")
    assert accuracy > 0.97
    if path:
        plot(losses, path)


if __name__ == "__main__":
    main()
