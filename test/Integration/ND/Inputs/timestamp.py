import time

from nd_test import evaluate, op

for level in "-O0", "-O2":
    before = time.time()
    first, second = evaluate(*[op("timestamp", result="f64")] * 2, level=level)
    assert before <= first <= second <= time.time(), (before, first, second)
