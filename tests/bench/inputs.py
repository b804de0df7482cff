"""Seeded inputs for the benchmarks that run whole commands, and the way to run one."""

import json
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import h5py
import numpy as np
import scipy.sparse
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Integers = NDArray[np.integer[Any]]


@dataclass(frozen=True)
class Outcome:
    result: dict[str, Any]
    wall: float
    peak_bytes: int

    def seconds(self, phase: str = "compute") -> float:
        return float(self.result["seconds"][phase])


def spectau(cli: Path, folder: Path, *arguments: object) -> Outcome:
    """Runs a command in the folder, with its result in `out` there."""
    # A child inherits the peak of the process that starts it, so the small `time` stands between.
    command = ["time", "--format=%M", "--output=peak", str(cli), *map(str, arguments), "--out", "out"]
    started = time.perf_counter()
    ended = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    wall = time.perf_counter() - started
    if ended.returncode != 0:
        raise RuntimeError(f"{' '.join(command[3:])}\n{ended.stderr}")
    result = json.loads((folder / "out" / "result.json").read_text())
    return Outcome(result, wall, 1024 * int((folder / "peak").read_text()))


def materials(count: int, bands: int) -> Floats:
    """Smooth positive spectra, one to a row."""
    random = np.random.default_rng(1)
    waves = np.cos(np.outer(np.arange(12), np.linspace(0, np.pi, bands)))
    return np.asarray(0.3 * np.exp(0.25 * random.normal(size=(count, 12)) @ waves), np.float32)


def image(rows: int, columns: int, bands: int, count: int) -> Floats:
    """Each material lies in a soft patch of its own."""
    random = np.random.default_rng(2)

    def profiles(length: int) -> Floats:
        offsets = np.linspace(0, 1, length)[:, None] - random.uniform(size=count)
        return np.asarray(np.exp(-((offsets / random.uniform(0.08, 0.3, count)) ** 2)), np.float32)

    cube: Floats = (profiles(rows)[:, None, :] * profiles(columns)) @ materials(count, bands)
    cube += 0.01 * random.random(cube.shape, np.float32)
    return cube


def correlated_table(rows: int, columns: int) -> Floats:
    """Twenty components of falling strength, under noise."""
    random = np.random.default_rng(3)
    loadings = (random.normal(size=(columns, 20)) / np.arange(1, 21)).astype(np.float32)
    table: Floats = random.standard_normal((rows, 20), np.float32) @ loadings.T
    table += 3 + 0.1 * random.standard_normal(table.shape, np.float32)
    return table


def clustered_table(rows: int, columns: int, groups: int) -> Floats:
    """Groups that touch each other, in a space of ten directions."""
    random = np.random.default_rng(4)
    centres = 0.3 * random.normal(size=(groups, 10)) @ random.normal(size=(10, columns))
    return np.asarray(centres[random.integers(groups, size=rows)] + random.normal(0, 0.5, (rows, columns)), np.float32)


def cell_counts(cells: int, genes: int) -> tuple[scipy.sparse.csr_matrix, Integers]:
    """Sparse counts, and each cell's type of 16. A type has a tenth of the genes raised."""
    random = np.random.default_rng(5)
    rates = random.gamma(0.6, 0.25, genes) * np.where(random.uniform(size=(16, genes)) < 0.1, 4, 1)
    types = random.integers(16, size=cells)
    parts = [
        scipy.sparse.csr_matrix(random.poisson(rates[some] * random.uniform(0.6, 1.5, (len(some), 1))), dtype="f4")
        for some in np.array_split(types, 1 + cells // 2000)
    ]
    return scipy.sparse.vstack(parts, format="csr"), types


def write_cells(path: Path, counts: scipy.sparse.csr_matrix) -> None:
    with h5py.File(path, "w") as file:
        for name in ("data", "indices", "indptr"):
            file[f"X/{name}"] = getattr(counts, name)
        file["X"].attrs.update({"encoding-type": "csr_matrix", "shape": counts.shape})
        for axis, size in zip(("obs", "var"), counts.shape, strict=True):
            file[f"{axis}/_index"] = np.array([f"{axis}{i}" for i in range(size)], dtype="S")


def social_edges(vertices: int, edges: int) -> Integers:
    """A connected simple graph, one edge to a row. Its degrees have a heavy tail, and most edges stay in a group."""
    random = np.random.default_rng(6)
    pairs = (vertices * random.uniform(size=(edges, 2)) ** 2.5).astype(np.int64)
    stays = random.uniform(size=edges) < 0.7
    pairs[stays, 1] = np.minimum(pairs[stays, 1] // 50 * 50 + pairs[stays, 0] % 50, vertices - 1)
    later = np.arange(1, vertices)
    pairs = random.permutation(vertices)[np.vstack([pairs, np.column_stack([later, random.integers(later)])])]
    codes = np.unique((pairs.min(1) * vertices + pairs.max(1))[pairs[:, 0] != pairs[:, 1]])
    return np.column_stack(np.divmod(codes, vertices))


def write_rows(path: Path, rows: NDArray[Any], form: str, header: str = "") -> None:
    """`form` is a whole line, in the manner of printf."""
    with path.open("w") as file:
        file.write(header)
        for some in np.array_split(rows, 1 + rows.size // 1_000_000):
            file.write(form * len(some) % tuple(some.ravel().tolist()))


def phase(samples: int, clocks: int = 1) -> Floats:
    """White phase and white frequency noise, in seconds."""
    random = np.random.default_rng(7)
    shape = (samples, clocks)
    return np.squeeze(random.normal(0, 2e-11, shape) + np.cumsum(random.normal(0, 1e-12, shape), axis=0))
