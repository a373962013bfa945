"""Numbers that exist only at run time, with Python's operators and Python's meaning."""

import re
from collections.abc import Callable
from typing import Any, NoReturn, TypeVar

import numpy as np

from .._flow import is_in_message
from .._mlir import quoted
from .._places import fail, here
from ._ir import STATE, Op, Value, builder, without_holes

__all__ = ["Int", "Number", "Scalar"]

# From the narrowest; each converts to those after it.
BOOL, INT, FLOAT = KINDS = ("i1", "index", "f64")
PYTHON_TYPES: dict[str, type] = {BOOL: bool, INT: int, FLOAT: float}
KIND_OF_TYPE = {python: kind for kind, python in PYTHON_TYPES.items()}
MARK = re.compile(r"<run-time number (\d+):([^>]*)>")
Binary = Callable[[Any, Any], "Scalar"]
Expected = TypeVar("Expected")


def kind_of(value: object) -> str | None:
    """None for what is no number."""
    if type(value) is Scalar:
        return value.type
    if kind := KIND_OF_TYPE.get(type(value)):
        return kind
    if isinstance(value, np.bool_):
        return BOOL
    if isinstance(value, int | np.integer):
        return INT
    is_float = isinstance(value, float | np.floating) or type(value).__name__ == "bfloat16"
    return FLOAT if is_float else None


def widest(*numbers: object) -> str:
    return max((kind_of(one) or refuse(one) for one in numbers), key=KINDS.index)


def refuse(value: object, wanted: str = "a number") -> NoReturn:
    shown = repr(value)
    fail(f"this needs {wanted}, but has {shown if len(shown) <= 40 else type(value).__name__}")


def expect(given: object, kind: type[Expected]) -> Expected:
    return given if isinstance(given, kind) else refuse(given, f"a {kind.__name__}")


def compute(name: str, kind: str, *operands: Any, has_effect: bool = False) -> "Scalar":
    """An op whose operands and result are all of one kind."""
    text = f"{name} {', '.join(['{}'] * len(operands))} : {kind}"
    converted = [convert(operand, kind) for operand in operands]
    return builder().make(Scalar(kind), text, *converted, has_effect=has_effect)


def cast(name: str, value: Value, type: str, has_effect: bool = False) -> "Scalar":
    """Outside this module and `_recording`, a scalar has one of the three kinds."""
    text = f"arith.{name} {{}} : {value.type} to {type}"
    return builder().make(Scalar(type), text, value, has_effect=has_effect)


def convert(value: Any, kind: str) -> "Scalar":
    """To the same kind, or a wider one."""
    if type(value) is not Scalar:
        if kind == INT and not -(2**63) <= value < 2**63:
            fail(f"{value} does not fit the 64 bits of a run-time int")
        return builder().constant(Scalar(kind), float(value) if kind == FLOAT else int(value))
    if value.type == kind:
        return value
    if value.type == BOOL:
        number: Scalar = select(value, PYTHON_TYPES[kind](1), PYTHON_TYPES[kind](0))
        return number
    return cast("sitofp", cast("index_cast", value, "i64"), FLOAT)


def to_int(value: Any) -> "Scalar":
    """A float is rounded towards zero, and must fit."""
    if kind_of(value) != FLOAT:
        return convert(value, INT)
    return cast("index_cast", cast("fptosi", value, "i64", has_effect=True), INT)


def truth(value: "Scalar") -> "Scalar":
    return value if value.type == BOOL else value != 0


def select(condition: Any, first: Any, second: Any) -> Any:
    if type(condition) is not Scalar:
        return first if condition else second
    kind = widest(first, second)
    operands = condition, convert(first, kind), convert(second, kind)
    return builder().make(Scalar(kind), f"arith.select {{}}, {{}}, {{}} : {kind}", *operands)


def require(holds: Any, fault: str, message: str, *values: Any) -> None:
    if holds is True:
        return
    shown = list(values)

    def fill(mark: re.Match[str]) -> str:
        if (number := builder().formatted[int(mark[1])]).type == FLOAT:
            return repr(number)
        shown.append(number)
        return f"{{{len(shown) - 1}}}"

    message = MARK.sub(fill, message)
    text = f'lt.require {{}}, "{fault}", {without_holes(quoted(message))}' + ", {}" * len(shown)
    operands = [convert(holds, BOOL), *(convert(value, INT) for value in shown)]
    builder().add(Op(text, operands, (), here(), has_effect=True))


def is_positive(value: Any) -> bool:
    return value.is_positive if type(value) is Scalar else bool(value > 0)


def arithmetic(for_ints: str, for_floats: str, keeps_sign: bool = False) -> Binary:
    def apply(first: Any, second: Any) -> "Scalar":
        if widest(first, second) == FLOAT:
            return compute(for_floats, FLOAT, first, second)
        result = compute(for_ints, INT, first, second)
        result.is_positive = keeps_sign and is_positive(first) and is_positive(second)
        return result

    return apply


def bitwise(name: str) -> Binary:
    def apply(first: Any, second: Any) -> "Scalar":
        if (kind := widest(first, second)) == FLOAT:
            fail("a bitwise operator takes no float; convert it with int()")
        return compute(name, kind, first, second)

    return apply


def comparison(for_ints: str, for_floats: str) -> Binary:
    def apply(first: Any, second: Any) -> "Scalar":
        kind = widest(first, second, 0)
        test = f"cmpf {for_floats}" if kind == FLOAT else f"cmpi {for_ints}"
        operands = convert(first, kind), convert(second, kind)
        return builder().make(Scalar(BOOL), f"arith.{test}, {{}}, {{}} : {kind}", *operands)

    return apply


def shift(first: Any, count: Any, is_left: bool) -> "Scalar":
    if widest(first, count) == FLOAT:
        fail("a shift takes no float; convert it with int()")
    require(count >= 0, "arithmetic", "shifts by {0} bits, which is below 0", count)
    most = select(count < 63, count, 63) if type(count) is Scalar else max(min(count, 63), 0)
    shifted = compute("arith.shli" if is_left else "arith.shrsi", INT, first, most)
    return convert(select(count < 64, shifted, 0), INT) if is_left else shifted


def is_power_of_two(value: Any) -> bool:
    return type(value) is int and value > 0 and value & (value - 1) == 0


def divide(first: Any, second: Any) -> tuple["Scalar", "Scalar"]:
    """The quotient rounds down, and the remainder has the divisor's sign."""
    if widest(first, second) == FLOAT:
        return divide_floats(convert(first, FLOAT), convert(second, FLOAT))
    if is_power_of_two(second):
        return first >> second.bit_length() - 1, convert(first, INT) & second - 1
    may_fail = not is_positive(second)
    quotient = compute("arith.floordivsi", INT, first, second, has_effect=may_fail)
    return quotient, first - quotient * second


def divide_floats(first: "Scalar", second: "Scalar") -> tuple["Scalar", "Scalar"]:
    rest = compute("arith.remf", FLOAT, first, second)
    is_too_high = (rest != 0) & ((second < 0) != (rest < 0))
    whole = compute("math.roundeven", FLOAT, (first - rest) / second) - is_too_high
    signed = compute("math.copysign", FLOAT, whole, first / second)
    remainder = compute("math.copysign", FLOAT, select(is_too_high, rest + second, rest), second)
    return select(second == 0, first / second, signed), remainder


def power(base: Any, exponent: Any) -> "Scalar":
    is_known = type(exponent) is not Scalar
    if is_known and exponent == 2 and kind_of(exponent) == INT:
        return convert(base * base, widest(base, 0))
    if widest(base, exponent) == FLOAT or (is_known and exponent < 0):
        return compute("math.powf", FLOAT, base, exponent)
    message = "raises an int to the power {0}; use 0 to 63, or a float"
    require(is_known or (exponent >= 0) & (exponent < 64), "arithmetic", message, exponent)
    near = compute("math.powf", FLOAT, base, exponent)
    fits = (abs(near) < 2.0**63) | (near == -(2.0**63)) | (exponent == 1)
    message = "raises {0} to the power {1}, which does not fit 64 bits; use a float"
    require(fits, "arithmetic", message, base, exponent)
    result, square = convert(1, INT), convert(base, INT)
    for bit in range(int(exponent).bit_length() if is_known else 6):
        result = select((exponent >> bit) & 1 != 0, result * square, result)
        square = square * square
    return result


def operator(apply: Callable[[Any, Any], Any], is_reflected: bool = False) -> Callable[..., Any]:
    def method(self: "Scalar", other: Any) -> Any:
        if kind_of(other) is None:
            return NotImplemented
        other = other.item() if isinstance(other, np.generic) else other
        return apply(other, self) if is_reflected else apply(self, other)

    return method


def both(apply: Callable[[Any, Any], Any]) -> tuple[Binary, Binary]:
    return operator(apply), operator(apply, is_reflected=True)


class Scalar(Value):
    """A bool, a 64-bit int or a 64-bit float, whose value is known only when the kernel runs."""

    __slots__ = ("is_positive",)
    # NumPy's own numbers then leave their operators to this class.
    __array_ufunc__ = None

    def __init__(self, type: str) -> None:
        super().__init__(type)
        self.is_positive = False

    __add__, __radd__ = both(arithmetic("arith.addi", "arith.addf", keeps_sign=True))
    __sub__, __rsub__ = both(arithmetic("arith.subi", "arith.subf"))
    __mul__, __rmul__ = both(arithmetic("arith.muli", "arith.mulf", keeps_sign=True))
    __truediv__, __rtruediv__ = both(lambda a, b: compute("arith.divf", FLOAT, a, b))
    __floordiv__, __rfloordiv__ = both(lambda a, b: divide(a, b)[0])
    __mod__, __rmod__ = both(lambda a, b: divide(a, b)[1])
    __divmod__, __rdivmod__ = operator(divide), operator(divide, is_reflected=True)
    __pow__, __rpow__ = both(power)
    __lshift__, __rlshift__ = both(lambda a, b: shift(a, b, is_left=True))
    __rshift__, __rrshift__ = both(lambda a, b: shift(a, b, is_left=False))
    __and__, __rand__ = both(bitwise("arith.andi"))
    __or__, __ror__ = both(bitwise("arith.ori"))
    __xor__, __rxor__ = both(bitwise("arith.xori"))
    __lt__, __gt__ = both(comparison("slt", "olt"))
    __le__, __ge__ = both(comparison("sle", "ole"))
    __eq__ = operator(comparison("eq", "oeq"))
    __ne__ = operator(comparison("ne", "une"))

    def __neg__(self) -> "Scalar":
        return compute("arith.negf", FLOAT, self) if self.type == FLOAT else 0 - self

    def __pos__(self) -> "Scalar":
        return convert(self, widest(self, 0))

    def __abs__(self) -> "Scalar":
        if self.type == FLOAT:
            return compute("math.absf", FLOAT, self)
        return compute("arith.maxsi", INT, self, -self)

    def __invert__(self) -> "Scalar":
        return self ^ -1

    def rounded_by(self, name: str) -> "Scalar":
        return to_int(compute(name, FLOAT, self) if self.type == FLOAT else self)

    def __floor__(self) -> "Scalar":
        return self.rounded_by("math.floor")

    def __ceil__(self) -> "Scalar":
        return self.rounded_by("math.ceil")

    def __trunc__(self) -> "Scalar":
        return to_int(self)

    def __round__(self, digits: None = None) -> "Scalar":
        if digits is not None:
            fail("round() of a run-time number takes no digits; scale the number first")
        return self.rounded_by("math.roundeven")

    def needs_value(self) -> Any:
        fail(
            f"Python needs this {PYTHON_TYPES[self.type].__name__} now, but it exists only at run "
            "time; make it a ConstExpr. If this is a branch or a loop, Piton cannot follow it "
            "here: it needs the source of a plain function, which is no generator and in no library"
        )

    __bool__ = __index__ = __int__ = __float__ = __hash__ = needs_value

    def __copy__(self) -> "Scalar":
        return self

    def __deepcopy__(self, memo: object) -> "Scalar":
        return self

    def __repr__(self) -> str:
        return f"<run-time {PYTHON_TYPES[self.type].__name__}>"

    def mark(self, spec: str = "") -> str:
        """What `print` and the messages of faults fill in when they run."""
        builder().formatted.append(self)
        return f"<run-time number {len(builder().formatted) - 1}:{spec}>"

    def __format__(self, spec: str = "") -> str:
        if STATE.builder and not is_in_message():
            fail(
                "a run-time number has no text yet; it can be formatted only in print, raise and "
                "assert"
            )
        return self.mark(spec) if STATE.builder else repr(self)

    __str__ = __format__


Int = int | np.integer[Any] | Scalar
Number = float | np.number[Any] | Scalar
Bool = bool | Scalar
