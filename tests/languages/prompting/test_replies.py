import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from eiplgrader.codegen import CodeGenerator, Generation, GenerationKind
from eiplgrader.models import Reply, Stop

CODE = "def foo(xs):\n    total = 0\n\n    for x in xs:\n        total += x\n    return total"
DRAFT = "def foo(xs):\n    return 0"
PROGRAMS = {
    "python": CODE,
    "java": "List<Integer> foo(int a) {\n    return List.of(a);\n}",
    "c": "#include <stdlib.h>\n\nint foo(int *a) {\n    return abs(*a);\n}",
    "haskell": "import Data.List\n\nfoo :: [Int] -> [Int]\nfoo xs = sort xs",
    "javascript": "function foo(a) {\n  return `${a}`;\n}",
    "go": "package main\n\nfunc foo(a int) int {\n\treturn a\n}",
}


def read(text, language="python", **reply):
    return CodeGenerator(language=language).read_generation(Reply(text, **reply))


def fence(code):
    return f"```python\n{code}\n```"


@pytest.mark.parametrize(
    "reply",
    [
        CODE,
        f"Here is the code:\n{CODE}\nIt adds the numbers, as in `foo([1])`.",
        f"Here it is:\n\n{textwrap.indent(CODE, '    ')}\n\nDone.",
        f"Sure: {fence(CODE)}",
        f"Sure: {fence(CODE)}\nUse it so:\n{fence('print(foo([1]))')}",
        f"```python\n{CODE}```",
        f"```python\n{CODE}\n``` That is all.",
        f"```python\n{CODE}\n    ```\nThat is all.",
        f"1. The code:\n{textwrap.indent(fence(CODE), '   ')}",
        textwrap.indent(fence(CODE), "> ", lambda _: True),
        f"````markdown\nHere:\n{fence(CODE)}\n````",
        f"<answer>\n{fence(CODE)}\n</answer>",
        f"<code>\n{CODE}\n</code>",
        f"{fence(DRAFT)}\nNo, wait.\n{fence(CODE)}",
        f"Perhaps\n```python\n{DRAFT}\n</think>\n\n{fence(CODE)}",
        f"<think>NOT_AN_EXPLANATION? No.</think>{CODE}",
        f"{fence(CODE)}\n{fence('def test_foo():' + chr(10) + '    assert foo([]) == 0')}",
        f"\ufeff\x1b[32m{fence(CODE)}\x1b[0m\x00",
        fence(CODE.replace("    ", "\xa0" * 4)),
    ],
)
def test_the_program_is_found(reply):
    assert read(reply) == Generation(GenerationKind.CODE, CODE)


@pytest.mark.parametrize(
    "code",
    [
        'def foo(s):\n    return s.split("</think>")',
        'def foo(s):\n    return "```" + s + "```"',
        'def foo(s):\n    return "\u200d\xa0é" + s',
        'def foo(s):\n    """Quote it:\n\n    ```\n    s\n    ```\n    """\n    return s',
        'def foo(s):\n    return """\nDear reader.\n""" + s',
        'def foo(s):\n    return "NOT_AN_EXPLANATION"',
        "def foo(s:\n    return s +",
    ],
)
def test_code_is_not_altered(code):
    assert read(fence(code)) == Generation(GenerationKind.CODE, code)


def test_unfenced_code_is_not_cut_at_a_line_that_looks_like_prose():
    code = 'def foo(s):\n    s = s.strip()\n    return """\nDear reader.\n""" + s'
    assert read(code).code == code


def test_a_one_line_fence():
    assert read("```def foo(x): return x```").code == "def foo(x): return x"


def test_helpers_and_imports_in_other_blocks_are_kept():
    parts = ["import heapq as h", "def one():\n    return 1", "def foo():\n    return h, one()"]
    assert read("\nThen:\n".join(map(fence, parts))).code == "\n\n".join(parts)


@pytest.mark.parametrize(
    ("reply", "kind"),
    [
        ("NOT_AN_EXPLANATION", "declined"),
        ("**NOT\\_AN\\_EXPLANATION**: it is too vague.", "declined"),
        ("```\nNOT_AN_EXPLANATION\n```", "declined"),
        ("", "no_code"),
        ("```python\n```", "no_code"),
        ("I cannot write foo, sorry.", "no_code"),
        (f"<think>\n{fence(DRAFT)}", "no_code"),
        (f"<think>\n{fence(DRAFT)}\n</think>\nNOT_AN_EXPLANATION", "declined"),
    ],
)
def test_replies_without_a_program(reply, kind):
    assert read(reply) == Generation(GenerationKind(kind))


@pytest.mark.parametrize("stop", [Stop.CUT_OFF, Stop.REFUSED])
def test_an_unfinished_reply_gives_no_code_even_if_it_would_run(stop):
    assert read(f"```python\n{DRAFT}", stop=stop) == Generation(GenerationKind(stop.value))


def test_doubt_is_passed_on():
    assert read(f"NOT_AN_EXPLANATION, but here is a guess:\n{fence(CODE)}").unsure
    assert read(fence(CODE), confidence=0.4).unsure
    assert not read(fence(CODE), confidence=0.99).unsure


@settings(max_examples=300)
@given(
    language=st.sampled_from(sorted(PROGRAMS)),
    marks=st.sampled_from(["```", "````", "~~~", None]),
    tag=st.sampled_from(["", "python", "C++", " js title=a"]),
    indent=st.integers(0, 8),
    before=st.sampled_from(["", "Here is `foo`:\n\n", f"<think>\n{fence(DRAFT)}\n</think>\n"]),
    after=st.sampled_from([None, "", "\n\nThat should work.", "\n\nUse:\n```\nfoo(1)\n```"]),
    newline=st.sampled_from(["\n", "\r\n", "\r"]),
)
def test_no_wrapping_changes_the_program(language, marks, tag, indent, before, after, newline):
    code = PROGRAMS[language]
    block = f"{marks}{tag}\n{code}" if marks else code
    block += f"\n{marks}" if marks and after is not None else ""
    reply = before + textwrap.indent(block, " " * indent) + (after or "")
    assert read(reply.replace("\n", newline), language).code.expandtabs(4) == code.expandtabs(4)


PIECES = ["```", "~~~", "\n", "\r", "    ", "> ", "- ", "<think>", "</think>", "`", DRAFT, "\ud800"]


@settings(max_examples=300)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=5), max_size=30).map("".join))
def test_any_text_is_read_without_an_error(reply):
    generation = read(reply)
    assert bool(generation.code.encode()) == (generation.kind is GenerationKind.CODE)
