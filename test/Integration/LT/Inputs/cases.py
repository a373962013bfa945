"""Builds small kernels beside their expected results, and runs many of them in one process.

A model emits an op, then does the op's work on each tensor's `data` with NumPy. By default the
forms of an op are dealt out among its element types, and only -O2 runs every case. With --full,
every type gets every form under every setting, which takes minutes; --seed deals anew.
"""

import argparse
import platform
import sys
import zlib
from dataclasses import dataclass

import numpy as np
from piton_test import RunError, run

# piton-run takes and gives bf16 as float32.
DTYPES = {"f16": "f2", "bf16": "f4", "f32": "f4", "i64": "i8"}
DTYPES |= {f"{u}i{8 * size}": f"{u or 'i'}{size}" for u in ("", "u") for size in (1, 2, 4)}
FLOATS, INTEGERS, UNSIGNED = ["f16", "f32"], ["i16", "i32"], ["ui16", "ui32"]
WORDS = [*FLOATS, "bf16", *INTEGERS, *UNSIGNED]

np.seterr(all="ignore")


def width(element):
    return int(element.lstrip("bfui")) // 8


def per_block(element):
    return 32 // width(element)


def round_up(number, step):
    return -(-number // step) * step


def bits(values):
    return values.view(f"u{values.itemsize}")


def convert(values, element):
    """Rounds to nearest even; for bf16, by way of float32."""
    values = np.array(values, DTYPES[element])
    if element != "bf16":
        return values
    rounded = (bits(values) + 0x7FFF + (bits(values) >> 16 & 1)) & 0xFFFF0000
    return np.where(np.isnan(values), np.float32("nan"), rounded.view(np.float32))


def maximum(a, b):
    """Unlike NumPy's, it takes -0 as less than +0."""
    return np.where(a == b, np.where(np.signbit(a), b, a), np.maximum(a, b))


def minimum(a, b):
    return np.where(a == b, np.where(np.signbit(a), a, b), np.minimum(a, b))


@dataclass
class Value:
    name: str
    type: str
    data: np.ndarray
    element: str = ""
    # How far each element may be from `data`; infinity for an undefined one.
    slack: np.ndarray = None


class Case:
    """One function. Its numbers, scalars and lengths are literals, or known only at run time."""

    def __init__(self, program, title, at_run_time):
        self.program, self.title, self.at_run_time = program, title, at_run_time
        self.rng = np.random.default_rng([program.seed, zlib.crc32(title.encode())])
        self.lines, self.endings, self.outputs, self.arguments = [], [], [], set()
        # Set by ops that only move data, which must keep a NaN's sign and payload.
        self.keeps_nan_bits = False

    def pick(self, low, high):
        return int(self.rng.integers(low, high + 1))

    def pick_length(self, most):
        """Often 1 or `most`, where code generators have special cases."""
        return int(self.rng.choice([1, most, *self.rng.integers(1, most + 1, 3)]))

    def plain(self, element, size):
        """Floats of mixed sizes, whose sums depend on the order; or any integers."""
        if "f" not in element:
            return np.frombuffer(self.rng.bytes(size * width(element)), DTYPES[element]).copy()
        scale = np.exp2(self.rng.integers(-4, 5, size))
        return convert(self.rng.standard_normal(size) * scale, element)

    def hard(self, element, size):
        """Like `plain`, but one value in four is at an edge."""
        if "f" in element:
            info = np.finfo(DTYPES[element])
            edges = [0, 1, 0.5, 2.5, np.inf, np.nan, info.max, info.tiny, info.smallest_subnormal]
            edges += [-edge for edge in edges]
        else:
            edges = [0, 1, np.iinfo(DTYPES[element]).min, np.iinfo(DTYPES[element]).max]
        chosen = self.rng.choice(convert(edges, element), size)
        return np.where(self.rng.random(size) < 0.25, chosen, self.plain(element, size))

    def define(self, text):
        self.lines.append(f"%v{len(self.lines)} = {text}")
        return f"%v{len(self.lines) - 1}"

    def number(self, number, type="index"):
        if not self.at_run_time:
            return str(number)
        name = self.scalar("i64", np.uint64(int(number) % 2**64).view(np.int64)).name
        return name if type == "i64" else self.define(f"arith.index_cast {name} : i64 to index")

    def clause(self, name, *numbers):
        type = "i64" if name == "mask_bits" else "index"
        return f"{name}({', '.join(self.number(number, type) for number in numbers)})"

    def scalar(self, element, value=None):
        data = self.plain(element, 1) if value is None else convert([value], element)
        type = element.lstrip("u")
        if self.at_run_time:
            at = self.program.store(element, data)
            self.arguments.add(("in", element))
            text = f"lt.get_value %in_{element} at({at}) : memref<?x{element}> -> {type}"
        else:
            pattern = int(bits(data)[0]) >> (16 if element == "bf16" else 0)
            text = f"arith.constant {pattern:#x} : {type}"
        return Value(self.define(text), type, data, element)

    def memory(self, element, data, is_output=False):
        """A view of global memory that starts with `data`."""
        data, side = convert(data, element), "out" if is_output else "in"
        at = self.program.store(element, data, side)
        self.arguments.add((side, element))
        type = f"memref<{len(data)}x{element}>"
        name = self.define(
            f"lt.slice %{side}_{element} offset({at}) : memref<?x{element}> -> {type}"
        )
        view = Value(name, type, data, element, np.zeros(len(data)))
        if is_output:
            self.outputs.append((view, at))
        return view

    def tensor(self, element, data, is_output=False):
        """A local tensor that starts with `data`; if its length is static, it is no longer."""
        size = len(data)
        padded = round_up(max(size, 1), per_block(element))
        data = np.concatenate([convert(data, element), self.plain(element, padded - size)])
        type = f"!lt.tensor<{'?' if self.at_run_time else padded}x{element}, veccalc>"
        length = self.number(padded)
        name = self.define(f"lt.alloc {f'size({length}) ' if self.at_run_time else ''}: {type}")
        source = self.memory(element, data)
        self.lines.append(
            f"lt.data_copy {name}, {source.name} count({length}) : {type}, {source.type}"
        )
        if is_output:
            source = self.memory(element, self.plain(element, padded), is_output=True)
            source.data[:] = data
            self.endings.append(
                f"lt.data_copy {source.name}, {name} count({length}) : {source.type}, {type}"
            )
        whole = Value(name, type, source.data, element, source.slack)
        return whole if self.at_run_time or size == padded else self.slice(whole, 0, size)

    def source(self, element, size):
        return self.tensor(element, self.hard(element, size))

    def destination(self, element, size):
        return self.tensor(element, self.plain(element, size), is_output=True)

    def slice(self, view, offset, size):
        length = "?" if self.at_run_time else size
        type = f"!lt.tensor<{length}x{view.element}, veccalc>"
        name = self.emit("slice", [view], self.clause("offset", offset), result=type)
        part = slice(offset, offset + size)
        return Value(name, type, view.data[part], view.element, view.slack[part])

    def emit(self, op, operands=(), *clauses, result=None):
        text = " ".join([f"lt.{op}", ", ".join(each.name for each in operands), *clauses])
        if operands:
            text += " : " + ", ".join(each.type for each in operands)
        if result:
            return self.define(f"{text} -> {result}")
        self.lines.append(text)

    def expect_index(self, name, expected):
        place = self.memory("i64", [-1], is_output=True)
        number = Value(self.define(f"arith.index_cast {name} : index to i64"), "i64", None)
        self.emit("set_value", [place, number], "at(0)")
        place.data[0] = expected

    def body(self):
        return "\n  ".join([*self.lines, *self.endings, "return"])

    def mismatches(self, results):
        for view, start in self.outputs:
            expected, actual = view.data, results[view.element][start : start + len(view.data)]
            right = (bits(actual) == bits(expected)) | (view.slack == np.inf)
            if "f" in view.element:
                right |= np.abs(actual.astype(np.float64) - expected) < view.slack
                if not self.keeps_nan_bits:
                    right |= np.isnan(actual) & np.isnan(expected)
            for at in np.flatnonzero(~right)[:3]:
                yield f"{view.name}[{at}] is {actual[at]!s}, but should be {expected[at]!s}"


class Program:
    """The cases of one process. Their data lies in one input and one output of each type."""

    def __init__(self, seed):
        self.seed, self.cases, self.arrays, self.sizes = seed, [], {}, {}

    def store(self, element, data, side="in"):
        at = self.sizes.get((side, element), 0)
        self.arrays.setdefault((side, element), []).append(data.copy())
        self.sizes[side, element] = at + len(data)
        return at

    def text(self, cases):
        def signature(keys, mark=""):
            return ", ".join(f"%{s}_{e}: memref<?x{e}>{mark * (s == 'out')}" for s, e in keys)

        functions, calls = [], []
        for number, case in enumerate(cases):
            keys = sorted(case.arguments)
            functions.append(
                f"// {case.title}\nfunc.func private @case{number}({signature(keys)}) {{\n"
                f"  {case.body()}\n}}\n"
            )
            names = ", ".join(f"%{side}_{element}" for side, element in keys)
            types = ", ".join(f"memref<?x{element}>" for _, element in keys)
            calls.append(f"  call @case{number}({names}) : ({types}) -> ()\n")
        head = f"func.func @main({signature(self.arrays, ' {piton.out}')}) {{\n"
        return "".join([*functions, head, *calls, "  return\n}\n"])

    def failures(self, cases, flags, tool):
        inputs = [np.concatenate(parts) for parts in self.arrays.values()]
        elements = [element for side, element in self.arrays if side == "out"]
        try:
            outputs = run(self.text(cases), inputs, len(elements), flags, tool)
        except RunError as error:
            yield f"{cases[0].title} to {cases[-1].title}: {error}"
            return
        results = dict(zip(elements, outputs, strict=True))
        for case in cases:
            if wrong := list(case.mismatches(results)):
                yield "\n  ".join([case.title, *wrong, "in:", case.body()])


class Suite:
    CASES_IN_A_PROGRAM = 100

    def __init__(self):
        parser = argparse.ArgumentParser(epilog="Other flags replace piton-run's usual three sets.")
        parser.add_argument("--tool", default="piton-run", help="the path of piton-run")
        parser.add_argument("--full", action="store_true", help="every form of every case")
        parser.add_argument("--only", default="", help="only cases whose title has this text")
        parser.add_argument("--seed", type=int, default=0)
        self.options, self.flags = parser.parse_known_args()
        self.programs, self.turn = [], self.options.seed

    def add(self, model, *arguments, forms=(None,), share=1):
        """Adds `model(case, *arguments[, form])` for the next `share` forms, in turn."""
        variants = [(form, at_run_time) for form in forms for at_run_time in (False, True)]
        for _ in range(len(variants) if self.options.full else min(share, len(variants))):
            # The step is a prime, so that every variant has its turn.
            self.turn += 1
            form, at_run_time = variants[self.turn * 31 % len(variants)]
            given = [*arguments, form] if form is not None else arguments
            numbers = "run-time" if at_run_time else "literal"
            title = " ".join(map(str, [model.__name__, *given, numbers]))
            if self.options.only not in title:
                continue
            if not self.programs or len(self.programs[-1].cases) == self.CASES_IN_A_PROGRAM:
                self.programs.append(Program(self.options.seed))
            case = Case(self.programs[-1], title, at_run_time)
            self.programs[-1].cases.append(case)
            model(case, *given)

    def run(self):
        # Flags, and one in how many cases they run by default: compiling is what takes the time.
        settings = [(["-O2"], 1), (["-O0"], 3)]
        if platform.machine() == "x86_64":
            settings.append((["--cpu=x86-64"], 5))
        failed = 0
        for flags, step in [(self.flags, 1)] if self.flags else settings:
            for program in self.programs:
                cases = program.cases[:: 1 if self.options.full else step]
                for failure in program.failures(cases, flags, self.options.tool):
                    print(f"error: with {' '.join(flags)}: {failure}\n")
                    failed += 1
        print(f"{sum(len(program.cases) for program in self.programs)} cases, {failed} failures")
        sys.exit(1 if failed or not self.programs else 0)
