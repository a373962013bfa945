"""The models of the race, in their groups."""

from typing import NamedTuple


class Model(NamedTuple):
    # The function of networks.py that builds it from the other two fields.
    builder: str
    # Its name at Hugging Face, or in timm.
    source: str
    # Tokens, pixels along each side, frames or samples.
    size: int


_MINILM = "sentence-transformers/all-MiniLM-L6-v2"

GROUPS = {
    "tuned for": {
        "minilm_16": Model("text_encoder", _MINILM, 16),
        "minilm_128": Model("text_encoder", _MINILM, 128),
        "distilgpt2_64": Model("text_decoder", "distilbert/distilgpt2", 64),
        "distilgpt2_1": Model("text_decoder", "distilbert/distilgpt2", 1),
        "resnet18": Model("trained_classifier", "resnet18.a1_in1k", 224),
        "resnet50": Model("trained_classifier", "resnet50.a1_in1k", 224),
        "mobilenetv2": Model("random_classifier", "mobilenetv2_100", 224),
        "whisper_enc": Model("spectrogram_encoder", "openai/whisper-tiny", 3000),
    },
    # These show whether the tuning carries over. One that is profiled moves to the group above.
    "not tuned for": {
        "distilbert_32": Model("text_encoder", "distilbert/distilbert-base-uncased", 32),
        "dinov2_small": Model("image_encoder", "facebook/dinov2-small", 224),
        "wav2vec2_2s": Model("waveform_encoder", "facebook/wav2vec2-base-960h", 32000),
        "efficientnet_b0": Model("random_classifier", "efficientnet_b0", 224),
    },
}
MODELS = {name: model for group in GROUPS.values() for name, model in group.items()}
