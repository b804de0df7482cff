"""A function for each command. The keywords that are not spelt out here are listed by options()."""

import json
import os
from collections.abc import Iterable
from typing import Any, Literal, TypeAlias

from ._inputs import Data
from ._job import run
from ._library import UsageError, library, refuse_after_fork
from ._result import Result

_Path: TypeAlias = str | os.PathLike[str]
_Observations: TypeAlias = Literal["rows", "columns"]


def options(command: str) -> dict[str, dict[str, Any]]:
    """Each keyword of a command, with its type, help, default and choices."""
    for described in json.loads(library.spectau_commands()):
        if described["name"] == command.replace("_", "-"):
            return {option.pop("name").replace("-", "_"): option for option in described["options"]}
    raise UsageError(f"there is no command called {command}")


def devices() -> list[dict[str, Any]]:
    """The OpenCL devices, with the numbers that the keyword `device` takes."""
    refuse_after_fork()
    found: list[dict[str, Any]] = json.loads(library.spectau_devices())
    return found


def info(data: Data, **options: Any) -> Result:
    """What a file holds, in the summary. It needs no device."""
    return run("info", data, **options)


def ntf(data: Data, rank: int, *, model: Literal["cp", "nmf", "ll1"] | None = None, **options: Any) -> Result:
    """Non-negative factorisation of a tensor, or of an image of rows x columns x bands.

    Tables: weights, and factor_1 ... factor_N. An image also gives the table spectra and the array maps.
    """
    return run("ntf", data, rank=rank, model=model, **options)


def ranks(data: Data, **options: Any) -> Result:
    """The error and the stability of a factorisation at each rank, and summary["suggested_rank"]."""
    return run("ranks", data, **options)


def unmix(data: Data, library: _Path, **options: Any) -> Result:
    """Each pixel's amounts of the spectra in a library file, as the array maps."""
    return run("unmix", data, library=library, **options)


def pca(
    data: Data,
    components: int,
    *,
    observations: _Observations | None = None,
    scale: Literal["none", "unit"] | None = None,
    **options: Any,
) -> Result:
    """Principal components, also with missing cells or of a sparse matrix. Tables: scores, loadings, variance."""
    return run("pca", data, components=components, observations=observations, scale=scale, **options)


def mnf(data: Data, components: int, **options: Any) -> Result:
    """The minimum noise fraction transform of an image. The tables are those of pca."""
    return run("mnf", data, components=components, **options)


def project(data: Data, onto: _Path, **options: Any) -> Result:
    """The scores of an image on the components that pca or mnf has written to a folder."""
    return run("project", data, onto=onto, **options)


def cluster(
    data: Data,
    clusters: int,
    *,
    method: Literal["pkmeans", "kmeans", "hierarchical", "pkmeans-plain"] | None = None,
    distance: Literal["euclidean", "pearson"] | None = None,
    observations: _Observations | None = None,
    **options: Any,
) -> Result:
    """Clusters, numbered from 1. Tables: assignments and centroids; for a tree also merges."""
    return run(
        "cluster", data, clusters=clusters, method=method, distance=distance, observations=observations, **options
    )


def choose_k(data: Data, **options: Any) -> Result:
    """The error, silhouette and agreement at each number of clusters, and summary["suggested_clusters"]."""
    return run("choose-k", data, **options)


def coexpression(data: Data, **options: Any) -> Result:
    """The pairs of rows that correlate strongly, as the table edges."""
    return run("coexpression", data, **options)


def graph(data: Data, algorithm: str | None = None, *, source: int | str | None = None, **options: Any) -> Result:
    """A graph algorithm, or with `program` and `param` a vertex program. Table: vertices.

    A sparse or a square matrix holds the weights from rows to columns. Its vertices are numbered from 1, and it is
    undirected if it is symmetric. Any other matrix has a row for each edge: from, to and an optional weight.
    """
    return run("graph", data, algorithm=algorithm, source=source, **options)


def stability(
    data: Data,
    *,
    tau0: float | None = None,
    stat: str | Iterable[str] | None = None,
    taus: str | float | Iterable[float] | None = None,
    type: Literal["phase", "frequency"] | None = None,
    **options: Any,
) -> Result:
    """Allan-family statistics of phase in seconds, or of fractional frequency; NaN is a gap. Table: deviations."""
    return run("stability", data, tau0=tau0, stat=stat, taus=taus, type=type, **options)


def hat(data: Data, **options: Any) -> Result:
    """The three-cornered hat of the clocks that `column` picks, such as "all". Table: clocks."""
    return run("hat", data, **options)


def dynamic(data: Data, **options: Any) -> Result:
    """The Allan deviation in a sliding window. Table: dynamic."""
    return run("dynamic", data, **options)


def spectrum(data: Data, **options: Any) -> Result:
    """The spectral densities of a clock's phase and frequency, and its phase noise. Table: spectrum."""
    return run("spectrum", data, **options)
