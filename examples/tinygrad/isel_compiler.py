"""Call `install()` before tinygrad opens its device, and run with `DEV=AMD:LLVM`. It then needs no LLVM."""

import ctypes
import importlib
import os
import weakref
from ctypes import c_char_p, c_int32, c_size_t, c_void_p
from typing import Any


class Result(ctypes.Structure):
    _fields_ = [("status", c_int32), ("message", c_char_p), ("bytes", c_void_p), ("size", c_size_t)]


library = ctypes.CDLL(os.environ.get("AMDGPU_ISEL_LIBRARY", "libamdgpu_capi.so"))
library.amdgpu_isel_session_new.restype = c_void_p
library.amdgpu_isel_compile.restype = ctypes.POINTER(Result)
OBJECT = 1


class Compiler:
    def __init__(self, cpu: str) -> None:
        self.session = c_void_p(library.amdgpu_isel_session_new(cpu.encode(), b"+cumode"))
        weakref.finalize(self, library.amdgpu_isel_session_free, self.session)

    def compile(self, source: str) -> bytes:
        text = source.encode()
        result = library.amdgpu_isel_compile(self.session, text, c_size_t(len(text)), OBJECT).contents
        if result.status != 0:
            raise RuntimeError(result.message.decode())
        return ctypes.string_at(result.bytes, result.size)


def install() -> None:
    theirs: Any = importlib.import_module("tinygrad.runtime.support.compiler_llvm").AMDLLVMCompiler

    def start(self: Any, arch: str) -> None:
        # With no key, tinygrad skips its cache on disk.
        self.arch, self.cachekey, self.compile = arch, None, Compiler(arch).compile

    theirs.__init__ = start
    # tinygrad's worker processes get their renderer by pickle, and would load LLVM for it.
    renderer: Any = importlib.import_module("tinygrad.renderer.llvmir").AMDLLVMRenderer
    renderer.__reduce__ = lambda self: (in_worker, (renderer, self.target))


def in_worker(renderer: Any, target: Any) -> Any:
    install()
    return renderer(target)
