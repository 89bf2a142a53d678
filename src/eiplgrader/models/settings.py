"""Settings, such as keys, from the environment or a `.env` file."""

import io
import os
from pathlib import Path

from eiplgrader.errors import InputError


def read_setting(variable: str) -> str | None:
    """The file's values stay out of `os.environ`, so that no child process inherits a key."""
    return (os.environ.get(variable) or _read_dotenv().get(variable) or "").strip() or None


def _read_dotenv() -> dict[str, str | None]:
    path = Path(".env")
    if not path.is_file():
        return {}
    from dotenv import dotenv_values

    try:
        return dotenv_values(stream=io.StringIO(path.read_text("utf-8-sig")))
    except UnicodeDecodeError:
        raise InputError(path, None, "this is not UTF-8 text; save it as UTF-8") from None
    except OSError as error:
        raise InputError(path, None, error.strerror or "it cannot be read") from None
