"""The cases of `bench --axes` in PyTorch or CuPy. `protocol.hpp` describes the requests.

Usage: axes.py PyTorch|CuPy DEVICE_NAME

The inputs and checksums are those of `src/bin/bench/axes/values.rs`. They are worked out on the
GPU in wrapping signed integers, since PyTorch has little arithmetic for unsigned ones.
"""

import math
import os
import sys
from time import perf_counter_ns

CROSS = [[0.0, 1.0, 0.0], [1.0, 1.0, 1.0], [0.0, 1.0, 0.0]]


def device_named(name, names):
    if name not in names:
        raise LookupError(f"CUDA has no device named {name}")
    return names.index(name)


def add_slices(x, out):
    out[...] = x
    # `out[1:] += ...` would also assign each slice to itself.
    for target, neighbours in (
        (out[1:], x[:-1]),
        (out[:-1], x[1:]),
        (out[:, 1:], x[:, :-1]),
        (out[:, :-1], x[:, 1:]),
    ):
        target += neighbours
    return out


class PyTorch:
    jobs = {"copy", "sum", "argmax", "scan", "transpose", "stencil", "softmax", "sort", "top"}

    def __init__(self, device):
        import torch

        self.xp = torch
        names = [torch.cuda.get_device_name(i) for i in range(torch.cuda.device_count())]
        torch.cuda.set_device(device_named(device, names))
        torch.set_grad_enabled(False)
        torch.backends.cudnn.allow_tf32 = False
        self.wait = torch.cuda.current_stream().synchronize
        self.free = torch.cuda.empty_cache

    def arange(self, length):
        return self.xp.arange(length, dtype=self.xp.int64, device="cuda")

    def zeros(self, shape, dtype):
        return self.xp.zeros(shape, dtype=dtype, device="cuda")

    def cast(self, x, dtype):
        return x.to(dtype)

    def methods(self, job, x, axis, out):
        torch = self.xp
        if job == "stencil":
            cross = torch.tensor([[CROSS]], dtype=torch.float32, device="cuda")
            image, conv2d = x[None, None], torch.nn.functional.conv2d
            return [lambda: add_slices(x, out), lambda: conv2d(image, cross, padding=1)]
        turned = x.transpose(-1, -2)
        return {
            "copy": [lambda: out.copy_(x)],
            "sum": [lambda: torch.sum(x, dim=axis, out=out)],
            "argmax": [lambda: torch.argmax(x, dim=axis, out=out)],
            "scan": [lambda: torch.cumsum(x, dim=axis, out=out)],
            "transpose": [lambda: out.copy_(turned)],
            "softmax": [lambda: torch.softmax(x, 1), lambda: torch.softmax(x, 1, out=out)],
            "sort": [lambda: torch.sort(x, dim=1, stable=True, out=out)],
            "top": [lambda: torch.topk(x, out[0].shape[1], dim=1, out=out)],
        }[job]


class CuPy:
    jobs = PyTorch.jobs - {"sort", "top"}

    def __init__(self, device):
        import cupy

        self.xp, runtime = cupy, cupy.cuda.runtime
        devices = map(runtime.getDeviceProperties, range(runtime.getDeviceCount()))
        cupy.cuda.Device(device_named(device, [each["name"].decode() for each in devices])).use()
        self.wait = cupy.cuda.get_current_stream().synchronize
        self.free = cupy.get_default_memory_pool().free_all_blocks

    def arange(self, length):
        return self.xp.arange(length, dtype=self.xp.int64)

    def zeros(self, shape, dtype):
        return self.xp.zeros(shape, dtype=dtype)

    def cast(self, x, dtype):
        return x.astype(dtype)

    def methods(self, job, x, axis, out):
        cupy = self.xp
        if job == "stencil":
            return self.stencils(x, out)
        turned = x.swapaxes(-1, -2)

        def into_out(call):
            def method():
                call()
                return out

            return [method]

        def softmax():
            cupy.subtract(x, x.max(axis=1, keepdims=True), out=out)
            cupy.exp(out, out=out)
            cupy.divide(out, out.sum(axis=1, keepdims=True), out=out)

        calls = {
            "copy": lambda: cupy.copyto(out, x),
            "sum": lambda: x.sum(axis=axis, out=out),
            "argmax": lambda: x.argmax(axis=axis, out=out),
            "scan": lambda: cupy.cumsum(x, axis=axis, out=out),
            "transpose": lambda: cupy.copyto(out, turned),
            "softmax": softmax,
        }
        return into_out(calls[job])

    def stencils(self, x, out):
        cupy = self.xp
        cross = cupy.array(CROSS, dtype=cupy.float32)
        flat, size, columns = x.ravel(), cupy.int32(x.size), cupy.int32(x.shape[1])
        kernel = cupy.ElementwiseKernel(
            "raw float32 m, int32 count, int32 columns",
            "float32 total",
            """
            const int at = i, column = at % columns;
            total = m[at] + (at >= columns ? m[at - columns] : 0.0f)
                + (at < count - columns ? m[at + columns] : 0.0f)
                + (column > 0 ? m[at - 1] : 0.0f) + (column + 1 < columns ? m[at + 1] : 0.0f);
            """,
            "five_points",
        )

        def correlate():
            import cupyx.scipy.ndimage

            cupyx.scipy.ndimage.correlate(x, cross, output=out, mode="constant")
            return out

        return [lambda: add_slices(x, out), correlate, lambda: kernel(flat, size, columns, out)]


def scramble(x):
    def fold(x, bits):
        return x ^ ((x >> bits) & ((1 << 64 - bits) - 1))

    x = x + (0x9E3779B97F4A7C15 - 2**64)
    x = fold(x, 30) * (0xBF58476D1CE4E5B9 - 2**64)
    x = fold(x, 27) * (0x94D049BB133111EB - 2**64)
    return fold(x, 31)


class Trial:
    """A case with its input and output in place. A method of it returns its result."""

    def __init__(self, library, case, axis, shape):
        self.library = library
        self.job, _, k = case.partition("-")
        self.x = self.input(shape).reshape(shape)
        self.result = None
        methods = library.methods(self.job, self.x, axis, self.output(axis, shape, k))
        self.method = methods[0] if len(methods) == 1 else self.fastest(methods)
        library.wait()

    def input(self, shape):
        cast, xp = self.library.cast, self.library.xp
        index = self.library.arange(math.prod(shape))
        if self.job == "softmax":
            columns = shape[1]
            row, most = index // columns, 1 << columns.bit_length() - 1
            place = (index + row) % columns
            is_low = (place > 0) & (((place + 1) << (row % 3)) > most)
            return cast(is_low, xp.float32) * -1000.0 + 0.0
        key = scramble(index) >> 32
        if self.job == "copy":
            return cast(key, xp.int32)
        if self.job in ("argmax", "sort", "top"):
            return cast((key >> 8) & 0xFFFFFF, xp.float32) * 2.0**-24
        return cast(1 - 2 * (key & 1), xp.float32)

    def output(self, axis, shape, k):
        zeros, xp = self.library.zeros, self.library.xp
        if self.job in ("sort", "top"):
            shape = (shape[0], min(int(k or shape[1]), shape[1]))
            return zeros(shape, xp.float32), zeros(shape, xp.int64)
        if self.job in ("sum", "argmax"):
            shape = shape[:axis] + shape[axis + 1 :]
        elif self.job == "transpose":
            shape = shape[:-2] + (shape[-1], shape[-2])
        return zeros(shape, xp.int64 if self.job == "argmax" else self.x.dtype)

    def run(self, method):
        self.result = None
        start = perf_counter_ns()
        self.result = method()
        self.library.wait()
        return perf_counter_ns() - start

    def fastest(self, methods):
        """The fastest of the methods that run and agree with the first."""
        self.run(methods[0])
        expected, times = self.checksum(), {}
        for number, method in enumerate(methods):
            try:
                self.run(method)
                if self.checksum() != expected:
                    raise ArithmeticError("its result differs")
                times[method] = min(self.run(method), self.run(method))
            except Exception as error:
                name = type(self.library).__name__
                print(f"{name} leaves out method {number} of {self.job}: {error}", file=sys.stderr)
        return min(times, key=times.get)

    def digest(self, values):
        """A checksum, as an array of one item."""
        xp, values = self.library.xp, values.reshape(-1)
        if values.dtype == xp.float32:
            values = (values + 0.0).view(xp.int32)
        if values.dtype == xp.int32:
            values = self.library.cast(values, xp.int64) & 0xFFFFFFFF
        return scramble(scramble(self.library.arange(len(values))) + values).sum().reshape(1)

    def checksum(self):
        if self.job in ("sort", "top"):
            values, indices = self.result
            places = indices if self.job == "sort" else self.x.gather(1, indices)
            total = scramble(self.digest(values)) + self.digest(places)
        else:
            total = self.digest(self.result)
        return total.item() % 2**64


def prepare(library, request):
    name, length, _, path = request.split(maxsplit=3)
    case = name.split("/")[0]
    if case.split("-")[0] not in library.jobs:
        return None
    if case == "copy":
        return Trial(library, case, 1, (1, int(length)))
    with open(path) as file:
        axis, *shape = map(int, file.read().split())
    return Trial(library, case, axis, tuple(shape))


def answers(library):
    yield "ready"
    trial = None
    for line in sys.stdin:
        verb, _, rest = line.strip().partition(" ")
        if verb == "prepare":
            trial = prepare(library, rest)
            yield "ok" if trial else "unsupported"
        elif verb == "time":
            yield " ".join(str(trial.run(trial.method)) for _ in range(int(rest)))
        elif verb == "checksum":
            yield trial.checksum()
        elif verb == "drop":
            trial = None
            library.free()
            yield "ok"
        else:
            raise ValueError(f"unknown request: {line}")


def main():
    # Whatever a library prints goes to the standard error, and not among the answers.
    channel = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    try:
        name, device = sys.argv[1:]
        for answer in answers({"PyTorch": PyTorch, "CuPy": CuPy}[name](device)):
            print(answer, file=channel, flush=True)
    except Exception as error:
        print("error", f"{type(error).__name__}:", *str(error).split(), file=channel, flush=True)
        sys.exit(1)


if __name__ == "__main__":
    main()
