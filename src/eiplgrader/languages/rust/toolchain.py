"""Finding rustc and a linker, and building the harness with them once."""

from dataclasses import dataclass
from pathlib import Path

from eiplgrader import cache, errors
from eiplgrader.languages.toolchain import Toolchain, find_program, libraries_beside, probe

_HARNESS = Path(__file__).with_name("harness")
# As in a debug build, overflow panics. Only unoptimised crates share their generic instances.
FLAGS = ("-Copt-level=0", "-Cprefer-dynamic", "-Cembed-bitcode=no", "-Awarnings")


@dataclass(frozen=True)
class Rustc(Toolchain):
    sysroot: str = ""
    builtins: str = ""  # arithmetic routines, which the standard library does not export


def find_rustc() -> Rustc:
    shim = find_program("rustc", missing=errors.missing_compiler("rustc", "Rust"))
    sysroot, libraries = probe(shim, "--print=sysroot", "--print=target-libdir").splitlines()
    rustc = (Path(sysroot) / "bin/rustc").resolve()
    builtins = next(Path(libraries).glob("libcompiler_builtins-*.rlib"), None)
    if builtins is None or not rustc.exists():
        raise errors.ToolchainError(f"Rust's standard library or compiler is not in {sysroot}")
    linker = Path(find_program("ld.gold", "ld", missing=errors.missing_compiler("ld", "Rust")))
    # Debian keeps the shared standard library elsewhere, and links to it.
    shared = {str(file.resolve().parent) for file in Path(libraries).glob("libstd-*.so")}
    if not shared:
        raise errors.ToolchainError(f"Rust's shared standard library is not in {libraries}")
    return Rustc(
        {"main": str(rustc), "linker": str(linker.resolve())},
        version=f"{rustc} {rustc.stat().st_mtime_ns} {builtins.name}",
        readable=tuple(shared),
        compiler_readable=(f"{sysroot}/lib", *libraries_beside(str(linker))),
        sysroot=sysroot,
        builtins=str(builtins),
    )


def harness_folder(rustc: Rustc) -> Path:
    """Holds `libeiplgrader.so` and `host`."""
    sources = [file.read_bytes() for file in (*sorted(_HARNESS.iterdir()), Path(__file__))]
    return cache.product("rust", [rustc.version, *sources], lambda folder: _build(rustc, folder))


def _build(rustc: Rustc, folder: Path) -> None:
    def run(source: str, *options: str) -> None:
        paths = (f"-Clink-arg=-Wl,-rpath,{path}" for path in ("$ORIGIN", *rustc.readable))
        common = (rustc.programs["main"], "--edition=2021", *FLAGS, *paths)
        probe(*common, str(_HARNESS / source), *options, folder=folder)

    # Binding its own symbols now spares each program's start thousands of look-ups.
    run("lib.rs", "--crate-type=dylib", "--crate-name=eiplgrader", "-Clink-arg=-Wl,-Bsymbolic")
    # Programs are linked against nothing, so the host brings the maths library for them.
    run("host.rs", "--extern=eiplgrader=libeiplgrader.so", "-Clink-args=-Wl,--no-as-needed -lm")
