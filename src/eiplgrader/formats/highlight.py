"""Code and explanations as HTML, with each phrase in the colour of the lines it describes.

The HTML has classes and no inline style, so it suits a strict content security policy.
`STYLE` styles it, after the colours and type that the report and the server share.
"""

import re
from collections.abc import Sequence
from pathlib import Path

from markupsafe import Markup, escape

from eiplgrader.store.records import Segment

STYLE = "".join(
    Path(__file__).with_name(name).read_text("utf-8") for name in ("theme.css", "highlight.css")
)
COLOURS = 6


def phrase_pieces(text: str, segments: Sequence[Segment]) -> list[tuple[str, int]]:
    """The whole text in pieces, each with its segment's number (from 1), or 0 for none."""
    spans: list[tuple[int, int, int]] = []
    for number, segment in enumerate(segments, 1):
        pattern = r"\s+".join(map(re.escape, segment.phrase.split()))
        # Nearly every phrase is quoted exactly, which spares compiling a pattern.
        start = text.find(segment.phrase) if pattern else -1
        span = (start, start + len(segment.phrase))
        if start >= 0 and _is_free(span, spans):
            spans.append((*span, number))
        elif pattern:
            matches = (match.span() for match in re.finditer(pattern, text, re.IGNORECASE))
            if free := next((each for each in matches if _is_free(each, spans)), None):
                spans.append((*free, number))
    pieces, position = [], 0
    for start, end, number in sorted(spans):
        pieces += [(text[position:start], 0), (text[start:end], number)]
        position = end
    return [piece for piece in [*pieces, (text[position:], 0)] if piece[0]]


def line_numbers(segments: Sequence[Segment]) -> dict[int, int]:
    """Each described line's segment number. The narrowest segment wins a shared line."""
    widest_first = sorted(enumerate(segments, 1), key=lambda each: -len(each[1].lines))
    return {line: number for number, segment in widest_first for line in segment.lines}


def phrases_html(text: str, segments: Sequence[Segment] | None = None) -> Markup:
    return Markup("").join(
        Markup("<mark{}>{}</mark>").format(_marking(number), piece) if number else piece
        for piece, number in phrase_pieces(text, segments or ())
    )


def code_html(code: str, language: str, segments: Sequence[Segment] | None = None) -> Markup:
    """A whole `<pre>` element."""
    numbers = line_numbers(segments or ())
    lines = Markup("").join(
        Markup("<span{}>{}\n</span>").format(_marking(numbers.get(place, 0)), line)
        for place, line in enumerate(_highlighted_lines(code.rstrip(), language), 1)
    )
    return Markup('<pre class="code" tabindex="0"><code>{}</code></pre>').format(lines)


def _is_free(span: tuple[int, int], taken: Sequence[tuple[int, int, int]]) -> bool:
    return all(span[1] <= start or end <= span[0] for start, end, _ in taken)


def _marking(number: int) -> Markup:
    if not number:
        return Markup("")
    return Markup(' class="phrase-{}" data-phrase="{}"').format((number - 1) % COLOURS, number)


def _highlighted_lines(code: str, language: str) -> list[Markup]:
    from pygments import highlight
    from pygments.formatters import HtmlFormatter
    from pygments.lexers import get_lexer_by_name
    from pygments.util import ClassNotFound

    try:
        lexer = get_lexer_by_name(language, stripnl=False)
    except ClassNotFound:  # a plug-in's language
        return [escape(line) for line in code.split("\n")]
    html = highlight(code, lexer, HtmlFormatter(nowrap=True))
    return [Markup(line) for line in html.removesuffix("\n").split("\n")]
