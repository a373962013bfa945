"""Times one engine, in a Python that has it: `-m bench.models.engine_process ENGINE FOLDER`.

The last line printed is JSON: the engine's version, and its timing.
"""

import json
import os
import sys
import time
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any

from ..timing import Timing, median_us, settle
from .export import Array, Export

Call = Callable[[], Any]
_THREADS = len(os.sched_getaffinity(0))


def _load_onnxruntime(library: Any, model: Path, inputs: list[Array]) -> Call:
    options = library.SessionOptions()
    options.intra_op_num_threads = _THREADS
    session = library.InferenceSession(model, options, providers=["CPUExecutionProvider"])
    names = [parameter.name for parameter in session.get_inputs()]
    by_name = dict(zip(names, inputs, strict=True))
    return lambda: session.run(None, by_name)[0]


def _load_openvino(library: Any, model: Path, inputs: list[Array]) -> Call:
    properties = {
        "PERFORMANCE_HINT": "LATENCY",
        "INFERENCE_NUM_THREADS": _THREADS,
        # It would otherwise compute in bf16 where the CPU can.
        "INFERENCE_PRECISION_HINT": "f32",
    }
    request = library.Core().compile_model(model, "CPU", properties).create_infer_request()
    return lambda: request.infer(inputs, share_inputs=True, share_outputs=True)[0]


_LOADERS = {"onnxruntime": _load_onnxruntime, "openvino": _load_openvino}


def _import_without_telemetry(engine: str) -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    # OpenVINO reports its own import, unless it fails to import this module.
    sys.modules["openvino_telemetry"] = None  # type: ignore[assignment]
    return import_module(engine)


def main(engine: str, folder: str) -> None:
    library, export = _import_without_telemetry(engine), Export(Path(folder))
    inputs = export.load_inputs()
    start = time.perf_counter()
    call = _LOADERS[engine](library, export.onnx, inputs)
    output = call()
    first = time.perf_counter() - start
    export.check(output)
    settle()
    version = library.__version__.partition("-")[0]
    print(json.dumps([version, Timing(median_us(call), first * 1e3)]))


if __name__ == "__main__":
    main(*sys.argv[1:])
