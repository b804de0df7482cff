"""Builds the product's programs for NVIDIA, AMD and Intel cards, and prints what each kernel takes. It needs no card.

It fails if a program does not build, if a kernel spills registers or needs more local memory than OpenCL promises, or
if a program has float64 and should not. "./run cards" installs the compilers and runs it.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

KERNELS = Path(__file__).resolve().parents[2] / "kernels"
CLANG = "clang-15"  # The release that Debian 12's libclc and rocm-device-libs are built for.
MOST_LOCAL_BYTES = 32768

# libclc lacks this function, which NVIDIA's driver has. Like that, the stand-in reads a constant at run time.
OFFSET_STAND_IN = (
    "constant volatile uint launchOffsets[3] = {0, 1, 1};\n#define get_global_offset(d) launchOffsets[d]\n"
)


@dataclass(frozen=True)
class Program:
    file: Path
    is_usual: bool
    may_use_float64: bool
    options: list[str]


@dataclass(frozen=True)
class Kernel:
    registers: int  # For Intel, the SIMD width: its registers are fixed, and fewer lanes get more each.
    spilled_bytes: int
    local_bytes: int


@dataclass(frozen=True)
class Build:
    kernels: dict[str, Kernel]
    has_float64: bool = False


class BuildError(Exception):
    pass


def output_of(*command: str | Path) -> str:
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False)
    if done.returncode != 0:
        raise BuildError(done.stdout)
    return done.stdout


def number_in(text: str, pattern: str) -> int:
    found = re.search(pattern, text)
    return int(found[1]) if found else 0


def assembly_of(program: Program, *target: str | Path) -> str:
    return output_of(CLANG, "-x", "cl", *program.options, *target, "-O3", "-S", program.file, "-o", "-")


def for_nvidia(program: Program, card: str, scratch: Path) -> Build:
    (scratch / "offset.h").write_text(OFFSET_STAND_IN)
    library = ["-Xclang", "-mlink-builtin-bitcode", "-Xclang", "/usr/lib/clc/nvptx64--nvidiacl.bc"]
    ptx = assembly_of(program, "-target", "nvptx64-nvidia-nvcl", "-include", scratch / "offset.h", *library)
    (scratch / "program.ptx").write_text(ptx)
    report = output_of("ptxas", "-v", f"-arch={card}", scratch / "program.ptx", "-o", scratch / "program.cubin")
    kernels = {
        part.partition("'")[0]: Kernel(
            number_in(part, r"Used (\d+) registers"),
            number_in(part, r"(\d+) bytes spill stores"),
            number_in(part, r"(\d+) bytes smem"),
        )
        for part in report.split("Compiling entry function '")[1:]
    }
    return Build(kernels, ".f64" in ptx)


def for_amd(program: Program, card: str, _scratch: Path) -> Build:
    libraries = next(Path("/usr/lib").glob("*/amdgcn/bitcode"))
    target = ["-target", "amdgcn-amd-amdhsa", f"-mcpu={card}", f"--rocm-device-lib-path={libraries}"]
    assembly = assembly_of(program, *target)
    kernels = {
        re.findall(r"\.symbol: +(\w+)\.kd", part)[0]: Kernel(
            number_in(part, r"\.vgpr_count: +(\d+)"),
            4 * number_in(part, r"\.vgpr_spill_count: +(\d+)"),
            number_in(part, r"\.group_segment_fixed_size: +(\d+)"),
        )
        for part in assembly.partition("amdhsa.kernels:")[2].partition("amdhsa.target")[0].split("\n  - ")[1:]
    }
    return Build(kernels, "_f64" in assembly)


def for_intel(program: Program, card: str, scratch: Path) -> Build:
    options = " ".join(option for option in program.options if option != "-w")  # A spill is told as a warning.
    narrowest = 16 if card == "pvc" else 8
    options += f" -DNARROWEST_SUBGROUP={narrowest}"
    log = output_of(
        *("ocloc", "compile", "-file", program.file, "-device", card, "-options", options),
        *("--format", "zebin", "-out_dir", scratch),
    )
    description = next(scratch.glob("*.bin")).read_bytes().decode("latin-1").partition("\nkernels:")[2]
    kernels = {}
    for part in description.partition("\0")[0].split("\n  - name:")[1:]:
        name = part.split()[0]
        if "simd_size" in part and not name.startswith("Intel_"):
            lanes = number_in(part, r"simd_size: +(\d+)")
            spilled = number_in(log, rf"kernel {name} .* spilled around (\d+)") * 4 * narrowest // lanes
            kernels[name] = Kernel(lanes, spilled, number_in(part, r"slm_size: +(\d+)"))
    return Build(kernels)


@dataclass(frozen=True)
class Card:
    name: str
    build: Callable[[Program, str, Path], Build]
    has_float64: bool = True


CARDS = [
    Card("sm_90", for_nvidia),
    Card("gfx1030", for_amd),
    Card("tgllp", for_intel, has_float64=False),
    Card("sm_86", for_nvidia),
    Card("gfx90a", for_amd),
    Card("dg2-g10", for_intel, has_float64=False),
    Card("pvc", for_intel),
]


def programs_of(lister: Path, folder: Path) -> list[Program]:
    lines = (line.split() for line in output_of(lister, folder).splitlines())
    return [Program(folder / f"{name}.cl", usual == "1", wide == "1", options) for name, usual, wide, *options in lines]


def files_left_out(programs: list[Program]) -> list[str]:
    """The kernel files of the GPU shape that no program holds, and so would go unchecked."""
    text = "".join(program.file.read_text() for program in programs)
    files = (str(file.relative_to(KERNELS)) for file in KERNELS.rglob("*.cl") if not file.stem.endswith("_cpu"))
    return [f"{file} is in no program of tests/cards/programs.cpp" for file in files if f'"{file}"' not in text]


def faults_of(program: Program, built: Build) -> list[str]:
    faults = ["it has float64"] if built.has_float64 and not program.may_use_float64 else []
    if not built.kernels or any(kernel.registers == 0 for kernel in built.kernels.values()):
        faults.append("the compiler's report was not understood")
    for name, kernel in built.kernels.items():
        # How much a user's program holds at once is its author's choice.
        if kernel.spilled_bytes > 0 and not program.file.stem.startswith("user-"):
            faults.append(f"{name} spills {kernel.spilled_bytes} bytes")
        if kernel.local_bytes > MOST_LOCAL_BYTES:
            faults.append(f"{name} takes {kernel.local_bytes} bytes of local memory")
    return faults


def check(program: Program, cards: list[Card]) -> tuple[list[str], list[str]]:
    """The program's rows of the table, and its faults."""
    builds: dict[Card, Build] = {}
    faults = []
    for card in cards:
        if program.may_use_float64 and not card.has_float64:
            continue
        with tempfile.TemporaryDirectory() as scratch:
            try:
                builds[card] = card.build(program, card.name, Path(scratch))
                found = faults_of(program, builds[card])
            except BuildError as error:
                found = [f"it does not build:\n{error}"]
        faults += [f"{program.file.stem} on {card.name}: {fault}" for fault in found]
    rows = []
    for name in sorted({name for built in builds.values() for name in built.kernels}):
        kernels = [builds[card].kernels.get(name) if card in builds else None for card in cards]
        cells = "".join(
            f"{kernel.registers:>6}/{kernel.spilled_bytes:<3}" if kernel else f"{'-':>7}   " for kernel in kernels
        )
        local_bytes = max(kernel.local_bytes for kernel in kernels if kernel)
        rows.append(f"{program.file.stem:<22}{name:<22}{cells}{local_bytes:>8}")
    return rows, faults


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lister", type=Path, help="the program spectau-programs")
    parser.add_argument("names", nargs="*", help="only the programs whose names begin so")
    parser.add_argument("--quick", action="store_true", help="one form of each program, on one card of each maker")
    arguments = parser.parse_intermixed_args()
    cards = CARDS[:3] if arguments.quick else CARDS
    print("Registers (for Intel, the SIMD width) / bytes spilled by an item, and the most bytes of local memory")
    print(f"{'Program':<22}{'Kernel':<22}{''.join(f'{card.name:>9} ' for card in cards)}{'Local':>8}", flush=True)
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(os.cpu_count()) as pool:
        programs = programs_of(arguments.lister, Path(folder))
        faults = files_left_out(programs)
        chosen = [
            program
            for program in programs
            if (program.is_usual or not arguments.quick)
            and program.file.stem.startswith(tuple(arguments.names or [""]))
        ]
        for rows, found in pool.map(lambda program: check(program, cards), chosen):
            print("\n".join(rows), flush=True)
            faults += found
    print("\n".join(faults) or f"{len(chosen)} programs build for {len(cards)} cards, with no fault")
    return 1 if faults or not chosen else 0


if __name__ == "__main__":
    sys.exit(main())
