# REQUIRES: python-package
# RUN: %pytest %s
"""Python's statements on a run-time `n` do what they do in Python."""

import contextlib
import functools

from support import agrees


@agrees
def test_ranges(n):
    up = down = either = 0
    for i in range(-2, n, 3):
        up = up * 3 + i
    for i in range(n, -4, -2):
        down = down * 2 + i
    for i in range(0, 4 * n, n or 1):
        either = either * 2 + i
    return up, down, either


@agrees
def test_enumerate_and_reversed(n):
    total = 0
    for at, i in enumerate(reversed(range(1, n, 2)), start=4):
        total = total * 2 + at * i
    for at, i in enumerate(reversed(range(20))):
        total += at * i * n
    return total


@agrees
def test_else_of_loops(n):
    for i in range(n):
        if i == 2:
            found = i
            break
    else:
        found = -1
    while n > 0:
        n -= 2
        if n == 1:
            break
    else:
        n = 100
    return found, n


@agrees
def test_return_from_inner_loop(n):
    for i in range(n):
        for j in range(i):
            if j == 0:
                continue
            if i * j > 5:
                return i, j
    return -1, -2


@agrees
def test_run_time_jumps_in_an_unrolled_loop(n):
    total = 0
    for weight, limit in zip((1, 10, 100), (1, 4, 2), strict=True):
        if n == limit:
            continue
        if n > 2 * limit + 2:
            break
        total += weight
    return total


@agrees
def test_long_constant_loop_that_needs_its_counter(n):
    items, names = [], {}
    for i in range(20):
        items.append(n * i)
        names[i] = "x" * i
    return sum(items), len(names[19])


@agrees
def test_short_circuits_give_their_operands(n):
    return n and 12 // n, n or 7, not n, n > 0 and 12 % n == 0 or n == -3, 0 < n <= 3 != n  # noqa: RUF021


@agrees
def test_an_operand_is_worked_out_once_and_only_if_needed(n):
    calls = 0

    def counted(value):
        nonlocal calls
        calls += 1
        return value

    chain = 0 < counted(n) < counted(4)
    some = any(counted(n) == limit for limit in (1, 2, 3))
    every = all(counted(n) > limit for limit in (1, 2, 3))
    return chain, some, every, calls


@agrees
def test_what_follows_branches_that_all_return(n):
    pair = (1, n)
    if n > 4:
        return 0
    else:
        if n > 0:  # noqa: SIM102
            if n > 2:
                return 1
        pair = (n, 2)
        return pair[1]
    return pair[0] + 2 * n


def with_its_own_counter(count):
    def bump():
        nonlocal count
        count += 1

    bump()
    return count


@agrees
def test_a_helper_whose_closure_assigns_its_variable(n):
    total = 0
    for i in range(n):
        total += with_its_own_counter(i)
    return total


@agrees
def test_membership(n):
    return n in (1, 5), n not in [2, n - 1], n in range(2, 5), n in range(0, 9, 3), n in {1: 2}


@agrees
def test_walrus(n):
    total = 0
    while (n := n - 2) > 0:
        total += n
    if total > 3 and (total := total * 2) > 20:
        total += 1
    return n, total


@agrees
def test_an_int_that_joins_a_float(n):
    value = 1
    for _ in range(n):
        value = value / 2 + 1
    return value, 2 if n > 1 else 0.5


@agrees
def test_swaps(n):
    a, b, (c, *rest) = 0, 1, (2, 3, 4)
    for _ in range(n):
        a, b = b, a + b
        c, *rest = *rest, c
    return a, b, c, *rest


@agrees
def test_assigned_on_the_paths_that_read_it(n):
    if n > 1:
        some = n * 2
    for i in range(n):
        last = i
    return some if n > 1 else -1, last if n > 0 else -2


@agrees
def test_values_that_cannot_join_but_are_not_read(n):
    label = None
    if n > 2:
        label = "large"
        n += len(label)
    return n


@agrees
def test_closures(n):
    def make_counter(step):
        count = 0

        def advance():
            nonlocal count
            count += step if count < 6 else 1
            return count

        return advance

    first, second = make_counter(2), make_counter(n)
    late = lambda: total  # noqa: E731
    total = 0
    for i in range(n):
        total += first() if i % 2 else second()
    return first(), second(), late()


def power(base, exponent):
    if exponent == 0:
        return 1
    if base > 4:
        return -exponent
    return base * power(base + 1, exponent - 1)


@agrees
def test_recursion_of_constant_depth(n):
    return power(n, 4)


def doubled(function):
    @functools.wraps(function)
    def wrapper(*args, **kwargs):
        result = function(*args, **kwargs)
        return 2 * result if result > 0 else result

    return wrapper


@doubled
def clamp(value, /, low=0, *, high=4):
    return low if value < low else high if value > high else value


@agrees
def test_decorators_partials_and_lambdas(n):
    first, second = (lambda x: x if x > 1 else 7), (lambda x: -x if x > 2 else 9)
    return clamp(n), functools.partial(clamp, high=2)(n, -1), first(n), second(n)


def multiples(n):
    for factor in (1, 2, 3):
        yield n * factor


@agrees
def test_generators_and_comprehensions(n):
    total = 0
    for i in range(n):
        for multiple in multiples(i):
            total += multiple if multiple % 2 else 1
    table = {key: n if n > key else key for key in (1, 4)}
    return total, sum(max(one, 2) for one in multiples(n)), *[table[key] for key in table]


@agrees
def test_finally_runs_on_every_way_out(n):
    count = 0

    def search():
        nonlocal count
        for i in range(n):
            try:
                if i == 1:
                    continue
                if i == 2 and n == 5:
                    break
                if i == 4:
                    return i
                count += 100
            finally:
                count += 1
        return -1

    return search(), count


@agrees
def test_an_exception_that_is_caught_within_a_round(n):
    total = 0
    for i in range(n):
        try:
            total += i
            total += {}["missing"]
        except KeyError:
            total += 10
        else:
            total += 1000
        with contextlib.suppress(ValueError):
            total += int("none")
    return total


class Depth:
    now = exits = 0

    def __enter__(self):
        self.now += 1
        return self.now

    def __exit__(self, *details):
        self.now -= 1
        self.exits += 1


@agrees
def test_with(n):
    depth, total = Depth(), 0
    depth.now = depth.exits = 0
    for i in range(n):
        with depth as outer, depth as inner:
            if i == 3:
                break
            total += 10 * outer + inner
    return total, depth.now, depth.exits


@agrees
def test_match_on_a_constant_shape(n):
    total = 0
    for command in [("add", n), {"times": 3}, ("limit", 2, 9), None]:
        match command:
            case ("add", amount):
                total += amount
            case {"times": factor}:
                total *= factor
            case ("limit", low, high):
                if total < low:
                    break
                total = min(total, high)
            case _:
                total += 100
    return total


@agrees
def test_a_raise_that_is_not_reached(n):
    assert n < 100, "too large"
    if n > 50:
        raise ValueError("too large")
    return n
