"""Puts libspectau and its helpers into the Python package: what SPECTAU_NATIVE holds, or what CMake builds now."""

import os
import re
import shutil
import subprocess
from pathlib import Path

from setuptools import Distribution, setup
from setuptools.command.build_py import build_py

ROOT = Path(__file__).resolve().parent


def build_library(into: Path) -> None:
    build = ROOT / "build-python"
    try:
        subprocess.run(["cmake", "-S", ROOT, "-B", build, "-DSPECTAU_GUI=OFF"], check=True)
        subprocess.run(["cmake", "--build", build, "--target", "libspectau", "-j", str(os.cpu_count())], check=True)
    except (OSError, subprocess.CalledProcessError) as error:
        raise SystemExit(f"{error}\nThe library could not be built. './run packages' lists what it needs.") from None
    into.mkdir(parents=True, exist_ok=True)
    shutil.copy(build / "lib" / "libspectau.so.1", into)
    for helper in ("spectau-helper", "spectau-gdal"):
        shutil.copy(build / "bin" / helper, into)


class BuildWithLibrary(build_py):
    def run(self) -> None:
        super().run()
        native = (
            ROOT / "app/bindings/python/spectau/native"
            if self.editable_mode
            else Path(self.build_lib) / "spectau/native"
        )
        shutil.rmtree(native, ignore_errors=True)
        if prebuilt := os.environ.get("SPECTAU_NATIVE"):
            shutil.copytree(prebuilt, native)
        else:
            build_library(native)


class NativeDistribution(Distribution):
    def has_ext_modules(self) -> bool:
        return True


setup(
    version=re.findall(r"project\(Spectau VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())[0],
    cmdclass={"build_py": BuildWithLibrary},
    distclass=NativeDistribution,
    options={"build": {"build_base": "build-python/wheel"}},
)
