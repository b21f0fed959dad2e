"""Makes optimized IR of real kernels from what is installed: tinygrad, libclc and ROCm's device libraries."""

import importlib
import os
import platform
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any

ROCM = Path(f"/usr/lib/{platform.machine()}-linux-gnu/amdgcn/bitcode")
# Debian's libraries know no newer GPU than gfx1030, so clang would not find them by itself.
ROCM_PARTS = """opencl ocml ockl oclc_isa_version_1030 oclc_daz_opt_off oclc_finite_only_off oclc_unsafe_math_off
    oclc_correctly_rounded_sqrt_off""".split()
LIBCLC = Path("/usr/lib/clc/amdgcn--amdhsa.bc")
UNARY = "acos asinh cbrt cos erfc exp2 expm1 log10 sinpi tan tanh tgamma".split()
BINARY = "atan2 fmod hypot pow".split()


def output(*command: str, source: str) -> str:
    return subprocess.run([*command, "-", "-o", "-"], input=source, stdout=subprocess.PIPE, text=True,
                          check=True).stdout


def library_kernels(cpu: str, libraries: list[Path]) -> Iterator[tuple[str, str]]:
    """Each kernel applies one of OpenCL's functions to an array."""
    clang = ["clang-19", "--target=amdgcn-amd-amdhsa", f"-mcpu={cpu}", "-nogpulib", "-w", "-O2", "-S", "-emit-llvm"]
    for library in libraries:
        clang += ["-Xclang", "-mlink-builtin-bitcode", "-Xclang", str(library)]
    for name in UNARY + BINARY:
        for number in "float", "double":
            second = ", b[at]" if name in BINARY else ""
            source = f"""kernel void apply(global {number} *a, global const {number} *b) {{
                uint at = __builtin_amdgcn_workgroup_id_x() * 256 + __builtin_amdgcn_workitem_id_x();
                a[at] = {name}(a[at]{second});
            }}"""
            yield f"{name}-{number}", output(*clang, "-x", "cl", source=source)


def layers(tinygrad: Any) -> dict[str, Any]:
    """Parts of common networks, on tensors of their usual sizes."""
    new, half = tinygrad.Tensor.empty, tinygrad.dtypes.half
    query, key, value = (new(1, 12, 512, 64, dtype=half) for _ in range(3))
    return {
        "linear": (new(256, 768) @ new(768, 3072) + new(3072)).gelu(),
        "linear-half": new(512, 4096, dtype=half) @ new(4096, 1024, dtype=half),
        "attention": query.scaled_dot_product_attention(key, value),
        "layer-norm": new(512, 768).layernorm(),
        "convolution": new(16, 128, 28, 28).conv2d(new(128, 128, 3, 3), padding=1).silu(),
        "pooling": new(16, 256, 28, 28).avg_pool2d(2),
        "log-softmax": new(128, 1000).log_softmax(),
        "running-sum": new(64, 1024).cumsum(1),
    }


def tinygrad_kernels(cpu: str) -> Iterator[tuple[str, str]]:
    """tinygrad runs on its null device, and the text that it would compile is kept."""
    os.environ.update(DEV=f"NULL:AMDLLVM:{cpu}", CACHELEVEL="0", CCACHE="0", PARALLEL="0")
    compiler: Any = importlib.import_module("tinygrad.runtime.support.compiler_llvm").AMDLLVMCompiler
    compile_text, sources = compiler.compile, list[str]()

    def keep(_: object, source: str) -> bytes:
        sources.append(source)
        return source.encode()

    compiler.compile = keep
    optimize = ["opt-19", "-mtriple=amdgcn-amd-amdhsa", f"-mcpu={cpu}", "-O2", "-S"]
    for name, tensor in layers(importlib.import_module("tinygrad")).items():
        tensor.realize()
        for number, source in enumerate(sources, 1):
            yield f"{name}-{number}", output(*optimize, source=source)
        sources.clear()
    compiler.compile = compile_text


def write(folder: Path, cpu: str) -> dict[str, list[Path]]:
    """The files of each group."""
    groups = {
        "tinygrad": tinygrad_kernels(cpu),
        "ROCm": library_kernels(cpu, [ROCM / f"{it}.bc" for it in ROCM_PARTS]),
        "libclc": library_kernels(cpu, [LIBCLC]),
    }
    files: dict[str, list[Path]] = {}
    for group, kernels in groups.items():
        for name, text in kernels:
            path = folder / f"{group}-{name}.ll"
            path.write_text(text)
            files.setdefault(group, []).append(path)
    return files
