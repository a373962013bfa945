"""Strings, numbers and lists of values, as MLIR spells them."""

import math
from collections.abc import Sequence
from typing import Protocol

INFINITIES = {"f16": 0x7C00, "bf16": 0x7F80, "f32": 0x7F800000, "f64": 0x7FF << 52}


class Value(Protocol):
    @property
    def name(self) -> str: ...
    @property
    def type(self) -> str: ...


def quoted(text: str | bytes) -> str:
    encoded = text if isinstance(text, bytes) else text.encode(errors="surrogateescape")
    plain = (
        chr(byte) if 32 <= byte < 127 and byte not in b'"\\' else f"\\{byte:02X}"
        for byte in encoded
    )
    return '"' + "".join(plain) + '"'


def spelled(number: float, type: str) -> str:
    if type not in INFINITIES:
        return str(int(number))
    if math.isfinite(number):
        return repr(number) if "." in repr(number) else repr(number).replace("e", ".0e")
    infinity = INFINITIES[type]
    sign = 1 << infinity.bit_length()
    return hex(infinity | infinity >> 1 if math.isnan(number) else infinity | sign * (number < 0))


def symbol_for(name: str) -> str:
    return "@" + (name if name.isascii() and name.isidentifier() else quoted(name))


def names_of(values: Sequence[Value]) -> str:
    return ", ".join(value.name for value in values)


def types_of(values: Sequence[Value]) -> str:
    return ", ".join(value.type for value in values)


def typed(values: Sequence[Value]) -> str:
    return f" {names_of(values)} : {types_of(values)}" if values else ""


def declared(values: Sequence[Value]) -> str:
    return ", ".join(f"{value.name}: {value.type}" for value in values)


def module_with_kernels(aliases: Sequence[str], lines: Sequence[str]) -> str:
    return "\n".join([*aliases, "module attributes {piton.ascend_api} {", *lines, "}\n"])
