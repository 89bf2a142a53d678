"""Folders that are built once and then shared between runs and processes."""

import json
import os
import shutil
import time
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager, suppress
from pathlib import Path

from eiplgrader.cache.keys import digest
from eiplgrader.errors import ConfigurationError

MAX_BYTES = 8 * 2**30
_IN_USE_SECONDS = 3600  # a product used this lately may be in another process's hands
_MANIFEST = ".manifest.json"


def cache_folder() -> Path:
    import platformdirs

    folder = Path(os.environ.get("EIPLGRADER_CACHE") or platformdirs.user_cache_dir("eiplgrader"))
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        status = folder.stat()
        # Its contents are executed, so nobody else may have a hand in them.
        if status.st_uid != os.geteuid():
            raise PermissionError("it belongs to another user")
        if status.st_mode & 0o077:
            folder.chmod(0o700)
    except OSError as error:
        raise ConfigurationError(
            f"The cache folder {folder} cannot be used ({error}). "
            "Set EIPLGRADER_CACHE to a folder of your own."
        ) from error
    return folder.resolve()


def product(name: str, key_parts: Iterable[object], build: Callable[[Path], object]) -> Path:
    """The folder that `build` filled for this key; it is built anew if absent or damaged.

    `build` gets the final, empty folder, so paths that it records stay true. Checking a product
    costs one `stat` a file, so ask each time instead of keeping the path.
    """
    root = cache_folder() / "products"
    folder = root / f"{name}-{digest(*key_parts)}"
    if not _is_whole(folder):
        root.mkdir(exist_ok=True)
        with _locked(folder):
            if not _is_whole(folder):
                shutil.rmtree(folder, ignore_errors=True)
                folder.mkdir()
                try:
                    build(folder)
                    (folder / _MANIFEST).write_text(json.dumps(_listing(folder)))
                except BaseException:
                    shutil.rmtree(folder, ignore_errors=True)
                    raise
        _trim(root)
    return folder


def _locked(folder: Path) -> AbstractContextManager[object]:
    from filelock import FileLock  # slow to import, and a warm cache needs no lock

    return FileLock(folder.with_name(f"{folder.name}.lock"))


def _stamp(file: str | Path) -> list[int]:
    status = os.lstat(file)
    return [status.st_size, status.st_mtime_ns]


def _listing(folder: Path) -> dict[str, list[int]]:
    files = (path for path in folder.rglob("*") if not path.is_dir())
    return {str(file.relative_to(folder)): _stamp(file) for file in files}


def _is_whole(folder: Path) -> bool:
    try:
        listed = json.loads((folder / _MANIFEST).read_bytes())
        os.utime(folder)  # marks it as in use
        return all(_stamp(f"{folder}/{name}") == stamp for name, stamp in listed.items())
    except (OSError, ValueError, AttributeError):
        return False


def _trim(root: Path) -> None:
    """Drop the products that have gone unused longest, until the rest fit."""
    total = 0
    with suppress(FileNotFoundError):  # another process is trimming too
        used = {folder: folder.stat().st_mtime for folder in root.iterdir() if folder.is_dir()}
        for folder in sorted(used, key=used.__getitem__, reverse=True):
            total += sum(size for size, _ in _listing(folder).values())
            if total > MAX_BYTES and time.time() - used[folder] > _IN_USE_SECONDS:
                with _locked(folder):
                    shutil.rmtree(folder, ignore_errors=True)
