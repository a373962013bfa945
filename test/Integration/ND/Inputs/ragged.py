import numpy as np
from nd_test import STRING, check_all, expect, of, op, sample

lengths, splits = of("i32", [2, 0, 3, 1]), of("i64", [0, 2, 2, 5, 6])


def ragged(element, values, splits=splits):
    return op("ragged_from_row_splits", values, splits, result=f"!nd.ragged<{element}>")


for element in "bf16", "ui8", "complex<f32>", "i1", STRING:
    values, padded = sample(element, 6), of(element, np.zeros((4, 3), sample(element, 99).dtype))
    padded[np.arange(3) < lengths[:, None]] = values
    expect("ragged_to_tensor", ragged(element, values), gives=padded)

values = sample("f32", 6)
by_lengths = op("ragged_from_row_lengths", values, lengths, result="!nd.ragged<f32>")
expect("ragged_row_splits", by_lengths, gives=splits)
expect("ragged_row_lengths", ragged("f32", values), gives=of("i64", lengths))
expect("ragged_row", by_lengths, -2, gives=values[2:5])
expect("ragged_row", by_lengths, np.int32(1), gives=values[:0])
expect(
    "ragged_to_tensor",
    ragged("i8", of("i8", [1]), [0, 0, 1]),
    np.int8(9),
    gives=of("i8", [[9], [1]]),
)
expect("ragged_to_tensor", ragged("f32", values[:0], [0]), gives=np.zeros((0, 0), "f4"))

matrix = sample("i16", 3, 2)
clamped = op("ragged_from_tensor", matrix, of("i64", [-1, 7, 1]), result="!nd.ragged<i16>")
expect("ragged_values", clamped, gives=matrix.ravel()[2:5])
expect(
    "ragged_row_splits",
    op("ragged_from_tensor", matrix, result="!nd.ragged<i16>"),
    gives=np.arange(0, 7, 2),
)

for element, low, high in ("f16", -65504, 65504), ("i8", -128, 127), ("ui8", 0, 255):
    values = sample(element, 6)
    for kind, empty in {"sum": 0, "prod": 1, "max": low, "min": high}.items():
        answer = [
            getattr(row, kind)() if row.size else empty for row in np.split(values, splits[1:-1])
        ]
        expect(
            "ragged_reduce",
            ragged(element, values),
            kind=kind,
            gives=of(element, answer),
            any_zero=True,
        )
odd = ragged("f32", of("f32", [1, 2, 0, np.nan, 3, -np.inf]))
expect("ragged_reduce", odd, kind="mean", gives=of("f32", [1.5, np.nan, np.nan, -np.inf]))
expect("ragged_reduce", odd, kind="max", gives=of("f32", [2, np.finfo("f4").min, np.nan, -np.inf]))
check_all()
