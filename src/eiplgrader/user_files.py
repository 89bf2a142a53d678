"""Reading a file that a user names."""

import os
from pathlib import Path

from eiplgrader.errors import InputError


def read_bytes(path: str | os.PathLike[str], limit: int) -> bytes:
    """The whole file, of which no more than `limit` is ever held."""
    try:
        with Path(path).open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise InputError(path, None, error.strerror or str(error)) from error
    if len(data) > limit:
        raise InputError(path, None, f"the file is over the limit of {limit / 1e6:g} MB")
    return data
