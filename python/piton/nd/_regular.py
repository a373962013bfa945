"""The ops that follow one pattern, as python/generate_nd.py makes them of their definitions."""

# fmt: off
from typing import Any

from ._dtypes import int64
from ._families import binary, reduction, unary, winner
from ._operators import primitive

__all__ = [
    "abs", "acos", "acosh", "add", "argmax", "argmin", "asin", "asinh", "atan", "atanh", "ceil",
    "cos", "cosh", "divide", "equal", "erf", "exp", "floor", "floordiv", "floormod", "greater",
    "greater_equal", "less", "less_equal", "log", "log1p", "logical_and", "logical_not",
    "logical_or", "maximum", "minimum", "multiply", "negative", "not_equal", "realdiv",
    "reduce_all", "reduce_any", "reduce_logsumexp", "reduce_max", "reduce_mean", "reduce_min",
    "reduce_prod", "reduce_sum", "relu", "round", "rsqrt", "sigmoid", "sign", "sin", "sinh", "sqrt",
    "square", "subtract", "tan", "tanh", "truediv", "truncatediv", "truncatemod",
]

ABS = primitive("abs")


def abs(x: Any, name: str | None = None) -> Any:
    """Gives the magnitude. It takes floats, integers or complex numbers. Of complex numbers it
    gives the part type, and does not overflow on the way."""
    return unary(ABS, x)


ACOS = primitive("acos")


def acos(x: Any, name: str | None = None) -> Any:
    """Gives the inverse cosine. It takes floats."""
    return unary(ACOS, x)


ACOSH = primitive("acosh")


def acosh(x: Any, name: str | None = None) -> Any:
    """Gives the inverse hyperbolic cosine. It takes floats."""
    return unary(ACOSH, x)


ADD = primitive("add")


def add(x: Any, y: Any, name: str | None = None) -> Any:
    """Adds. It takes floats, integers or complex numbers."""
    return binary(ADD, x, y)


def argmax(input: Any, axis: Any = None, output_type: Any = int64, name: str | None = None) -> Any:
    """Gives the index of the greatest along an axis. It takes floats or integers. The first NaN
    wins, or else the first of ties. An empty axis is an error."""
    return winner("argmax", input, axis, output_type)


def argmin(input: Any, axis: Any = None, output_type: Any = int64, name: str | None = None) -> Any:
    """Gives the index of the least along an axis. It takes floats or integers. The first NaN wins,
    or else the first of ties. An empty axis is an error."""
    return winner("argmin", input, axis, output_type)


ASIN = primitive("asin")


def asin(x: Any, name: str | None = None) -> Any:
    """Gives the inverse sine. It takes floats."""
    return unary(ASIN, x)


ASINH = primitive("asinh")


def asinh(x: Any, name: str | None = None) -> Any:
    """Gives the inverse hyperbolic sine. It takes floats."""
    return unary(ASINH, x)


ATAN = primitive("atan")


def atan(x: Any, name: str | None = None) -> Any:
    """Gives the inverse tangent. It takes floats."""
    return unary(ATAN, x)


ATANH = primitive("atanh")


def atanh(x: Any, name: str | None = None) -> Any:
    """Gives the inverse hyperbolic tangent. It takes floats."""
    return unary(ATANH, x)


CEIL = primitive("ceil")


def ceil(x: Any, name: str | None = None) -> Any:
    """Rounds up. It takes floats."""
    return unary(CEIL, x)


COS = primitive("cos")


def cos(x: Any, name: str | None = None) -> Any:
    """Gives the cosine. It takes floats."""
    return unary(COS, x)


COSH = primitive("cosh")


def cosh(x: Any, name: str | None = None) -> Any:
    """Gives the hyperbolic cosine. It takes floats."""
    return unary(COSH, x)


DIVIDE = primitive("divide")


def divide(x: Any, y: Any, name: str | None = None) -> Any:
    """Divides, in floats. It takes floats, integers or complex numbers. Integers of up to 16 bits
    give `f32`, and wider ones `f64`."""
    return binary(DIVIDE, x, y)


EQUAL = primitive("equal")


def equal(x: Any, y: Any, name: str | None = None) -> Any:
    """Tests `x == y`. Gives booleans."""
    return binary(EQUAL, x, y)


ERF = primitive("erf")


def erf(x: Any, name: str | None = None) -> Any:
    """Gives the error function. It takes floats."""
    return unary(ERF, x)


EXP = primitive("exp")


def exp(x: Any, name: str | None = None) -> Any:
    """Gives e to the power x. It takes floats or complex numbers."""
    return unary(EXP, x)


FLOOR = primitive("floor")


def floor(x: Any, name: str | None = None) -> Any:
    """Rounds down. It takes floats."""
    return unary(FLOOR, x)


FLOORDIV = primitive("floordiv")


def floordiv(x: Any, y: Any, name: str | None = None) -> Any:
    """Divides, and rounds down. It takes floats or integers. The lowest integer over -1 wraps. An
    integer y of 0 is an error."""
    return binary(FLOORDIV, x, y)


FLOORMOD = primitive("floormod")


def floormod(x: Any, y: Any, name: str | None = None) -> Any:
    """Gives the remainder that has y's sign. It takes floats or integers. It is exact. An integer y
    of 0 is an error."""
    return binary(FLOORMOD, x, y)


GREATER = primitive("greater")


def greater(x: Any, y: Any, name: str | None = None) -> Any:
    """Tests `x > y`. It takes floats or integers. Gives booleans."""
    return binary(GREATER, x, y)


GREATER_EQUAL = primitive("greater_equal")


def greater_equal(x: Any, y: Any, name: str | None = None) -> Any:
    """Tests `x >= y`. It takes floats or integers. Gives booleans."""
    return binary(GREATER_EQUAL, x, y)


LESS = primitive("less")


def less(x: Any, y: Any, name: str | None = None) -> Any:
    """Tests `x < y`. It takes floats or integers. Gives booleans."""
    return binary(LESS, x, y)


LESS_EQUAL = primitive("less_equal")


def less_equal(x: Any, y: Any, name: str | None = None) -> Any:
    """Tests `x <= y`. It takes floats or integers. Gives booleans."""
    return binary(LESS_EQUAL, x, y)


LOG = primitive("log")


def log(x: Any, name: str | None = None) -> Any:
    """Gives the natural logarithm. It takes floats."""
    return unary(LOG, x)


LOG1P = primitive("log1p")


def log1p(x: Any, name: str | None = None) -> Any:
    """Gives `log(1 + x)`, accurately near 0. It takes floats."""
    return unary(LOG1P, x)


LOGICAL_AND = primitive("logical_and")


def logical_and(x: Any, y: Any, name: str | None = None) -> Any:
    """Tests that both hold. It takes booleans."""
    return binary(LOGICAL_AND, x, y)


LOGICAL_NOT = primitive("logical_not")


def logical_not(x: Any, name: str | None = None) -> Any:
    """Tests that x does not hold. It takes booleans."""
    return unary(LOGICAL_NOT, x)


LOGICAL_OR = primitive("logical_or")


def logical_or(x: Any, y: Any, name: str | None = None) -> Any:
    """Tests that either holds. It takes booleans."""
    return binary(LOGICAL_OR, x, y)


MAXIMUM = primitive("maximum")


def maximum(x: Any, y: Any, name: str | None = None) -> Any:
    """Gives the greater. It takes floats or integers. NaN wins. On a tie the gradient goes to x."""
    return binary(MAXIMUM, x, y)


MINIMUM = primitive("minimum")


def minimum(x: Any, y: Any, name: str | None = None) -> Any:
    """Gives the lesser. It takes floats or integers. NaN wins. On a tie the gradient goes to x."""
    return binary(MINIMUM, x, y)


MULTIPLY = primitive("multiply")


def multiply(x: Any, y: Any, name: str | None = None) -> Any:
    """Multiplies. It takes floats, integers or complex numbers."""
    return binary(MULTIPLY, x, y)


NEGATIVE = primitive("negative")


def negative(x: Any, name: str | None = None) -> Any:
    """Changes the sign. It takes floats, integers or complex numbers."""
    return unary(NEGATIVE, x)


NOT_EQUAL = primitive("not_equal")


def not_equal(x: Any, y: Any, name: str | None = None) -> Any:
    """Tests `x != y`. Gives booleans."""
    return binary(NOT_EQUAL, x, y)


REALDIV = primitive("realdiv")


def realdiv(x: Any, y: Any, name: str | None = None) -> Any:
    """Divides. It takes floats or complex numbers."""
    return binary(REALDIV, x, y)


def reduce_all(
    input_tensor: Any, axis: Any = None, keepdims: bool = False, name: str | None = None
) -> Any:
    """Tests that all hold along axes. It takes booleans. Without `axis` it reduces all axes, and
    with an empty list none."""
    return reduction("reduce_all", input_tensor, axis, keepdims)


def reduce_any(
    input_tensor: Any, axis: Any = None, keepdims: bool = False, name: str | None = None
) -> Any:
    """Tests that one holds along axes. It takes booleans. Without `axis` it reduces all axes, and
    with an empty list none."""
    return reduction("reduce_any", input_tensor, axis, keepdims)


def reduce_logsumexp(
    input_tensor: Any, axis: Any = None, keepdims: bool = False, name: str | None = None
) -> Any:
    """Gives `log(sum(exp(x)))` along axes. It takes floats. Without `axis` it reduces all axes, and
    with an empty list none. It shifts x by its maximum, so that nothing overflows."""
    return reduction("reduce_logsumexp", input_tensor, axis, keepdims)


def reduce_max(
    input_tensor: Any, axis: Any = None, keepdims: bool = False, name: str | None = None
) -> Any:
    """Gives the greatest along axes. It takes floats or integers. Without `axis` it reduces all
    axes, and with an empty list none. NaN wins. No elements give -inf, or the lowest integer."""
    return reduction("reduce_max", input_tensor, axis, keepdims)


def reduce_mean(
    input_tensor: Any, axis: Any = None, keepdims: bool = False, name: str | None = None
) -> Any:
    """Averages along axes. It takes floats, integers or complex numbers. Without `axis` it reduces
    all axes, and with an empty list none. Integers add in 64 bits, and the quotient is truncated.
    No elements give NaN, or 0 for integers."""
    return reduction("reduce_mean", input_tensor, axis, keepdims)


def reduce_min(
    input_tensor: Any, axis: Any = None, keepdims: bool = False, name: str | None = None
) -> Any:
    """Gives the least along axes. It takes floats or integers. Without `axis` it reduces all axes,
    and with an empty list none. NaN wins. No elements give inf, or the highest integer."""
    return reduction("reduce_min", input_tensor, axis, keepdims)


def reduce_prod(
    input_tensor: Any, axis: Any = None, keepdims: bool = False, name: str | None = None
) -> Any:
    """Multiplies along axes. It takes floats, integers or complex numbers. Without `axis` it
    reduces all axes, and with an empty list none."""
    return reduction("reduce_prod", input_tensor, axis, keepdims)


def reduce_sum(
    input_tensor: Any, axis: Any = None, keepdims: bool = False, name: str | None = None
) -> Any:
    """Adds along axes. It takes floats, integers or complex numbers. Without `axis` it reduces all
    axes, and with an empty list none."""
    return reduction("reduce_sum", input_tensor, axis, keepdims)


RELU = primitive("relu")


def relu(features: Any, name: str | None = None) -> Any:
    """Replaces negative numbers by 0. It takes floats or integers. NaN stays NaN."""
    return unary(RELU, features)


ROUND = primitive("round")


def round(x: Any, name: str | None = None) -> Any:
    """Rounds to nearest, and halves to even. It takes floats or integers."""
    return unary(ROUND, x)


RSQRT = primitive("rsqrt")


def rsqrt(x: Any, name: str | None = None) -> Any:
    """Gives `1 / sqrt(x)`. It takes floats."""
    return unary(RSQRT, x)


SIGMOID = primitive("sigmoid")


def sigmoid(x: Any, name: str | None = None) -> Any:
    """Gives `1 / (1 + exp(-x))`. It takes floats."""
    return unary(SIGMOID, x)


SIGN = primitive("sign")


def sign(x: Any, name: str | None = None) -> Any:
    """Gives -1, 0 or 1. It takes floats or integers. NaN stays NaN."""
    return unary(SIGN, x)


SIN = primitive("sin")


def sin(x: Any, name: str | None = None) -> Any:
    """Gives the sine. It takes floats."""
    return unary(SIN, x)


SINH = primitive("sinh")


def sinh(x: Any, name: str | None = None) -> Any:
    """Gives the hyperbolic sine. It takes floats."""
    return unary(SINH, x)


SQRT = primitive("sqrt")


def sqrt(x: Any, name: str | None = None) -> Any:
    """Gives the square root. It takes floats."""
    return unary(SQRT, x)


SQUARE = primitive("square")


def square(x: Any, name: str | None = None) -> Any:
    """Gives `x * x`. It takes floats, integers or complex numbers."""
    return unary(SQUARE, x)


SUBTRACT = primitive("subtract")


def subtract(x: Any, y: Any, name: str | None = None) -> Any:
    """Subtracts. It takes floats, integers or complex numbers."""
    return binary(SUBTRACT, x, y)


TAN = primitive("tan")


def tan(x: Any, name: str | None = None) -> Any:
    """Gives the tangent. It takes floats."""
    return unary(TAN, x)


TANH = primitive("tanh")


def tanh(x: Any, name: str | None = None) -> Any:
    """Gives the hyperbolic tangent. It takes floats."""
    return unary(TANH, x)


TRUEDIV = primitive("truediv")


def truediv(x: Any, y: Any, name: str | None = None) -> Any:
    """Divides, in floats. It takes floats, integers or complex numbers. Integers of up to 16 bits
    give `f32`, and wider ones `f64`."""
    return binary(TRUEDIV, x, y)


TRUNCATEDIV = primitive("truncatediv")


def truncatediv(x: Any, y: Any, name: str | None = None) -> Any:
    """Divides, and rounds towards zero. It takes floats or integers. The lowest integer over -1
    wraps. An integer y of 0 is an error."""
    return binary(TRUNCATEDIV, x, y)


TRUNCATEMOD = primitive("truncatemod")


def truncatemod(x: Any, y: Any, name: str | None = None) -> Any:
    """Gives the remainder that has x's sign. It takes floats or integers. It is exact, and has no
    gradient. An integer y of 0 is an error."""
    return binary(TRUNCATEMOD, x, y)
