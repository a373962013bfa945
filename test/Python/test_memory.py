# REQUIRES: python-package
# UNSUPPORTED: sanitizers
# RUN: %pytest %s
"""Modules and calls give back what they take.

For a longer run, set PITON_MODULES=1000 and give this file to `pytest -s`.
"""

import os
import resource
import subprocess
import sys
from pathlib import Path

import numpy as np
import piton
import pytest
from programs import CALL_BACK, COUNTER

MODULES = int(os.environ.get("PITON_MODULES", "100"))
# The allocator's own swings stay below this. A leak of 20 kB a module does not.
SLACK_KB = 2000


def resident_kb():
    return int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize() // 1024


def assert_no_growth(work, warm_ups, rounds):
    for number in range(warm_ups):
        work(number)
    before, threads = resident_kb(), len(os.listdir("/proc/self/task"))
    for number in range(warm_ups, warm_ups + rounds):
        work(number)
    after = resident_kb()
    print(f"{before} kB before and {after} kB after {rounds} rounds")
    assert after - before < SLACK_KB
    # A thread that has just been joined may still be listed.
    assert len(os.listdir("/proc/self/task")) <= threads + 2


def test_compiling_and_dropping_modules():
    def work(number):
        assert piton.compile(COUNTER.replace("dense<0>", f"dense<{number}>")).add(1) == number + 1

    assert_no_growth(work, 10, MODULES)


def test_calls_that_succeed_and_fail():
    main = piton.compile(CALL_BACK, callbacks={"f": lambda x: x if x[0] else x[x.size]}).main

    def work(number):
        assert main(np.ones(20_000, np.float32)[::2]).sum() == 10_000
        with pytest.raises(IndexError):
            main(np.zeros(10_000, np.float32))

    assert_no_growth(work, 50, 500)


LIMITED_SCRIPT = """
import resource, sys, numpy as np, piton
def allow(megabytes):
    used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
    resource.setrlimit(resource.RLIMIT_AS, (used + (megabytes << 20), -1))
x = np.arange(10_000_000)
allow(200)
main = piton.compile(sys.argv[1], threads=1).main
allow(300)
try:
    main(x)
except piton.Error as error:
    print(error)
print(main([3]).size)
"""


@pytest.mark.parametrize(
    ("op", "element"),
    [
        ("%y, %_ = nd.unique %x : (!x) -> (!x, tensor<?xi32>)", "i64"),
        ("%y     = nd.as_string %x : (!x) -> !y", "!nd.string"),
    ],
)
def test_a_limit_on_memory_is_an_error_at_its_line_and_the_module_lives_on(op, element):
    source = f"""!x = tensor<?xi64>
!y = tensor<?x{element}>
func.func @main(%x: !x) -> !y {{
  {op}
  return %y : !y
}}"""
    output = subprocess.check_output([sys.executable, "-c", LIMITED_SCRIPT, source], text=True)
    assert output.startswith("<source>:4:12: error: ")
    assert "op ran out of memory [limit fault]" in output
    assert output.endswith("\n1\n")
