"""Times whole compiles of real kernels beside LLVM's, and compares the code. docs/performance.md has the method."""

import argparse
import tempfile
from collections.abc import Iterable
from dataclasses import fields
from pathlib import Path
from statistics import geometric_mean

import chart
import corpus
from compilers import LIBLLVM, LLC, OUR_LIBRARY, OURS, Code, Compilers

RUNS = 5
EMPTY = 'target triple = "amdgcn-amd-amdhsa"\ndefine amdgpu_kernel void @empty() {\n  ret void\n}\n'
MEASURES = {"instructions": "instructions", "size": "bytes", "vgprs": "VGPRs", "megabytes": "peak memory"}

Times = dict[str, float]


def row(*cells: str) -> None:
    print("|", " | ".join(cells), "|")


def heading(*cells: str) -> None:
    print()
    row(*cells)
    print("|---" * len(cells) + "|")


def speeds(kernels: Iterable[Times], name: str) -> list[float]:
    """A library is compared with our library, and a command with our command."""
    return [it[name] / it[OUR_LIBRARY if name in (LIBLLVM, OUR_LIBRARY) else OURS] for it in kernels]


def print_times(times: dict[Path, Times], start: Times, groups: dict[str, list[Path]]) -> None:
    heading("compiler", "a kernel", "we are faster by", "on the worst kernel", "in sum, less start-up")
    for name in start:
        mean, ratios = geometric_mean(it[name] for it in times.values()), speeds(times.values(), name)
        total = {each: sum(it[each] - start[each] for it in times.values()) for each in start}
        figures = [f"{it:.1f}" for it in (geometric_mean(ratios), min(ratios), *speeds([total], name))]
        row(name, f"{mean:.1f} ms", *([""] * 3 if name in (OURS, OUR_LIBRARY) else figures))
    heading("kernels", f"faster than {LLC} by", "on the worst kernel")
    for group, paths in groups.items():
        ratios = speeds((times[it] for it in paths), LLC)
        row(f"{len(paths)} of {group}", f"{geometric_mean(ratios):.1f}", f"{min(ratios):.1f}")


def print_code(compilers: Compilers, paths: list[Path]) -> None:
    codes = {path: [compilers.code(name, path) for name in (OURS, LLC)] for path in paths}
    heading(f"ours over that of {LLC}", "mean", "worst", "which is")
    for measure in (it.name for it in fields(Code)):
        ratios = {path: getattr(ours, measure) / getattr(theirs, measure) for path, (ours, theirs) in codes.items()}
        worst = max(ratios, key=ratios.__getitem__)
        row(MEASURES[measure], f"{geometric_mean(ratios.values()):.2f}", f"{ratios[worst]:.2f}", worst.stem)


def picture(cpu: str, times: list[Times]) -> str:
    def bar(name: str) -> tuple[str, float, str]:
        ratios = speeds(times, name)
        remark = f", {geometric_mean(ratios):.1f} times ours (least {min(ratios):.1f})"
        return name, geometric_mean(it[name] for it in times), "" if name in (OURS, OUR_LIBRARY) else remark

    libraries = [OUR_LIBRARY, LIBLLVM]
    groups = {"As a command": [it for it in times[0] if it not in libraries], "In the process": libraries}
    title = f"From IR text to an object for {cpu}: the mean of {len(times)} real kernels"
    return chart.draw(title, {group: [bar(it) for it in names] for group, names in groups.items()})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cpu", default="gfx1100")
    parser.add_argument("--chart", type=Path, metavar="FILE", help="draw the times as SVG")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="write the kernels there")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = arguments.keep or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        # tinygrad reads its device when it is first imported, so the corpus comes first.
        groups = corpus.write(folder, arguments.cpu)
        compilers, empty = Compilers(arguments.cpu), Path(scratch, "empty.ll")
        paths = [path for group in groups.values() for path in group]
        empty.write_text(EMPTY)
        start = compilers.milliseconds(empty, 10 * RUNS)
        times = {path: compilers.milliseconds(path, RUNS) for path in paths}
        print("An empty kernel:", ", ".join(f"{name} {time:.1f} ms" for name, time in start.items()))
        print_times(times, start, groups)
        print_code(compilers, paths)
    if arguments.chart:
        arguments.chart.write_text(picture(arguments.cpu, list(times.values())))


if __name__ == "__main__":
    main()
