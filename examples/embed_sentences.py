"""Embeds sentences with MiniLM, and finds the one that is closest to each question.

It needs torch, torch-mlir and transformers. The first run downloads 90 MB of weights.
"""

# REQUIRES: python-package, torch, torch_mlir, transformers
# RUN: %python %s | FileCheck %s
# CHECK: Where should I fix the rope? -> Drive a piton
# CHECK: What is for dinner? -> The soup

# mypy: disable-error-code="import-not-found"

from collections.abc import Callable
from typing import Any

import torch
from transformers import AutoModel, AutoTokenizer

NAME = "sentence-transformers/all-MiniLM-L6-v2"
SENTENCES = [
    "Drive a piton into the crack, and clip the line to it.",
    "The soup has leeks and potatoes, and comes with bread.",
    "A compiler turns source code into machine instructions.",
]
QUESTIONS = ["Where should I fix the rope?", "What is for dinner?"]

tokenizer = AutoTokenizer.from_pretrained(NAME)
model = AutoModel.from_pretrained(NAME).eval()


def embed_tokens(tokens: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
    """Gives a unit vector for each row: the direction of the sum of its real tokens' states."""
    states = model(input_ids=tokens, attention_mask=mask).last_hidden_state
    return torch.nn.functional.normalize((states * mask[:, :, None]).sum(dim=1))


def embed(sentences: list[str], function: Callable[..., Any]) -> torch.Tensor:
    batch = tokenizer(sentences, padding=True, truncation=True, return_tensors="pt")
    with torch.no_grad():
        return function(batch["input_ids"], batch["attention_mask"])


def main() -> None:
    # With `dynamic`, the questions reuse the program that is compiled for the sentences.
    compiled = torch.compile(embed_tokens, backend="piton", dynamic=True, fullgraph=True)
    sentences, questions = embed(SENTENCES, compiled), embed(QUESTIONS, compiled)
    for question, scores in zip(QUESTIONS, questions @ sentences.T, strict=True):
        print(f"{question} -> {SENTENCES[scores.argmax()]} ({scores.max():.2f})")

    for texts, vectors in ((SENTENCES, sentences), (QUESTIONS, questions)):
        torch.testing.assert_close(vectors, embed(texts, embed_tokens), rtol=0, atol=1e-5)


if __name__ == "__main__":
    main()
