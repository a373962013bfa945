"""Prints a trace as MLIR, without the values that nothing uses."""

import linecache
import re
from collections.abc import Iterable, Iterator, Sequence

from .._mlir import declared, module_with_kernels, names_of, quoted, symbol_for, typed, types_of
from .._places import Line, Place, Positions, fail
from ._ir import Builder, Op, Region, Value

# Stands in the text of an op that makes buffers, where `until(end)` may have to.
LIFETIME, ALLOC_LIFETIME = "{until}", "{until!s}"


# What a line of Python calls the buffer, queue or tensor that it makes.
NAMING = re.compile(
    r"init_buffer\(\s*(?:\w+=)?(?:\w+\.)*(\w+)|^\s*(?:\w+\.)*(\w+)\s*=\s*[\w.]+\(", re.A
)


def reachable(start: Iterable[Value]) -> Iterator[Value]:
    """The tensors and queues that these are views of, and themselves."""
    seen: set[int] = set()
    pending = list(start)
    while pending:
        value = pending.pop()
        if id(value) not in seen and value.type[-1] == ">":
            seen.add(id(value))
            pending += value.needs
            yield value


def walk(region: Region) -> Iterator[Op]:
    pending = list(region.ops)
    while pending:
        op = pending.pop()
        yield op
        for inner in op.regions:
            pending += inner.ops


def mark_live(body: Region) -> None:
    kept = [op for op in walk(body) if op.has_effect]
    pending = [value for op in kept for value in [*op.operands, op.control] if value is not None]
    while pending:
        value = pending.pop()
        if not value.is_live:
            value.is_live = True
            pending += value.needs


def keep_buffers_alive(region: Region) -> None:
    """A view may outlive the region that makes its buffer, if that is a pipe's."""
    for op in list(region.ops):
        for inner in op.regions:
            keep_buffers_alive(inner)
            passed = [one for one, at in zip(inner.yielded, op.results, strict=True) if at.is_live]
            owners = [view.owner for view in reachable(passed) if view.owner]
            inside = set(walk(inner)) if owners else set()
            for owner in filter(inside.__contains__, owners):
                if ALLOC_LIFETIME in owner.text and not inner.is_rest:
                    fail(
                        "this buffer is used after its run-time branch or round has ended; "
                        "allocate it beforehand",
                        owner.place,
                        note=(op.place, "it leaves this branch or loop"),
                    )
                if owner in inner.ops and not owner.operands and not op.arguments:
                    inner.ops.remove(owner)
                    region.ops.insert(region.ops.index(op), owner)
                else:
                    owner.text = owner.text.replace(ALLOC_LIFETIME, LIFETIME)
                    owner.text = owner.text.replace(LIFETIME, " until(end)")


class Printer:
    def __init__(self, has_locations: bool, alias_prefix: str, has_names: bool) -> None:
        self.has_locations, self.alias_prefix = has_locations, alias_prefix
        self.has_names = has_names
        self.lines: list[str] = []
        self.count = 0
        self.positions = Positions()
        # The alias of each stack of lines, and the aliases' definitions.
        self.aliases: dict[tuple[Line, ...], str] = {}
        self.definitions: list[str] = []

    def alias_of(self, lines: tuple[Line, ...]) -> str:
        if lines not in self.aliases:
            file, number, column = lines[0]
            text = f"{quoted(file)}:{number}:{column}"
            if len(lines) > 1:
                text = f"callsite({text} at {self.alias_of(lines[1:])})"
            self.aliases[lines] = f"#{self.alias_prefix}{len(self.aliases)}"
            self.definitions.append(f"{self.aliases[lines]} = loc({text})")
        return self.aliases[lines]

    def location(self, place: Place) -> str:
        if not (place and self.has_locations):
            return ""
        # Deep recursion would pass the compiler's limit on nesting.
        return f" loc({self.alias_of(self.positions.lines_of(place[:64]))})"

    def named_location(self, op: Op) -> str:
        if self.has_names and op.place and op.results and op.results[0].type.startswith("!lt."):
            lines = self.positions.lines_of(op.place[:64])
            if found := NAMING.search(linecache.getline(*lines[0][:2])):
                return f" loc({quoted(found[1] or found[2])}({self.alias_of(lines)}))"
        return self.location(op.place)

    def name(self, values: Iterable[Value]) -> None:
        for value in values:
            value.name = f"%{self.count}"
            self.count += 1

    def print_prologue(self, prologue: Region, taken: set[str]) -> None:
        for op in prologue.ops:
            if (result := op.results[0]).is_live:
                number = re.fullmatch(r"arith\.constant (\d+) : index", op.text)
                self.name([result])
                if number and f"c{number[1]}" not in taken:
                    result.name = f"%c{number[1]}"
                self.lines.append(f"    {result.name} = {op.text.format(names_of(op.operands))}")

    def print_region(self, region: Region, indent: str) -> None:
        for op in region.ops:
            if op.regions:
                if op.has_effect or any(result.is_live for result in op.results):
                    self.print_structured(op, indent)
            elif op.has_effect or op.results[0].is_live:
                self.name(op.results)
                text = op.text.format(*[operand.name for operand in op.operands], until="")
                result = f"{op.results[0].name} = " if op.results else ""
                self.lines.append(f"{indent}{result}{text}{self.named_location(op)}")

    def print_structured(self, op: Op, indent: str) -> None:
        def live(values: Sequence[Value]) -> list[Value]:
            return [one for one, at in zip(values, op.results, strict=False) if at.is_live]

        def print_body(region: Region, *more: Value) -> None:
            self.print_region(region, indent + "  ")
            if passed := [*live(region.yielded), *more]:
                self.lines.append(f"{indent}  scf.yield{typed(passed)}")

        results, arguments, firsts = live(op.results), live(op.arguments), live(op.firsts)
        self.name([*results, *arguments])
        start = indent + (f"{names_of(results)} = " if results else "")
        gives = f" -> ({types_of(results)})" if results else ""
        if op.text == "scf.if":
            self.lines.append(f"{start}scf.if {op.operands[0].name}{gives} {{")
            print_body(op.regions[0])
            self.lines.append(f"{indent}}} else {{")
            print_body(op.regions[1])
            if self.lines[-1].endswith("else {"):
                self.lines.pop()
        elif op.text == "scf.for":
            assert op.control is not None
            self.name([op.control])
            bounds = "{} = {} to {} step {}".format(*(v.name for v in [op.control, *op.operands]))
            pairs = ", ".join(
                f"{a.name} = {b.name}" for a, b in zip(arguments, firsts, strict=True)
            )
            self.lines.append(
                f"{start}scf.for {bounds}{pairs and f' iter_args({pairs})'}{gives} {{"
            )
            print_body(op.regions[0])
        else:
            assert op.control is not None
            firsts += op.operands
            *tested, goes_on = heads = [Value(first.type) for first in firsts]
            self.name(heads)
            pairs = ", ".join(f"{a.name} = {b.name}" for a, b in zip(heads, firsts, strict=True))
            self.lines += [
                f"{start}scf.while ({pairs}) : ({types_of(firsts)}) -> ({types_of(results)}) {{",
                f"{indent}  scf.condition({goes_on.name}){typed(tested)}",
                f"{indent}}} do {{",
            ]
            if arguments:
                self.lines.append(f"{indent}^round({declared(arguments)}):")
            print_body(op.regions[0], op.control)
        self.lines.append(f"{indent}}}{self.location(op.place)}")


class Program:
    """A finished trace."""

    def __init__(
        self, name: str, place: Place, parameters: dict[str, Value], built: Builder
    ) -> None:
        self.name, self.place, self.parameters, self.built = name, place, parameters, built
        mark_live(built.body)
        keep_buffers_alive(built.body)
        targets = [op.written for op in walk(built.body) if op.written is not None]
        written = set(map(id, reachable(targets)))
        self.outputs = [at for at, one in enumerate(parameters.values()) if id(one) in written]

    def files(self) -> list[str]:
        """The kernel's own comes first."""
        places = [self.place, *(op.place for op in walk(self.built.body))]
        return list(dict.fromkeys(code.co_filename for place in places for code, _ in place))

    def text(self, has_locations: bool, has_names: bool = False) -> str:
        return module_with_kernels(*self.as_function(self.name, has_locations, False, has_names))

    def as_function(
        self, symbol: str, has_locations: bool, is_private: bool, has_names: bool = False
    ) -> tuple[list[str], list[str]]:
        """Give the definitions of its locations' aliases, and its lines in a module."""
        printer = Printer(has_locations, f"loc_{symbol}_" if is_private else "loc", has_names)
        marked = []
        for position, (name, value) in enumerate(self.parameters.items()):
            value.name = f"%{name}" if name.isascii() else f"%arg.{position}"
            marks = " {piton.out, piton.inferred}" if position in self.outputs else ""
            named = f" loc({quoted(name)})" if has_locations else ""
            marked.append(f"{value.name}: {value.type}{marks}{named}")
        printer.print_prologue(self.built.prologue, set(self.parameters))
        printer.print_region(self.built.body, "    ")
        end = printer.location(self.place)
        head = f"  func.func {'private ' * is_private}{symbol_for(symbol)}({', '.join(marked)}) {{"
        return printer.definitions, [head, *printer.lines, f"    return{end}", f"  }}{end}"]
