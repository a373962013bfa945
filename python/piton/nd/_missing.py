"""Says what a program has asked for that Piton lacks."""

from collections.abc import Callable
from typing import NoReturn

HINTS = {
    "keras": "build layers from Module and Variable, and update them with assign_sub",
    "optimizers": "update the variables with assign_sub",
    "losses": "write the loss with ops such as reduce_mean, or use those in nn",
    "data": "cut NumPy arrays into batches, and pass those",
    "TensorArray": "collect the steps of a loop with scan or map_fn",
    "saved_model": "save each variable's numpy() with NumPy",
    "train": "save each variable's numpy() with NumPy",
    "compat": "it has only the API of TensorFlow 2",
}


def refuse_missing(module: str) -> Callable[[str], NoReturn]:
    """Give the `__getattr__` of a module."""

    def refuse(name: str) -> NoReturn:
        path = f"{module}.{name}".replace("piton.nd", "tf")
        hint = HINTS.get(name, "docs/reference/python-tensors.md lists what it has")
        raise AttributeError(f"Piton does not support {path}; {hint}")

    return refuse
