"""Races Piton against ONNX Runtime and OpenVINO on whole models."""
