"""Runs a command confined and within limits. It knows no language.

`command` says what to run, `process` runs and supervises it, `scratch` gives it a folder and
`spares` starts it ahead of need. `launcher` and `confine` run in a separate, clean process.
"""

from importlib.util import find_spec

from eiplgrader.errors import SandboxUnavailableError

if not find_spec("resource"):
    raise SandboxUnavailableError(
        "This system can neither confine nor limit generated code. On Windows, install and run "
        "eiplgrader inside WSL 2."
    )
