"""A generated kernel: statements that can be printed as MLIR, and followed on a Machine."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
from kernel_model import EXACT, Machine, require

SSA_NAME = re.compile(r"%\w+")


@dataclass
class Op:
    text: str
    effect: Callable = lambda machine: None
    regions = ()

    def run(self, machine):
        self.effect(machine)

    def lines(self, printer):
        return [self.text]


@dataclass
class Loop:
    """An scf.for. It may carry two views, which change places after each round."""

    index: str
    bounds: tuple
    regions: list
    initial: tuple = ()
    carried: tuple = ()

    def run(self, machine):
        views = [machine[name] for name in self.initial]
        for index in range(*(machine[bound] for bound in self.bounds)):
            machine.values[self.index] = index
            machine.values.update(zip(self.carried, views, strict=True))
            run(self.regions[0], machine)
            views.reverse()

    def lines(self, printer):
        head = "scf.for {} = {} to {} step {}".format(self.index, *self.bounds)
        body = printer.block(self.regions[0])
        if self.carried:
            types = printer.types_of(self.carried)
            pairs = ", ".join(map("{} = {}".format, self.carried, self.initial))
            head = f"{self.index}_end:2 = {head} iter_args({pairs}) -> ({types})"
            body.append(f"  scf.yield {', '.join(reversed(self.carried))} : {types}")
        return [head + " {", *body, "}"]


@dataclass
class Branch:
    condition: str
    regions: list

    def run(self, machine):
        run(self.regions[0 if machine[self.condition] else 1], machine)

    def lines(self, printer):
        taken, other = map(printer.block, self.regions)
        return [f"scf.if {self.condition} {{", *taken, "} else {", *other, "}"]


@dataclass
class Call:
    """Statements in a function of their own. To keep it from being inlined, it may call itself
    under the condition `never`."""

    regions: list
    never: str | None

    def run(self, machine):
        run(self.regions[0], machine)

    def lines(self, printer):
        body = printer.block(self.regions[0])
        used = dict.fromkeys(SSA_NAME.findall(" ".join([*body, self.never or ""])))
        defined = defined_names(body)
        names = [name for name in used if name not in defined]
        symbol = f"@helper_{printer.program.seed}_{len(printer.functions)}"
        call = f"func.call {symbol}({', '.join(names)}) : ({printer.types_of(names)}) -> ()"
        if self.never:
            body += [f"  scf.if {self.never} {{", f"    {call}", "  }"]
        printer.function(symbol, names, body)
        return [call]


def defined_names(lines):
    return set(re.findall(r"(%\w+)(?::2)? = ", "\n".join(lines)))


def run(statements, machine):
    for statement in statements:
        statement.run(machine)


@dataclass
class Argument:
    """An array, or a scalar."""

    name: str
    element: str
    value: object

    @property
    def is_array(self):
        return isinstance(self.value, np.ndarray)

    def bind(self, machine):
        if self.is_array:
            machine.allocate(self.name, self.element, len(self.value), EXACT)
        else:
            machine.values[self.name] = self.value


@dataclass
class Program:
    seed: int
    arguments: list = field(default_factory=list)
    body: list = field(default_factory=list)
    types: dict = field(default_factory=dict)
    # The comment on the op that must be blamed, if a fault is planted.
    fault: str | None = None

    def follow(self):
        """Raises Invalid, or gives the machine at the end of the kernel."""
        machine = Machine()
        for argument in self.arguments:
            argument.bind(machine)
        run(self.body, machine)
        require(not machine.counter_mode and not machine.atomic)
        return machine


class Printer:
    def __init__(self, program):
        self.program = program
        self.functions = []
        body = self.block(program.body)
        used = set(SSA_NAME.findall("\n".join(body)))
        self.arguments = [argument for argument in program.arguments if argument.name in used]
        self.function(f"@kernel_{program.seed}", [each.name for each in self.arguments], body)

    def block(self, statements):
        return ["  " + line for statement in statements for line in statement.lines(self)]

    def types_of(self, names):
        return ", ".join(self.program.types[name] for name in names)

    def function(self, symbol, names, body):
        parameters = ", ".join(f"{name}: {self.program.types[name]}" for name in names)
        lines = [f"func.func private {symbol}({parameters}) {{", *body, "  return", "}"]
        self.functions.append("\n".join(lines))


def link(programs):
    """Gives a module that runs each program on its own arrays, and its (seed, argument) pairs.
    Every array is an output, so that a stray write to an input shows too."""
    functions, parameters, calls, arguments = [], [], [], []
    for program in programs:
        printer = Printer(program)
        functions += printer.functions
        names = [f"{argument.name}_{program.seed}" for argument in printer.arguments]
        for name, argument in zip(names, printer.arguments, strict=True):
            mark = " {piton.out}" if argument.is_array else ""
            parameters.append(f"\n    {name}: {program.types[argument.name]}{mark}")
            arguments.append((program.seed, argument))
        types = printer.types_of(argument.name for argument in printer.arguments)
        calls.append(f"  func.call @kernel_{program.seed}({', '.join(names)}) : ({types}) -> ()")
        # The mask register outlives a call, and each program expects a fresh one.
        calls.append("  lt.reset_mask")
    main = [f"func.func @main({','.join(parameters)}) {{", *calls, "  return", "}\n"]
    return "\n\n".join([*functions, "\n".join(main)]), arguments
