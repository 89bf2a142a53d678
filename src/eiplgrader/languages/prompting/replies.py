"""Finding the program in a model's reply."""

import re
import textwrap
from collections.abc import Iterable, Iterator, Sequence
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
_FENCE_AFTER_WORDS = re.compile(r"^([^`\n]*[^`\s>]) *(```[\w+#]*) *$", re.M)
# Models close a fence in places where Markdown does not look: indented, or next to other text.
_STRAY_CLOSING = re.compile(r"(```|~~~) *$|^(```|~~~) ", re.M)
_IMPORT = re.compile("import|include|use_declaration|using_declaration")
_SENTENCE = re.compile(r"[*_]*[^\W\da-z_](?!.* (=|::) ).*[^\s{}()\[\];,=]\s*|</?\w+>")


def extract_code(reply: str, adapter: "LanguageAdapter") -> list[str]:
    """The reply's blocks of code, in order, without its reasoning or prose."""
    text = final_answer(reply)
    blocks = _closed(_fenced(text), adapter)
    if any(map(adapter.function_names, blocks)):
        return blocks
    mended = _closed(_fenced(_FENCE_AFTER_WORDS.sub(r"\1\n\2", text)), adapter)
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
    chosen.update(i for i in range(final[-1]) if _only_imports(blocks[i], adapter))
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
        content = _tidy(token.content)
        wraps_a_fence = content.startswith(("```", "~~~")) or token.info in ("markdown", "md")
        if token.type in ("fence", "code_block") and wraps_a_fence and depth < 3:
            yield from _fenced(content, depth + 1)
        elif token.type == "fence":
            yield content


def _closed(blocks: Iterable[str], adapter: "LanguageAdapter") -> list[str]:
    def close(block: str) -> str:
        closing = _STRAY_CLOSING.search(block)
        whole = not closing or (
            _is_program(block, adapter) and not _STRAY_CLOSING.search(block[-3:])
        )
        return block[: closing.start()].rstrip() if closing and not whole else block

    return list(filter(None, map(close, blocks)))


def _unfenced(text: str, adapter: "LanguageAdapter") -> list[str]:
    """The text between the opening and the closing sentences, or else each run between any."""
    spans = (token.map for token in _markdown().parse(text) if token.type == "fence" and token.map)
    fenced = {number for span in spans for number in range(*span)}
    lines = (line for number, line in enumerate(text.split("\n")) if number not in fenced)
    grouped = groupby(lines, lambda line: bool(_SENTENCE.fullmatch(line)))
    runs = [(is_prose, "\n".join(run)) for is_prose, run in grouped]
    code = [i for i, (is_prose, run) in enumerate(runs) if run.strip() and not is_prose]
    if not code:
        return []
    whole = _tidy("\n".join(run for _, run in runs[code[0] : code[-1] + 1]))
    if _is_program(whole, adapter):
        return [whole]
    return [_tidy(runs[i][1]) for i in code]


def _tidy(code: str) -> str:
    return textwrap.dedent(code).strip("\n").rstrip()


def _only_imports(block: str, adapter: "LanguageAdapter") -> bool:
    tree = adapter.parse(block)
    return tree is not None and all(_IMPORT.search(n.type) for n in tree.root_node.named_children)


def _inline(text: str) -> Iterator[str]:
    for token in _markdown().parseInline(text)[0].children or ():
        if token.type == "code_inline":
            yield token.content.strip()


def _is_program(text: str, adapter: "LanguageAdapter") -> bool:
    tree = adapter.parse(text)
    return bool(tree and not tree.root_node.has_error and adapter.function_names(text))


def _words(code: str) -> set[str]:
    return set(re.findall(r"[\w$]+", code))


@cache
def _markdown() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    # With HTML on, a tag such as <answer> would swallow the fence that follows it.
    parser = MarkdownIt("zero").enable(["fence", "code", "list", "blockquote", "backticks"])
    parser.parse("`warm`")  # its rules compile at first use, which threads must not race to do
    return parser
