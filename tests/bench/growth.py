"""Times every analysis on a usual input and on one with ten times as much, with its memory and its estimate.

growth.py SPECTAU_CLI [FLAG...]
"""

import re
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import inputs
import numpy as np


def write_cube(folder: Path, scale: int) -> None:
    cube = inputs.image(120 * scale, 250, 100, 5)
    np.save(folder / "cube.npy", cube)
    np.save(folder / "pixels.npy", cube.reshape(-1, 100))
    library = np.column_stack([np.arange(1, 101), inputs.materials(5, 100).T])
    inputs.write_rows(folder / "library.csv", library, "%d" + ",%.5f" * 5 + "\n", "band,a,b,c,d,e\n")


def write_spectra(folder: Path, scale: int) -> None:
    spectra = inputs.correlated_table(1000 * scale, 400)
    header = "id,protein," + ",".join(f"{1000 + 2 * band} nm" for band in range(400)) + "\n"
    rows = np.column_stack([np.arange(len(spectra)), spectra[:, ::40].sum(1), spectra])
    inputs.write_rows(folder / "spectra.csv", rows, "s%d" + ",%.5f" * 401 + "\n", header)


def write_genes(folder: Path, scale: int) -> None:
    random = np.random.default_rng(8)
    samples = range(24 * scale)
    counts = random.poisson(random.lognormal(4, 1.5, (20_000, 1)) * random.gamma(9, 1 / 9, (20_000, len(samples))))
    header = "gene," + ",".join(f"s{sample}" for sample in samples) + "\n"
    rows = np.column_stack([np.arange(len(counts)), counts])
    inputs.write_rows(folder / "counts.csv", rows, "g%d" + ",%d" * len(samples) + "\n", header)
    (folder / "samples.csv").write_text("sample,group\n" + "".join(f"s{i},{'ab'[i % 2]}\n" for i in samples))
    np.save(folder / "profiles.npy", inputs.clustered_table(20_000 * scale, 40, 30))
    np.save(folder / "few.npy", inputs.clustered_table(2000 * scale, 40, 30))


def write_cells(folder: Path, scale: int) -> None:
    inputs.write_cells(folder / "cells.h5ad", inputs.cell_counts(4000 * scale, 2000)[0])


def write_graphs(folder: Path, scale: int) -> None:
    for name, vertices in (("graph", 20_000 * scale), ("small", 2000 * scale)):
        inputs.write_rows(folder / f"{name}.txt", inputs.social_edges(vertices, 9 * vertices), "%d %d\n")
    values = np.column_stack([np.arange(20_000 * scale), np.sin(np.arange(20_000 * scale))])
    inputs.write_rows(folder / "changes.csv", values, "%d,%.4f\n", "id,log2fc\n")


def write_clocks(folder: Path, scale: int) -> None:
    np.save(folder / "clock.npy", inputs.phase(500_000 * scale))
    np.save(folder / "clocks.npy", inputs.phase(200_000 * scale, 3))
    record = inputs.phase(100_000 * scale)
    record[np.random.default_rng(9).integers(len(record), size=len(record) // 1000)] = np.nan
    np.save(folder / "gaps.npy", record)


FIXED = "--iterations 40 --tolerance 0 --restarts 1"
REGIONS = "--regions=a:1-500;b:9001-9500;c:20001-20500"
LINEAR_ALGORITHMS = (
    *("degree", "bfs", "sssp", "pagerank", "eigenvector", "hits", "components", "scc"),
    *("kcore", "triangles", "clustering", "louvain", "labelprop"),
)

# What writes the inputs, what grows tenfold in them, and the commands. `model` is the result of the command before.
JOBS: list[tuple[Callable[[Path, int], None], str, list[str]]] = [
    (
        write_cube,
        "30,000 pixels of 100 bands",
        [
            f"ntf cube.npy --rank 5 {FIXED}",
            f"ntf cube.npy --rank 5 --model nmf {FIXED}",
            "ranks cube.npy --ranks 2-6",
            "unmix cube.npy --library library.csv",
            "mnf cube.npy --components 5",
            f"regions cube.npy {REGIONS}",
            f"classify cube.npy {REGIONS}",
            "pca cube.npy --components 5",
            "project cube.npy --onto model",
            "pca pixels.npy --components 3 --method nipals --iterations 30 --tolerance 0",
        ],
    ),
    (write_spectra, "1,000 spectra of 400 bands", ["pls spectra.csv --response protein"]),
    (
        write_genes,
        "24 samples of 20,000 genes; 20,000 profiles of 40, or a few: 2,000",
        [
            "quality counts.csv",
            "differential counts.csv --sample-sheet samples.csv --between group=a,b",
            f"cluster profiles.npy --clusters 30 --method kmeans {FIXED}",
            "cluster profiles.npy --clusters 30",
            "choose-k profiles.npy",
            "cluster few.npy --clusters 30 --method hierarchical",
            "coexpression few.npy --neighbours 10",
        ],
    ),
    (write_cells, "4,000 cells of 2,000 genes", ["cells cells.h5ad", "markers cells.h5ad --cells 1-500"]),
    (
        write_graphs,
        "20,000 vertices with 200,000 edges, or a small graph of a tenth of that",
        [
            *(f"graph graph.txt --undirected --algorithm {name}" for name in LINEAR_ALGORITHMS),
            "graph graph.txt --undirected --algorithm diffusion --vertex-sheet changes.csv",
            *(
                f"graph small.txt --undirected --algorithm {name}"
                for name in ("layout", "closeness", "betweenness", "edge-betweenness", "statistics")
            ),
        ],
    ),
    (
        write_clocks,
        "500,000 samples; three clocks of 200,000; 100,000 of which 0.1% are missing",
        [
            "stability clock.npy --tau0 1 --stat oadev,mdev,mtie",
            "datasheet clock.npy --tau0 1",
            "dynamic clock.npy --tau0 1",
            "spectrum clock.npy --tau0 1",
            "hat clocks.npy --tau0 1 --column all",
            "stability gaps.npy --tau0 1 --taus all",
        ],
    ),
]


def analyses_of(cli: Path) -> set[str]:
    usage = subprocess.run([cli, "--help"], capture_output=True, text=True, check=True).stdout
    names = re.findall(r"^  ([a-z][a-z-]*)  ", usage, re.MULTILINE)
    return set(names[names.index("manual") + 1 :])


def measured(cli: Path, folder: Path, words: list[str]) -> tuple[inputs.Outcome, float]:
    """The quicker of two runs, and the second's estimate over its time. Its model has learnt from the first."""
    runs = [inputs.spectau(cli, folder, *words) for _ in range(2)]
    if words[0] == "pca" and not (folder / "model").exists():
        (folder / "out").rename(folder / "model")
    estimate = runs[1].result["seconds"].get("predicted") or float("nan")
    return min(runs, key=inputs.Outcome.seconds), estimate / runs[1].seconds()


def main() -> None:
    cli, flags = Path(sys.argv[1]).resolve(), sys.argv[2:]
    if missing := analyses_of(cli) - {command.split()[0] for _, _, commands in JOBS for command in commands}:
        sys.exit(f"growth.py has no job for: {', '.join(sorted(missing))}")
    for write, title, commands in JOBS:
        print(f"\n{title}\n{'seconds':>8} {'tenfold':>8} {'ratio':>6} {'MB':>6} {'tenfold':>8} {'estimate':>9}")
        with tempfile.TemporaryDirectory() as usual, tempfile.TemporaryDirectory() as tenfold:
            write(Path(usual), 1)
            write(Path(tenfold), 10)
            for command in commands:
                few, _ = measured(cli, Path(usual), command.split() + flags)
                many, estimate = measured(cli, Path(tenfold), command.split() + flags)
                print(
                    f"{few.seconds():8.3f} {many.seconds():8.3f} {many.seconds() / few.seconds():6.1f}",
                    f"{few.peak_bytes / 1e6:6.0f} {many.peak_bytes / 1e6:8.0f} {estimate:9.2f}  {command}",
                    flush=True,
                )


if __name__ == "__main__":
    main()
