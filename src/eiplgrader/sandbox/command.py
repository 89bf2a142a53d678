"""What to run, what it may touch, and its limits."""

from dataclasses import dataclass

MIB = 2**20


@dataclass(frozen=True)
class Limits:
    """Each holds for the command and all that it starts, together. Time is given call by call."""

    memory_bytes: int = 1024 * MIB
    stack_bytes: int = 8 * MIB
    threads: int = 64
    processes: int = 1
    disk_bytes: int = 0
    output_bytes: int = 64 * MIB  # a result, or what is printed on the way to it
    open_files: int = 128


PROGRAM_LIMITS = Limits()
COMPILER_LIMITS = Limits(
    memory_bytes=2048 * MIB,
    stack_bytes=64 * MIB,
    threads=512,
    processes=32,
    disk_bytes=512 * MIB,
    open_files=1024,
)


@dataclass(frozen=True)
class Command:
    """A program, or with `compiler` a build tool.

    Either reads its input on descriptor 0 and may write lines of results on descriptor 3. A
    program's standard output is thrown away; it cannot start processes or write files. A compiler's
    is kept with its standard error; it can start processes and write in `folder`.
    """

    argv: tuple[str, ...]  # the first is an absolute path
    readable: tuple[str, ...] = ()  # beside `folder`, the executable and the system's libraries
    folder: str | None = None
    environment: tuple[tuple[str, str], ...] = ()
    limits: Limits = PROGRAM_LIMITS
    compiler: bool = False
    confined: bool = True
    # argv[0] is the folder of a Python package, whose main() runs in a fork of a clean Python.
    python_package: bool = False
