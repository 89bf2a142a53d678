import os
import subprocess
import sys

import pytest

from eiplgrader.cache import digest, product, products
from eiplgrader.errors import ConfigurationError


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("EIPLGRADER_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def builds():
    return []


@pytest.fixture
def make(builds):
    def build(folder):
        builds.append(folder)
        (folder / "object").write_text("x" * 1000)

    return lambda *key: product("thing", key, build)


def test_built_once_for_each_key_and_private(make, builds, cache):
    assert make("a") == make("a") != make("b")
    assert len(builds) == 2
    assert cache.stat().st_mode & 0o077 == 0
    assert digest("ab", "c") != digest("a", "bc")


@pytest.mark.parametrize("name", ["object", ".manifest.json"])
@pytest.mark.parametrize("damage", [os.remove, lambda path: path.write_text("[1")])
def test_rebuilt_when_damaged(make, name, damage):
    damage(make("a") / name)
    assert (make("a") / "object").read_text() == "x" * 1000


def test_a_failed_build_leaves_nothing(make):
    with pytest.raises(ZeroDivisionError):
        product("thing", ["a"], lambda folder: (folder / "half").touch() or 1 / 0)
    assert not (make("a") / "half").exists()


def test_the_longest_unused_goes_first(make, monkeypatch):
    monkeypatch.setattr(products, "MAX_BYTES", 2500)
    old, older = make("old"), make("older")
    os.utime(old, (200, 200))
    os.utime(older, (100, 100))
    assert (make("new").exists(), old.exists(), older.exists()) == (True, True, False)


def test_processes_share_one_build():
    script = (
        "import time; from eiplgrader.cache import product;"
        "product('slow', [], lambda folder: (print('built'), time.sleep(0.5)))"
    )
    racers = [subprocess.Popen([sys.executable, "-c", script], stdout=-1) for _ in range(3)]
    assert b"".join(racer.communicate()[0] for racer in racers) == b"built\n"


def test_another_users_folder_is_refused(make, monkeypatch):
    monkeypatch.setattr(os, "geteuid", lambda: os.getuid() + 1)
    with pytest.raises(ConfigurationError, match="belongs to another user"):
        make("a")
