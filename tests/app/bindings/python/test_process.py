"""The library as a guest in its user's process. Each test starts a Python of its own."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

SPECIMENS = Path(__file__).parents[3] / "fuzz/specimens"
JOB = """
import multiprocessing, os, subprocess, sys
import numpy as np
import spectau

def variance(scale):
    return float(spectau.pca(scale * np.arange(12.0).reshape(4, 3), 1).tables["variance"]["variance"][0])

def inherited():
    return set(subprocess.check_output(["/usr/bin/env"], text=True).splitlines())
"""


def output_of(script):
    clean = {name: value for name, value in os.environ.items() if "POCL" not in name}
    done = subprocess.run([sys.executable, "-c", JOB + script], env=clean, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def test_a_fork_pool_works_after_the_import():
    script = """
with multiprocessing.get_context("fork").Pool(3) as pool:
    print([round(value) for value in pool.map(variance, [1, 2, 3], 1)], round(variance(4)))
"""
    assert output_of(script) == "[45, 180, 405] 720"


@pytest.mark.parametrize("path", [os.environ["PATH"], "/no/linker/here"], ids=["with a linker", "without"])
def test_children_inherit_nothing(path):
    script = f"""
os.environ["PATH"] = {path!r}
before = inherited()
variance(1)
print(before ^ inherited())
"""
    assert output_of(script) == "set()"


def test_a_fork_pool_reads_through_the_helper():
    script = f"""
def summary(name):
    return str(spectau.info({str(SPECIMENS)!r} + "/" + name).summary)

names = ["cube.h5", "plain.mat", "cells.h5ad"]
here = [summary(name) for name in names]
with multiprocessing.get_context("fork").Pool(3) as pool:
    print(pool.map(summary, names, 1) == here)
"""
    assert output_of(script) == "True"


def test_the_driver_keeps_to_the_cores_that_it_is_given():
    script = """
last = max(os.sched_getaffinity(0))
os.sched_setaffinity(0, {last})
earlier = set(os.listdir("/proc/self/task"))
variance(1)
started = set(os.listdir("/proc/self/task")) - earlier
print(len(started) > 0, all(os.sched_getaffinity(int(thread)) == {last} for thread in started))
"""
    assert output_of(script) == "True True"
