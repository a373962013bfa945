"""What `lt.jit` and `nd.function` share in matching a call to a trace."""

from inspect import Signature


class Identity:
    """Stands for an object that has no hash, in a set or as a key."""

    def __init__(self, target: object) -> None:
        self._target = target

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Identity) and other._target is self._target

    def __hash__(self) -> int:
        return id(self._target)


def arity_of(signature: Signature) -> int:
    """Calls with so many arguments, all by position, need no binding. With -1, all calls do."""
    parameters = signature.parameters.values()
    is_plain = all(one.kind <= one.POSITIONAL_OR_KEYWORD for one in parameters)
    return len(parameters) if is_plain else -1
