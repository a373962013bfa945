# REQUIRES: python-package
# RUN: %pytest %s
"""Kernels wherever people write Python, with or without their source."""

import doctest
import importlib.util
import linecache
import os
import pickle
import subprocess
import sys
import time

import numpy as np
import piton
import pytest
from support import accumulate

COLUMN = 5 if sys.version_info >= (3, 11) else 1
BRANCHING = """from piton import lt as asc
@asc.jit
def kernel(y, n):
    y.set_value(n, 5 if n > 0 else 6)
"""
STRAIGHT = BRANCHING.replace("5 if n > 0 else 6", "6 - n")


def results(kernel):
    y = np.zeros(2, np.int32)
    kernel(y, 0)
    kernel(y, 1)
    return y.tolist()


def defined(text, file="<string>"):
    exec(compile(text, file, "exec"), names := {})
    return names["kernel"]


def imported(path, text):
    path.write_text(text, encoding="utf-8")
    spec = importlib.util.spec_from_file_location(path.stem, path)
    spec.loader.exec_module(module := importlib.util.module_from_spec(spec))
    return module.kernel


def test_exec_without_a_branch():
    assert results(defined(STRAIGHT)) == [6, 5]


def test_exec_with_a_branch():
    with pytest.raises(piton.Error, match=r"<string>:4:.*source"):
        results(defined(BRANCHING))


def test_a_cell_of_a_notebook(monkeypatch):
    name = "<cell 1>"
    monkeypatch.setitem(linecache.cache, name, (0, None, BRANCHING.splitlines(True), name))
    kernel = defined(BRANCHING, name)
    assert results(kernel) == [6, 5]
    with pytest.raises(
        piton.Error, match=rf"<cell 1>:4:{COLUMN}: error: .*\n    y.set_value\(n, 5"
    ):
        kernel(np.zeros(2, np.int32), 2)


def test_doctest():
    head, *rest = BRANCHING.splitlines()
    text = f">>> {head}\n>>> " + "\n... ".join(rest) + "\n>>> results(kernel)\n[6, 5]\n"
    test = doctest.DocTestParser().get_doctest(text, {"results": results}, "example", None, 0)
    assert tuple(doctest.DocTestRunner().run(test)) == (0, 3)


def test_a_command():
    text = STRAIGHT + "import numpy\nkernel(y := numpy.zeros(2, 'i4'), 1)\nprint(y)"
    done = subprocess.run([sys.executable, "-c", text], capture_output=True, text=True, check=False)
    assert done.stdout == "[0 5]\n", done.stderr


def test_a_file_with_an_unusual_name(tmp_path):
    kernel = imported(path := tmp_path / 'größe "{1}".py', BRANCHING)
    assert results(kernel) == [6, 5]
    with pytest.raises(piton.Error) as caught:
        kernel(np.zeros(2, np.int32), 2)
    assert str(caught.value).startswith(f"{path}:4:{COLUMN}: error:")


def test_a_file_that_has_changed_since_it_was_imported(tmp_path):
    kernel = imported(path := tmp_path / "edited.py", BRANCHING)
    path.write_text(BRANCHING.replace("5", "70"))
    os.utime(path, (time.time() + 1,) * 2)
    with pytest.raises(piton.Error, match="has changed since 'kernel' was defined"):
        results(kernel)
    assert results(imported(path, BRANCHING.replace("5", "800"))) == [6, 800]


def test_a_kernel_is_pickled_by_name():
    assert pickle.loads(pickle.dumps(accumulate)) is accumulate
