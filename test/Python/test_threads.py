# REQUIRES: python-package
# RUN: %pytest %s
"""Calls release the GIL, and several threads may share a module."""

import faulthandler
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import piton
import pytest
from programs import CALL_BACK, COUNTER, SQUARE, assert_same, compiled, floats

# It sets flags[0], and goes on until flags[1] is set. It writes flags[%at] in the loop, which the
# compiler cannot tell from flags[1], so that is read each time.
HANDSHAKE = """
func.func @main(%at: index, %flags: memref<2xi32> {piton.out}) {
  %c1 = arith.constant 1 : index
  %one = arith.constant 1 : i32
  scf.while : () -> () {
    memref.store %one, %flags[%at] : memref<2xi32>
    %answer = memref.load %flags[%c1] : memref<2xi32>
    %waits = arith.cmpi ne, %answer, %one : i32
    scf.condition(%waits)
  } do {
    scf.yield
  }
  return
}
"""


def in_threads(work, count=4):
    with ThreadPoolExecutor(count) as pool:
        return list(pool.map(work, range(count)))


def test_python_runs_during_a_call():
    flags = np.zeros(2, np.int32)
    main = piton.compile(HANDSHAKE, opt_level=0).main
    call = threading.Thread(target=main, args=(0, flags), daemon=True)
    # With the GIL held, nothing of Python's could end the wait.
    faulthandler.dump_traceback_later(120, exit=True)
    call.start()
    while flags[0] == 0:
        call.join(0.001)
    assert call.is_alive()
    flags[1] = 1
    call.join()
    faulthandler.cancel_dump_traceback_later()


def test_calls_of_one_module_overlap_and_get_their_own_exceptions():
    everyone = threading.Barrier(4, timeout=60)

    def meet(x):
        everyone.wait()
        raise LookupError(x[0])

    main = piton.compile(CALL_BACK, callbacks={"f": meet}).main

    def work(thread):
        with pytest.raises(LookupError) as raised:
            main([thread])
        return raised.value.args[0]

    assert in_threads(work) == [0, 1, 2, 3]


def test_each_thread_gets_its_own_answers_and_messages():
    main = compiled(SQUARE)

    def work(thread):
        x = np.full(200_000, thread, np.float32)
        for _ in range(10):
            assert (main(x) == thread**2).all()
            with pytest.raises(piton.Error, match=f"is {thread}xf64"):
                main(np.zeros(thread))

    in_threads(work)


def test_calls_take_turns_at_the_variables():
    add = piton.compile(COUNTER).add
    counts = in_threads(lambda thread: [int(add(1)) for _ in range(250)])
    assert sorted(np.ravel(counts)) == list(range(1, 1001))


def test_threads_compile_at_once():
    answers = in_threads(lambda thread: piton.compile(SQUARE).main([thread])[0])
    assert_same(np.array(answers), floats(0, 1, 4, 9))


def test_runaway_recursion_is_an_error_on_a_small_stack():
    source = """func.func @main(%n: i32) -> i32 {
      %deeper = func.call @main(%n) : (i32) -> i32
      %quotient = arith.divsi %deeper, %n : i32
      return %quotient : i32
    }"""
    usual = threading.stack_size(256 << 10)
    try:
        with pytest.raises(piton.Error, match="<source>:"):
            in_threads(lambda thread: piton.compile(source).main(1), count=1)
    finally:
        threading.stack_size(usual)


def test_calls_that_write_a_global_take_turns():
    main = piton.compile("""
    memref.global "private" @scratch : memref<100000xi32> = uninitialized
    func.func @main(%x: memref<100000xi32>, %y: memref<100000xi32> {piton.out}) {
      %scratch = memref.get_global @scratch : memref<100000xi32>
      memref.copy %x, %scratch : memref<100000xi32> to memref<100000xi32>
      memref.copy %scratch, %y : memref<100000xi32> to memref<100000xi32>
      return
    }""").main

    def work(number):
        x = np.full(100_000, number, np.int32)
        return all((main(x) == number).all() for _ in range(200))

    assert all(in_threads(work))
