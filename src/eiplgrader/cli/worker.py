"""Run programs in this machine's sandbox for `grade --broker` or `serve --broker` elsewhere."""

import argparse
import logging

from eiplgrader.cli.terminal import warn
from eiplgrader.errors import InvalidValueError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--broker", metavar="URL", required=True, help="the Redis server")
    parser.add_argument(
        "--language",
        action="append",
        default=[],
        help="serve only this one; may be repeated (default: all whose tools are installed)",
    )
    parser.add_argument(
        "--slots", metavar="N", type=int, help="programs at a time (default: four a core)"
    )


def run(args: argparse.Namespace) -> int:
    from eiplgrader.runners.cluster.worker import Worker

    if args.slots is not None and args.slots < 1:
        raise InvalidValueError("--slots must be 1 or more")
    worker = Worker(args.broker, args.language, args.slots)
    # Celery's tracebacks on a lost connection help nobody; the worker says what happened.
    logging.getLogger("celery").setLevel(logging.INFO if args.debug else logging.CRITICAL)
    warn(f"Serving {', '.join(worker.fingerprints)} on {worker.broker.name}")
    worker.serve()
    return 0
