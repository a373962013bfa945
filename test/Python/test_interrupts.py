# REQUIRES: python-package
# RUN: %pytest %s
"""Ctrl-C stops an endless loop, in Python and in piton-run."""

import os
import signal
import subprocess
import sys
import threading

import numpy as np
import piton
import pytest
from programs import ENDLESS_UPDATES

# Each says that it has started, so that the signal arrives during the call.
ENDLESS = """
func.func @tensors() {
  %go = arith.constant dense<true> : tensor<i1>
  nd.print {message = "started"} : () -> ()
  %never = nd.while_loop %go ({
  ^bb0(%still: tensor<i1>):
    nd.yield %still : tensor<i1>
  }, {
  ^bb0(%still: tensor<i1>):
    nd.yield %still : tensor<i1>
  }) : (tensor<i1>) -> tensor<i1>
  nd.print %never : (tensor<i1>) -> ()
  return
}

func.func private @spin(%y: memref<1xi1> {piton.out}) {
  %c0 = arith.constant 0 : index
  %true = arith.constant true
  scf.while : () -> () {
    %done = memref.load %y[%c0] : memref<1xi1>
    %waits = arith.xori %done, %true : i1
    scf.condition(%waits)
  } do {
    // A loop with no effect may be dropped.
    %false = arith.constant false
    memref.store %false, %y[%c0] : memref<1xi1>
    scf.yield
  }
  return
}

func.func @blocks() -> tensor<1xi1> {
  nd.print {message = "started"} : () -> ()
  %never = nd.launch {kernel = @spin, blocks = 4} : () -> tensor<1xi1>
  return %never : tensor<1xi1>
}

func.func @answer() -> i32 {
  %answer = arith.constant 42 : i32
  return %answer : i32
}
"""
SCRIPT = """
import pathlib, sys, piton
module = piton.compile(pathlib.Path(sys.argv[1]), threads=2)
try:
    module[sys.argv[2]]()
except KeyboardInterrupt:
    print("interrupted, and then", module.answer())
"""
# Another thread stays in a callback, and so holds the variables, until the wait has been given up.
WAITING_SCRIPT = """
import sys, threading, piton
source = '''
nd.variable @w = dense<42> : tensor<i32>
func.func @hold() -> tensor<i32> {
  %x = nd.py_function {callback = "hold"} : () -> tensor<i32>
  return %x : tensor<i32>
}'''
holds, released = threading.Event(), threading.Event()
module = piton.compile(source, callbacks={"hold": lambda: holds.set() or released.wait()})
threading.Thread(target=module.hold).start()
holds.wait()
try:
    threading.Timer(0.1, print, ["started"], {"flush": True}).start()
    # Given a string, exec would make Python exit as if the interrupt had not been handled.
    exec(compile(sys.argv[1], "wait", "exec"))
except KeyboardInterrupt:
    released.set()
    print("interrupted, and then", module.variables["w"])
"""


@pytest.fixture
def program(tmp_path):
    path = tmp_path / "endless.mlir"
    path.write_text(ENDLESS)
    return path


def interrupt(*command):
    """Gives the exit status and the output of a command that gets SIGINT once it has started."""
    with subprocess.Popen(
        command,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        # A job in the background inherits a SIGINT that is ignored.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as child:
        try:
            assert child.stdout.readline().strip() == "started"
            child.send_signal(signal.SIGINT)
            return child.wait(60), child.stdout.read()
        finally:
            child.kill()


@pytest.mark.parametrize("entry", ["tensors", "blocks"])
def test_python_raises_keyboard_interrupt_and_goes_on(program, entry):
    outcome = interrupt(sys.executable, "-c", SCRIPT, program, entry)
    assert outcome == (0, "interrupted, and then 42\n")


@pytest.mark.parametrize(
    "wait", ["module.hold()", "module.variables['w']", "module.variables['w'] = 1"]
)
def test_a_wait_for_the_variables_is_interrupted(wait):
    outcome = interrupt(sys.executable, "-c", WAITING_SCRIPT, wait)
    assert outcome == (0, "interrupted, and then 42\n")


def run_until_interrupted(function, *arguments):
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.02, os.kill, [os.getpid(), signal.SIGINT]).start()
        function(*arguments)
    signal.signal(signal.SIGINT, before)


@pytest.mark.parametrize("threads", [1, 2])
def test_a_variable_is_never_left_half_updated(threads):
    module = piton.compile(ENDLESS_UPDATES, threads=threads)
    for _ in range(10):
        run_until_interrupted(module.forever)
        assert np.ptp(module.variables["w"]) == 0


def test_an_op_of_the_runtime_is_interrupted():
    # This takes 10^12 steps.
    main = piton.compile("""
    !words = !nd.sparse<?x?xi64>
    func.func @main(%at: tensor<?x2xi64>, %x: tensor<?xi64>, %shape: tensor<2xi64>)
        -> tensor<?xf32> {
      %words = nd.sparse_from_parts %at, %x, %shape
          : (tensor<?x2xi64>, tensor<?xi64>, tensor<2xi64>) -> !words
      %d = nd.edit_distance %words, %words : (!words, !words) -> tensor<?xf32>
      return %d : tensor<?xf32>
    }""").main
    x = np.arange(10**6)
    run_until_interrupted(main, np.stack([0 * x, x], 1), x, [1, x.size])


def test_piton_run_ends_and_leaves_its_output_file_whole(program, tmp_path):
    output = tmp_path / "y.npy"
    output.write_text("before")
    outcome = interrupt("piton-run", program, "--entry=blocks", f"--output={output}")
    assert outcome == (-signal.SIGINT, "")
    assert output.read_text() == "before"
    assert set(tmp_path.iterdir()) == {program, output}
