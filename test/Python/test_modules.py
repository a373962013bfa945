# REQUIRES: python-package
# RUN: %pytest %s
"""Compiling a module, and finding and calling its functions."""

import subprocess
from pathlib import Path

import numpy as np
import piton
import pytest
from programs import SQUARE, assert_same, floats

SOURCE = """
func.func @nothing() { return }

func.func @"a name"(%n: i32, %y: memref<2xi32> {piton.out}) -> i32 {
  %c1 = arith.constant 1 : index
  memref.store %n, %y[%c1] : memref<2xi32>
  return %n : i32
}

func.func @mark_blocks(%y: memref<4xi64> {piton.out}) {
  %block = lt.get_block_idx : index
  %blocks = lt.get_block_num : index
  %mark = arith.index_cast %blocks : index to i64
  memref.store %mark, %y[%block] : memref<4xi64>
  return
}

func.func private @hidden() { return }
"""


@pytest.fixture(scope="module")
def module():
    return piton.compile(SOURCE)


def test_the_public_functions_are_listed(module):
    assert list(module) == ["nothing", "a name", "mark_blocks"]
    assert "mark_blocks" in dir(module)
    assert module.mark_blocks.type == "(memref<4xi64>) -> ()"


def test_a_missing_function_is_answered_with_those_that_exist(module):
    with pytest.raises(AttributeError, match=r"no function 'hidden'.*'nothing'"):
        module.hidden()
    with pytest.raises(KeyError, match=r"no function 'typo'.*'nothing'"):
        module["typo"]


def test_no_outputs_are_none(module):
    assert module.nothing() is None


def test_results_come_before_outputs_which_start_as_zeros(module):
    outputs = module["a name"](7)
    assert isinstance(outputs, tuple)
    assert [output.tolist() for output in outputs] == [7, [0, 7]]


def test_blocks_launches_a_kernel(module):
    assert module.mark_blocks().tolist() == [1, 0, 0, 0]
    assert module.mark_blocks(blocks=3).tolist() == [3, 3, 3, 0]


def test_a_source_is_text_bytecode_or_a_path(tmp_path):
    (tmp_path / "square.mlir").write_text(SQUARE)
    bytecode = subprocess.check_output(["piton-opt", "--emit-bytecode"], input=SQUARE.encode())
    for source in (SQUARE, bytecode, tmp_path / "square.mlir"):
        assert_same(piton.compile(source).main([2, 3]), floats(4, 9))


def test_a_file_name_in_a_string_is_told_to_be_a_path():
    with pytest.raises(piton.Error, match=r"pathlib\.Path"):
        piton.compile("kernel.mlir")


def test_a_missing_file_is_named():
    with pytest.raises(piton.Error, match=r"missing\.mlir.*No such file"):
        piton.compile(Path("missing.mlir"))


@pytest.mark.parametrize("options", [{"opt_level": 0}, {"threads": 1}, {"check": True}], ids=str)
def test_options_keep_the_answer(options):
    x = np.arange(1000, dtype=np.float32)
    assert_same(piton.compile(SQUARE, **options).main(x), x * x)


def test_an_option_out_of_range_is_a_value_error(module):
    with pytest.raises(ValueError, match="opt_level"):
        piton.compile(SQUARE, opt_level=3)
    with pytest.raises(ValueError, match="threads"):
        piton.compile(SQUARE, threads=0)
    with pytest.raises(ValueError, match="blocks"):
        module.mark_blocks(blocks=0)


def test_the_version_is_that_of_the_tools():
    version = subprocess.check_output(["piton-run", "--version"], text=True)
    assert version.split()[1] == piton.__version__
