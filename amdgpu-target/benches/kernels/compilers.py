"""Runs the compilers on one kernel, and takes their time, their memory and the size of their code."""

import importlib
import math
import os
import re
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
RELEASE = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")) / "release"
OURS, OUR_LIBRARY, LLC, LIBLLVM = "amdgpu-isel", "our C library", "llc-19 -O2", "libLLVM"


@dataclass
class Code:
    instructions: int
    size: int
    vgprs: int
    megabytes: float


class Compilers:
    def __init__(self, cpu: str) -> None:
        llc = [f"-mcpu={cpu}", "-filetype=obj", "-o", "-"]
        self.commands = {
            OURS: [str(RELEASE / OURS), "compile", f"--mcpu={cpu}", "--backend=native", "--emit=obj", "--jobs=1"],
            LLC: ["llc-19", "-O2", *llc],
            "llc-22 -O2": ["llc-22", "-O2", *llc],
            "llc-19 -O0": ["llc-19", "-O0", *llc],
        }
        # The IR is optimized already, so tinygrad's libLLVM is to generate code and no more.
        os.environ.update(AMDGPU_ISEL_LIBRARY=str(RELEASE / "libamdgpu_capi.so"), LLVMOPT="0")
        sys.path.append(str(ROOT / "examples/tinygrad"))
        theirs = importlib.import_module("tinygrad.runtime.support.compiler_llvm").AMDLLVMCompiler(cpu)
        ours = importlib.import_module("isel_compiler").Compiler(cpu)
        self.libraries: dict[str, Callable[[str], bytes]] = {OUR_LIBRARY: ours.compile, LIBLLVM: theirs.compile}

    def milliseconds(self, path: Path, runs: int) -> dict[str, float]:
        """The quickest run of each. They take turns, so that all meet the same noise."""
        best, text = dict.fromkeys([*self.commands, *self.libraries], math.inf), path.read_text()
        for _ in range(runs):
            for name in best:
                start = time.perf_counter()
                if name in self.libraries:
                    self.libraries[name](text)
                else:
                    subprocess.run([*self.commands[name], path], stdout=subprocess.DEVNULL, check=True)
                best[name] = min(best[name], 1e3 * (time.perf_counter() - start))
        return best

    def code(self, name: str, path: Path) -> Code:
        # The peak of a child of this process would count what this process has.
        run = subprocess.run(["time", "-f", "%M", *self.commands[name], path], capture_output=True, check=True)
        listing, notes = (
            subprocess.check_output([*tool, "-"], input=run.stdout).decode()
            for tool in (["llvm-objdump-19", "-d"], ["llvm-readelf-19", "--notes"])
        )
        words = re.findall(r"(?m)^\t(?!s_code_end|s_nop)\w.*// \w+:((?: \w{8})+)", listing)
        vgprs = max(map(int, re.findall(r"\.vgpr_count: +(\d+)", notes)))
        return Code(len(words), 4 * sum(it.count(" ") for it in words), vgprs, int(run.stderr.split()[-1]) / 1e3)
