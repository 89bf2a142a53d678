"""Finding GCC, and reading what it says."""

import os
import re
import shutil
from pathlib import Path

from eiplgrader import errors
from eiplgrader.languages.sandboxed import compile_failure
from eiplgrader.languages.toolchain import Toolchain, find_program, libraries_beside, probe

_DIAGNOSTIC = re.compile(r"\berror: |^solution\.\w+:\d+: +required from")
_FOLDERS = re.compile(r"^/\S*/(?=[^/\s]+:)")
_CONTEXT = re.compile(r"(In file included| +) from ")
_BREAKDOWN = re.compile(r"internal compiler error|ld returned|No space left|quota exceeded")
_MACHINE_FAULT = re.compile(r"^[^\s:]+: fatal error: ((Killed signal|cannot execute) .*)", re.M)
_MISSING_HEADER = re.compile(r"solution\.\w+:\d+: fatal error: (\S+): No such file or directory")


def find_gcc(name: str, display_name: str, language: str) -> Toolchain:
    """The driver behind any wrapper, such as ccache, and all that it runs and reads."""
    found = find_program(name, missing=errors.missing_compiler(name, display_name))
    report = probe(found, "-v", "-fsyntax-only", "-x", language, os.devnull)
    settings = dict(re.findall(r"^(COLLECT_GCC|\w+_PATH)=(.*)$", report, re.MULTILINE))
    if "COLLECT_GCC" not in settings:
        raise errors.ToolchainError(f"{found} is not GCC, which {display_name} programs need")
    driver = os.path.realpath(shutil.which(settings["COLLECT_GCC"]) or found)
    helpers = [
        find_program(
            probe(driver, f"-print-prog-name={helper}"),
            missing=errors.missing_compiler(helper, display_name),
        )
        for helper in ("as", "ld")
    ]
    searched = [
        *re.findall(r"^ (/\S+)$", report, re.MULTILINE),  # for headers
        *settings.get("COMPILER_PATH", "").split(os.pathsep),
        *settings.get("LIBRARY_PATH", "").split(os.pathsep),
    ]
    libraries = {folder for tool in (driver, *helpers) for folder in libraries_beside(tool)}
    release = probe(driver, "-dumpfullversion", "-dumpversion")
    return Toolchain(
        programs={"main": driver, "as": helpers[0], "ld": helpers[1]},
        version=f"{release} {driver} {Path(driver).stat().st_mtime_ns}",
        readable=tuple(sorted(libraries)),
        compiler_readable=tuple(
            sorted({os.path.realpath(path) for path in (*searched, *helpers) if path})
        ),
    )


def major_version(toolchain: Toolchain) -> int:
    return int(re.split(r"\D", toolchain.version)[0])


def complaint_in(output: str) -> str:
    """A failed compiler's errors, with the program's lines that led to those in a template.

    Raises the final error where the compiler broke down or broke a limit, as it would again.
    """
    if fault := _MACHINE_FAULT.search(output):
        raise errors.GraderFaultError(f"The compiler could not do its work: {fault[1]}")
    lines = [_FOLDERS.sub("", line) for line in output.split("\n") if not _CONTEXT.match(line)]
    found = dict.fromkeys(filter(_DIAGNOSTIC.search, lines))
    if not found or _BREAKDOWN.search(output):
        raise compile_failure("\n".join(lines))
    return "\n".join(found)


def missing_header(output: str) -> str | None:
    found = _MISSING_HEADER.search(output)
    return found[1] if found else None
