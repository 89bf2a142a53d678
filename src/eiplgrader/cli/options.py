"""Options that several commands share, and the grader that they describe."""

import argparse
from typing import TYPE_CHECKING

from eiplgrader.errors import ConfigurationError

if TYPE_CHECKING:
    from eiplgrader.grading.grader import Grader
    from eiplgrader.store import Store

MAX_CONCURRENCY = 1024


def add_runner_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("where code runs")
    group.add_argument("--broker", metavar="URL", help="send programs to workers through Redis")
    group.add_argument(
        "--no-sandbox",
        dest="sandbox",
        action="store_false",
        help="run generated code unconfined, with access to your files and network",
    )


def add_grader_options(parser: argparse.ArgumentParser, *, several_models: bool = False) -> None:
    group = parser.add_argument_group("the model")
    group.add_argument(
        "--model",
        metavar="PROVIDER/NAME",
        action="append" if several_models else "store",
        help="default: $EIPLGRADER_MODEL, or else the embedded model"
        + ("; repeat it to compare models" if several_models else ""),
    )
    group.add_argument("--base-url", metavar="URL", help="the address of the model's server")
    group.add_argument(
        "--concurrency", metavar="N", type=_concurrency, help="most model calls at a time"
    )
    add_runner_options(parser)


def open_grader(
    args: argparse.Namespace, store: "Store | None" = None, *, model: str | None = None
) -> "Grader":
    """With no store, nothing is kept on disk. `model` picks one of several."""
    from eiplgrader.grading.grader import Grader

    if store and not (model or args.model):
        _refuse_unasked_regrading(store)
    return Grader.open(
        model=model or args.model,
        base_url=args.base_url,
        concurrency=args.concurrency,
        broker=args.broker,
        sandbox=args.sandbox,
        store=store,
    )


def _refuse_unasked_regrading(store: "Store") -> None:
    """A forgotten --model must not replace a class's grades with the embedded model's."""
    from eiplgrader.models import open_model
    from eiplgrader.models.settings import read_setting

    used = {question.model for question in store.questions().values()}
    if used and not read_setting("EIPLGRADER_MODEL"):
        with open_model() as embedded:
            if embedded.name not in used:
                raise ConfigurationError(
                    f"The last run into {store.folder} used {min(used)}. Name it with --model, or "
                    "give `--model local` to grade every answer again with the embedded model."
                )


def _concurrency(text: str) -> int:
    if not text.isdecimal() or not 1 <= int(text) <= MAX_CONCURRENCY:
        raise argparse.ArgumentTypeError(f"give a whole number from 1 to {MAX_CONCURRENCY}")
    return int(text)
