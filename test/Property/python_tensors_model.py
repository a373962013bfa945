"""The ops of generated programs in NumPy, for values and for derivatives by differences.

`slope` takes a complex step, so each op is written for complex numbers and chooses by real parts.
"""

import functools
import itertools
from types import SimpleNamespace

import numpy as np


class Variable:
    """The nudge is added to each read, since an assignment passes no gradient."""

    def __init__(self, model, value, nudge):
        self.model, self.value, self.nudge = model, value, nudge

    def read_value(self):
        return self.value + self.nudge

    def __mul__(self, other):
        return self.read_value() * other

    def __array__(self, dtype=None, copy=None):
        return self.read_value()

    def assign(self, value):
        self.value = self.model.held(value)

    def assign_add(self, value):
        self.assign(self.value + value)

    def assign_sub(self, value):
        self.assign(self.value - value)


def slope(function, arguments, position):
    x, step = arguments[position], 1e-30
    nudges = 1j * step * np.eye(np.size(x)).reshape(np.size(x), *np.shape(x))
    before, after = arguments[:position], arguments[position + 1 :]
    slopes = [np.sum(function(*before, x + nudge, *after)).imag / step for nudge in nudges]
    return np.reshape(slopes, np.shape(x))


class Model:
    """Stands for `tf`. A nudged run makes the choices of the plain one, and so meets no kink."""

    float64, range = np.float64, range
    math = SimpleNamespace(log=np.log)
    SAME = "sin cos tanh exp sqrt square where stack transpose tensordot einsum cumsum"

    def __init__(self, plain=None):
        self.history, self.replayed = [], plain and iter(plain.history)
        vars(self).update({name: getattr(np, name) for name in self.SAME.split()})
        self.reduce_sum, self.reduce_mean = np.sum, np.mean
        self.gather, self.concat, self.foldl = np.take, np.concatenate, functools.reduce
        self.nn = SimpleNamespace(
            relu=lambda x: x * self.greater(x, 0),
            softmax=lambda x: np.exp(x) / np.exp(x).sum(-1, keepdims=True),
        )

    def held(self, value):
        self.history.append(next(self.replayed) if self.replayed else value)
        return self.history[-1]

    def stop_gradient(self, x):
        return self.held(np.real(x))

    def greater(self, x, y):
        return self.held(np.real(x) > np.real(y))

    def abs(self, x):
        return np.where(self.greater(x, 0), x, -x)

    def maximum(self, x, y):
        return np.where(self.greater(x, y), x, y)

    def sigmoid(self, x):
        return 1 / (1 + np.exp(-x))

    def reduce_logsumexp(self, x):
        return np.log(np.exp(x).sum())

    def cast(self, x, dtype):
        return dtype(x)

    def function(self, body):
        return body

    def cond(self, holds, first, second):
        return first() if holds else second()

    def while_loop(self, condition, body, values):
        while condition(*values):
            values = body(*values)
        return values

    def map_fn(self, function, rows):
        return np.array([function(row) for row in rows])

    def scan(self, function, rows, first):
        return np.array([*itertools.accumulate(rows, function, initial=first)][1:])
