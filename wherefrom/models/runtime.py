"""Running a graph on the CPU with ONNX Runtime. Graphs are built here: none is read from a model's files."""

import os
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from onnx import NodeProto, TensorProto, helper, numpy_helper

from wherefrom.models.arrays import Floats

T = TypeVar("T")
R = TypeVar("R")

EXTENSIONS = "com.microsoft"
# Python holds its lock for about a tenth of each call, so more threads than this would only wait.
MOST_THREADS = 8
LARGE = 10_000

# A program that imported ONNX Runtime before this package has missed the variable that `__init__` sets.
onnxruntime.disable_telemetry_events()


def session(
    nodes: Sequence[NodeProto],
    inputs: Sequence[str],
    outputs: Sequence[str],
    weights: Mapping[str, NDArray[Any]],
) -> onnxruntime.InferenceSession:
    """Inputs and outputs are float32. A call takes one thread: `on_all_cores` makes several at once."""
    ends = [
        [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in names]
        for names in (inputs, outputs)
    ]
    # Large weights are handed over beside the graph, which saves copying them into it and out again.
    large = {name: np.ascontiguousarray(array) for name, array in weights.items() if array.size > LARGE}
    constants = [
        _stand_in(name, array) if name in large else numpy_helper.from_array(array, name)
        for name, array in weights.items()
    ]
    model = helper.make_model(
        helper.make_graph(nodes, "network", ends[0], ends[1], constants),
        ir_version=10,
        opset_imports=[helper.make_opsetid("", 20), helper.make_opsetid(EXTENSIONS, 1)],
    )
    options = onnxruntime.SessionOptions()
    values = [onnxruntime.OrtValue.ortvalue_from_numpy(array) for array in large.values()]
    options.add_external_initializers(list(large), values)
    options.intra_op_num_threads = 1
    options.enable_mem_pattern = False  # It would keep a plan for every length of text.
    options.log_severity_level = 3
    # The fused form of a sum and its normalisation is slower than the two steps.
    return onnxruntime.InferenceSession(
        model.SerializeToString(),
        options,
        ["CPUExecutionProvider"],
        disabled_optimizers=["SkipLayerNormFusion"],
    )


def _stand_in(name: str, array: NDArray[Any]) -> TensorProto:
    kind = helper.np_dtype_to_tensor_dtype(array.dtype)
    tensor = TensorProto(name=name, dims=array.shape, data_type=kind, data_location=TensorProto.EXTERNAL)
    tensor.external_data.add(key="location", value="memory")
    return tensor


def quantize(matrix: Floats) -> tuple[NDArray[np.int8], Floats]:
    """Whole numbers and a scale for each column. Seven bits, since AVX2 overflows with eight."""
    scales = np.maximum(abs(matrix).max(axis=0), 1e-9) / 63
    scaled = matrix / scales
    return np.ascontiguousarray(np.rint(scaled, out=scaled).astype(np.int8)), scales


def cores() -> int:
    """Those that this process may use, or fewer if OMP_NUM_THREADS says so, as it does for torch."""
    own = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    wanted = os.environ.get("OMP_NUM_THREADS", "")
    return max(1, min(own, int(wanted) if wanted.isdecimal() else MOST_THREADS))


def on_all_cores(run: Callable[[T], R], items: Sequence[T]) -> list[R]:
    """Each thread takes whole items, so that none waits for another on a busy machine."""
    if (threads := min(cores(), len(items))) < 2:
        return [run(item) for item in items]
    with ThreadPoolExecutor(threads) as pool:
        return list(pool.map(run, items))
