"""Finding code in an answer: the question's own, however renamed, or any other program.

No parser can do this. Squashed Python does not parse, and a sentence is valid Haskell.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from eiplgrader.grading.screening.tokens import (
    is_literal,
    is_unspaced,
    is_word,
    substance,
    tokenize,
    visible,
)
from eiplgrader.grading.screening.words import KEYWORDS, OTHER_CODE, PRELUDE

_FEW_WORDS = 2  # prose that quotes a formula has more words of substance than this
_FRAGMENT = 3  # the weight of the least that counts as a program
_COPIED_SHARE = 0.75
_SHORTEST_COPY = 8  # runs of tokens; fewer could be one quoted expression

_COMMENT_ENDS = {"/*": "*/", "{-": "-}", '"""': '"""', "'''": "'''", "#": "¶", "//": "¶", "--": "¶"}
_PUNCTUATION = frozenset({",", "\n", "!", "?", *_COMMENT_ENDS, *_COMMENT_ENDS.values()})
_SYNTAX = re.compile(r"[=(\[{;<>|$%*+]")
_HASKELL = re.compile(
    r"::|<-|`(?:mod|div|elem)`|\(\\|\w \$ \w|\w \. \w|^\W{0,3}[a-z]\w{0,40}(?: \S{1,20}){0,5} = ",
    re.MULTILINE,
)

# Patterns over a stretch of text in which N is a name, V a value, P a word of prose and ¶ a line's
# end. Every repeat is bounded, which keeps the search linear.
_EXPRESSION = r"(?:[^ P¶:{};]+ ){1,30}?"
_ASSIGNMENT = r"[N\])] (?:[-+*/%|&^:]?= |\+\+ |-- )"
_STATEMENT = rf"(?:¶ )*(?:return|if|for|while|break|continue|yield|N [(\[.]|N , N = |{_ASSIGNMENT})"
_BLOCKS = (
    r"\b(?:def|fn|func|function) (?:[NP] )?(?:<[^(]{1,40})?\( (?![^P¶]{0,60}\) : P)",
    r"N \( [^P¶]{0,120}?\) (?:¶ )?\{ ",
    r"(?:^|¶ |[:;] )N :: [^P¶=]{1,80}?-> ",
    rf"\b(?:for|while|if|elif) {_EXPRESSION}(?::|¶) {_STATEMENT}",
    rf"\b(?:for|while|if) {_EXPRESSION}\{{ ",
    r"\bfor [^P¶;]{1,40}; [^P¶;]{1,60}; ",
    rf"\b(?:for|while|if) \( [^P¶]{{1,80}}?\) {_STATEMENT}",
    r"(?:^|[¶:] )N (?:[NV\[\](),:] ){1,14}(?:¶ )?(?:\| [^P¶]{1,60}?)?= "
    r"(?=[^P¶]{20}|[^P¶]{3,20}(?:¶|$))",
    r"(?:^|[¶:] )N = N N (?=[^P¶]{0,200}(?:¶|$))",
    r"\b(?:const|let|var) N = (?:\( [^P¶]{0,80}?|N )=> ",
)
_STEPS = (
    _ASSIGNMENT,
    r"\breturn (?:[^ P¶;]+ ){1,60}?(?=[¶;}]|else|$)",
    r"\belse [:{]",
    r"\) : (?:¶ )*(?:N \(|return [\[{])",
    r"[;}] (?=[¶}]|$)",
    r"\| otherwise = ",
)
# Loops within one expression, which prose may quote.
_FORMULAS = (
    rf"[(\[{{] {_EXPRESSION}for (?:[N()] |, [NP(] ){{1,9}}in ",
    r"\blambda (?:[N,] ){1,7}: ",
    r"\. N \( (?:[N(),] ){1,9}[-=]> ",
    r"\. N \( \| ",
    r"\| [N(][^P¶]{0,12} <- ",
    r"\( \\ N ",
    r"\[ [&=]? ?\] \( ",
)
_BLOCK, _STEP, _FORMULA = (re.compile("|".join(kind)) for kind in (_BLOCKS, _STEPS, _FORMULAS))
_SENTENCE = re.compile(r"P (?:(?:[a-zN]+|,) ){0,2}P ")
_CLAUSE = re.compile(r"(?:P (?:(?:[a-z]+|,) ){0,2}){3}")
_LOOP = re.compile(r"\b(?:for|while) ")
_BARE_EXPRESSION = re.compile(r"(?:return )?(?!.*(?:P|[a-zNV] [a-zNV])).*[-+*/%=<>(\[].*")


@dataclass(frozen=True)
class _Source:
    """A question's code, in the forms that survive the ways of disguising it."""

    words: frozenset[str]
    word_runs: frozenset[tuple[str, ...]]  # survive the loss of punctuation
    shape_runs: frozenset[tuple[str, ...]]  # survive renaming


def find_code(code: str, text: str, tokens: Sequence[str]) -> bool | None:
    """True if the answer is code, False if it may be, and None if it is prose."""
    source = _read_source(code)
    words = [token for token in tokens if is_word(token)]
    copied = _holds(_runs([word.lower() for word in words], 3), source.word_runs)
    own_words = [word for word in words if word not in source.words]
    if not _SYNTAX.search(text):
        return not substance(own_words) if copied else None

    roles = _roles(tokens, haskell=_HASKELL.search(text) is not None)
    prose = (token for token, role in zip(tokens, roles, strict=True) if role == "P")
    said = substance(word for word in prose if word not in source.words)
    shape = " ".join(_outside_comments(roles)) + " "
    weight = max(map(_weight, _SENTENCE.sub("P |||P ", shape).split("|||")))
    if copied or weight >= _FRAGMENT or _holds(_runs(_shapes(tokens), 4), source.shape_runs):
        return said == 0  # "counts negatives" beside a program may earn the mark
    if _FORMULA.search(shape):
        return None if said > _FEW_WORDS else said == 0
    # Pseudo-code puts its keywords in capitals.
    sketch = "".join(
        "N " if role == "P" and (token.isupper() or token in source.words) else f"{role} "
        for token, role in zip(tokens, roles, strict=True)
    )
    return False if _is_bare_expression(text, shape) or _is_sketch(text, sketch) else None


@lru_cache(maxsize=1024)
def _read_source(code: str) -> _Source:
    tokens = tokenize(visible(code))
    words = [token for token in tokens if is_word(token)]
    return _Source(
        frozenset(words), _runs([word.lower() for word in words], 3), _runs(_shapes(tokens), 4)
    )


def _runs(tokens: Sequence[str], length: int) -> frozenset[tuple[str, ...]]:
    return frozenset(zip(*(tokens[start:] for start in range(length)), strict=False))


def _holds(found: frozenset[tuple[str, ...]], wanted: frozenset[tuple[str, ...]]) -> bool:
    return len(wanted) >= _SHORTEST_COPY and len(found & wanted) >= _COPIED_SHARE * len(wanted)


def _shapes(tokens: Sequence[str]) -> list[str]:
    return [
        "N" if is_word(token) and token not in KEYWORDS else token
        for token in tokens
        if token not in ("\n", ";")
    ]


def _roles(tokens: Sequence[str], haskell: bool) -> list[str]:
    """A word is a name if it touches a bracket or an operator anywhere in the answer."""
    names, counts = set(PRELUDE) if haskell else set(), Counter(tokens)
    for before, token, after in zip(["\n", *tokens], tokens, [*tokens[1:], "\n"], strict=False):
        # But code seldom puts a word that it uses once beside another, as "(running sum)" does.
        if not haskell and counts[token] == 1 and (_is_plain(before) or _is_plain(after)):
            continue
        if counts[token] == 1 and (before, after) == ("\n", ":"):  # a heading: "doubles: ..."
            continue
        looped_over = (before, after) == ("in", "\n")
        if (_is_symbol(before) and before != ":") or _is_symbol(after) or looped_over:
            names.add(token)

    def role(token: str) -> str:
        if not is_word(token):
            return "V" if is_literal(token) else token.replace("\n", "¶")
        if token in KEYWORDS:
            return token.lower()
        if is_unspaced(token):
            return "P"
        spelt_as_a_name = "_" in token or not (token[1:].islower() or token.isupper())
        return "N" if token in names or (spelt_as_a_name and token.isascii()) else "P"

    return list(map(role, tokens))


def _is_plain(token: str) -> bool:
    return len(token) > 2 and token.isalpha() and token not in KEYWORDS


def _is_symbol(token: str) -> bool:
    return not (token in _PUNCTUATION or is_word(token) or is_literal(token))


def _outside_comments(roles: Sequence[str]) -> Iterator[str]:
    """Leave out the prose of comments, which would split a program into harmless pieces."""
    end = None
    for role, following in zip(roles, [*roles[1:], "¶"], strict=True):
        if role == end:
            end = None
            yield "¶"
        elif end:
            if role != "P":
                yield role
        elif role in _COMMENT_ENDS and (following == "P" or role not in ("//", "--")):
            end = _COMMENT_ENDS[role]
        else:
            yield role


def _weight(shape: str) -> int:
    """How much of a program a stretch is. Steps count only with a block, as prose has them too."""
    blocks = len(_BLOCK.findall(shape))
    return blocks and 2 * blocks + len(_STEP.findall(shape)) + len(_FORMULA.findall(shape))


def _is_sketch(text: str, shape: str) -> bool:
    """Pseudo-code, or a language with no patterns above, with no sentence to go with it."""
    if _CLAUSE.search(shape):
        return False
    wordless_loop = "P" not in shape and _LOOP.search(shape) and len(_STEP.findall(shape)) > 1
    return bool(wordless_loop or OTHER_CODE.search(text.lower()))


def _is_bare_expression(text: str, shape: str) -> bool:
    """Such as `sum(nums)`, with no word to make a sentence of it, as in "returns (a + b) / 2"."""
    opens_with_a_word = re.match(r"(?!return )[^\W\d]{3,20} [^=]", text)
    return not opens_with_a_word and _BARE_EXPRESSION.fullmatch(shape) is not None
