"""Root and an ordinary user are held by different parts of the kernel, so both are tested."""

import os
import shutil
import subprocess
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path

import pytest

NOBODY = {"user": 65534, "group": 65534, "extra_groups": []}
NEEDED = "eiplgrader pyseccomp psutil pytest _pytest py pluggy iniconfig packaging pygments"


def python_for_nobody():
    for python in (os.path.realpath(sys.executable), shutil.which("python3", path=os.defpath)):
        check = [python or "python3", "-c", "import tomllib"]
        try:
            if subprocess.run(check, cwd="/", **NOBODY).returncode == 0:
                return python
        except OSError:
            continue
    return pytest.skip("no Python 3.11+ that an ordinary user may run")


def test_confinement_as_an_ordinary_user():
    if os.geteuid() != 0:
        pytest.skip("root: the other sandbox tests have run as an ordinary user alone")
    with tempfile.TemporaryDirectory() as folder:
        # Copies, as the checkout may be in a home that nobody else can enter.
        for spec in map(find_spec, NEEDED.split()):
            if spec.submodule_search_locations:
                shutil.copytree(Path(spec.origin).parent, Path(folder, spec.name))
            else:
                shutil.copy(spec.origin, folder)
        for name in ("test_confinement.py", "probe.c"):
            shutil.copy(Path(__file__).with_name(name), folder)
        subprocess.run(["chown", "-R", "65534:65534", folder], check=True)
        finished = subprocess.run(
            [python_for_nobody(), "-Sm", "pytest", "-q", "--basetemp=temp", "test_confinement.py"],
            cwd=folder,
            env={"PATH": os.defpath, "HOME": folder},
            capture_output=True,
            text=True,
            **NOBODY,
        )
    assert finished.returncode == 0, finished.stdout + finished.stderr
