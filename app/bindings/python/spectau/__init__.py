"""Spectral and timing analysis on OpenCL devices.

Each command of spectau-cli is a function. It takes an array, a sparse matrix, a data frame or a file
name, and the command's flags as keywords, with _ for -::

    r = spectau.stability(phase, tau0=1, stat="oadev")
    r.summary["samples"], r.tables["deviations"]["tau"]

`options(command)` lists the keywords. Two more are this package's own: `out` names a folder for
result.json and the tables, and `progress` is called with the share done, or None, and a text.
"""

from ._commands import (
    choose_k,
    cluster,
    coexpression,
    devices,
    dynamic,
    graph,
    hat,
    info,
    mnf,
    ntf,
    options,
    pca,
    project,
    ranks,
    spectrum,
    stability,
    unmix,
)
from ._library import DataError, DeviceError, Error, UsageError, library
from ._result import Result

__version__: str = library.spectau_version().decode()

__all__ = [
    "DataError",
    "DeviceError",
    "Error",
    "Result",
    "UsageError",
    "choose_k",
    "cluster",
    "coexpression",
    "devices",
    "dynamic",
    "graph",
    "hat",
    "info",
    "mnf",
    "ntf",
    "options",
    "pca",
    "project",
    "ranks",
    "spectrum",
    "stability",
    "unmix",
]
