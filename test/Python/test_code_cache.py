# REQUIRES: python-package
# RUN: %pytest %s
"""The cache of compiled code on disk.

Each compile stores a new file, and a hit only sets the time of one. So the tests watch the files.
"""

import os
import platform
import stat
import subprocess
import sys
from pathlib import Path

import pytest

MIB = 1 << 20
ADD = """func.func @main(%x: i32) -> i32 {
  %c = arith.constant 10 : i32
  %r = arith.addi %x, %c : i32
  return %r : i32
}"""
# Line 5 reads an undefined element, and line 6 writes past the end of fewer than 8.
FAULTY = """!tile = !lt.tensor<16xf32, vecout>
func.func @main(%y: memref<?xf32> {piton.out}, %one: f32) {
  %t = lt.alloc : !tile
  lt.duplicate %t, %one count(8) : !tile, f32
  %unset = lt.get_value %t at(8) : !tile -> f32
  lt.data_copy %y, %t count(8) : memref<?xf32>, !tile
  return
}"""
SCRIPTS = {
    "compile": f"import piton\nprint(piton.compile({ADD!r}).main(5))",
    "lt": """import numpy as np
from piton import lt
@lt.jit
def kernel(y, n):
    y.set_value(0, n + 10)
y = np.zeros(1, np.int32)
kernel(y, 5)
print(y[0])""",
    "nd": """from piton import nd as tf
x = tf.random.uniform([], 5, 6, tf.int32)
print(int(tf.function(lambda x: x + 10)(x)))""",
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    search = os.environ.get("PYTHONPATH", "").split(os.pathsep)
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join(map(os.path.abspath, search)))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PITON_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.delenv("PITON_CACHE_MB", raising=False)
    Path("add.mlir").write_text(ADD)
    return tmp_path / "cache" / "piton-code"


def run(*command):
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    return done.returncode, done.stdout, done.stderr


def add_command(*flags, answer=15):
    return ["piton-run", "add.mlir", "--input=i32=5", f"--expect=i32={answer}", *flags]


def add(*flags, answer=15):
    status, _, errors = run(*add_command(*flags, answer=answer))
    assert status == 0, errors
    return errors


def files(folder):
    """Tells a file from one that has taken its place, since both exist at the same moment."""
    return {path.name: path.lstat().st_ino for path in folder.iterdir()}


def aged(folder):
    for path in folder.iterdir():
        os.utime(path, (1, 1), follow_symlinks=False)
    return files(folder)


def touched(folder):
    return {path.name for path in folder.iterdir() if path.lstat().st_mtime != 1}


def run_twice(folder, *command):
    """The second run reads each entry, stores none, and says the same."""
    first, stored = run(*command), aged(folder)
    assert run(*command) == first
    assert stored and files(folder) == stored and touched(folder) == set(stored)
    return first


def only_entry(folder):
    add()
    (entry,) = folder.iterdir()
    return entry


@pytest.mark.parametrize("name", SCRIPTS)
def test_a_scripts_second_run_compiles_nothing(folder, name):
    Path("script.py").write_text(SCRIPTS[name])
    assert run_twice(folder, sys.executable, "script.py") == (0, "15\n", "")


def test_cpp_follows_its_headers_and_macros(folder):
    Path("step.h").write_text("constexpr int kStep = 10;")
    Path("kernel.cpp").write_text(
        '#include "step.h"\n__global__ __aicore__ void f(int32_t *y) { *y = kStep * TIMES; }'
    )
    command = "piton-run", "kernel.cpp", "--input=1xi32=0"
    assert run_twice(folder, *command, "-DTIMES=2", "--expect=1xi32=20")[0] == 0
    assert run(*command, "-DTIMES=3", "--expect=1xi32=30")[0] == 0
    Path("step.h").write_text("constexpr int kStep = 11;")
    assert run(*command, "-DTIMES=3", "--expect=1xi32=33")[0] == 0


@pytest.mark.parametrize(
    ("flags", "status", "said"),
    [
        ([], 1, "faulty.mlir:6:3: error:"),
        (["--check"], 1, "faulty.mlir:5:12: error:"),
        (["--warn=bounds", "--warn=uninitialised"], 0, "faulty.mlir:6:3: warning:"),
        (["--allow=bounds", "--allow=uninitialised", "--explain"], 0, "duplicate"),
    ],
)
def test_messages_are_the_same_from_the_cache(folder, flags, status, said):
    Path("faulty.mlir").write_text(FAULTY)
    done = run_twice(folder, "piton-run", "faulty.mlir", "--input=3xf32=0", "--input=f32=1", *flags)
    assert done[0] == status and said in done[1] + done[2]


def test_a_fault_names_where_the_program_is_now():
    for name, blank_lines in ("a.mlir", 0), ("b.mlir", 0), ("b.mlir", 2):
        Path(name).write_text("\n" * blank_lines + FAULTY)
        errors = run("piton-run", name, "--input=3xf32=0", "--input=f32=1")[2]
        assert errors.startswith(f"{name}:{6 + blank_lines}:3: error:")


def test_a_python_fault_is_the_same_from_the_cache(folder):
    Path("script.py").write_text("from piton import nd as tf\nprint(tf.constant(1) // 0)")
    status, _, errors = run_twice(folder, sys.executable, "script.py")
    assert status == 1 and "RunError" in errors and "script.py:2:" in errors


def test_the_compilers_warnings_come_each_time():
    Path("large.mlir").write_text(FAULTY.replace("16xf32", "4096xf32"))
    command = "piton-run", "large.mlir", "--input=8xf32=0", "--input=f32=1"
    assert "warning" not in run(*command)[2]
    first, second = (run(*command, "--local-bytes=1024") for _ in range(2))
    assert first == second and "warning" in second[2]


def test_another_program_or_option_misses(folder):
    variants = [[], ["-O0"], ["--check"]]
    variants += [["--cpu=x86-64"]] if platform.machine() == "x86_64" else []
    for count, flags in enumerate(variants, 1):
        add(*flags)
        assert len(files(folder)) == count, flags
    Path("add.mlir").write_text(ADD.replace("10", "11"))
    add(answer=16)


@pytest.mark.parametrize("flag", ["--bench", "--mlir-timing"])
def test_what_measures_a_compile_never_reads_it(folder, flag):
    add()
    stored = aged(folder)
    add(flag)
    assert files(folder) == stored and not touched(folder)


DAMAGES = {
    "empty": lambda good: b"",
    "half of the header": lambda good: good[:20],
    "truncated": lambda good: good[:-1],
    "extended": lambda good: good + b"\0",
    "size": lambda good: good[:32] + b"\xff" * 8 + good[40:],
    "one bit": lambda good: good[:-99] + bytes([good[-99] ^ 1]) + good[-98:],
}


@pytest.mark.parametrize("damage", DAMAGES)
def test_a_damaged_entry_is_compiled_again(folder, damage):
    entry = only_entry(folder)
    good = entry.read_bytes()
    entry.write_bytes(DAMAGES[damage](good))
    assert add() == "" and entry.read_bytes() == good


def test_an_entry_under_another_name_is_not_run(folder):
    entry = only_entry(folder)
    Path("add.mlir").write_text(ADD.replace("10", "11"))
    add(answer=16)
    (other,) = set(folder.iterdir()) - {entry}
    entry.replace(other)
    add(answer=16)


def test_it_is_private_whatever_the_umask(folder):
    subprocess.run(add_command(), umask=0, check=True)
    assert [stat.S_IMODE(one.stat().st_mode) for one in (folder, *folder.iterdir())] == [
        0o700,
        0o600,
    ]


@pytest.mark.parametrize("mode", [0o750, 0o702])
def test_a_folder_that_is_not_private_is_not_used(folder, mode):
    add()
    stored = aged(folder)
    folder.chmod(mode)
    assert add() == add("-O0") == ""
    assert files(folder) == stored and not touched(folder)


def test_a_link_to_a_folder_is_not_used(folder, tmp_path):
    (tmp_path / "other").mkdir(0o700)
    folder.parent.mkdir()
    folder.symlink_to(tmp_path / "other")
    assert add() == "" and not files(folder)


@pytest.mark.parametrize("kind", ["shared", "link", "pipe"])
def test_an_entry_that_is_no_private_file_is_replaced(folder, tmp_path, kind):
    entry = only_entry(folder)
    if kind == "shared":
        entry.chmod(0o620)
    else:
        moved = entry.rename(tmp_path / "moved")
        entry.symlink_to(moved) if kind == "link" else os.mkfifo(entry, 0o600)
    add()
    assert entry.lstat().st_mode == stat.S_IFREG | 0o600


def test_the_least_recently_used_go_and_foreign_files_stay(folder, monkeypatch):
    monkeypatch.setenv("PITON_CACHE_MB", "1")
    used = only_entry(folder)
    os.utime(used, (1, 1))
    foreign = [folder / name for name in ("notes.txt", "a.code", f"{'0' * 64}.code.bak")]
    foreign.append(folder.parent / f"{'0' * 64}.code")
    # The first is what a process that is killed leaves.
    own = [folder / f"{digit * 64}.code{end}" for digit, end in [("1", ".aB3xyz"), ("2", "")]]
    own += [folder / f"{digit * 64}.code" for digit in "34"]
    for time, path in enumerate(foreign + own, 2):
        path.write_bytes(bytes(MIB // 3))
        os.utime(path, (time, time))
    foreign.append(folder / f"{'5' * 64}.code")
    foreign[-1].symlink_to(foreign[0])
    add()
    add("-O0")
    assert [path.exists() for path in own] == [False, False, True, True]
    assert all(path.exists() for path in [used, *foreign])


def test_the_number_of_entries_is_bounded(folder):
    add()
    for number in range(4100):
        (folder / f"{number:064x}.code").touch()
    add("-O0")
    assert len(files(folder)) == 4096


def test_one_large_program_is_not_stored(folder, monkeypatch):
    monkeypatch.setenv("PITON_CACHE_MB", "1")
    kind = f"tensor<{MIB * 3 // 4}xi8>"
    Path("large.mlir").write_text(f"""func.func @main() -> {kind} {{
      %c = arith.constant dense<"0x{(bytes(range(256)) * 3072).hex()}"> : {kind}
      return %c : {kind}
    }}""")
    assert run("piton-run", "large.mlir", "--output=out.npy")[0] == 0 and not files(folder)


@pytest.mark.parametrize("size", ["0", "-1", "much"])
def test_it_can_be_turned_off(folder, monkeypatch, size):
    monkeypatch.setenv("PITON_CACHE_MB", size)
    add()
    assert not folder.parent.exists()


def test_the_default_folder(monkeypatch, tmp_path):
    monkeypatch.delenv("PITON_CACHE_DIR")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "xdg"))
    only_entry(tmp_path / "xdg" / "piton-code")


def test_parallel_processes(folder):
    commands = [add_command(level) for level in ["-O0", "-O2"] * 4]
    processes = [subprocess.Popen(command) for command in commands]
    assert [process.wait() for process in processes] == [0] * 8
    stored = aged(folder)
    add("-O0"), add("-O2")
    assert len(stored) == 2 and files(folder) == stored


def test_a_folder_that_cannot_be_made_or_written(folder):
    folder.parent.write_text("a file")
    assert add() == ""
    folder.parent.unlink()
    folder.mkdir(0o500, parents=True)
    assert add() == ""


@pytest.mark.parametrize("blocks", [0, 1])
@pytest.mark.parametrize("is_python", [False, True])
def test_a_full_disk(folder, blocks, is_python):
    command = [sys.executable, "-c", SCRIPTS["compile"]] if is_python else add_command()
    status, _, errors = run("sh", "-c", f'ulimit -f {blocks} && exec "$@"', "sh", *command)
    assert (status, errors) == (0, "") and not files(folder)
