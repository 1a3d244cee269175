"""A GPU that is not there: it computes on the CPU, but refuses what a real one would.

Python sees "cuda:0" or "mps:0". torch's C++ may be built for neither, so it is shown `STAND_IN`,
and `Naming` translates. Every operation then reaches `Computing`, which checks it and does it.
The pretence cannot be undone, so tests that are marked `@on_gpu` run in a subprocess.
"""

import contextlib
import faulthandler
import functools
import importlib
import multiprocessing
import os
import tempfile
import threading
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field

import torch
from torch.optim import optimizer
from torch.overrides import TorchFunctionMode
from torch.utils import _foreach_utils
from torch.utils._python_dispatch import TorchDispatchMode

aten = torch.ops.aten
CPU = torch.device("cpu")
STAND_IN = torch.device("meta", 1)  # with a number, so that plain "meta" keeps its meaning
COMPOSITE = torch._C.DispatchKey.CompositeImplicitAutograd  # an operation that is made of others

LAYERS = {aten.convolution, aten.addmm}
PRODUCTS = LAYERS | {aten.convolution_backward, aten.mm}
INDEXING = {aten.index, aten.index_put, aten.index_put_, aten._index_put_impl_}
SCATTERING = {aten.scatter, aten.scatter_}
TAKE_CPU_SCALARS = INDEXING | {aten.fill_, aten.masked_fill_}  # as do all pointwise operations
# The part of CUDA's autocast rules that networks like ours meet, by function name.
TO_16_BITS = {"conv2d", "linear", "matmul", "__matmul__", "mm", "bmm", "addmm", "einsum"}
TO_32_BITS = {"sum", "exp", "log", "pow", "__pow__", "norm", "softplus", "softmax", "log_softmax"}
TO_32_BITS |= {"mse_loss", "smooth_l1_loss", "cross_entropy", "binary_cross_entropy_with_logits"}


@dataclass
class GPU:
    """Which GPU it is, and what has happened since the test began."""

    kind: str = "cuda"
    capability: int = 8
    cpu_may_work: bool = False  # if not, a layer that runs on the CPU raises
    layer_types: set = field(default_factory=set)  # the precisions that its layers have run in
    operations: set = field(default_factory=set)  # by name


gpu = GPU()


class IdleGPU(AssertionError):
    pass


class GPUTensor(torch.Tensor):
    __torch_function__ = torch._C._disabled_torch_function_impl
    is_cpu = is_meta = False
    device = property(lambda self: torch.device(gpu.kind, 0))
    is_cuda = property(lambda self: gpu.kind == "cuda")
    is_mps = property(lambda self: gpu.kind == "mps")

    def __new__(cls, numbers):
        if gpu.kind == "mps" and numbers.dtype == torch.float64:
            raise TypeError("MPS has no float64")
        with torch.inference_mode(numbers.is_inference()):  # a view must be of its base's kind
            tensor = cls._make_wrapper_subclass(
                cls,
                numbers.shape,
                numbers.stride(),
                numbers.storage_offset(),
                dtype=numbers.dtype,
                device=STAND_IN,
            )
        tensor.numbers = numbers
        return tensor

    @classmethod
    def __torch_dispatch__(cls, operation, types, args=(), kwargs=None):
        return compute(operation, args, kwargs or {})

    def numpy(self, *, force=False):
        if not force:
            raise TypeError(f"can't convert {self.device} device type tensor to numpy")
        return self.detach().cpu().numpy()

    def tolist(self):
        return self.cpu().tolist()

    def __format__(self, style):
        return format(self.detach().cpu(), style)

    def __repr__(self):
        return f"{self.numbers} on {self.device}"


class Naming(TorchFunctionMode):
    """Gives C++ the stand-in's name, and does what C++ does for CUDA alone."""

    def __torch_function__(self, function, types, args=(), kwargs=None):
        name, kwargs = function.__name__, dict(kwargs or {})
        if name == "pin_memory":
            if not (args[0].is_cpu and gpu.kind == "cuda"):
                raise RuntimeError("only a CPU tensor can be pinned, and only for CUDA")
            gpu.operations.add(name)
            return args[0].clone()
        if name == "cuda":
            return args[0].to(STAND_IN)
        if name == "to":
            args = _each(args, _renamed)
        if "device" in kwargs:
            kwargs["device"] = _renamed(kwargs["device"])
        if (name in TO_16_BITS or name in TO_32_BITS) and torch.is_autocast_enabled("cuda"):
            dtype = torch.get_autocast_dtype("cuda") if name in TO_16_BITS else torch.float32
            args = _each(args, lambda x: x.to(dtype) if _is_autocast(x) else x)
        return function(*args, **kwargs)


class Computing(TorchDispatchMode):
    _should_skip_dynamo = classmethod(lambda cls: False)  # nothing is compiled, so save the time

    def __torch_dispatch__(self, operation, types, args=(), kwargs=None):
        if _is_composite(operation):  # in inference mode, they come here whole
            with self:
                return operation._op_dk(COMPOSITE, *args, **kwargs or {})
        return compute(operation, args, kwargs or {})


def compute(operation, args, kwargs):
    tensors = _tensors([*args, *kwargs.values()])
    from_gpu = any(isinstance(tensor, GPUTensor) for tensor in tensors)
    to_gpu = kwargs["device"] == STAND_IN if kwargs.get("device") else from_gpu
    family = operation.overloadpacket
    if not (from_gpu or to_gpu):
        if family in LAYERS and not gpu.cpu_may_work:
            raise IdleGPU(f"{operation} runs on the CPU, though there is a GPU")
        return operation(*args, **kwargs)

    _check_devices(operation, args, kwargs, tensors)
    _check_layouts(family, args)
    if gpu.kind == "mps" and family in SCATTERING and args[0].dtype == torch.int64:
        raise RuntimeError(f"{operation}: on MPS, it may round large integers")
    gpu.operations.add(family.__name__)
    if family in LAYERS:
        gpu.layer_types.add(tensors[0].dtype)

    given = {id(_numbers(tensor)): tensor for tensor in tensors}
    args, kwargs = _each(args, _numbers), {k: _numbers(v) for k, v in kwargs.items()}
    if "device" in kwargs:
        kwargs["device"] = CPU
    if family in PRODUCTS and len({tensor.dtype for tensor in tensors}) == 1:
        # A CPU can be very slow in 16 bits. A GPU, too, adds up in 32 and rounds the sum.
        result = _as_type(operation(*_as_type(args, torch.float32), **kwargs), tensors[0].dtype)
    else:
        result = operation(*args, **kwargs)

    def placed(output):
        if not isinstance(output, torch.Tensor):
            return output
        if id(output) in given:  # it was changed in place
            assert given[id(output)].shape == output.shape, "resizing in place is not pretended"
            return given[id(output)]
        return GPUTensor(output) if to_gpu else output

    return _each(result, placed)


def _check_devices(operation, args, kwargs, tensors):
    family = operation.overloadpacket
    if kwargs.get("generator") is not None:
        raise RuntimeError(f"{operation}: a generator on the CPU cannot draw for another device")
    if all(isinstance(tensor, GPUTensor) for tensor in tensors):
        return
    if family in (aten.copy_, aten._to_copy) or len(tensors) == 1:
        return  # a copy, or a new tensor like another
    if family in INDEXING and isinstance(args[0], GPUTensor):
        tensors = _tensors([args[0], *args[2:]])  # the indices may be anywhere
    takes_scalars = torch.Tag.pointwise in operation.tags or family in TAKE_CPU_SCALARS
    takes_scalars |= family.__name__.startswith("_foreach_")
    written = _tensors([args[0], kwargs.get("out")]) if operation._schema.is_mutable else []
    for tensor in tensors:
        is_scalar = tensor.ndim == 0 and not any(tensor is each for each in written)
        if not (isinstance(tensor, GPUTensor) or (is_scalar and takes_scalars)):
            raise RuntimeError(f"{operation}: found two devices, {gpu.kind}:0 and {tensor.device}")


def _check_layouts(family, args):
    if family is aten._fused_adamw_:
        for together in zip(*args[:4], strict=True):
            steps = {tuple(t.stride(n) for n in range(t.ndim) if t.size(n) > 1) for t in together}
            if len(steps) > 1:
                raise RuntimeError("fused AdamW needs weights, gradients and state in one layout")
    is_fragile = family is aten.native_batch_norm_backward and gpu.kind == "mps"
    if is_fragile and not args[1].is_contiguous():
        raise RuntimeError("on MPS, batch norm's gradients are wrong in this layout")


def _each(value, change):
    """`change(value)`, or the same for each item of nested lists and tuples."""
    if type(value) in (list, tuple):
        return type(value)([item if type(item) is int else _each(item, change) for item in value])
    return change(value)


def _tensors(values):
    """Those among an operation's arguments, or in lists among them."""
    items = [item for value in values for item in (value if type(value) is list else [value])]
    return [item for item in items if isinstance(item, torch.Tensor)]


def _numbers(value):
    return value.numbers if isinstance(value, GPUTensor) else value


def _as_type(values, dtype):
    return _each(values, lambda x: x.to(dtype) if isinstance(x, torch.Tensor) else x)


def _renamed(value):
    is_ours = isinstance(value, str | torch.device) and str(value) in (gpu.kind, f"{gpu.kind}:0")
    return STAND_IN if is_ours else value


def _is_autocast(value):
    return isinstance(value, GPUTensor) and value.is_floating_point() and value.itemsize < 8


@functools.cache
def _is_composite(operation):
    return torch._C._dispatch_has_kernel_for_dispatch_key(operation.name(), COMPOSITE)


def _install():
    """Make this process believe in the GPU."""
    os.environ["CUDA_VISIBLE_DEVICES"] = ""  # a real one is left alone
    faulthandler.enable()
    torch.set_num_threads(1)
    torch.cuda.is_available = lambda: gpu.kind == "cuda"
    torch.backends.mps.is_available = lambda: gpu.kind == "mps"
    torch.cuda.device_count = lambda: int(gpu.kind == "cuda")
    torch.cuda.get_device_name = lambda device=None: "Pretend GPU"
    torch.cuda.get_device_capability = lambda device=None: (gpu.capability, 0)
    torch.cuda.is_bf16_supported = lambda *_, **__: gpu.capability >= 8
    torch.cuda.is_current_stream_capturing = lambda: False
    torch.cuda.get_rng_state = lambda device: torch.get_rng_state()  # the two share a generator
    torch.cuda.set_rng_state = lambda state, device: torch.set_rng_state(state)
    torch.cuda.synchronize = torch.accelerator.synchronize = lambda device=None: None
    torch.accelerator.current_accelerator = lambda check_available=False: None

    # As on a real GPU: a parameter that moves is still the same object, and optimizers and
    # clipping take all the parameters in one call.
    torch.__future__.set_swap_module_params_on_conversion(True)
    for module in (optimizer, _foreach_utils):
        module._foreach_supported_types.append(GPUTensor)

    run_thread = threading.Thread.run
    threading.Thread.run = lambda thread: _pretending(run_thread, thread)


def _pretending(function, *args, **kwargs):
    """Modes belong to one thread, so each thread starts here."""
    torch._C._set_only_lift_cpu_tensors(True)  # torch.tensor(device=...) then copies, in the open
    with Naming(), Computing():
        return function(*args, **kwargs)


@functools.cache
def _subprocess():
    return ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), initializer=_install)


def _run_test(module, name, fixtures):
    test = getattr(importlib.import_module(module), name).__wrapped__
    gpu.__init__()
    torch.manual_seed(0)
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        _pretending(test, **fixtures)


def on_gpu(test):
    """Run a test with the pretend GPU, in an empty folder. Its fixtures are pickled."""

    @functools.wraps(test)
    def in_subprocess(**fixtures):
        _subprocess().submit(_run_test, test.__module__, test.__name__, fixtures).result()

    return in_subprocess


@contextlib.contextmanager
def cpu_may_work(allowed=True):
    gpu.cpu_may_work = allowed
    try:
        yield
    finally:
        gpu.cpu_may_work = False
