# REQUIRES: python-package
# RUN: %pytest %s
"""What ends piton-run with status 1 raises piton.Error, with the same message."""

import subprocess

import numpy as np
import piton
import pytest
from programs import SQUARE, assert_same, compiled, floats

DIVIDE = """func.func @main(%a: i32, %b: i32) -> i32 {
  %q = arith.divsi %a, %b : i32
  return %q : i32
}"""
MARK_BLOCK = """func.func @main(%y: memref<2xf32> {piton.out}) {
  %block = lt.get_block_idx : index
  %one = arith.constant 1.0 : f32
  memref.store %one, %y[%block] : memref<2xf32>
  return
}"""
HALF_FILLED = """!tile = !lt.tensor<16xf32, vecout>
func.func @main(%y: memref<16xf32> {piton.out}) {
  %one = arith.constant 1.0 : f32
  %t = lt.alloc : !tile
  lt.duplicate %t, %one count(8) : !tile, f32
  lt.data_copy %y, %t count(16) : memref<16xf32>, !tile
  return
}"""
RSQRT = "lt.rsqrt %t, %t count(16) : !tile, !tile"
RECURSE = """func.func @main(%n: i32) -> i32 {
  %deeper = func.call @main(%n) : (i32) -> i32
  %sum = arith.divsi %deeper, %n : i32
  return %sum : i32
}"""
RANGE = """func.func @main(%n: tensor<i64>) -> tensor<?xi64> {
  %y = nd.range %n : (tensor<i64>) -> tensor<?xi64>
  return %y : tensor<?xi64>
}"""
# Each has a program, its inputs, the blocks, whether it is checked, and a part of the message.
CASES = {
    "syntax": ("func.func @main( {", [], 1, False, "case.mlir:1:"),
    "verifier": (SQUARE.replace("?xf32", "?xi1"), [], 1, False, "case.mlir:3:"),
    "fault": (DIVIDE, [np.int32(1), np.int32(0)], 1, False, "case.mlir:2:"),
    "fault in a block": (MARK_BLOCK, [], 3, False, "in block 2"),
    "checker": (HALF_FILLED, [], 1, True, "case.mlir:6:"),
    "recursion": (RECURSE, [np.int32(1)], 1, False, "case.mlir:"),
    "memory": (RANGE, [np.int64(2**50)], 1, False, "memory"),
    "type": (SQUARE, [np.zeros(2)], 1, False, "2xf64"),
    "shape": (MARK_BLOCK, [floats(1, 2, 3)], 1, False, "3xf32"),
    "too few": (SQUARE, [], 1, False, "missing"),
    "too many": (SQUARE, [floats(1), floats(2)], 1, False, "2 input(s)"),
}


@pytest.mark.parametrize("case", CASES)
def test_the_message_is_that_of_piton_run(case, tmp_path):
    source, inputs, blocks, check, part = CASES[case]
    path = tmp_path / "case.mlir"
    path.write_text(source)
    command = ["piton-run", path, f"--blocks={blocks}", *["--check"] * check]
    for position, value in enumerate(inputs):
        np.save(tmp_path / f"{position}.npy", value)
        command.append(f"--input={tmp_path}/{position}.npy")
    run = subprocess.run(command, capture_output=True, text=True, check=False)
    with pytest.raises(piton.Error) as raised:
        piton.compile(path, check=check).main(*inputs, blocks=blocks)
    assert run.returncode == 1
    assert part in str(raised.value)
    assert str(raised.value) == run.stderr.removeprefix("piton-run: ").rstrip()


def test_only_the_checker_minds_undefined_data():
    assert_same(compiled(HALF_FILLED)()[:8], np.ones(8, np.float32))


def test_a_warning_is_shown_at_the_callers_line():
    source = HALF_FILLED.replace("count(8) : !tile, f32", "count(16) : !tile, f32\n" + RSQRT)
    with pytest.warns(piton.ProgramWarning, match=r"<source>:6:.*only an estimate") as caught:
        assert_same(piton.compile(source, check=True).main(), np.ones(16, np.float32))
    assert caught[0].filename == __file__


def test_a_module_works_after_a_fault():
    with pytest.raises(piton.Error, match="<source>:2:"):
        compiled(DIVIDE)(1, 0)
    assert compiled(DIVIDE)(6, 3) == 2


def test_a_module_works_after_running_out_of_memory():
    with pytest.raises(piton.Error, match="memory"):
        compiled(RANGE)(2**50)
    assert compiled(RANGE)(3).tolist() == [0, 1, 2]


@pytest.mark.parametrize("dtype", ["<f4", ">f4"])
def test_an_input_too_large_to_copy_is_an_error(dtype):
    with pytest.raises(piton.Error, match="memory"):
        compiled(SQUARE)(np.broadcast_to(np.ones(1, dtype), 2**50))
