"""Finding the program in a model's reply."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import groupby
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

    from eiplgrader.languages import LanguageAdapter

_NOISE = re.compile(
    r"\x1b\[[0-9;]*[A-Za-z]|[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\ud800-\udfff]|^[\ufeff\u200b]+", re.M
)
_HARD_INDENT = re.compile(r"^[ \xa0]+", re.M)
_THOUGHT = "(?:think|thinking|thought|reasoning)"
_OPEN_THOUGHT = re.compile(rf"\s*<({_THOUGHT})>.*?(?:</\1>|\Z)", re.S | re.I)
# Some chat templates write the opening tag themselves, so that only the closing one arrives.
_CLOSE_THOUGHT = re.compile(rf"^</{_THOUGHT}>|</{_THOUGHT}>$", re.M | re.I)
_FENCE_AFTER_WORDS = re.compile(r"^([^`\n]*[^`\s>]) *(?<! )( ?```[\w+#]*) *$", re.M)
_SENTENCE = re.compile(r"[*_]*[^\W\da-z_](?!.* (=|::) ).*[^\s{}()\[\];,=]\s*|</?\w+>")


def extract_code(reply: str, adapter: "LanguageAdapter") -> list[str]:
    """The reply's blocks of code, in order, without its reasoning or prose."""
    text = final_answer(reply)
    blocks = list(_fenced(text))
    if any(map(adapter.function_names, blocks)):
        return blocks
    mended = list(_fenced(_FENCE_AFTER_WORDS.sub(r"\1\n\2", text)))
    for candidates in (mended, _unfenced(text, adapter), list(_inline(text))):
        if any(_is_program(block, adapter) for block in candidates):
            return candidates
    return blocks or mended


def choose_program(
    blocks: Sequence[str], function_name: str, adapter: "LanguageAdapter"
) -> str | None:
    """The last block that defines the function, since drafts come first, with its helpers."""
    defined = [set(adapter.function_names(block)) for block in blocks]
    final = [i for i, names in enumerate(defined) if function_name in names]
    if not final:
        # Broken code, or a language with no grammar: a definition comes before its uses.
        naming = (block for block in blocks if function_name in _words(block))
        return next(naming, blocks[0] if blocks else None)
    chosen, known, used = {final[-1]}, set(defined[final[-1]]), _words(blocks[final[-1]])
    while helpers := [i for i, names in enumerate(defined) if names & used and not names & known]:
        chosen.add(helpers[-1])
        known |= defined[helpers[-1]]
        used |= _words(blocks[helpers[-1]])
    return "\n\n".join(blocks[i] for i in sorted(chosen))


def final_answer(reply: str) -> str:
    """The reply without control characters, and without the reasoning that it starts with."""
    text = _NOISE.sub("", reply.replace("\r\n", "\n").replace("\r", "\n"))
    text = _HARD_INDENT.sub(lambda indent: " " * len(indent[0]), text)
    thought = _OPEN_THOUGHT.match(text) or _CLOSE_THOUGHT.search(text)
    return text[thought.end() :] if thought else text


def fenced_or_whole(text: str) -> list[str]:
    return list(_fenced(text)) or [text]


def _fenced(text: str, depth: int = 0) -> Iterator[str]:
    for token in _markdown().parse(text):
        content = textwrap.dedent(token.content).strip("\n").rstrip()
        wraps_a_fence = content.startswith(("```", "~~~")) or token.info in ("markdown", "md")
        if token.type in ("fence", "code_block") and wraps_a_fence and depth < 3:
            yield from _fenced(content, depth + 1)
        elif token.type == "fence" and (code := _before_closing(content, token.markup)):
            yield code


def _before_closing(content: str, fence: str) -> str:
    """Models close a fence in places where Markdown does not look: indented, or after code."""
    closing = re.search(rf"{fence}{fence[0]}* *$|^{fence} ", content, re.M)
    return content[: closing.start()].rstrip() if closing else content


def _unfenced(text: str, adapter: "LanguageAdapter") -> list[str]:
    runs = [
        textwrap.dedent("\n".join(lines)).strip("\n").rstrip()
        for is_prose, lines in groupby(text.split("\n"), lambda s: bool(_SENTENCE.fullmatch(s)))
        if not is_prose
    ]
    programs = [run for run in runs if _is_program(run, adapter)]
    return programs or [textwrap.dedent(text).strip()]


def _inline(text: str) -> Iterator[str]:
    for token in _markdown().parseInline(text)[0].children or ():
        if token.type == "code_inline":
            yield token.content.strip()


def _is_program(text: str, adapter: "LanguageAdapter") -> bool:
    return bool(adapter.function_names(text)) and not adapter.parse(text).root_node.has_error


def _words(code: str) -> set[str]:
    return set(re.findall(r"[\w$]+", code))


@cache
def _markdown() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    # With HTML on, a tag such as <answer> would swallow the fence that follows it.
    parser = MarkdownIt("zero").enable(["fence", "code", "list", "blockquote", "backticks"])
    parser.parse("`warm`")  # its rules compile at first use, which threads must not race to do
    return parser
