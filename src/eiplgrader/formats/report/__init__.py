"""`report.html`: one file for staff that works offline."""

import base64
import hashlib
from pathlib import Path
from typing import IO

from eiplgrader.formats.highlight import COLOURS, STYLE, code_html
from eiplgrader.formats.report.analysis import REASON_LABELS, ClassAnalysis
from eiplgrader.formats.report.data import DataWriter
from eiplgrader.store import Store

_HERE = Path(__file__).parent
_STYLE = STYLE + (_HERE / "report.css").read_text("utf-8")
_SCRIPT = (_HERE / "report.js").read_text("utf-8")


def _source(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"


# The page carries this itself. A server that has a policy of its own must send this one instead.
CONTENT_SECURITY_POLICY = (
    f"default-src 'none'; style-src {_source(_STYLE)}; script-src {_source(_SCRIPT)}; "
    "base-uri 'none'; form-action 'none'"
)


def write_report(store: Store, file: IO[str]) -> None:
    """The answers are streamed out first, so one pass gives both them and their summary."""
    from jinja2 import Environment, FileSystemLoader, StrictUndefined

    pages = Environment(
        loader=FileSystemLoader(_HERE),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    name = store.folder.resolve().name if store.folder else ""
    head = pages.get_template("head.html")
    file.write(head.render(name=name, policy=CONTENT_SECURITY_POLICY, style=_STYLE))

    analysis = ClassAnalysis(store.questions())
    with DataWriter(file) as data:
        for grade in store.grades():
            data.add(grade, analysis.add(grade))

    file.writelines(
        pages.get_template("body.html").generate(
            name=name,
            analysis=analysis,
            labels=REASON_LABELS,
            colours=COLOURS,
            code_html=code_html,
            script=_SCRIPT,
        )
    )
