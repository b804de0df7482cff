"""Sets Spectau beside the fastest tool for each job: the same input, the same cores, and the answers compared.

peers.py SPECTAU_CLI [WORD]     runs the contests whose names have the word, or all

Each time is the least of five, with the sides taking turns. Neither side's time includes reading, unless that is the
contest. The status is 1 if an answer differs.
"""

import sys
import tempfile
import time
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import allantools
import faiss
import fastcluster
import igraph
import inputs
import networkit
import numba
import numpy as np
import polars
import scanpy
import tensorly
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA
from sklearn.metrics import adjusted_rand_score


@dataclass(frozen=True)
class Contest:
    name: str
    command: str
    peers: dict[str, Callable[[], Any]]  # The fastest counts. The first gives the answer.
    agrees: Callable[[Any, dict[str, Any]], object]  # With that answer and our summary.
    phase: str = "compute"


def column(folder: Path, table: str, name: str, order: str = "") -> inputs.Floats:
    rows = polars.read_csv(folder / "out" / f"{table}.csv", infer_schema_length=None)
    return np.asarray((rows.sort(order) if order else rows)[name].to_numpy())


def sweeps_of_hals(cube: inputs.Floats, rank: int, sweeps: int) -> tuple[None, list[inputs.Floats]]:
    """The quickest way that NumPy has: a sweep reads the cube twice, and each time that is one matrix product."""
    random = np.random.default_rng(0)
    factors: list[inputs.Floats] = [random.random((size, rank), np.float32) for size in cube.shape]
    factors[2] *= cube.mean() / rank * 8
    pixels = cube.reshape(-1, cube.shape[2])
    for _ in range(sweeps):
        maps = (pixels @ factors[2]).reshape(len(factors[0]), len(factors[1]), rank)
        for mode, factor in enumerate(factors):
            if mode < 2:
                target = np.einsum(("ijr,jr->ir", "ijr,ir->jr")[mode], maps, factors[1 - mode])
            else:
                target = pixels.T @ (factors[0][:, None] * factors[1]).reshape(-1, rank)
            gram = np.prod([other.T @ other for other in factors if other is not factor], axis=0)
            for r in range(rank):
                factor[:, r] += (target[:, r] - factor @ gram[:, r]) / gram[r, r]
                factor[:, r] = factor[:, r].clip(1e-8)
    return None, factors


def factorisation(folder: Path) -> Iterator[Contest]:
    cube = inputs.image(500, 500, 128, 40)
    np.save(folder / "cube.npy", cube)

    def by_tensorly() -> Any:
        return tensorly.decomposition.non_negative_parafac_hals(cube, 16, 30, init="random", random_state=0)

    def is_as_good(model: Any, summary: dict[str, Any]) -> object:
        squares = [np.square(each).sum(dtype=float) for each in (cube - tensorly.cp_to_tensor(model), cube)]
        return summary["relative_error"] < 1.02 * np.sqrt(squares[0] / squares[1])

    command = "ntf cube.npy --rank 16 --iterations 30 --tolerance 0 --restarts 1"
    peers = {"TensorLy": by_tensorly, "HALS on OpenBLAS": lambda: sweeps_of_hals(cube, 16, 30)}
    yield Contest("CP, 30 sweeps", command, peers, is_as_good)


def components(folder: Path) -> Iterator[Contest]:
    def contest(name: str, file: str, table: Any, count: int, *solvers: str) -> Contest:
        def by(solver: str) -> Callable[[], Any]:
            return lambda: PCA(count, svd_solver=solver, random_state=0).fit_transform(table)

        def agrees(scores: Any, _: dict[str, Any]) -> object:
            return np.allclose(column(folder, "variance", "variance"), scores.var(0, float, ddof=1), 1e-3, 0)

        peers = {f"scikit-learn, {solver}": by(solver) for solver in solvers}
        return Contest(name, f"pca {file} --components {count}", peers, agrees)

    for name, shape in (("PCA, wide", (20_000, 2000)), ("PCA, tall", (200_000, 200))):
        table = inputs.correlated_table(*shape)
        np.save(folder / "table.npy", table)
        yield contest(name, "table.npy", table, 10, "arpack", "covariance_eigh", "randomized")
    logs = inputs.cell_counts(30_000, 2000)[0].log1p()
    inputs.write_cells(folder / "logs.h5ad", logs)
    yield contest("PCA, sparse", "logs.h5ad", logs, 50, "arpack", "covariance_eigh")


def keep_largest(products: inputs.Floats, places: inputs.Integers) -> None:
    """Fills each row of `places` with those of the largest products in that row, by insertion."""
    for row, best in zip(products, places):  # noqa: B905 (Numba's zip has no strict)
        values = np.full(len(best), -np.inf, np.float32)
        for j in range(len(row)):
            if row[j] > values[-1]:
                at = len(best) - 1
                while at > 0 and values[at - 1] < row[j]:
                    values[at], best[at] = values[at - 1], best[at - 1]
                    at -= 1
                values[at], best[at] = row[j], j


def clusters(folder: Path) -> Iterator[Contest]:
    many = inputs.clustered_table(150_000, 64, 300)
    np.save(folder / "many.npy", many)

    def by(algorithm: str) -> Callable[[], Any]:
        return lambda: KMeans(128, n_init=1, max_iter=30, tol=0, algorithm=algorithm, random_state=0).fit(many)

    yield Contest(
        "k-means",
        "cluster many.npy --clusters 128 --method kmeans --iterations 30 --tolerance 0 --restarts 1",
        {f"scikit-learn, {algorithm}": by(algorithm) for algorithm in ("lloyd", "elkan")},
        lambda model, summary: summary["sse"] < 1.025 * model.inertia_,
    )

    few = inputs.clustered_table(12_000, 100, 50)
    np.save(folder / "few.npy", few)
    yield Contest(
        "Average linkage",
        "cluster few.npy --clusters 8 --method hierarchical",
        {"fastcluster": lambda: fastcluster.linkage(few, "average")},
        lambda tree, _: np.allclose(column(folder, "merges", "height"), tree[:, 2], 1e-4, 0),
    )

    rows = inputs.clustered_table(20_000, 400, 200)
    np.save(folder / "rows.npy", rows)
    unit = np.ascontiguousarray(rows - rows.mean(1)[:, None])
    faiss.normalize_L2(unit)

    keep = numba.njit(keep_largest)

    def by_products() -> inputs.Integers:
        """FAISS's method on NumPy's OpenBLAS. The one in FAISS's wheel lacks the kernels of some processors."""
        places = np.empty((len(unit), 11), np.int64)
        for top in range(0, len(unit), 400):
            keep(unit[top : top + 400] @ unit.T, places[top : top + 400])
        return places

    def has_the_neighbours(found: Any, _: dict[str, Any]) -> object:
        a, b = (column(folder, "edges", end) - 1 for end in ("source_row", "target_row"))
        wanted = np.arange(len(rows))[:, None] * len(rows) + found[1][:, 1:]
        return np.isin(wanted, np.concatenate([a * len(rows) + b, b * len(rows) + a])).mean() > 0.999

    yield Contest(
        "Neighbours",
        "coexpression rows.npy --neighbours 10 --edge-weight signed",
        {"FAISS": lambda: faiss.knn(unit, unit, 11, faiss.METRIC_INNER_PRODUCT), "products on OpenBLAS": by_products},
        has_the_neighbours,
    )


def cells(folder: Path) -> Iterator[Contest]:
    counts, types = inputs.cell_counts(30_000, 2000)
    inputs.write_cells(folder / "cells.h5ad", counts)

    def by_scanpy() -> Any:
        data = scanpy.AnnData(counts.copy())
        scanpy.pp.normalize_total(data, target_sum=1e4)
        for step in (scanpy.pp.log1p, scanpy.pp.pca, scanpy.pp.neighbors, scanpy.tl.umap):
            step(data)
        scanpy.tl.leiden(data, flavor="igraph", n_iterations=2)
        return data.obs["leiden"]

    def is_as_good(found: Any, _: dict[str, Any]) -> object:
        ours = column(folder, "cells", "cluster")
        return len(ours) == len(types) and adjusted_rand_score(types, ours) > adjusted_rand_score(types, found) - 0.02

    yield Contest("Cell types", "cells cells.h5ad", {"scanpy": by_scanpy}, is_as_good)


def graphs(folder: Path) -> Iterator[Contest]:
    count = 200_000
    edges = inputs.social_edges(count, 4_000_000)
    lengths = np.random.default_rng(1).integers(1, 100, len(edges))
    inputs.write_rows(folder / "plain.txt", edges, "%d %d\n")
    inputs.write_rows(folder / "lengths.txt", np.column_stack([edges, lengths]), "%d %d %d\n")
    ends = tuple(edges.T.astype(np.uint64, order="C"))
    plain = networkit.GraphFromCoo(ends, count)
    weighted = networkit.GraphFromCoo((lengths.astype(float), ends), count, weighted=True)
    graph = igraph.Graph(count, edges)

    def contest(name: str, flags: str, by_igraph: Callable[[], Any], of_networkit: Callable[[], Any]) -> Contest:
        return Contest(
            name,
            f"graph {flags} --undirected",
            {"igraph": by_igraph, "NetworKit": lambda: of_networkit().run()},
            lambda values, _: np.allclose(column(folder, "vertices", "value", "id"), values, 1e-4, 0),
        )

    yield contest(
        "Breadth-first search",
        "plain.txt --algorithm bfs --source 0",
        lambda: graph.distances(0)[0],
        lambda: networkit.distance.BFS(plain, 0, False),
    )
    yield contest(
        "Shortest paths",
        "lengths.txt --algorithm sssp --source 0",
        lambda: graph.distances(0, weights=lengths)[0],
        lambda: networkit.distance.Dijkstra(weighted, 0, False),
    )
    yield contest(
        "PageRank",
        "plain.txt --algorithm pagerank",
        graph.pagerank,
        lambda: networkit.centrality.PageRank(plain, tol=1e-9),
    )
    yield contest(
        "Components",
        "plain.txt --algorithm components",
        lambda: np.add(graph.connected_components().membership, 1),
        lambda: networkit.components.ParallelConnectedComponents(plain),
    )

    def is_as_modular(louvain: Any, _: dict[str, Any]) -> object:
        ours = column(folder, "vertices", "value", "id").astype(int)
        return graph.modularity(ours) > graph.modularity(louvain.getPartition().getVector()) - 0.003

    peers = {"NetworKit": lambda: networkit.community.PLM(plain, refine=True).run()}
    yield Contest("Communities", "graph plain.txt --undirected --algorithm louvain", peers, is_as_modular)


def allan_deviations(x: inputs.Floats, factors: inputs.Integers) -> inputs.Floats:
    """OADEV by the plain loop that the quickest clock libraries compile."""
    deviations = np.empty(len(factors))
    for i, m in enumerate(factors):
        first, middle, last = x[: -2 * m], x[m:-m], x[2 * m :]
        total = 0.0
        for j in range(len(first)):
            total += (first[j] + last[j] - 2 * middle[j]) ** 2
        deviations[i] = np.sqrt(total / (2 * len(first))) / m
    return deviations


def clocks(folder: Path) -> Iterator[Contest]:
    def contest(name: str, record: inputs.Floats, flags: str, peer: str, deviations: Callable[[], Any]) -> Contest:
        def agrees(expected: Any, _: dict[str, Any]) -> object:
            return np.allclose(column(folder, "deviations", "deviation")[: len(expected)], expected, 1e-6, 0)

        np.save(folder / "phase.npy", record)
        return Contest(name, f"stability phase.npy --tau0 1 {flags}", {peer: deviations}, agrees)

    loops = numba.njit(allan_deviations, fastmath=True)
    long, short = inputs.phase(10_000_000), inputs.phase(100_000)
    yield contest("OADEV, octaves", long, "", "compiled loops", lambda: loops(long, 2 ** np.arange(23)))
    yield contest("OADEV, all taus", short, "--taus all", "compiled loops", lambda: loops(short, np.arange(1, 50_000)))
    yield contest("MTIE", short, "--stat mtie", "allantools", lambda: allantools.mtie(short, taus="octave")[1])


def reading(folder: Path) -> Iterator[Contest]:
    table = inputs.correlated_table(20_000, 400)
    header = "gene," + ",".join(f"s{j}" for j in range(400)) + "\n"
    rows = np.column_stack([np.arange(len(table)), table])
    inputs.write_rows(folder / "table.csv", rows, "g%d" + ",%.5f" * 400 + "\n", header)
    yield Contest(
        "Reading a table",
        "info table.csv",
        {"Polars": lambda: polars.read_csv(folder / "table.csv")},
        lambda frame, summary: np.isclose(summary["sum"], frame.drop("gene").to_numpy().sum()),
        "load",
    )
    log = np.column_stack([61_000 + np.arange(3_000_000) / 86_400, inputs.phase(3_000_000)])
    inputs.write_rows(folder / "log.txt", log, "%.8f %.12e\n")
    yield Contest(
        "Reading a clock log",
        "info log.txt --kind clock",
        {"Polars": lambda: polars.read_csv(folder / "log.txt", has_header=False, separator=" ")},
        lambda frame, summary: (summary["samples"], summary["tau0"]) == (len(frame), 1),
        "load",
    )


def hold(contest: Contest, cli: Path, folder: Path) -> bool:
    """Prints the contest's line, and returns whether the answers agree."""
    ours: list[inputs.Outcome] = []
    times: list[tuple[float, str]] = []
    answers = {}
    peers = contest.peers
    for turn in range(5):
        for name, peer in peers.items():
            started = time.perf_counter()
            answers[name] = peer()
            times.append((time.perf_counter() - started, name))
        if turn == 1:  # One that is far behind needs no more turns.
            peers = {name: peers[name] for seconds, name in times if seconds < 2.5 * min(times)[0]}
        time.sleep(0.3)  # The peers' idle threads spin for a while.
        ours.append(inputs.spectau(cli, folder, *contest.command.split()))
    seconds = min(outcome.seconds(contest.phase) for outcome in ours)
    theirs, name = min(times)
    agrees = bool(contest.agrees(next(iter(answers.values())), ours[-1].result["summary"]))
    verdict = "" if agrees else "  THE ANSWERS DIFFER"
    print(f"{contest.name:22}{seconds:9.4f}{theirs:9.4f}{theirs / seconds:7.1f}  {name}{verdict}", flush=True)
    return agrees


def main() -> None:
    warnings.simplefilter("ignore")
    cli, word = Path(sys.argv[1]).resolve(), "".join(sys.argv[2:]).lower()
    print(f"{'seconds':22}{'Spectau':>9}{'peer':>9}{'ratio':>7}")
    verdicts: list[bool] = []
    for field in (factorisation, components, clusters, cells, graphs, clocks, reading):
        with tempfile.TemporaryDirectory() as name:
            verdicts += (hold(each, cli, Path(name)) for each in field(Path(name)) if word in each.name.lower())
    sys.exit(0 if verdicts and all(verdicts) else 1)


if __name__ == "__main__":
    main()
