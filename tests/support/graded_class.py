"""Stores that hold grades already, for testing what is made from them."""

from eiplgrader.store import Store
from eiplgrader.store.records import (
    Assessment,
    CaseResult,
    Evidence,
    QuestionRecord,
    Reason,
    Response,
    Segment,
    Variant,
    Verdict,
    Vote,
    answer_key,
)

RIGHT, SUMS, TOTALS, ODDS = (
    "counts the even numbers",
    "adds up the even numbers",
    "the total of the evens",
    "counts the odd numbers",
)
UNCLEAR, OUTAGE = "finds the evens", "how many are even"
CODE = "def foo(nums):\n    return len([n for n in nums if n % 2 == 0])\n"


def variant(first, second, segments=None):
    tests = (
        CaseResult("foo([2, 4, 5])", "2", str(first), first == 2),
        CaseResult("foo([7])", "0", str(second), second == 0, hidden=True),
    )
    vote = Vote.PASSED if all(test.passed for test in tests) else Vote.FAILED
    return Variant("the prompt", "the reply", CODE, vote, tests=tests, segments=segments)


def _tested(verdict, reason, feedback, *variants):
    return Assessment(verdict, reason, feedback, evidence=Evidence("a/model", variants, shown=0))


def _failed(first, second):
    feedback = f"foo([2, 4, 5]) gave <{first}>"
    return _tested(Verdict.INCORRECT, Reason.FAILED_TESTS, feedback, variant(first, second))


ASSESSMENTS = {
    RIGHT: _tested(
        Verdict.CORRECT, Reason.PASSED, "Correct", variant(2, 0, (Segment("even numbers", (2,)),))
    ),
    SUMS: _failed(6, 0),
    TOTALS: _failed(6, 0),
    ODDS: _failed(1, 1),
    UNCLEAR: _tested(Verdict.REVIEW, Reason.VARIANTS_DISAGREE, "", variant(6, 0), variant(2, 0)),
    OUTAGE: Assessment(Verdict.ERROR, Reason.MODEL_ERROR, "Not graded"),
    "": Assessment(Verdict.INCORRECT, Reason.EMPTY, "No answer"),
}


def graded_store(folder, responses, assessments=None):
    """`responses` are Responses or (student, question, text). Each question is worth 2 points."""
    responses = [each if isinstance(each, Response) else Response(*each) for each in responses]
    known = ASSESSMENTS | (assessments or {})
    store = Store(folder, create=True)
    store.import_responses(responses)
    for name in {response.question for response in responses}:
        title = name.replace("_", " ").capitalize()
        store.put_question(QuestionRecord(name, title, "python", "explain", CODE, "", 2), "basis")
    for name, text in {(response.question, response.text) for response in responses}:
        store.put_assessment(answer_key(name, text), "basis", known.get(text, known[ODDS]))
    return store
