# REQUIRES: python-package
# RUN: %pytest %s
"""nd.py_function and nd.numpy_function call Python."""

import gc
import weakref

import numpy as np
import piton
import pytest
from programs import CALL_BACK, COUNTER, assert_same, floats


def calling(callback, source=CALL_BACK):
    return piton.compile(source, callbacks={"f": callback})


def test_a_callback_may_keep_and_change_what_it_is_given():
    kept = []

    def double(x):
        x *= 2
        kept.append(x)
        return x[::-1]

    x = floats(1, 2)
    main = calling(double).main
    assert_same(main(x), floats(4, 2))
    assert_same(main([5]), floats(10))
    assert_same(kept[0], floats(2, 4))
    assert_same(x, floats(1, 2))


def test_several_results_strings_bf16_and_python_numbers():
    source = """
    !words = tensor<2x!nd.string>
    func.func @main(%s: !words, %h: tensor<bf16>) -> (!words, tensor<bf16>, tensor<i8>) {
      %r:3 = nd.numpy_function %s, %h {callback = "f"}
          : (!words, tensor<bf16>) -> (!words, tensor<bf16>, tensor<i8>)
      return %r#0, %r#1, %r#2 : !words, tensor<bf16>, tensor<i8>
    }"""
    main = calling(lambda words, half: (np.char.upper(words), half + half, 7), source).main
    assert [output.tolist() for output in main(["a", "bc"], 1.5)] == [[b"A", b"BC"], 3, 7]


def test_callbacks_without_results_run_in_order():
    source = """
    func.func @main(%a: tensor<i32>, %b: tensor<i32>) {
      nd.py_function %b {callback = "f"} : (tensor<i32>) -> ()
      nd.py_function %a {callback = "f"} : (tensor<i32>) -> ()
      return
    }"""
    seen = []
    calling(seen.append, source).main(1, 2)
    assert seen == [2, 1]


@pytest.mark.parametrize("problem", [ZeroDivisionError("mine"), KeyboardInterrupt()], ids=repr)
def test_an_exception_reaches_the_caller_and_the_module_goes_on(problem):
    def fail_on_empty(x):
        if x.size == 0:
            raise problem
        return x

    main = calling(fail_on_empty).main
    with pytest.raises(type(problem)) as raised:
        main([])
    assert raised.value is problem
    assert raised.traceback[-1].name == "fail_on_empty"
    assert_same(main([1]), floats(1))


@pytest.mark.parametrize(
    "returned", [np.zeros(2), np.zeros((1, 1), np.float32), None, (floats(1), floats(2))], ids=repr
)
def test_results_other_than_written_are_an_error_at_the_op(returned):
    with pytest.raises(piton.Error, match=r"<source>:3:.*py_function"):
        calling(lambda x: returned).main([1])


def test_an_unknown_name_is_an_error_at_the_op():
    with pytest.raises(piton.Error, match=r"<source>:3:.*not registered"):
        piton.compile(CALL_BACK).main([1])


def test_a_callback_may_call_its_own_module():
    module = calling(lambda x: x if x[0] == 0 else module.main(x - 1) + x)
    assert_same(module.main([4]), floats(4 + 3 + 2 + 1))


def test_with_variables_that_is_an_error_and_no_deadlock():
    module = calling(lambda x: module.add(1), CALL_BACK + COUNTER)
    with pytest.raises(piton.Error, match="cannot call its own module"):
        module.main([1])
    assert module.add(1) == 1


def test_a_module_that_its_callback_holds_is_collected():
    held = []
    held.append(calling(held.append))
    watcher = weakref.ref(held[0])
    del held
    gc.collect()
    assert watcher() is None
