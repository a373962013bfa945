#!/usr/bin/env python3
"""Fit the polynomials of lib/Codegen/Maths.cpp, and print their coefficients, constant first."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal, getcontext

import numpy as np

Function = Callable[[float], float]


@dataclass(frozen=True)
class Fit:
    name: str
    function: Function
    low: float
    high: float
    terms: int
    weight: Function = lambda _: 1.0
    """How much an error at each point matters."""


def of_square(function: Function) -> Function:
    return lambda z: function(math.sqrt(z))


QUARTER_TURN = (math.pi / 4 * 1.001) ** 2
FITS = [
    Fit("kExp", lambda r: (math.expm1(r) - r) / r**2, -0.3468, 0.3468, 5),
    Fit("kLog", lambda f: (math.log1p(f) - f) / f**2, 0.5**0.5 - 1, 2**0.5 - 1, 9),
    Fit("kSin", of_square(lambda r: (math.sin(r) - r) / r**3), 1e-4, QUARTER_TURN, 3),
    Fit("kCos", of_square(lambda r: (math.cos(r) - 1) / r**2), 1e-4, QUARTER_TURN, 4),
    Fit("kTan", of_square(lambda r: (math.tan(r) - r) / r**3), 1e-4, QUARTER_TURN, 7),
    Fit("kAsin", of_square(lambda x: (math.asin(x) - x) / x**3), 1e-4, 0.25, 6),
    Fit("kAtan", of_square(lambda x: (math.atan(x) - x) / x**3), 1e-4, 1, 9),
    Fit(
        "kLogErfc",
        lambda x: math.log(math.erfc(x)) / x + 1,
        1e-4,
        4,
        9,
        weight=lambda x: x * math.erfc(x) / math.erf(x),
    ),
]


def minimax(fit: Fit) -> tuple[list[float], float]:
    """Lawson's iteration: least squares, reweighted until the error is level."""
    nodes = np.cos(np.pi * (np.arange(2000) + 0.5) / 2000)
    points = fit.low + (fit.high - fit.low) * (nodes + 1) / 2
    wanted = np.array([fit.function(point) for point in points])
    powers = np.vander(points, fit.terms, increasing=True)
    scale = np.array([fit.weight(point) for point in points])
    weights = np.ones_like(points)
    for _ in range(300):
        rows = np.sqrt(weights) * scale
        solution = np.linalg.lstsq(powers * rows[:, None], wanted * rows, rcond=None)[0]
        errors = np.abs(powers @ solution - wanted) * scale
        weights *= errors / np.mean(weights * errors)
    return list(solution), float(errors.max())


def precise_erf(x: Decimal) -> Decimal:
    """By its series, in the context's precision."""
    root_of_pi = Decimal("3.14159265358979323846264338327950288419716939937510582").sqrt()
    total, term = Decimal(0), x
    for n in range(300):
        total += term / (2 * n + 1)
        term *= -x * x / (n + 1)
    return 2 * total / root_of_pi


def interpolate(
    function: Callable[[Decimal], Decimal], low: float, high: float, terms: int
) -> list[float]:
    """For f64: the polynomial through Chebyshev's points, by Newton's divided differences."""
    nodes = np.cos(np.pi * (np.arange(terms) + 0.5) / terms)
    points = [Decimal(low + (high - low) * (node + 1) / 2) for node in nodes]
    table = [function(point) for point in points]
    for order in range(1, terms):
        for i in reversed(range(order, terms)):
            table[i] = (table[i] - table[i - 1]) / (points[i] - points[i - order])
    result: list[Decimal] = []
    for point, difference in reversed(list(zip(points, table, strict=True))):
        result = [
            lower - point * own
            for lower, own in zip([difference, *result], [*result, Decimal(0)], strict=True)
        ]
    return [float(coefficient) for coefficient in result]


def scaled_erfc(t: Decimal) -> Decimal:
    x = 2 * (1 + t) / (1 - t)
    return (1 - precise_erf(x)) * (x * x).exp()


def main() -> None:
    getcontext().prec = 80
    wide = {
        "kWideErf": interpolate(lambda z: precise_erf(z.sqrt()) / z.sqrt() - 1, 0, 1, 13),
        "kWideErfc": interpolate(scaled_erfc, -1 / 3, 0.5, 17),
    }
    for name, precise in wide.items():
        print(f"constexpr std::array {name} = {{{', '.join(map(repr, precise))}}};")
    for fit in FITS:
        coefficients, error = minimax(fit)
        numbers = ", ".join(f"{np.float32(c):.9g}" for c in coefficients)
        print(f"constexpr std::array {fit.name} = {{{numbers}}}; // error {error:.1e}")


if __name__ == "__main__":
    main()
