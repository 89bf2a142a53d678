"""Run a small program in each language, confined, and say how to mend what does not work.

Exits with 1 if the sandbox, Python, a language that you name, or a plug-in is broken.
"""

import argparse
import time
from typing import TYPE_CHECKING

from eiplgrader.cli.options import add_runner_options
from eiplgrader.cli.terminal import say
from eiplgrader.errors import ConfigurationError, EiplGraderError, SandboxUnavailableError

if TYPE_CHECKING:
    from eiplgrader.languages import LanguageAdapter
    from eiplgrader.runners import Runner

_ADDITION = {
    "parameters": {"a": 2, "b": 3},
    "parameter_types": {"a": "int", "b": "int"},
    "expected": 5,
    "expected_type": "int",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("languages", metavar="LANGUAGE", nargs="*", help="default: all")
    add_runner_options(parser)


def run(args: argparse.Namespace) -> int:
    from eiplgrader.languages import language_registry
    from eiplgrader.runners import open_runner

    try:
        runner = open_runner(args.broker, args.sandbox)
    except SandboxUnavailableError as error:
        _report("sandbox", "FAILED", error)
        return 1
    where = "on the workers" if args.broker else "Landlock, seccomp and resource limits"
    _report("sandbox", *(("on", where) if args.sandbox else ("OFF", "code runs unconfined")))
    healthy = True
    for name in args.languages or language_registry.installed_names():
        try:
            adapter = language_registry.get_adapter(name)
        except ValueError:
            raise
        except ConfigurationError as error:
            _report(name, "BROKEN", f"{error}\nUpgrade or uninstall the package that provides it.")
            healthy = False
        else:
            needed = bool(args.languages) or name == "python"
            healthy &= _self_test(name, adapter, runner) or not needed
    return 0 if _providers_load() and healthy else 1


def _self_test(name: str, adapter: "LanguageAdapter", runner: "Runner") -> bool:
    from eiplgrader.grading.cases import describe_result, run_cases

    config, started = adapter.get_config(), time.monotonic()
    if not config.self_test:
        _report(name, "untested", "its plug-in has no self-test")
        return True
    try:
        case = adapter.read_case(_ADDITION)
        result = describe_result(case, *run_cases(runner, name, config.self_test, [case]))
    except EiplGraderError as error:
        fault = str(error)
    else:
        if result.passed:
            _report(name, "ok", f"{time.monotonic() - started:.2f} s")
            return True
        fault = result.error or f"{result.call} gave {result.actual}, not {result.expected}"
    _report(name, "FAILED", f"{fault}\n{config.install_hint}".strip())
    return False


def _providers_load() -> bool:
    from eiplgrader.models import providers

    working = []
    for name in providers.names():
        try:
            providers.get(name)
            working.append(name)
        except ConfigurationError as error:
            _report(name, "BROKEN", error)
    _report("providers", "loaded", ", ".join(working))
    return working == providers.names()


def _report(subject: str, state: str, details: object) -> None:
    head = f"{subject:<12} {state:<9}"
    say(head + str(details).replace("\n", "\n" + " " * len(head)))
