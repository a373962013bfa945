from collections.abc import Callable, Mapping
from typing import Any

from numpy.typing import NDArray

version: str

def checks_everything() -> bool: ...
def element_of(array: object, /) -> tuple[int, int]: ...
def generate(source: bytes, as_ascendc: bool, blocks: int, local_bytes: int, /) -> str: ...
def infer_results(source: bytes, /) -> str: ...

class Module:
    def __init__(
        self,
        source: bytes,
        name: str,
        plain: bool,
        check: bool,
        threads: int,
        flags: tuple[bytes, ...],
        /,
    ) -> None: ...
    def functions(self) -> list[tuple[bytes, str, list[int]]]: ...
    def variables(self) -> list[bytes]: ...
    def expect_callback(self, name: str, /) -> None: ...
    def call(
        self,
        position: int,
        arguments: tuple[object, ...],
        blocks: int,
        callbacks: Mapping[str, Callable[..., object]],
        is_main_thread: bool,
        /,
    ) -> Any: ...
    def launch(
        self, arguments: tuple[object, ...], blocks: int, is_main_thread: bool, /
    ) -> int | None: ...
    def explain(
        self,
        arguments: tuple[object, ...],
        blocks: int,
        files: list[tuple[bytes, bytes]],
        is_main_thread: bool,
        /,
    ) -> str: ...
    def read(self, position: int, is_main_thread: bool, /) -> NDArray[Any]: ...
    def read_all(self, is_main_thread: bool, /) -> list[NDArray[Any]]: ...
    def write(self, by_position: dict[int, object], is_main_thread: bool, /) -> None: ...
