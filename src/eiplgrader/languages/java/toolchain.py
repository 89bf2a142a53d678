"""Finding the JDK, and what is built from it once: the harness and two class-data archives."""

import os
import zipfile
from base64 import b64decode
from dataclasses import dataclass, replace
from pathlib import Path

from eiplgrader import cache, errors
from eiplgrader.languages.sandboxed import SandboxedExecutor
from eiplgrader.languages.toolchain import Toolchain, find_program, probe
from eiplgrader.sandbox.process import Process, ProcessEndedError
from eiplgrader.values import tokens

OLDEST_VERSION = 17
_SOURCES = Path(__file__).with_name("harness")
_REHEARSAL = _SOURCES / "Rehearsal.java"
_BUILD_SECONDS = 120
_OPTIONS = (
    *("-XX:TieredStopAtLevel=1", "-XX:-UsePerfData", "-Xlog:disable"),
    *("-XX:ActiveProcessorCount=2", "-XX:-UseContainerSupport"),  # the same on every machine
    *("-Xms32m", "-Xmx640m", "-Dfile.encoding=UTF-8", "-Djava.awt.headless=true"),
    *("-Duser.language=en", "-Duser.country=US"),
)
_OWN_OPTIONS = {
    "Compiler": ("-XX:+UseSerialGC", "-Xss16m"),
    "Harness": ("-XX:+UseG1GC",),  # with G1 alone, JDK 17 maps its start-up objects ready-made
}


@dataclass(frozen=True)
class StandardNames:
    base_packages: frozenset[str]
    classes: dict[str, str]  # full names by simple name


def find_jdk() -> Toolchain:
    javac = find_program("javac", missing=errors.missing_compiler("javac", "Java"))
    home = Path(javac).resolve().parents[1]
    if not (home / "lib" / "modules").exists():  # a shim
        settings = probe(javac, "-J-XshowSettings:properties", "-J-version")
        home = Path(settings.partition("java.home = ")[2].partition("\n")[0])
    try:
        release = (home / "release").read_text(encoding="utf-8")
        major = int(release.partition('JAVA_VERSION="')[2].replace('"', ".").split(".")[0][:2])
        version = f"{home} {release} {(home / 'lib' / 'modules').stat().st_mtime_ns}"
    except (OSError, ValueError):
        major, version = 0, ""
    if major < OLDEST_VERSION:
        raise errors.ToolchainError(f"{javac} is too old: install JDK {OLDEST_VERSION} or newer")
    # Without /dev/random, SecureRandom spends seconds on a seed of its own.
    # Debian keeps the settings under /etc, and conda the shared libraries in the folder above.
    settings_files = [home / "lib" / "jvm.cfg", *(home / "conf").rglob("*")]
    readable = [home, Path("/dev/random"), *(file for file in settings_files if file.is_symlink())]
    readable += [home.parent] if home.parent.name == "lib" else []
    programs = {name: str(home / "bin" / name) for name in ("java", "javac")}
    return Toolchain(programs, version, tuple(map(os.path.realpath, readable)))


def java_argv(jdk: Toolchain, folder: Path, main: str, *options: str) -> tuple[str, ...]:
    """The command for Compiler or Harness. Without its archive, a JVM is only slower to start."""
    options = options or (f"-XX:SharedArchiveFile={folder / main}.jsa",)
    path = ("-cp", str(folder / "harness.jar"), f"eiplgrader.{main}")
    return (jdk.programs["java"], *_OPTIONS, *_OWN_OPTIONS.get(main, ()), *options, *path)


def read_standard_names(folder: Path) -> StandardNames:
    packages, *classes = (folder / "names.txt").read_text(encoding="utf-8").splitlines()
    by_simple_name = {name.rpartition(".")[2]: name for name in reversed(classes)}
    return StandardNames(frozenset(packages.split()), by_simple_name)


class Harness:
    def __init__(self, executor: SandboxedExecutor) -> None:
        self._executor, self._jdk = executor, executor.toolchain
        self._sources = sorted(_SOURCES.glob("*.java"))
        sources = map(Path.read_bytes, self._sources)
        self._key = cache.digest(self._jdk.version, _OPTIONS, _OWN_OPTIONS, *sources)

    def folder(self) -> Path:
        return cache.product("java", [self._key], self._build)

    def _build(self, folder: Path) -> None:
        from concurrent.futures import ThreadPoolExecutor

        self._build_jar(folder)
        source = _REHEARSAL.read_text(encoding="utf-8")
        with ThreadPoolExecutor() as pool:
            names = pool.submit(self._run, folder, "StandardNames", "-Xshare:auto")
            answer = self._rehearse(folder, "Compiler", tokens.encode([source, True]))
            dumped = pool.submit(self._archive, folder, "Compiler")
            call = [False, None, [[1, 2], {"a": 1.5}, [0.5]]]
            request = tokens.encode(["rehearse", "", []]) + tokens.encode([call])
            self._rehearse(folder, "Harness", b64decode(answer.partition(b" ")[2]) + request)
            self._archive(folder, "Harness")
            (folder / "names.txt").write_text(names.result(), encoding="utf-8")
            dumped.result()

    def _build_jar(self, folder: Path) -> None:
        sources = [str(source) for source in self._sources if source != _REHEARSAL]
        options = [f"-J{option}" for option in _OPTIONS]
        options += ["-XDstringConcat=inline", "-proc:none", "-encoding", "UTF-8", "-d", "."]
        probe(self._jdk.programs["javac"], *options, *sources, environment={}, folder=folder)
        with zipfile.ZipFile(folder / "harness.jar", "w") as jar:  # only a jar can be archived
            for file in folder.glob("eiplgrader/*.class"):
                jar.write(file, file.relative_to(folder))
                file.unlink()

    def _rehearse(self, folder: Path, main: str, request: bytes) -> bytes:
        """List the classes that a typical run loads. Gives the run's first line."""
        argv = java_argv(self._jdk, folder, main, f"-XX:DumpLoadedClassList={main}.list")
        command = self._executor.compiler_command(*argv, folder=folder)
        try:
            with Process(replace(command, confined=False)) as process:
                process.send(request, last=True)
                line = process.read_line(_BUILD_SECONDS)
                process.wait(_BUILD_SECONDS)
        except (ProcessEndedError, errors.TestingError) as error:
            raise errors.ToolchainError(f"java does not work: {error}") from error
        return line

    def _archive(self, folder: Path, main: str) -> None:
        listed = (f"-XX:SharedClassListFile={main}.list", f"-XX:SharedArchiveFile={main}.jsa")
        self._run(folder, main, "-Xshare:dump", *listed)

    def _run(self, folder: Path, main: str, *options: str) -> str:
        argv = java_argv(self._jdk, folder, main, *options)
        return probe(*argv, environment={"LANG": "C.UTF-8"}, folder=folder)
