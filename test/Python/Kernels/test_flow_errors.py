# REQUIRES: python-package
# RUN: %pytest %s
"""What the rewriter cannot follow is an error at its line, and so is a fault at run time."""

import types

import numpy as np
import piton
import pytest
from piton import lt as asc
from support import assert_points_at, fails, traced

Box = types.SimpleNamespace


@fails("changes the size or the contents of a list")
def test_a_list_that_a_loop_appends_to(n):
    items = []
    for i in range(n):
        items.append(i)  # error


@fails("changes the size or the contents of a list")
def test_a_list_that_a_callee_appends_to(n):
    items = []

    def keep(item):
        items.append(item)  # error

    while n > 0:
        keep(n := n - 1)  # note


@fails("changes the size or the contents of a list")
def test_a_list_that_a_branch_extends(n):
    items = []
    if n > 0:
        items += [n]  # error


@fails("changes the size or the contents of a dict")
def test_a_new_key(n):
    table = {}
    if n > 0:
        table["key"] = n  # error


@fails("changes the size or the contents of a set")
def test_a_set(n):
    seen = set()
    if n > 0:
        seen.add(1)  # error


@fails("changes the size or the contents of a ndarray")
def test_an_array_of_numpy(n):
    counts = np.zeros(2)
    for _ in range(n):
        counts[0] += 1  # error


@fails("an iterator that is made outside")
def test_next_of_an_outer_iterator(n):
    items = iter([1, 2, 3])
    for _ in range(n):
        next(items)  # error


@fails("an iterator that is made outside")
def test_a_loop_over_an_outer_iterator(n):
    items = iter([1, 2, 3])
    if n > 0:
        for _ in items:  # error
            pass


@fails("'value' is 1 on one path, and None on another")
def test_a_number_or_none(n):
    value = None
    if n > 0:  # note
        value = 1
    return value  # error


@fails("on another")
def test_tensors_of_two_types(n):
    half, single = asc.alloc(asc.half, 16), asc.alloc(asc.float32, 16)
    return (half if n > 0 else single).get_size()  # error


@fails("with other parts")
def test_tuples_of_two_lengths(n):
    items = (1,)
    for i in range(n):  # note
        items = (*items, i)  # error
    return len(items)


@fails("the item 0 is")
def test_an_item_that_cannot_join(n):
    items = [None]
    if n > 0:
        items[0] = 1  # error


@fails("may be one of several")
def test_a_change_of_a_chosen_object(n):
    first, second = Box(value=1), Box(value=2)
    chosen = first if n > 0 else second  # note
    chosen.value = 3  # error


@fails("that have changed since")
def test_a_chosen_object_that_is_out_of_date(n):
    first, second = Box(value=1), Box(value=2)
    chosen = first if n > 0 else second
    first.value = 3  # note
    return chosen.value  # error


@fails("changes other objects in each round")
def test_a_loop_that_never_settles(n):
    boxes = [Box(value=0) for _ in range(40)]
    for _ in range(n):  # error
        for first, second in zip(boxes, boxes[1:], strict=False):  # noqa: RUF007
            first.value = second.value
        boxes[-1].value = n


@fails("whether 'value' exists")
def test_hasattr(n):
    box = Box()
    if n > 0:
        box.value = 1
    return hasattr(box, "value")  # error


@fails("a range takes integers")
def test_a_range_of_floats(n):
    for _ in range(n / 2):  # error
        pass


@fails("only in a for statement")
def test_a_range_in_a_comprehension(n):
    return [i for i in range(n)]  # error


@fails("Python needs this bool now")
def test_a_branch_in_a_generator(n):
    def items():
        if n > 0:  # error
            yield 1

    return list(items())  # note


@fails("Python needs this int now")
def test_a_run_time_key(n):
    return {3: 1}[n]  # error


@fails("cannot catch what is raised at run time")
def test_a_raise_that_would_be_caught(n):
    try:
        if n > 0:
            raise ValueError  # error
    except ValueError:
        pass


@fails("cannot catch what fails at run time")
def test_an_assert_that_would_be_caught(n):
    try:
        assert n > 0  # error
    except AssertionError:
        return 1


@fails("cannot catch an exception that comes from a run-time branch")
def test_an_exception_of_pythons_own_that_would_be_caught(n):
    try:
        if n > 0:
            return {}["missing"]
    except KeyError:  # error
        pass


@fails("a jump out of a finally block")
def test_a_return_in_finally(n):
    try:  # error
        n += 1
    finally:
        return n  # noqa: B012


@fails("recurs")
def test_recursion_of_run_time_depth(n):
    def factorial(n):
        return n * factorial(n - 1) if n > 1 else 1  # error

    return factorial(n)


@fails("used after its run-time branch or round has ended")
def test_a_buffer_that_leaves_its_round(n):
    tile = asc.alloc(asc.int32, 8)
    for _ in range(n):  # note
        tile = asc.alloc(asc.int32, 8)  # error
    return tile.get_value(0)


@fails("reads 'value', which has not been assigned on this path")
def test_a_variable_that_this_path_has_not_assigned(n):
    if n > 5:
        value = 1
    return value  # error


@fails("reads 'i', which has not been assigned", n=0)
def test_the_counter_of_a_loop_without_rounds(n):
    for i in range(n):  # noqa: B007
        pass
    return i  # error


@fails("reads 'value', which has not been assigned")
def test_a_deleted_attribute(n):
    box = Box(value=1)
    if n > 0:
        del box.value
    return box.value  # error


@fails("{too} large")
def test_a_raise(n):
    if n > 2:
        raise ValueError("{too} large")  # error
    return n


@fails("fails: n in {1, 2} [assertion fault]")
def test_an_assert(n):
    assert n in {1, 2}  # error
    return n


@fails("has the index -4 in a list of 3", n=-4)
def test_an_index_out_of_range(n):
    return [1, 2, 3][n]  # error


@fails("a step of 0", n=0)
def test_a_step_of_zero(n):
    for _ in range(0, 5, n):  # error
        pass
    return n


def test_a_value_of_another_kernel():
    kept = []

    def function(n):
        return kept[0] + n  # error

    asc.jit(lambda n: kept.append(n))(1)
    with pytest.raises(piton.Error, match="from another kernel") as caught:
        traced(function)(1)
    assert_points_at(str(caught.value), function)


@fails("assign it ahead of the loop")
def test_a_variable_that_only_an_earlier_round_assigns(n):
    for i in range(n):
        if i > 0:
            n += previous  # noqa: F821  # error
        previous = i  # noqa: F841


@fails("raises 256 to the power 8, which does not fit 64 bits")
def test_a_power_that_is_too_large(n):
    for i in range(12):
        n += 1.0 * 256**i  # error
    return n
