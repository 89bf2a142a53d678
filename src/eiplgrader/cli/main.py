"""The `eiplgrader` command: picks a subcommand, and turns errors into exit statuses."""

import argparse
import io
import os
import signal
import sys
from collections.abc import Sequence
from importlib import import_module

from eiplgrader.cli.terminal import warn
from eiplgrader.errors import ConfigurationError, EiplGraderError

# Each is a module here, with `add_arguments(parser)` and `run(args) -> int`.
COMMANDS = {
    "grade": "grade a class's answers",
    "try": "grade one answer, and show how",
    "doctor": "test the sandbox and each language on this machine",
    "check": "find faults in questions before students see them",
    "evaluate": "measure agreement with labelled answers",
    "init": "start a course from the starter questions",
    "export": "write a gradebook file for a course system",
    "override": "settle a review or an appeal",
    "show": "print all that lies behind one grade",
    "forget": "erase one student's data",
    "bundle": "make a PrairieLearn question or a Gradescope autograder",
    "serve": "run the pages for students and staff, and the API",
    "links": "make or revoke students' personal links",
    "worker": "run tests for a coordinator on another machine",
}


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version

        print(f"eiplgrader {version('eiplgrader')}")
        parser.exit()


def build_parser(chosen: str | None) -> argparse.ArgumentParser:
    """Only the chosen command is imported, which keeps start-up instant."""
    parser = argparse.ArgumentParser(
        prog="eiplgrader", description='Grade "Explain in Plain Language" questions.'
    )
    parser.add_argument("--version", action=_Version, nargs=0, help="print the version")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary)
        if name == chosen:
            module = import_module(f"eiplgrader.cli.{name}")
            command.description = module.__doc__
            module.add_arguments(command)
            command.add_argument("--debug", action="store_true", help="log details and tracebacks")
            command.set_defaults(run=module.run)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv) or ["--help"]
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    args = build_parser(words[0]).parse_args(words)
    _start_logging(args.debug)
    try:
        status: int = args.run(args)
        sys.stdout.flush()
    except KeyboardInterrupt:
        resumes = words[0] in ("grade", "evaluate") and args.out
        warn("Stopped. The same command carries on from here." if resumes else "Stopped.")
        return 128 + signal.SIGINT
    except BrokenPipeError:
        # The reader, such as `head`, has all it wants; Python's own last flush must not fail.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except Exception as error:
        if args.debug:
            raise
        if not isinstance(error, EiplGraderError | OSError):
            warn(f"eiplgrader: internal error: {error!r}. Add --debug for the traceback.")
            return 1
        warn(f"eiplgrader: {_describe(error)}")
        return 2 if isinstance(error, ConfigurationError | OSError) else 1
    return status


def _describe(error: Exception) -> str:
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename2 or error.filename}: {error.strerror}"
    return str(error)


def _start_logging(debug: bool) -> None:
    import logging

    class TerminalHandler(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            warn(self.format(record) if debug else record.getMessage())

    # Ours only: at this level an SDK would log requests, with their headers.
    logger = logging.getLogger("eiplgrader")
    logger.handlers = [TerminalHandler()]
    logger.setLevel(logging.DEBUG if debug else logging.WARNING)
