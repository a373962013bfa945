import numpy as np
from nd_test import evaluate, op, sample

for element, result in [
    ("f32", "complex<f32>"),
    ("f64", "complex<f64>"),
    ("complex<f32>",) * 2,
    ("complex<f64>",) * 2,
]:
    x = sample(element, 2, 5, 5)
    eig = op("eig", x, result=[f"2x5x{result}", f"2x5x5x{result}"])
    eigvals = op("eigvals", x, result=f"2x5x{result}")
    empty = op("eigvals", x[:, :0, :0], result=f"2x0x{result}")
    for level in "-O0", "-O2":
        values, vectors, alone, nothing = evaluate(eig, eigvals, empty, level=level)
        bound = 100 * np.finfo(x.dtype).eps
        assert abs(x @ vectors - vectors * values[:, None]).max() < bound * np.linalg.norm(x)
        assert abs(np.linalg.norm(vectors, axis=1) - 1).max() < bound
        for found in values, alone:
            distances = abs(np.linalg.eigvals(x)[:, :, None] - found[:, None])
            assert distances.min(2).max() < bound * np.linalg.norm(x)
        assert nothing.shape == (2, 0)
