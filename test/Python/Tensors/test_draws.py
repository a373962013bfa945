# REQUIRES: python-package
# RUN: %pytest %s
"""`random`. A statistic may be five standard errors off, and each test of one has a seed."""

import math
import subprocess
import sys

import numpy as np
import pytest
from piton import nd as tf
from tensor_support import compiles_at_most, in_both_modes

COUNT = 40_000
ERROR = 5 / math.sqrt(COUNT)


def draw(seed=None):
    return tuple(tf.random.uniform([4], seed=seed).numpy().tolist())


def assert_follows(sample, distribution):
    """Kolmogorov's distance is this great by chance less than once in 100,000 times."""
    shares = np.vectorize(distribution)(np.sort(sample.numpy().astype(float)))
    assert np.abs(shares - np.arange(COUNT) / COUNT).max() < ERROR / 2


def normal_below(x):
    return (1 + math.erf(x / math.sqrt(2))) / 2


def test_a_seed_repeats_the_draws():
    runs = []
    for seed in (1, 2, 1, None, None):
        tf.random.set_seed(seed)
        runs.append((draw(), draw(), draw(seed=5), draw(seed=5)))
    assert runs[0] == runs[2] and len({*runs[0], *runs[1], *runs[3]}) == 12
    assert runs[3][:2] != runs[4][:2] and runs[3][2:] == runs[4][2:]


def test_a_seed_gives_the_same_in_another_process():
    script = "from piton import nd; nd.random.set_seed(3); print(*nd.random.uniform([4]).numpy())"
    printed = subprocess.check_output([sys.executable, "-c", script], text=True)
    tf.random.set_seed(3)
    assert tuple(np.array(printed.split(), np.float32).tolist()) == draw()


def test_a_function_draws_anew_at_each_call_and_each_round():
    def draws():
        return tf.map_fn(lambda _: tf.random.normal([]), tf.zeros([3]))

    runs, traced = [], tf.function(draws)
    for run in (traced, traced, draws):
        tf.random.set_seed(4)
        runs.append([x for _ in range(2) for x in run().numpy().tolist()])
    assert len(set(runs[0])) == 6 and runs[0] == runs[1] == runs[2]


def test_a_loop_of_draws_compiles_once():
    with compiles_at_most(2):
        assert len({draw() for _ in range(50)}) == 50


def test_stateless_draws_depend_only_on_their_seed():
    for op in (tf.random.stateless_normal, tf.random.stateless_uniform):
        first, again, other = (op([3], [1, second]).numpy().tolist() for second in (2, 2, 3))
        assert first == again != other


def test_distributions_of_floats():
    tf.random.set_seed(0)
    uniform, other = (tf.random.uniform([COUNT], -2, 6) for _ in range(2))
    normal = tf.random.normal([COUNT], 1, 3, tf.float64)
    truncated = tf.random.truncated_normal([COUNT], stddev=0.5)
    assert_follows(uniform, lambda x: (x + 2) / 8)
    assert_follows(normal, lambda x: normal_below((x - 1) / 3))
    tail = normal_below(-2)
    assert_follows(truncated, lambda x: (normal_below(2 * x) - tail) / (1 - 2 * tail))
    assert np.abs(truncated).max() <= 1 and np.min(uniform) >= -2 and np.max(uniform) < 6
    assert abs(np.corrcoef(uniform.numpy(), other.numpy())[0, 1]) < ERROR


def test_integers_are_evenly_spread():
    tf.random.set_seed(0)
    values, counts = np.unique(tf.random.uniform([COUNT], -2, 3, tf.int32), return_counts=True)
    assert values.tolist() == [-2, -1, 0, 1, 2] and np.abs(counts / COUNT - 0.2).max() < ERROR / 2


def test_classes_have_their_probabilities():
    tf.random.set_seed(0)
    shares = np.array([[0.1, 0.6, 0.3], [0.5, 0.25, 0.25]])
    rows = tf.random.categorical(np.log(shares) + 4, COUNT).numpy()
    assert np.abs([np.bincount(row) / COUNT for row in rows] - shares).max() < ERROR / 2


def test_a_shuffle_keeps_the_rows():
    tf.random.set_seed(0)
    rows = np.arange(40).reshape(20, 2).tolist()
    shuffled = tf.random.shuffle(rows).numpy().tolist()
    assert shuffled != rows == sorted(shuffled)


@in_both_modes
def test_the_gradient_of_dropout_has_the_same_mask(mode):
    @mode
    def drop(x):
        with tf.GradientTape() as tape:
            tape.watch(x)
            y = tf.nn.dropout(x, 0.75)
        return y, tape.gradient(y, x)

    tf.random.set_seed(0)
    y, slope = (x.numpy() for x in drop(tf.ones([COUNT])))
    assert set(y) == {0, 4} and (y == slope).all() and abs((y == 0).mean() - 0.75) < ERROR / 2


@pytest.mark.parametrize(
    "misuse",
    [
        lambda: tf.random.uniform([2], dtype=tf.int32),
        lambda: tf.random.uniform([-1]),
        lambda: tf.random.normal([2], dtype=tf.int32),
        lambda: tf.random.stateless_normal([2], [1, 2, 3]),
        lambda: tf.function(lambda: tf.random.set_seed(1))(),
    ],
)
def test_misuse(misuse):
    with pytest.raises((TypeError, ValueError)):
        misuse()
