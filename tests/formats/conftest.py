import pytest
from support.graded_class import ODDS, OUTAGE, RIGHT, SUMS, UNCLEAR
from support.model_server import DECLINE, Fail, ModelServer, fenced

QUESTION = f"""\
title: Count evens
points: 2
high_level: false
assumptions: "nums holds integers, as in {{{{1}}}} <b>"
code: |
  def foo(nums):
      return len([n for n in nums if n % 2 == 0])
tests:
  - parameters: {{nums: [2, 4, 5]}}
  - parameters: {{nums: [98765432]}}
    hidden: true
samples:
  correct: [gives the number of even items]
  incorrect: [{ODDS}]
"""


def program(expression):
    return fenced(f"def foo(nums):\n    return {expression}")


COUNTS = program("sum(n % 2 == 0 for n in nums)")
REPLIES = {
    "": DECLINE,
    RIGHT: COUNTS,
    "gives the number of even items": COUNTS,
    SUMS: program("sum(n for n in nums if n % 2 == 0)"),
    ODDS: program("sum(n % 2 for n in nums)"),
    UNCLEAR: [COUNTS, program("[n for n in nums if n % 2 == 0]")],
    OUTAGE: Fail(400),
    "always gives two": program("2"),
    "gives a long tag": program("'<b>' * 999  # \x1b[31m" + "é" * 30_000),
}


@pytest.fixture(scope="module")
def model():
    with ModelServer(REPLIES) as server:
        server.options = ["--model", "openai/stand-in", "--base-url", server.url]
        yield server


@pytest.fixture(scope="module")
def question(tmp_path_factory):
    path = tmp_path_factory.mktemp("questions") / "count_evens.yaml"
    path.write_text(QUESTION)
    return path
