import numpy as np
from nd_test import STRING, check_all, expect, of, op


def sequences(words, element):
    """One row for each word, stored with gaps, which do not count."""
    at = [[row, 2 * place] for row, word in enumerate(words) for place in range(len(word))]
    letters = list("".join(words))
    values = of(element, letters if element == STRING else [ord(c) for c in letters])
    return op(
        "sparse_from_parts",
        at,
        values,
        [len(words), 20],
        result=f"!nd.sparse<{len(words)}x20x{element}>",
    )


guesses, truths = ["kitten", "", "ab", "", "abc"], ["sitting", "xyz", "", "", "cab", "q"]
for element in "ui8", STRING:
    pair = sequences(guesses, element), sequences(truths, element)
    expect("edit_distance", *pair, normalize=False, gives=of("f32", [3, 3, 2, 0, 2, 1]))
expect("edit_distance", *pair, gives=of("f32", [3 / 7, 1, np.inf, 0, 2 / 3, 1]))

tall = op("sparse_from_dense", of("i64", [[[1, 2]], [[3, 0]]]), result="!nd.sparse<2x1x2xi64>")
wide = op("sparse_from_dense", of("i64", [[[1, 0, 2], [4, 5, 6]]]), result="!nd.sparse<1x2x3xi64>")
expect("edit_distance", tall, wide, normalize=False, gives=of("f32", [[0, 3], [1, 0]]))
check_all()
