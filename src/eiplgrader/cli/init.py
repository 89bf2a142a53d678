"""Start a course: copy the starter questions and a few sample responses into a folder."""

import argparse
import csv
import io
import shlex
from pathlib import Path

from eiplgrader.cli.terminal import say

BANK = Path(__file__).parents[1] / "bank"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "folder", metavar="DIR", type=Path, nargs="?", default=Path(), help="default: this folder"
    )
    parser.add_argument(
        "--language",
        metavar="NAME",
        action="append",
        help="copy only this language's questions; repeatable",
    )


def run(args: argparse.Namespace) -> int:
    from eiplgrader.errors import ConfigurationError
    from eiplgrader.languages import language_registry

    def questions_in(name: str) -> list[Path]:
        config = language_registry.get_adapter(name).get_config()
        if files := sorted((BANK / "questions").glob(f"{config.name}_*.yaml")):
            return files
        raise ConfigurationError(f"There are no starter questions in {config.display_name}.")

    chosen = [file for name in args.language or () for file in questions_in(name)]
    questions, responses = args.folder / "questions", args.folder / "responses.csv"
    files = {
        questions / file.name: file.read_bytes()
        for file in chosen or sorted((BANK / "questions").glob("*.yaml"))
    }
    # By default the samples answer Python questions alone, which need no compiler.
    files[responses] = _responses({file.stem for file in chosen or questions_in("python")})
    questions.mkdir(parents=True, exist_ok=True)
    kept = [path for path, content in files.items() if not _create(path, content)]
    for path in kept:
        say(f"Left as it was: {path}")
    say(f"Files written to {args.folder}: {len(files) - len(kept)}.\n\nNext:")
    first = str(questions / (chosen or questions_in("python"))[0].name)
    for words in (
        ["try", first, "what you think the function does"],
        ["grade", str(questions), str(responses), "--out", str(args.folder / "graded")],
        ["check", str(questions), "--no-model"],
    ):
        say(f"  eiplgrader {shlex.join(words)}")
    return 0


def _responses(questions: set[str]) -> bytes:
    with (BANK / "responses.csv").open(encoding="utf-8", newline="") as file:
        header, *rows = csv.reader(file)
    table = io.StringIO()
    csv.writer(table).writerows([header, *(row for row in rows if row[1] in questions)])
    return table.getvalue().encode("utf-8-sig")  # Excel needs the mark to read UTF-8


def _create(path: Path, content: bytes) -> bool:
    """False if something has that name already."""
    try:
        with path.open("xb") as file:
            file.write(content)
    except FileExistsError:
        return False
    return True
