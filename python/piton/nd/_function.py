"""`function`: chooses the trace for a call's arguments."""

import functools
import inspect
import weakref
from collections.abc import Callable, Hashable, Sequence
from typing import Any, overload

import numpy as np

from .. import _flow
from .._calls import Identity, arity_of
from .._places import for_user, hide_own_frames
from ._composite import Composite
from ._concrete import Concrete
from ._convert import to_tensor
from ._graph import Result
from ._missing import lacking
from ._nest import Structure, flatten, in_sorted_order, put_together, take_apart
from ._recording import STATE, with_type
from ._shapes import TensorSpec
from ._tensor import Known, Tensor
from ._types import TensorType, common_type, tensor_type
from ._variants import remember
from .errors import DTypeError

__all__ = ["Function", "function"]

Arguments = tuple[Any, ...]


def key_for(leaf: Any) -> object:
    """For what is no tensor. It tells 1 from 1.0, and the two zeros apart."""
    if isinstance(leaf, float | complex):
        return type(leaf), repr(leaf)
    if isinstance(leaf, set):
        return set, frozenset(leaf)
    return (type(leaf), leaf) if isinstance(leaf, Hashable) else Identity(leaf)


def type_of(spec: TensorSpec, given: Any = None) -> TensorType:
    """A spec of unknown rank takes the rank of what is given for it."""
    if spec.shape.rank is None and given is not None and given.shape.rank is not None:
        return tensor_type(spec.dtype, (None,) * given.shape.rank)
    if spec.shape.rank is None:
        raise ValueError("Piton needs the rank of each tensor; write None for each unknown size")
    return tensor_type(spec.dtype, tuple(spec.shape))


def traced_forms(leaves: Sequence[Any]) -> list[Result]:
    """What a trace may rely on, for each tensor among some arguments and each part of one."""
    forms: list[Result] = []
    for x in leaves:
        if isinstance(x, Composite):
            forms += x._traced_parts()
        elif isinstance(x, Tensor | TensorSpec):
            forms.append((x._latest_type() if isinstance(x, Tensor) else type_of(x), None))
    return forms


def conformed(value: Any, spec: Any) -> Any:
    """Convert an argument by its part of an `input_signature`."""
    if isinstance(spec, dict) and isinstance(value, dict) and spec.keys() == value.keys():
        return {key: conformed(value[key], spec[key]) for key in spec}
    if (
        isinstance(spec, list | tuple)
        and isinstance(value, list | tuple)
        and len(spec) == len(value)
    ):
        items = map(conformed, value, spec)
        return put_together((type(spec), None, (None,) * len(spec)), items)
    if not isinstance(spec, TensorSpec):
        raise TypeError(f"the input_signature asks for {spec}, but is given {value!r}")
    x = value if isinstance(value, TensorSpec) else to_tensor(value, spec.dtype)
    if not spec.is_compatible_with(x):
        raise DTypeError(
            f"the input_signature asks for {spec.dtype.name} of the shape {spec.shape}, but is "
            f"given {x.dtype.name} of the shape {x.shape}"
        )
    return x


@lacking("get_concrete_function", "pretty_printed_concrete_signatures")
class Function:
    """A Python function that is traced and compiled for each kind of arguments."""

    def __init__(
        self, python_function: Callable[..., Any], input_signature: Any, reduce_retracing: bool
    ) -> None:
        functools.update_wrapper(self, python_function, updated=())
        self.python_function = python_function
        self.input_signature = None if input_signature is None else tuple(input_signature)
        self._reduces_retracing = reduce_retracing
        self._signature = inspect.signature(python_function)
        self._arity = arity_of(self._signature)
        self._traces: dict[Hashable, Concrete] = {}
        # The types that have been traced for each structure and set of Python values.
        self._latest_types: dict[Hashable, Sequence[TensorType]] = {}
        self._methods: dict[int, Function] = {}
        self._tracing_count = 0

    def __get__(self, instance: object, owner: object = None) -> Any:
        """Each object has traces of its own, which end with it."""
        if instance is None:
            return self
        if id(instance) not in self._methods:
            self._methods[id(instance)] = self._method_for(instance)
        return Method(self._methods[id(instance)], instance)

    def _method_for(self, instance: object) -> "Function":
        unbound: Any = self.python_function
        reference = weakref.ref(instance)
        weakref.finalize(instance, self._methods.pop, id(instance), None)
        method = Function(unbound.__get__(instance), self.input_signature, self._reduces_retracing)
        del vars(method)["__wrapped__"]

        def call(*args: Any, **kwargs: Any) -> Any:
            _flow.note_arguments(reference())
            return _flow.callee(unbound)(reference(), *args, **kwargs)

        method.python_function = call
        return method

    def __reduce__(self) -> str:
        return self.python_function.__qualname__

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        try:
            if STATE.context.trace:
                return self._call_inside_trace(args, kwargs)
            if not kwargs:
                # Nearly every call has only tensors, and has been traced before.
                key = tuple([x._type if type(x) is Tensor else None for x in args])
                if known := self._traces.get(key):
                    return known(args)
            concrete, tensors = self._find(args, kwargs)
            try:
                return concrete(tensors)
            finally:
                concrete.forget_answers()
        except Exception as error:
            hide_own_frames(error)
            raise

    @for_user
    def mlir(self, /, *args: Any, **kwargs: Any) -> str:
        """Give the program for these arguments, which may be `TensorSpec`s, as text.

        It takes the tensors among them, and then the variables and other tensors that it uses.
        """
        return self._traced_for(args, kwargs).write(has_locations=False).text

    @for_user
    def kernels(self, /, *args: Any, **kwargs: Any) -> str:
        """Give the program as launches of tiled `lt` kernels, in text that `piton-run` takes."""
        return self._generate(args, kwargs, as_ascendc=False)

    @for_user
    def ascendc(self, /, *args: Any, **kwargs: Any) -> str:
        """Give those kernels as a file of Ascend C."""
        return self._generate(args, kwargs, as_ascendc=True)

    def _traced_for(self, args: Arguments, kwargs: dict[str, Any]) -> Concrete:
        if self.input_signature is not None and not (args or kwargs):
            args = self.input_signature
        concrete = self._find(args, kwargs)[0]
        concrete.forget_answers()
        return concrete

    def _generate(self, args: Arguments, kwargs: dict[str, Any], as_ascendc: bool) -> str:
        names = []
        for name, given in zip(self._signature.parameters, args, strict=False):
            if not (name.isascii() and isinstance(given, Tensor | TensorSpec | np.ndarray)):
                break
            names.append(name)
        return self._traced_for(args, kwargs).generate(names, as_ascendc)

    def experimental_get_tracing_count(self) -> int:
        """Give the number of times that it has been traced."""
        return self._tracing_count

    def _bind(self, args: Arguments, kwargs: dict[str, Any]) -> tuple[Arguments, dict[str, Any]]:
        if kwargs or len(args) != self._arity:
            bound = self._signature.bind(*args, **kwargs)
            bound.apply_defaults()
            args, kwargs = bound.args, dict(sorted(bound.kwargs.items()))
        if (specs := self.input_signature) is not None:
            args = (*conformed(args[: len(specs)], specs), *args[len(specs) :])
        return args, kwargs

    def _declared_types(self, given: Sequence[Any]) -> list[TensorType]:
        return list(map(type_of, flatten(self.input_signature or ()), given))

    def _call_inside_trace(self, args: Arguments, kwargs: dict[str, Any]) -> Any:
        leaves: list[Any] = []
        structure = take_apart(self._bind(args, kwargs), leaves)
        for position, declared in enumerate(self._declared_types(leaves)):
            if not declared.covers(leaves[position]._type):
                leaves[position] = with_type(leaves[position], declared)
        args, kwargs = put_together(structure, iter(leaves))
        return _flow.callee(self.python_function)(*args, **kwargs)

    def _find(self, args: Arguments, kwargs: dict[str, Any]) -> tuple[Concrete, list[Any]]:
        """Give the trace, and the tensors among the arguments."""
        leaves: list[Any] = []
        structure = take_apart(self._bind(args, kwargs), leaves)
        leaves = [to_tensor(x) if isinstance(x, np.ndarray | np.generic) else x for x in leaves]
        forms = traced_forms(leaves)
        types, known = [type for type, _ in forms], tuple([elements for _, elements in forms])
        if any(isinstance(x, Composite) for x in leaves):
            bound, leaves = put_together(structure, iter(leaves)), []
            structure = take_apart(bound, leaves, opens_composites=True)
        tensors = [x for x in leaves if isinstance(x, Tensor | TensorSpec)]
        others = (
            in_sorted_order(structure),
            known,
            *[None if isinstance(x, Tensor | TensorSpec) else key_for(x) for x in leaves],
        )
        if self.input_signature is not None:
            declared = self._declared_types(tensors)
            types[: len(declared)] = declared
        elif self._reduces_retracing:
            types = self._widened(others, types)

        key = (others, *types)
        concrete = lasting = self._traces.get(key)
        if concrete is None or lasting is None:
            concrete, lasting = self._trace(structure, leaves, types, known)
            remember(self._traces, key, lasting)
        if not kwargs and len(args) == len(tensors) and all(type(x) is Tensor for x in args):
            remember(self._traces, tuple(x._type for x in args), lasting)
        return concrete, tensors

    def _widened(self, others: Hashable, types: list[TensorType]) -> list[TensorType]:
        earlier = self._latest_types.get(others, types)
        types = [common_type(pair) or pair[0] for pair in zip(types, earlier, strict=True)]
        remember(self._latest_types, others, types)
        return types

    def _trace(
        self,
        structure: Structure,
        leaves: list[Any],
        types: list[TensorType],
        known: Sequence[Known | None],
    ) -> tuple[Concrete, Concrete]:
        """Give the trace for this call, and the one for later calls."""
        is_tensor = [isinstance(x, Tensor | TensorSpec) for x in leaves]
        pairs = list(zip(leaves, is_tensor, strict=True))
        values = [x if isinstance(x, Tensor) else None for x, is_one in pairs if is_one]

        def call(parameters: list[Tensor]) -> Any:
            for parameter, elements in zip(parameters, known, strict=True):
                parameter._known = elements
            remaining = iter(parameters)
            args, kwargs = put_together(
                structure, (next(remaining) if is_one else x for x, is_one in pairs)
            )
            self._tracing_count += 1
            _flow.note_arguments(*args, *kwargs.values())
            return _flow.callee(self.python_function)(*args, **kwargs)

        name = getattr(self, "__name__", "function")
        first = Concrete(name, call, types, values)
        if not first.has_made_variables:
            return first, first
        # The code that has made them does not run again.
        second = Concrete(name, call, types, values, earlier=first)
        if second.has_made_variables:
            raise ValueError(
                f"'{name}' makes a new Variable each time that it runs; make it ahead of the "
                "function, or only while an attribute is still None"
            )
        return first, second


class Method:
    """The `Function` for one object, which it keeps alive."""

    __slots__ = ("_function", "_instance")

    def __init__(self, function: Function, instance: object) -> None:
        self._function, self._instance = function, instance

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        return self._function(*args, **kwargs)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._function, name)


@overload
def function(func: Callable[..., Any], input_signature: Any = None, **options: Any) -> Function: ...
@overload
def function(
    func: None = None, input_signature: Any = None, **options: Any
) -> Callable[[Callable[..., Any]], Function]: ...
def function(
    func: Callable[..., Any] | None = None,
    input_signature: Any = None,
    autograph: bool = True,
    jit_compile: bool | None = None,
    reduce_retracing: bool = False,
    **options: Any,
) -> Any:
    """Compile a function as a whole. Its `if`, `while` and `for` on tensors become ops.

    It is compiled whatever `jit_compile` says. A program that works with `autograph=False` has no
    such statement, and so means the same.
    """
    for name in options:
        raise TypeError(f"Piton has no use for the option {name}; leave it out")
    specs: list[Any] = []
    take_apart(input_signature or (), specs)
    if not isinstance(input_signature or (), list | tuple) or not all(
        isinstance(one, TensorSpec) for one in specs
    ):
        raise TypeError("an input_signature is a list with a TensorSpec for each argument")

    def decorate(body: Callable[..., Any]) -> Function:
        return Function(body, input_signature, reduce_retracing)

    return decorate if func is None else decorate(func)
