"""Each dialect's approximate ops, their bounds, and programs that apply them to arrays."""

import numpy as np
from accuracy_formats import BF16, F16, F32, F64
from piton_test import run


class Lt:
    name = "lt"
    formats = (F16, F32)
    unary = ("exp", "ln", "log", "rsqrt", "tanh", "sigmoid", "sin", "cos", "tan", "atan", "erf")
    binary = ("power",)

    def bound(self, op, format):
        return 1 if format.is_half else 4

    def evaluate(self, ops, format, arguments, tool, flags):
        local, memref = f"!lt.tensor<?x{format.name}, veccalc>", f"memref<?x{format.name}>"
        sources = ["%a", "%b"][: len(arguments)]
        parameters = [f"{name}_in: {memref}" for name in sources]
        parameters += [f"%{op}: {memref} {{piton.out}}" for op in ops]
        lines = [f"%n = lt.get_size %a_in : {memref} -> index", f"%y = lt.alloc size(%n) : {local}"]
        for name in sources:
            lines.append(f"{name} = lt.alloc size(%n) : {local}")
            lines.append(f"lt.data_copy {name}, {name}_in count(%n) : {local}, {memref}")
        types = ", ".join([local] * (1 + len(sources)))
        for op in ops:
            lines.append(f"lt.{op} %y, {', '.join(sources)} count(%n) : {types}")
            lines.append(f"lt.data_copy %{op}, %y count(%n) : {memref}, {local}")
        source = "\n".join([f"func.func @main({', '.join(parameters)}) {{", *lines, "return }"])

        size = len(arguments[0])
        padded = [np.pad(argument, (0, -size % 16)) for argument in arguments]
        inputs = padded + [np.zeros_like(padded[0])] * len(ops)
        return [result[:size] for result in run(source, inputs, len(ops), flags, tool)]


class Nd:
    name = "nd"
    formats = (F16, BF16, F32, F64)
    unary = (
        *("exp", "log", "log1p", "sqrt", "rsqrt", "sigmoid", "erf"),
        *("sin", "cos", "tan", "asin", "acos", "atan"),
        *("sinh", "cosh", "tanh", "asinh", "acosh", "atanh"),
    )
    binary = ("pow",)

    def bound(self, op, format):
        if op == "sqrt":
            return 0
        return 1 if format.is_half else 2 if op == "rsqrt" else 4

    def evaluate(self, ops, format, arguments, tool, flags):
        tensor = f"tensor<{len(arguments[0])}x{format.name}>"
        sources = ["%a", "%b"][: len(arguments)]
        parameters = ", ".join(f"{name}: {tensor}" for name in sources)
        operands, results = (", ".join([tensor] * len(names)) for names in (sources, ops))
        lines = [f"func.func @main({parameters}) -> ({results}) {{"]
        lines += [f"%{op} = nd.{op} {', '.join(sources)} : ({operands}) -> {tensor}" for op in ops]
        lines.append(f"return {', '.join(f'%{op}' for op in ops)} : {results} }}")
        return run("\n".join(lines), arguments, len(ops), flags, tool)


DIALECTS = {dialect.name: dialect for dialect in (Lt(), Nd())}
