"""Turn the HTML of a rich-text answer box into the text that the student saw."""

import re
from html.parser import HTMLParser

_BLOCKS = "p|div|br|hr|ul|ol|li|pre|blockquote|h[1-6]|table|thead|tbody|tr"
_INLINE = "span|a|b|i|u|s|em|strong|code|tt|kbd|mark|font|sub|sup|img|td|th|link|script|style"
# Only `data-` attributes may lack a value, or `a<b and c>d` would be a tag.
_ATTRIBUTE = r"""\s+(?:[\w:-]+=(?:"[^"]*"|'[^']*'|[^\s"'<>]+)|data-[\w-]+)"""
_TAG = rf"/?(?:{_BLOCKS}|{_INLINE})(?:{_ATTRIBUTE})*\s*/?>"
_WRAPPED = re.compile(rf"\s*<(?:{_BLOCKS}|span|link)(?:{_ATTRIBUTE})*\s*/?>", re.IGNORECASE)
# As in `a<b` and `List<int>`, which some exports leave unescaped.
_NOT_A_TAG = re.compile(rf"<(?!{_TAG})", re.IGNORECASE)
_BLOCK = re.compile(_BLOCKS)


def looks_like_html(answer: str) -> bool:
    """Editors wrap the whole answer. A student who only mentions a tag does not."""
    return bool(_WRAPPED.match(answer)) and answer.rstrip().endswith(">")


def html_to_text(html: str) -> str:
    reader = _TextReader()
    uncommented = re.sub(r"<!--[^<>]*-->", "", html)
    # An ampersand with no semicolon after it is the student's, as in `a&not_b`.
    reader.feed(re.sub(r"&(?!#?\w{1,32};)", "&amp;", _NOT_A_TAG.sub("&lt;", uncommented)))
    reader.close()
    lines = "".join(reader.pieces).replace("\xa0", " ").split("\n")
    return "\n".join(line.rstrip() for line in lines if line.strip()).strip()


class _TextReader(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[str] = []
        self._unseen = False

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._unseen = tag in ("script", "style")
        if tag == "img":  # Canvas draws an equation as an image, and keeps its LaTeX
            described = dict(attrs)
            text = described.get("data-equation-content") or described.get("alt") or "[image]"
            self.pieces.append(text)
        elif _BLOCK.fullmatch(tag):
            self.pieces.append("\n")
        else:
            self.pieces.append({"sup": "^", "sub": "_"}.get(tag, ""))

    def handle_endtag(self, tag: str) -> None:
        self._unseen = False
        self.pieces.append("\n" if _BLOCK.fullmatch(tag) else " " if tag in ("td", "th") else "")

    def handle_data(self, data: str) -> None:
        if not self._unseen:
            self.pieces.append(data)
