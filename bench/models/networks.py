"""Builds the catalog's models in PyTorch, with random inputs."""

# mypy: disable-error-code="import-not-found"
from typing import Any

import timm
import torch
from transformers import AutoModel, AutoModelForCausalLM

from .catalog import Model

# A module, and its inputs by keyword.
Network = tuple[Any, dict[str, Any]]


def text_encoder(source: str, tokens: int) -> Network:
    return AutoModel.from_pretrained(source), _text(tokens)


def text_decoder(source: str, tokens: int) -> Network:
    return AutoModelForCausalLM.from_pretrained(source, use_cache=False), _text(tokens)


def image_encoder(source: str, side: int) -> Network:
    return AutoModel.from_pretrained(source), {"pixel_values": torch.randn(1, 3, side, side)}


def spectrogram_encoder(source: str, frames: int) -> Network:
    encoder = AutoModel.from_pretrained(source).encoder
    return encoder, {"input_features": torch.randn(1, encoder.config.num_mel_bins, frames)}


def waveform_encoder(source: str, samples: int) -> Network:
    return AutoModel.from_pretrained(source), {"input_values": torch.randn(1, samples)}


def trained_classifier(source: str, side: int) -> Network:
    return timm.create_model(source, pretrained=True), {"x": torch.randn(1, 3, side, side)}


def random_classifier(source: str, side: int) -> Network:
    """Calibrates the batch norms on one batch, so that values keep their size in every layer."""
    module = timm.create_model(source).requires_grad_(False)
    for layer in module.modules():
        if isinstance(layer, torch.nn.BatchNorm2d):
            layer.momentum = None
            layer.weight.uniform_(0.5, 1.5)
            layer.bias.normal_(std=0.1)
    module.train()(torch.randn(4, 3, side, side))
    return module, {"x": torch.randn(1, 3, side, side)}


def _text(tokens: int) -> dict[str, Any]:
    """Its last eighth is padding."""
    mask = torch.arange(tokens) < tokens - tokens // 8
    return {
        "input_ids": torch.randint(1000, 30000, (1, tokens)),
        "attention_mask": mask[None].long(),
    }


class _FirstOutput(torch.nn.Module):  # type: ignore[misc]
    """Takes the inputs by position, as an exported program does, and gives one tensor."""

    def __init__(self, inner: Any, keywords: list[str]) -> None:
        super().__init__()
        self.inner, self.keywords = inner, keywords

    def forward(self, *inputs: Any) -> Any:
        outputs = self.inner(**dict(zip(self.keywords, inputs, strict=True)))
        return outputs if torch.is_tensor(outputs) else outputs[0]


def build(model: Model) -> tuple[Any, tuple[Any, ...]]:
    """Gives a module for inference in f32, and its arguments. Both are the same on every run."""
    torch.manual_seed(0)
    inner, inputs = globals()[model.builder](model.source, model.size)
    module = _FirstOutput(inner, list(inputs)).float().eval().requires_grad_(False)
    return module, tuple(inputs.values())
