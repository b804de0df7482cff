"""The library as a guest in its user's process. Each test starts a Python of its own."""

import os
import subprocess
import sys

JOB = """
import multiprocessing, os, subprocess, sys
import numpy as np
import spectau

def variance(scale):
    return float(spectau.pca(scale * np.arange(12.0).reshape(4, 3), 1).tables["variance"]["variance"][0])

def inherited():
    return {line.split("=")[0] for line in subprocess.check_output("env", text=True).splitlines() if "POCL" in line}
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


def test_children_inherit_nothing_that_binds_them():
    script = """
before = inherited()
variance(1)
print(before, inherited() - {"POCL_WORK_GROUP_SPECIALIZATION"})
"""
    assert output_of(script) == "set() set()"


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
