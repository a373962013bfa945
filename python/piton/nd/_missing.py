"""Says what a program has asked for that Piton lacks."""

from collections.abc import Callable
from typing import NoReturn, TypeVar

Class = TypeVar("Class", bound=type)

HINTS = {
    "keras": "build layers from Module and Variable, and update them with assign_sub",
    "optimizers": "update the variables with assign_sub",
    "losses": "write the loss with ops such as reduce_mean, or use those in nn",
    "data": "cut NumPy arrays into batches, and pass those",
    "TensorArray": "collect the steps of a loop with scan or map_fn",
    "saved_model": "save each variable's numpy() with NumPy",
    "train": "save each variable's numpy() with NumPy",
    "get_concrete_function": "call the function itself, or look at its mlir()",
    "vectorized_map": "use map_fn",
    "custom_gradient": "combine the value and the slope that you want with stop_gradient",
    "device": "everything runs on the CPU, so leave it out",
    "name_scope": "ops have no names, so leave it out",
    "compat": "it has only the API of TensorFlow 2",
}


def refusal(path: str) -> AttributeError:
    hint = HINTS.get(path.rpartition(".")[2], "docs/reference/python-tensors.md lists what it has")
    return AttributeError(f"Piton does not support {path}; {hint}")


def refuse_missing(module: str) -> Callable[[str], NoReturn]:
    """Give the `__getattr__` of a module."""

    def refuse(name: str) -> NoReturn:
        raise refusal(f"{module}.{name}".replace("piton.nd", "tf"))

    return refuse


class MissingMember:
    def __init__(self, path: str) -> None:
        self.path = path

    def __get__(self, instance: object, owner: object = None) -> NoReturn:
        raise refusal(self.path)


def lacking(*names: str) -> Callable[[Class], Class]:
    """Refuse these members of a class. A `__getattr__` would slow all its others down."""

    def decorate(kind: Class) -> Class:
        for name in names:
            setattr(kind, name, MissingMember(f"tf.{kind.__name__}.{name}"))
        return kind

    return decorate
