"""`@jit`: traces a function, compiles it, and keeps the result for the next launch."""

import functools
import html
import inspect
import linecache
import os
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from operator import index
from typing import Any, Literal, overload

import numpy as np

from .. import _flow, _native
from .._calls import arity_of
from .._compile import checker_flags, thread_limit
from .._conversions import Error, NeedsStandIn
from .._module import MOST_BLOCKS, is_main_thread
from .._operand import Operand
from .._places import fail, for_python, for_user, hide_own_frames
from . import _arguments
from ._backend import KernelBackend
from ._ir import STATE, Builder, Value
from ._text import Program

__all__ = ["Explanation", "Kernel", "Launch", "jit"]

Arguments = tuple[Any, ...]


@dataclass(frozen=True)
class Options:
    check: bool
    is_plain: bool
    threads: int
    flags: tuple[bytes, ...]


@dataclass
class Traced:
    program: Program
    guards: _flow.Guards
    # Those of the arguments that exist at run time.
    positions: list[int]
    has_numpy_numbers: bool
    # For each way to run.
    modules: dict[tuple[bool, bool], _native.Module]

    def inputs_among(self, args: Arguments) -> list[Any]:
        given = [args[position] for position in self.positions]
        return [one.item() if isinstance(one, np.generic) else one for one in given]


@dataclass(frozen=True, repr=False)
class Explanation:
    """The page of `piton-run --explain`. A notebook shows it, and `html` is its text."""

    html: str

    def _repr_html_(self) -> str:
        # A frame keeps its styles and those of the notebook apart.
        fit = "this.style.height = this.contentDocument.documentElement.scrollHeight + 20 + 'px'"
        # Its links would otherwise lead into the notebook.
        page = self.html.replace("<style", '<base href="about:srcdoc"><style', 1)
        return (
            f'<iframe title="Explanation" srcdoc="{html.escape(page)}" onload="{fit}" '
            'style="width: 100%; height: 40em; border: 0"></iframe>'
        )

    def __str__(self) -> str:
        return self.html

    def __repr__(self) -> str:
        return "<piton.lt.Explanation; write its .html to a file, or show it in a notebook>"


class Launch:
    """A kernel on a number of blocks, as `kernel[blocks]` gives it."""

    __slots__ = ("blocks", "kernel")

    def __init__(self, kernel: "Kernel", blocks: int) -> None:
        self.kernel, self.blocks = kernel, blocks

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        """Run it, and write its arrays in place. Tensors of `piton.nd` come back as new ones."""
        try:
            if STATE.builder:
                fail("a kernel cannot launch another; call it without [...], as a plain function")
            return self.kernel._launch(self.blocks, args, kwargs)
        except Exception as error:
            hide_own_frames(error)
            raise

    @for_user
    def explain(self, /, *args: Any, **kwargs: Any) -> Explanation:
        """Run it on copies of the arrays that it writes, and draw what each op touched."""
        return self.kernel._explain(self.blocks, args, kwargs)


class BoundKernel:
    """A method with `@jit`, or a launch of one, and the object that it is called on."""

    def __init__(self, target: Any, instance: object) -> None:
        self.target, self.instance = target, instance

    @for_user
    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        return self.target(self.instance, *args, **kwargs)

    def __getitem__(self, blocks: int) -> "BoundKernel":
        return BoundKernel(self.target[blocks], self.instance)

    def mlir(self, /, *args: Any, **kwargs: Any) -> Any:
        return self.target.mlir(self.instance, *args, **kwargs)

    def ascendc(self, /, *args: Any, **kwargs: Any) -> Any:
        return self.target.ascendc(self.instance, *args, **kwargs)

    def explain(self, /, *args: Any, **kwargs: Any) -> Any:
        return self.target.explain(self.instance, *args, **kwargs)


class Kernel:
    """A function with `@jit`. Calling it runs it on one block, and `kernel[n](...)` on `n`."""

    def __init__(self, function: Callable[..., Any], options: Options) -> None:
        functools.update_wrapper(self, function)
        self.as_helper = function
        self._options = options
        self._signature = inspect.signature(function)
        parameters = self._signature.parameters.values()
        self._is_constant = ["ConstExpr" in str(one.annotation) for one in parameters]
        self._keys = [
            _arguments.constant_key if one else _arguments.type_key for one in self._is_constant
        ]
        self._arity = arity_of(self._signature)
        self._cache: dict[Hashable, Traced] = {}

    def __get__(self, instance: object, owner: object = None) -> Any:
        return self if instance is None else BoundKernel(self, instance)

    def __reduce__(self) -> str:
        return self.as_helper.__qualname__

    def __repr__(self) -> str:
        return f"<piton.lt.Kernel {self.as_helper.__name__}{self._signature}>"

    def __getitem__(self, blocks: int) -> Launch:
        if not 1 <= index(blocks) <= MOST_BLOCKS:
            raise ValueError(f"a kernel runs on 1 to {MOST_BLOCKS} blocks, not {blocks}")
        return Launch(self, index(blocks))

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        """Run it on one block. Inside another kernel, it is a plain function."""
        try:
            if STATE.builder:
                return _flow.callee(self.as_helper)(*args, **kwargs)
            return self._launch(1, args, kwargs)
        except Exception as error:
            hide_own_frames(error)
            raise

    @for_user
    def mlir(self, /, *args: Any, **kwargs: Any) -> str:
        """Give the program for these arguments, as text that `piton-opt` and `piton-run` take."""
        return self._traced(self._bind(args, kwargs)).program.text(has_locations=False)

    @for_user
    def ascendc(self, /, *args: Any, **kwargs: Any) -> str:
        """Give the kernel for these arguments as a file of Ascend C."""
        text = self._traced(self._bind(args, kwargs)).program.text(True, has_names=True)
        try:
            return _native.generate(text.encode(), True, 0, 0)
        except Error as error:
            error.args = (for_python(error.args[0]),)
            raise

    @for_user
    def explain(self, /, *args: Any, **kwargs: Any) -> Explanation:
        """Run it on copies of the arrays that it writes, and draw what each op touched."""
        return self._explain(1, args, kwargs)

    def _bind(self, args: Arguments, kwargs: dict[str, Any]) -> Arguments:
        bound = self._signature.bind(*args, **kwargs)
        bound.apply_defaults()
        return tuple(bound.arguments.values())

    def _traced(self, args: Arguments) -> Traced:
        key = tuple([self._keys[position](one) for position, one in enumerate(args)])
        known = self._cache.get(key)
        if known and known.guards.hold():
            return known
        traced = self._cache[key] = self._trace(args)
        # What has changed may make no difference.
        if known and known.program.text(True) == traced.program.text(True):
            traced.modules = known.modules
        return traced

    def _trace(self, args: Arguments) -> Traced:
        built = Builder()
        bound = self._signature.bind_partial()
        parameters: dict[str, Value] = {}
        positions = []
        for position, (name, given) in enumerate(
            zip(self._signature.parameters, args, strict=True)
        ):
            if not self._is_constant[position] and given is not None:
                given = parameters[name] = _arguments.value_for(name, given)
                given.region = built.body
                positions.append(position)
            bound.arguments[name] = given
        outer, STATE.builder = STATE.builder, built
        try:
            result, guards = _flow.trace(
                KernelBackend(built), self.as_helper, *bound.args, **bound.kwargs
            )
        finally:
            STATE.builder = outer
            built.body.is_open = built.prologue.is_open = False
        code = getattr(inspect.unwrap(self.as_helper), "__code__", None)
        place = ((code, 0),) if code else ()
        if result is not None:
            fail("a kernel returns nothing; write its results into an array", place)
        program = Program(getattr(self, "__name__", "kernel"), place, parameters, built)
        has_numpy_numbers = any(isinstance(one, np.generic) for one in args)
        return Traced(program, guards, positions, has_numpy_numbers, {})

    def _module(self, traced: Traced, explains: bool) -> _native.Module:
        options = self._options
        check = options.check or _native.checks_everything()
        if not (module := traced.modules.get((check, explains))):
            text = traced.program.text(has_locations=True).encode()
            flags = options.flags + (b"--explain",) * explains
            module = _native.Module(
                text, "<kernel>", options.is_plain, check, options.threads, flags
            )
            traced.modules[check, explains] = module
        return module

    def _launch(self, blocks: int, args: Arguments, kwargs: dict[str, Any]) -> Any:
        if kwargs or len(args) != self._arity:
            args = self._bind(args, kwargs)
        for one in args:
            if isinstance(one, Operand):
                return one._launch_kernel(self, blocks, args)
        traced = self._traced(args)
        if traced.has_numpy_numbers or len(traced.positions) < len(args):
            args = tuple(traced.inputs_among(args))
        try:
            return self._run(traced, args, blocks)
        except Error as error:
            error.args = (for_python(error.args[0]),)
            raise

    def _run(self, traced: Traced, args: Arguments, blocks: int) -> None:
        program = traced.program
        lost: int | None = None
        need = None
        for position in program.outputs:
            lost = position if _arguments.is_read_only(args[position]) else lost
        try:
            if lost is None:
                lost = self._module(traced, False).launch(args, blocks, is_main_thread())
        except NeedsStandIn as error:
            need = error.with_traceback(None)
        if need:
            need.call_again(lambda *given: self._run(traced, given, blocks), args, program.outputs)
        if lost is not None:
            _arguments.refuse_read_only(list(program.parameters)[lost])

    def _explain(self, blocks: int, args: Arguments, kwargs: dict[str, Any]) -> Explanation:
        args = self._bind(args, kwargs)
        traced = self._traced(args)
        given = tuple(
            _arguments.copy_of(one) if position in traced.program.outputs else one
            for position, one in enumerate(traced.inputs_among(args))
        )
        files = [
            (os.fsencode(file), "".join(linecache.getlines(file)).encode(errors="replace"))
            for file in traced.program.files()
        ]
        while True:
            try:
                return Explanation(
                    self._module(traced, True).explain(given, blocks, files, is_main_thread())
                )
            except NeedsStandIn as need:
                given = need.put_into(given)
            except Error as error:
                error.args = (for_python(error.args[0]),)
                raise


@overload
def jit(function: Callable[..., Any], /) -> Kernel: ...
@overload
def jit(
    *,
    check: bool = False,
    opt_level: Literal[0, 2] = 2,
    threads: int | None = None,
    warn: str | Iterable[str] = (),
    allow: str | Iterable[str] = (),
    keep_going: bool = False,
    auto_sync: bool | None = None,
    local_bytes: int | None = None,
) -> Callable[[Callable[..., Any]], Kernel]: ...
def jit(
    function: Callable[..., Any] | None = None,
    /,
    *,
    check: bool = False,
    opt_level: Literal[0, 2] = 2,
    threads: int | None = None,
    warn: str | Iterable[str] = (),
    allow: str | Iterable[str] = (),
    keep_going: bool = False,
    auto_sync: bool | None = None,
    local_bytes: int | None = None,
) -> Any:
    """Make a function a kernel. The options are those of `piton.compile`."""
    limit = thread_limit(opt_level, threads)
    flags = checker_flags(warn, allow, keep_going, auto_sync, local_bytes)
    options = Options(bool(check), opt_level == 0, limit, flags)

    def decorate(body: Callable[..., Any]) -> Kernel:
        return Kernel(body.as_helper if isinstance(body, Kernel) else body, options)

    return decorate if function is None else decorate(function)
