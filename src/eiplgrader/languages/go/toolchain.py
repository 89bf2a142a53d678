"""Finding Go's compiler and linker, and the compiled packages that they are given."""

import json
import os
import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import cache as remembered
from pathlib import Path
from tempfile import TemporaryDirectory

from eiplgrader import cache, errors
from eiplgrader.languages.toolchain import Toolchain, find_program, probe

HARNESS = Path(__file__).with_name("harness")
OLDEST_VERSION = 19
# These are built at once, and may be used without an import. The rest of the standard library
# takes far longer, and waits until a program asks for it.
COMMON_PACKAGES = """
    bufio bytes cmp constraints container/heap container/list container/ring crypto/md5
    crypto/sha256 encoding/base64 encoding/binary encoding/hex encoding/json errors fmt io iter log
    maps math math/big math/bits math/cmplx math/rand os os/exec reflect regexp runtime slices sort
    strconv strings sync sync/atomic syscall time unicode unicode/utf16 unicode/utf8 unsafe
""".split()  # noqa: SIM905 - as a list it would take a line for each
_BACKPORTS = ("cmp", "slices", "maps", "constraints")
_BUILD_SECONDS = 1800
_SETTINGS = {"CGO_ENABLED": "0", "GOENV": "off", "GOPROXY": "off", "GOTOOLCHAIN": "local"}


@dataclass(frozen=True)
class Library:
    folder: Path
    packages: frozenset[str]
    import_config: bytes


def find_go() -> Toolchain:
    go = find_program("go", missing=errors.missing_compiler("go", "Go"))
    names = ("GOROOT", "GOTOOLDIR", "GOVERSION")
    answer = probe(go, "env", "-json", *names, environment={**os.environ, **_SETTINGS})
    root, tools, version = map(json.loads(answer).get, names)
    if minor_version(version) < OLDEST_VERSION:
        raise errors.ToolchainError(f"{version} is too old: install Go 1.{OLDEST_VERSION} or newer")
    own = Path(root, "bin", "go")
    programs = {"go": own if own.exists() else Path(go), "root": Path(root)}
    programs |= {name: Path(tools, name) for name in ("compile", "link")}
    return Toolchain(
        {name: str(path.resolve()) for name, path in programs.items()},
        f"{version} {root} {programs['compile'].stat().st_mtime_ns}",
        compiler_readable=(os.path.realpath(f"{root}/pkg"),),
        environment={"GOMAXPROCS": "2", "GOTRACEBACK": "none"},
    )


def minor_version(version: str) -> int:
    found = re.search(r"go1\.(\d+)", version)
    return int(found[1]) if found else 0


def library_for(go: Toolchain, imports: Collection[str]) -> Library:
    """The common packages, unless the program imports other standard ones."""
    common = _library(go, COMMON_PACKAGES)
    others = (path for path in imports if path not in common.packages)
    return _library(go, ["std"]) if any(is_standard(go, path) for path in others) else common


def is_standard(go: Toolchain, path: str) -> bool:
    private = {"internal", "vendor", "cmd", "testdata"}
    if not re.fullmatch(r"\w{1,30}(/\w{1,30}){0,4}", path) or private & {*path.split("/")}:
        return False
    return any(Path(go.programs["root"], "src", path).glob("*.go"))


def _library(go: Toolchain, patterns: list[str]) -> Library:
    key = [go.version, patterns, _harness_digest()]
    return _read(cache.product("go", key, lambda folder: _build(go, patterns, folder)))


@remembered
def _harness_digest() -> str:
    return cache.digest(*map(Path.read_bytes, sorted(HARNESS.rglob("*.go"))))


@remembered
def _read(folder: Path) -> Library:
    config = (folder / "importcfg").read_text(encoding="utf-8")
    packages = (line.split()[1].partition("=")[0] for line in config.splitlines())
    return Library(folder, frozenset(packages) | {"unsafe"}, config.encode())


def _build(go: Toolchain, patterns: list[str], folder: Path) -> None:
    archives = _standard_archives(
        go, [p for p in patterns if p == "std" or is_standard(go, p)], folder
    )
    own = {name: HARNESS / "backports" / name for name in _BACKPORTS if name not in archives}
    for name, sources in (own | {"eiplgrader/serve": HARNESS / "serve"}).items():
        _write_config(archives, folder)
        archives[name] = folder / f"{sources.name}.a"
        options = ["-p", name, "-importcfg", "importcfg", "-dwarf=false", "-trimpath", str(HARNESS)]
        options += ["-pack", "-o", archives[name].name, *map(str, sources.glob("*.go"))]
        probe(go.programs["compile"], *options, environment={}, folder=folder)
    _write_config(archives, folder)


def _standard_archives(go: Toolchain, patterns: list[str], folder: Path) -> dict[str, Path]:
    archives = {}
    with TemporaryDirectory(dir=folder) as home:
        settings = {"HOME": home, "GOCACHE": home, "GOROOT": go.programs["root"], **_SETTINGS}
        form = "{{if .Export}}{{.ImportPath}} {{.Export}}{{end}}"
        # Debugging data slows each link. For the rare packages, those that come with Go will do.
        lean = [] if patterns == ["std"] else ["-gcflags=all=-dwarf=false"]
        argv = (go.programs["go"], "list", "-export", "-deps", *lean, "-f", form, *patterns)
        listing = probe(*argv, environment=settings, folder=Path(home), seconds=_BUILD_SECONDS)
        for index, line in enumerate(listing.splitlines()):
            name, _, file = line.partition(" ")
            built = file.startswith(home)
            archives[name] = Path(file).rename(folder / f"{index}.a") if built else Path(file)
    return archives


def _write_config(archives: dict[str, Path], folder: Path) -> None:
    lines = (f"packagefile {name}={file}\n" for name, file in archives.items())
    (folder / "importcfg").write_text("".join(lines), encoding="utf-8")
