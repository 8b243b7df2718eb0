"""The pip route: runs the CMakeLists.txt that colcon runs, on PyPI's ROS 2 Jazzy wheels.

Where those wheels do not exist, it installs the library and the command line alone.
"""

import importlib.util
import os
import platform
import subprocess
import sys
import tempfile
from pathlib import Path

from setuptools import Distribution, setup

# isort: split
from distutils.command.install_data import install_data  # setuptools' copy, so imported second

NAME = "active_vision"
HERE = Path(__file__).resolve().parent
HAS_ROS_WHEELS = (
    (sys.platform, platform.machine(), platform.libc_ver()[0]) == ("linux", "x86_64", "glibc")
    and sys.implementation.name == "cpython"
    and sys.version_info < (3, 15)
)
# The wheels do not declare their build dependencies.
ROS_TOOLCHAIN = [
    "action-msgs",
    "ament-cmake",
    "ament-cmake-gmock",
    "ament-cmake-gtest",
    "ament-cmake-include-directories",
    "ament-cmake-pytest",
    "ament-cmake-ros",
    "ament-package",
    "fastrtps-cmake-module",
    "python-cmake-module",
    "rosidl-core-generators",
    "rosidl-default-generators",
    "sensor-msgs",
]
TOOLCHAIN = ["catkin_pkg", "cmake>=3.20", "ninja", "numpy"]
TOOLCHAIN += [f"ros-jazzy-{name}" for name in ROS_TOOLCHAIN]


class BinaryDistribution(Distribution):
    """A wheel that is tagged with its platform and always runs `InstallInterfaces`."""

    def has_ext_modules(self):
        return True

    def has_data_files(self):
        return True

    has_data = has_data_files  # the name that an editable install asks for


class InstallInterfaces(install_data):
    """Add CMake's install tree as data files, so that the environment becomes an ament prefix."""

    def run(self):
        with tempfile.TemporaryDirectory() as scratch:
            stage = Path(scratch, "stage")
            run_cmake(Path(scratch, "build"), stage)
            files = (path.relative_to(stage) for path in sorted(stage.rglob("*")) if path.is_file())
            self.data_files = [(str(f.parent), [str(stage / f)]) for f in files if is_shipped(f)]
            super().run()


def run_cmake(build, stage):
    # Not sys.prefix: pip's isolated build puts the toolchain in an overlay folder.
    prefix = str(Path(importlib.util.find_spec("ament_package").origin).parents[4])
    env = dict(os.environ, AMENT_PREFIX_PATH=prefix, CMAKE_PREFIX_PATH=prefix)
    options = [
        "-GNinja",
        "-DBUILD_TESTING=OFF",
        "-DSTAGED_FOR_PIP=ON",
        "-DCMAKE_BUILD_TYPE=Release",
        f"-DCMAKE_INSTALL_PREFIX={stage}",
        f"-DPython3_EXECUTABLE={sys.executable}",
    ]
    subprocess.run(["cmake", "-S", HERE, "-B", build, *options], env=env, check=True)
    subprocess.run(["cmake", "--build", build, "--target", "install"], env=env, check=True)


def is_shipped(path):
    """Whether a file of CMake's install tree is needed to run, and setuptools does not ship it."""
    parts = path.parts
    if parts[0] in ("bin", "include") or {"__pycache__", "cmake", "environment"} & set(parts):
        return False
    if "site-packages" not in parts:
        return True
    package, *inner = parts[parts.index("site-packages") + 1 :]
    return package == NAME and not HERE.joinpath(NAME, *inner).exists()


if HAS_ROS_WHEELS:
    setup(
        setup_requires=TOOLCHAIN,
        distclass=BinaryDistribution,
        cmdclass={"install_data": InstallInterfaces},
    )
else:
    setup()
