"""The mask model driven from Python. Each function loads it and returns a call that fills `output`."""

import ctypes
from collections.abc import Callable
from ctypes import POINTER, byref, c_char_p, c_int, c_int64, c_size_t, c_void_p
from dataclasses import dataclass

import numpy as np
import onnxruntime
from numpy.typing import NDArray

Call = Callable[[], object]


@dataclass(frozen=True)
class Job:
    model: str
    library: str
    threads: int
    precision: str
    features: NDArray[np.float32]
    output: NDArray[np.float32]

    @property
    def free_axes(self) -> dict[str, int]:
        return {"batch": self.features.shape[0], "time": self.features.shape[1]}


def onnxruntime_package(job: Job) -> Call:
    """The installed Python package, which is a build and often a version of its own."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = job.threads
    options.inter_op_num_threads = 1
    for name, size in job.free_axes.items():
        options.add_free_dimension_override_by_name(name, size)
    session = onnxruntime.InferenceSession(job.model, options, providers=["CPUExecutionProvider"])
    binding = session.io_binding()
    binding.bind_cpu_input("features", job.features)
    binding.bind_output("mask", "cpu", 0, np.float32, job.output.shape, job.output.ctypes.data)
    return lambda: session.run_with_iobinding(binding)


# Positions in the OrtApi function table, to which ONNX Runtime only ever appends.
_ORT_FUNCTIONS = {
    "CreateEnv": 3,
    "CreateSession": 7,
    "Run": 9,
    "CreateSessionOptions": 10,
    "SetIntraOpNumThreads": 24,
    "SetInterOpNumThreads": 25,
    "CreateTensorWithDataAsOrtValue": 49,
    "CreateCpuMemoryInfo": 69,
    "AddFreeDimensionOverrideByName": 124,
}
_ORT_API_VERSION = 16
_ORT_LOG_FATAL = 4
_ORT_FLOAT = 1


def onnxruntime_library(job: Job) -> Call:
    """The very library that the jar holds, through its C API."""
    library = ctypes.CDLL(job.library)
    library.OrtGetApiBase.restype = POINTER(ctypes.CFUNCTYPE(POINTER(c_void_p), c_int))
    table = library.OrtGetApiBase()[0](_ORT_API_VERSION)
    functions = {name: ctypes.CFUNCTYPE(c_void_p)(table[index]) for name, index in _ORT_FUNCTIONS.items()}

    def call(name: str, *args: object) -> None:
        if functions[name](*args):
            raise RuntimeError(f"ONNX Runtime's {name} failed")

    def create(name: str, *args: object) -> c_void_p:
        handle = c_void_p()
        call(name, *args, byref(handle))
        return handle

    environment = create("CreateEnv", _ORT_LOG_FATAL, b"peer")
    options = create("CreateSessionOptions")
    call("SetIntraOpNumThreads", options, job.threads)
    call("SetInterOpNumThreads", options, 1)
    for name, size in job.free_axes.items():
        call("AddFreeDimensionOverrideByName", options, name.encode(), c_int64(size))
    session = create("CreateSession", environment, job.model.encode(), options)
    memory = create("CreateCpuMemoryInfo", 0, 0)

    def wrap(array: NDArray[np.float32]) -> object:
        data = (c_void_p(array.ctypes.data), c_size_t(array.nbytes), _int64s(*array.shape), c_size_t(array.ndim))
        return byref(create("CreateTensorWithDataAsOrtValue", memory, *data, _ORT_FLOAT))

    inputs = (byref(c_char_p(b"features")), wrap(job.features), c_size_t(1))
    outputs = (byref(c_char_p(b"mask")), c_size_t(1), wrap(job.output))
    return lambda: call("Run", session, None, *inputs, *outputs)


class _Shape(ctypes.Structure):
    _fields_ = (("rank", c_int64), ("sizes", POINTER(c_int64)))


class _PartialShape(ctypes.Structure):
    _fields_ = (("min_rank", c_int64), ("max_rank", c_int64), ("bounds", POINTER(c_int64)))


_OPENVINO_F32 = 4


def openvino_static(job: Job) -> Call:
    """OpenVINO's C API with the benchmark's settings."""
    settings = {"PERFORMANCE_HINT": "LATENCY", "INFERENCE_NUM_THREADS": str(job.threads)}
    return _openvino(job, settings, job.features, job.output, static=True)


def openvino_script(job: Job) -> Call:
    """The source script's way: dynamic shapes, default settings but for precision, and a copy in and out."""
    features, output = np.empty_like(job.features), np.empty_like(job.output)
    infer = _openvino(job, {}, features, output, static=False)

    def call() -> None:
        np.copyto(features, job.features)
        infer()
        np.copyto(job.output, output)

    return call


def _openvino(
    job: Job, settings: dict[str, str], features: NDArray[np.float32], output: NDArray[np.float32], *, static: bool
) -> Call:
    library = ctypes.CDLL(job.library)

    def call(name: str, *args: object) -> None:
        if getattr(library, name)(*args):
            raise RuntimeError(f"OpenVINO's {name} failed")

    def create(name: str, *args: object, after: tuple[bytes, ...] = ()) -> c_void_p:
        handle = c_void_p()
        call(name, *args, byref(handle), *after)
        return handle

    core = create("ov_core_create")
    model = create("ov_core_read_model", core, job.model.encode(), None)
    if static:
        bounds = _int64s(*(size for size in features.shape for _ in range(2)))
        call("ov_model_reshape_single_input", model, _PartialShape(features.ndim, features.ndim, bounds))
    properties = {**settings, "INFERENCE_PRECISION_HINT": job.precision}
    pairs = tuple(text.encode() for pair in properties.items() for text in pair)
    compiled = create("ov_core_compile_model", core, model, b"CPU", c_size_t(len(pairs)), after=pairs)
    request = create("ov_compiled_model_create_infer_request", compiled)
    for role, array in (("input", features), ("output", output)):
        shape = _Shape(array.ndim, _int64s(*array.shape))
        tensor = create("ov_tensor_create_from_host_ptr", _OPENVINO_F32, shape, c_void_p(array.ctypes.data))
        call(f"ov_infer_request_set_{role}_tensor", request, tensor)
    return lambda: call("ov_infer_request_infer", request)


def _int64s(*values: int) -> ctypes.Array[c_int64]:
    return (c_int64 * len(values))(*values)
