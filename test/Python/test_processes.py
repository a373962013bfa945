# REQUIRES: python-package
# RUN: %pytest %s
"""A module works in the child of a fork, and travels in a pickle."""

import gc
import multiprocessing
import pickle
import signal
import threading

import numpy as np
import piton
import pytest
from programs import CALL_BACK, COUNTER, ENDLESS_UPDATES, SQUARE, assert_same, floats

pytestmark = pytest.mark.filterwarnings("ignore:.*use of fork:DeprecationWarning")


def succeeds_in_a_fork(work):
    child = multiprocessing.get_context("fork").Process(target=work)
    child.start()
    child.join(60)
    child.kill()
    return child.exitcode == 0


def test_a_child_calls_drops_and_compiles_after_the_parent_has_used_threads():
    x = np.arange(1 << 20, dtype=np.float32)
    modules = [piton.compile(SQUARE, threads=2) for _ in range(2)]
    for module in modules:
        module.main(x)
    del module

    def work():
        assert_same(modules[0].main(x), x * x)
        modules.clear()
        gc.collect()
        assert_same(piton.compile(SQUARE, threads=2).main(x), x * x)

    assert succeeds_in_a_fork(work)
    assert_same(modules[0].main(x), x * x)


def test_a_child_has_its_own_variables_though_a_thread_was_in_a_call():
    inside, may_leave = threading.Event(), threading.Event()

    def linger(x):
        inside.set()
        may_leave.wait()
        return x

    module = piton.compile(CALL_BACK + COUNTER, callbacks={"f": linger})
    module.add(5)
    call = threading.Thread(target=module.main, args=([1],), daemon=True)
    call.start()
    assert inside.wait(60)
    assert succeeds_in_a_fork(lambda: assert_same(module.add(1), np.array(6)))
    may_leave.set()
    call.join()
    assert module.variables["count"] == 5


def test_a_fork_waits_for_another_threads_update():
    module, is_done = piton.compile(ENDLESS_UPDATES), threading.Event()

    def train():
        while not is_done.is_set():
            module.step()

    def look():
        assert np.ptp(module.variables["w"]) == 0

    trainer = threading.Thread(target=train, daemon=True)
    trainer.start()
    assert all(succeeds_in_a_fork(look) for _ in range(20))
    is_done.set()
    trainer.join()


def test_a_fork_during_an_endless_call_leaves_the_child_an_error():
    def fork_during_a_call():
        module = piton.compile(ENDLESS_UPDATES)
        threading.Thread(target=module.forever, daemon=True).start()

        def look():
            with pytest.raises(piton.Error, match="forked during a long call"):
                module.step()

        # The first fork may come before the call.
        assert any(succeeds_in_a_fork(look) for _ in range(20))

    assert succeeds_in_a_fork(fork_during_a_call)


def test_a_child_forked_by_a_callback_is_still_in_that_callback():
    def look():
        with pytest.raises(piton.Error, match="a callback cannot call its own module"):
            module.add(1)

    module = piton.compile(
        CALL_BACK + COUNTER, callbacks={"f": lambda x: x * succeeds_in_a_fork(look)}
    )
    assert_same(module.main([2]), floats(2))


def test_a_child_forgets_that_the_main_thread_was_in_a_call():
    def interrupt_and_call():
        with pytest.raises(KeyboardInterrupt):
            signal.raise_signal(signal.SIGINT)
        piton.compile(ENDLESS_UPDATES).step()

    def fork_from_another_thread(x):
        thread = threading.Thread(target=lambda: x.fill(succeeds_in_a_fork(interrupt_and_call)))
        thread.start()
        thread.join()
        return x

    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    main = piton.compile(CALL_BACK, callbacks={"f": fork_from_another_thread}).main
    assert_same(main([0]), floats(1))
    signal.signal(signal.SIGINT, before)


def test_a_pickle_carries_variables_and_callbacks_and_needs_no_file(tmp_path):
    path = tmp_path / "gone.mlir"
    path.write_text(CALL_BACK + COUNTER)
    module = piton.compile(path, callbacks={"f": np.negative})
    module.add(5)
    path.unlink()
    copy = pickle.loads(pickle.dumps(module))
    assert_same(copy.main([1, 2]), floats(-1, -2))
    assert [copy.add(1), module.add(2)] == [6, 7]


def test_a_module_and_its_function_share_their_variables_after_pickling():
    module = piton.compile(COUNTER)
    copy, add = pickle.loads(pickle.dumps((module, module.add)))
    add(3)
    assert copy.variables["count"] == 3


def test_a_new_process_takes_a_function_and_gives_back_answers_and_errors():
    main = piton.compile(SQUARE).main
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        assert_same(pool.apply_async(main, [floats(2, 3)]).get(60), floats(4, 9))
        with pytest.raises(piton.Error, match="is 2xf64"):
            pool.apply_async(main, [np.zeros(2)]).get(60)
