"""`piton.compile`, and the flags that its options stand for."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import replace
from operator import index
from pathlib import Path
from typing import Any, Literal

from ._conversions import Error
from ._module import Callbacks, Module, Program, Recipe

StrPath = str | os.PathLike[str]
FILE_SUFFIXES = (".mlir", ".mlirbc", ".cpp", ".cc", ".cxx", ".asc")


def listed(one_or_several: Any) -> list[Any]:
    is_one = isinstance(one_or_several, str | int | os.PathLike)
    return [one_or_several] if is_one else list(one_or_several)


def thread_limit(opt_level: int, threads: int | None) -> int:
    """Check both options, and give the second as the native module takes it."""
    if opt_level not in (0, 2):
        raise ValueError(f"opt_level is 0 or 2, not {opt_level!r}")
    if threads is not None and index(threads) < 1:
        raise ValueError(f"threads takes 1 or more, not {threads}")
    return min(threads or 0, 2**31 - 1)


def checker_flags(
    warn: str | Iterable[str],
    allow: str | Iterable[str],
    keep_going: bool,
    auto_sync: bool | None,
    local_bytes: int | None,
) -> tuple[bytes, ...]:
    if auto_sync not in (None, True, False):
        raise ValueError(f"auto_sync is True, False or None, not {auto_sync!r}")
    flags = [
        f"--{flag}={name}"
        for flag, classes in (("warn", warn), ("allow", allow))
        for name in listed(classes)
    ]
    if keep_going:
        flags.append("--keep-going")
    if auto_sync is not None:
        flags.append(f"--auto-sync={'on' if auto_sync else 'off'}")
    if local_bytes is not None:
        flags.append(f"--local-bytes={index(local_bytes)}")
    return tuple(flag.encode() for flag in flags)


def source_flags(
    include_dirs: Iterable[StrPath],
    defines: Mapping[str, object] | Iterable[str],
    tiling: StrPath | None,
    tiling_key: int,
    entry: str | Iterable[str],
    out: str | int | Iterable[str | int],
) -> tuple[bytes, ...]:
    if isinstance(defines, Mapping):
        defines = [
            name if value is None else f"{name}={int(value) if isinstance(value, bool) else value}"
            for name, value in defines.items()
        ]
    # A pickled module is compiled again, perhaps from another folder.
    flags = [
        *(f"-I{os.path.abspath(folder)}" for folder in listed(include_dirs)),
        *(f"-D{macro}" for macro in listed(defines)),
        *([] if tiling is None else [f"--tiling={os.path.abspath(tiling)}"]),
        *([] if tiling_key == 0 else [f"--tiling-key={index(tiling_key)}"]),
        *(f"--entry={name}" for name in listed(entry)),
        *(f"--out={name}" for name in listed(out)),
    ]
    return tuple(map(os.fsencode, flags))


def compile(
    source: str | bytes | os.PathLike[str],
    *,
    opt_level: Literal[0, 2] = 2,
    check: bool = False,
    threads: int | None = None,
    callbacks: Callbacks | None = None,
    warn: str | Iterable[str] = (),
    allow: str | Iterable[str] = (),
    keep_going: bool = False,
    auto_sync: bool | None = None,
    local_bytes: int | None = None,
    out: str | int | Iterable[str | int] = (),
    include_dirs: Iterable[StrPath] = (),
    defines: Mapping[str, object] | Iterable[str] = (),
    tiling: StrPath | None = None,
    tiling_key: int = 0,
    entry: str | Iterable[str] = (),
) -> Module:
    """Compile MLIR text or bytecode, or the MLIR or Ascend C file at a `pathlib.Path`.

    `opt_level`, `check` and `threads` are piton-run's -O, --check and --threads. `callbacks` names
    the functions that `nd.py_function` may call, which take and give NumPy arrays. The rest are
    the flags of the same names. `include_dirs` and `defines` are -I and -D; they and all that
    follow them are for C++.
    """
    limit = thread_limit(opt_level, threads)
    name = "<source>"
    if isinstance(source, os.PathLike):
        name = os.fsencode(source).decode(errors="replace")
        try:
            source = Path(source).read_bytes()
        except OSError as error:
            raise Error(f"error: cannot read '{name}': {error.strerror}") from None
    elif isinstance(source, str) and source.endswith(FILE_SUFFIXES) and "\n" not in source:
        raise Error(f"error: '{source}' is taken as a program; for a file, pass a pathlib.Path")
    text = (
        source.encode(errors="surrogateescape")
        if isinstance(source, str)
        else memoryview(source).tobytes()
    )

    flags = checker_flags(warn, allow, keep_going, auto_sync, local_bytes)
    flags += source_flags(include_dirs, defines, tiling, tiling_key, entry, out)
    recipe = Recipe(text, name, opt_level == 0, bool(check), limit, dict(callbacks or {}), flags)
    if name != "<source>" and not name.endswith((".mlir", ".mlirbc")):
        recipe = replace(recipe, absolute_name=os.path.abspath(name))
    return Module(Program(recipe, {}))
