# REQUIRES: python-package, torch, torch_mlir, transformers
# RUN: %pytest %s
"""A published model, exported once for batches of any shape. An example runs it compiled."""

import piton
import pytest
from torch_support import assert_close, inference, torch  # noqa: F401

transformers = pytest.importorskip("transformers")
NAME = "sentence-transformers/all-MiniLM-L6-v2"


def test_exported(tmp_path):
    tokenizer = transformers.AutoTokenizer.from_pretrained(NAME)
    model = transformers.AutoModel.from_pretrained(NAME)

    def encode(*sentences):
        batch = tokenizer(list(sentences), padding=True, return_tensors="pt")
        return batch["input_ids"], batch["attention_mask"]

    sizes = {0: torch.export.Dim.DYNAMIC, 1: torch.export.Dim.DYNAMIC}
    path = tmp_path / "minilm.mlir"
    piton.torch.export(model, encode("One.", "And two."), path, dynamic_shapes=(sizes, sizes))
    forward = piton.compile(path).forward
    path.unlink()
    for inputs in (encode("Alone."), encode("Yes.", "No.", "A much longer sentence than those.")):
        assert_close(tuple(map(torch.from_numpy, forward(*inputs))), model(*inputs)[:2], 1e-4)
