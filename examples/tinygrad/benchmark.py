"""Times this compiler beside tinygrad's libLLVM, in one process, on the IR files that are named."""

import importlib
import math
import sys
import timeit
from collections.abc import Callable
from pathlib import Path

from isel_compiler import Compiler

CPU = "gfx1100"


def milliseconds(compile_text: Callable[[str], bytes], source: str) -> float:
    return 1e3 * min(timeit.repeat(lambda: compile_text(source), number=1, repeat=9))


def main() -> None:
    llvm = importlib.import_module("tinygrad.runtime.support.compiler_llvm").AMDLLVMCompiler(CPU)
    ours, ratios = Compiler(CPU), []
    print("| kernel | libLLVM | ours | speed |")
    for path in map(Path, sys.argv[1:]):
        theirs, own = (milliseconds(it.compile, path.read_text()) for it in (llvm, ours))
        ratios.append(theirs / own)
        print(f"| {path.stem} | {theirs:.2f} ms | {own:.2f} ms | {ratios[-1]:.1f} |")
    print(f"geometric mean {math.prod(ratios) ** (1 / len(ratios)):.1f}, worst {min(ratios):.1f}")


if __name__ == "__main__":
    main()
