"""Finding GHC, and building the harness with it once."""

import ast
import json
import re
from dataclasses import dataclass
from pathlib import Path

from eiplgrader import cache, errors
from eiplgrader.languages.toolchain import Toolchain, find_program, libraries_beside, probe

_HARNESS = Path(__file__).with_name("harness")
# A program may import those of these that are installed. The host holds their code.
_PACKAGES = """base array bytestring containers deepseq directory filepath mtl parsec process stm
    text time transformers unix hashable random split unordered-containers vector"""
# A name that is not in scope comes from the first of these modules to have it.
_STANDARD_MODULES = """Data.List Data.Char Data.Maybe Data.Ord Data.Function Control.Monad Data.Bits
    Data.Either Data.Tuple Data.Foldable Data.Int Data.Word Data.Ratio Data.Functor Data.Monoid
    Control.Applicative Data.Bifunctor Control.Arrow Data.Bool Data.Array Data.IORef Data.STRef
    Control.Monad.ST Text.Printf Numeric Numeric.Natural Data.Complex Data.Fixed Debug.Trace
    Control.Exception"""
_FEW_NAMES = {
    "Data.Map": ["Map"],
    "Data.Set": ["Set"],
    "Data.IntMap": ["IntMap"],
    "Data.IntSet": ["IntSet"],
    "Data.Sequence": ["Seq"],
    "Data.Text": ["Text"],
    "Text.Read": ["readMaybe", "readEither"],
}
_OWN_PACKAGES_ONLY = ("-package-env", "-", "-no-user-package-db", "-hide-all-packages")
# No timer thread, and a full stack or heap is an exception before the sandbox's limit is met.
_HOST_OPTIONS = "-V0 -K400m -M700m -A2m --install-signal-handlers=no"


@dataclass(frozen=True)
class Ghc(Toolchain):
    library_folder: str = ""
    packages: tuple[str, ...] = ()

    @property
    def package_flags(self) -> list[str]:
        return [*_OWN_PACKAGES_ONLY, *(f"-package={name}" for name in self.packages)]


def find_ghc() -> Ghc:
    missing = errors.missing_compiler("ghc", "Haskell")
    wrapper = find_program("ghc", missing=missing)
    facts = dict(ast.literal_eval(probe(wrapper, "--info")))
    library, database = Path(facts["LibDir"]), Path(facts["Global Package DB"]).resolve()
    release = facts["Project version"]
    # What is on PATH is a script. The real programs lie in or, since 9.4, beside the libraries.
    places = [
        folder / name
        for folder in (library / "bin", library.parent / "bin")
        for name in (f"ghc-{release}", "ghc")
    ]
    real = next((place for place in places if place.is_file()), None)
    if real is None:
        raise errors.ToolchainError(f"GHC's own program is not in or beside {library}")
    c_compiler = facts["C compiler command"]
    assembler = find_program(
        f"{Path(wrapper).parent}/{c_compiler}",
        c_compiler,
        missing=errors.missing_compiler(Path(c_compiler).name, "Haskell"),
    )
    prefix = Path(assembler).resolve().parent.parent
    installed = sorted(file.stem for file in database.glob("*.conf"))
    names = {re.split(r"-\d", package)[0] for package in installed}
    programs = {
        "main": str(real),
        "wrapper": wrapper,
        "ghc-pkg": str(real.with_name(real.name.replace("ghc", "ghc-pkg"))),
        "assembler": assembler,
    }
    return Ghc(
        programs,
        version=f"{real} {release} {real.stat().st_mtime_ns} {cache.digest(*installed)}",
        readable=libraries_beside(wrapper),
        compiler_readable=(
            *map(str, (library, real.parent, database)),
            *(str(folder) for folder in prefix.glob("*-linux-*")),
            *(str(prefix / name) for name in ("bin", "lib", "libexec", "include")),
        ),
        library_folder=str(library),
        packages=tuple(name for name in _PACKAGES.split() if name in names),
    )


def harness_folder(ghc: Ghc) -> Path:
    """Holds `host`, the package database `db`, and `names.json`."""
    sources = [file.read_text("utf-8") for file in (*sorted(_HARNESS.rglob("*.*")), Path(__file__))]
    return cache.product("haskell", [ghc.version, *sources], lambda folder: _build(ghc, folder))


def _build(ghc: Ghc, folder: Path) -> None:
    def run(*options: str) -> str:
        return probe(ghc.programs["wrapper"], "-v0", *ghc.package_flags, *options, folder=folder)

    # Programs are compiled the way that GHCi itself was, so both kinds of interface are needed.
    unit = ("-this-unit-id", "eiplgrader", f"-i{_HARNESS}", "-outputdir", "lib")
    run("--make", "-O0", "-dynamic-too", *unit, "Eiplgrader.Entry")
    (folder / "db").mkdir()
    (folder / "db/eiplgrader.conf").write_bytes((_HARNESS / "eiplgrader.conf").read_bytes())
    probe(
        ghc.programs["ghc-pkg"],
        *("recache", "--global-package-db", f"{ghc.library_folder}/package.conf.d"),
        *("--package-db", str(folder / "db")),
    )
    package = ("-package-db", "db", "-package", "eiplgrader")
    run("-c", *package, str(_HARNESS / "Host.hs"), "-outputdir", "lib")
    # A static host starts three times as fast. It keeps and exports every library function.
    run(
        *map(str, folder.glob("lib/**/*.o")),
        *("-o", "host", "-rdynamic", "-fwhole-archive-hs-libs", "-fkeep-cafs", "-optl-s"),
        *("-rtsopts=ignoreAll", f"-with-rtsopts={_HOST_OPTIONS}"),
    )
    listing = [f':complete repl 1000 "{module}."' for module in _STANDARD_MODULES.split()]
    imports = [f"import qualified {module}" for module in _STANDARD_MODULES.split()]
    said = run("-ignore-dot-ghci", *(word for line in imports + listing for word in ("-e", line)))
    homes = {name: module for module, names in _FEW_NAMES.items() for name in names}
    for module, name in re.findall(r'^"((?:[A-Z]\w*\.)+)(.+)"$', said, re.MULTILINE):
        homes.setdefault(name.replace("\\\\", "\\"), module.rstrip("."))
    known = {"homes": homes, "extensions": run("--supported-extensions").split()}
    (folder / "names.json").write_text(json.dumps(known))
