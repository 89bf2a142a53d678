"""Verdicts, with a scripted model and the real sandbox."""

import pytest
from support.classroom import EVENS, ODDS, RIGHT, SCRIPT, WRONG, grader_for, make_question
from support.model_server import DECLINE, ModelServer, Say, fenced, segmented

PASS, FAIL, BROKEN = fenced(EVENS), fenced(ODDS), fenced("def foo(nums:\n    return")
THREE_CORRECT = [f"even entries, counted way {n}" for n in range(3)]
THREE_INCORRECT = [f"odd entries, counted way {n}" for n in range(3)]


@pytest.fixture
def grade(tmp_path):
    def grade(text, script=SCRIPT, *, weak=False, **changes):
        # One call at a time, so that a list of replies is served in a known order.
        with ModelServer(script) as server, grader_for(server, weak=weak, concurrency=1) as grader:
            assessment = grader.submit(make_question(tmp_path, **changes), text).result()
        grade.requests = server.requests
        return assessment

    return grade


def finding(assessment):
    return f"{assessment.verdict} {assessment.reason}"


@pytest.mark.parametrize(
    ("replies", "found", "calls"),
    [
        ([PASS], "correct passed", 3),
        ([FAIL], "incorrect failed_tests", 3),
        ([fenced("def foo(nums):\n    return 1 / 0")], "incorrect failed_tests", 3),
        ([PASS, PASS, FAIL], "review variants_disagree", 3),
        ([PASS, PASS, DECLINE], "review variants_disagree", 3),
        ([DECLINE], "incorrect not_an_explanation", 3),
        ([FAIL, DECLINE, FAIL], "incorrect failed_tests", 3),
        ([PASS, PASS, BROKEN, PASS], "correct passed", 4),
        ([PASS, PASS, BROKEN, BROKEN], "correct passed", 4),
        ([FAIL, *[BROKEN] * 4], "review no_usable_code", 5),
        ([fenced("def foo(a, b):\n    return 0")], "review no_usable_code", 6),
        ([fenced("import absent\ndef foo(nums): return absent.n")], "review no_usable_code", 6),
        ([Say("", "refused")], "review no_usable_code", 6),
        ([Say(FAIL, "cut_off")], "review no_usable_code", 6),
    ],
)
def test_the_vote(grade, replies, found, calls):
    assessment = grade("sums up the matter", SCRIPT | {"the matter": list(replies)})
    assert finding(assessment) == found
    assert assessment.evidence.usage.calls == calls


def test_one_variant_is_enough_when_the_question_says_so(grade):
    assert finding(grade(WRONG, variants=1)) == "incorrect failed_tests"


@pytest.mark.parametrize(
    ("body", "found"),
    [
        ("while len(nums) > 2: pass", "review over_limit"),
        ("if len(nums) > 2: [0] * 10**10", "review over_limit"),
        ("while True: pass", "incorrect failed_tests"),
        ("while len(nums) > 2: pass\n    if nums: return -1", "incorrect failed_tests"),
    ],
)
def test_a_program_that_is_right_until_it_meets_a_limit_is_no_zero(grade, body, found):
    script = SCRIPT | {"the matter": fenced(EVENS.replace("\n", f"\n    {body}\n"))}
    tests = [{"parameters": {"nums": nums}, "timeout": 0.1} for nums in ([1, 2, 4], [2], [])]
    assert finding(grade("sums up the matter", script, tests=tests)) == found


def test_prompts_hold_neither_the_code_nor_the_tests(grade):
    grade(RIGHT, assumptions="nums holds whole numbers")
    sent = "".join(str(request.body) for request in grade.requests)
    assert "foo(nums)" in sent and "nums holds whole numbers" in sent
    assert "secret_total" not in sent and "7731" not in sent


def test_feedback_shows_a_call_that_differs(grade):
    assert "For foo([1, 2, 4]), the function gives 2, but yours gives 1." in grade(WRONG).feedback


def test_feedback_never_shows_a_hidden_test(grade):
    tests = [{"parameters": {"nums": [7731]}, "hidden": True}, {"parameters": {"nums": []}}]
    assessment = grade(WRONG, tests=tests)
    assert finding(assessment) == "incorrect failed_tests"
    assert "7731" not in assessment.feedback and assessment.evidence.difference is None


@pytest.mark.parametrize(
    ("text", "found"),
    [
        (" \n", "incorrect empty"),
        (EVENS, "incorrect pasted_code"),
        ("a b " * 9999, "review too_long"),
    ],
    ids=["empty", "pasted", "long"],
)
def test_screening_comes_before_any_call(grade, text, found):
    assert finding(grade(text)) == found
    assert grade.requests == []


@pytest.mark.parametrize(
    ("samples", "weak", "passes", "failures"),
    [
        ({"correct": [RIGHT, "its odd entries"]}, False, "correct", "review"),
        ({"correct": ["words that are refused"]}, False, "correct", "review"),
        ({"correct": [RIGHT], "incorrect": ["sums even entries"]}, False, "review", "incorrect"),
        ({"correct": [RIGHT], "incorrect": [WRONG]}, True, "review", "review"),
        ({"correct": THREE_CORRECT}, True, "review", "incorrect"),
        ({"correct": [RIGHT], "incorrect": THREE_INCORRECT}, True, "correct", "review"),
        ({"correct": THREE_CORRECT, "incorrect": THREE_INCORRECT}, True, "correct", "incorrect"),
    ],
)
def test_samples_decide_which_verdicts_are_final(grade, samples, weak, passes, failures):
    for text, verdict in ((RIGHT, passes), (WRONG, failures)):
        assessment = grade(text, samples=samples, weak=weak)
        assert assessment.verdict == verdict
        assert (assessment.reason == "model_unqualified") == (verdict == "review")


@pytest.mark.parametrize("text", ["cuenta los números pares", "统计列表中偶数的个数"])
@pytest.mark.parametrize(("weak", "verdict"), [(True, "review"), (False, "incorrect")])
def test_a_weak_model_fails_nobody_in_a_language_that_no_sample_is_in(grade, text, weak, verdict):
    script, samples = SCRIPT | {text: FAIL, "idk": FAIL}, {"correct": THREE_CORRECT}
    assert grade(text, script, samples=samples, weak=weak).verdict == verdict
    assert grade("idk", script, samples=samples, weak=weak).verdict == "incorrect"


def test_an_unqualified_models_decline_is_no_zero(grade):
    samples = {"correct": ["it beats me to it"]}
    assert finding(grade("this one beats me entirely, I fear", samples=samples)).startswith(
        "review"
    )


@pytest.mark.parametrize(("description", "verdict"), [(RIGHT, "incorrect"), (WRONG, "review")])
def test_with_no_sample_the_models_own_description_serves(grade, description, verdict):
    def script(request):
        return description if request.kind == "description" else SCRIPT

    assert grade(WRONG, script, samples={}).verdict == verdict


def test_passes_are_not_final_when_the_signature_gives_the_answer_away(grade):
    assessment = grade(RIGHT, PASS)
    assert finding(assessment) == "review model_unqualified"
    assert "give the answer away" in assessment.note


STEPS = "take each value, test its remainder, and add one for even entries"
SAMPLE_STEPS = "first take each value, next test its remainder, last add one for even entries"
PURPOSE = "given a list, whatever its length, it tells how many even entries it holds"
IN_STEPS = segmented(
    ("take each value", "for n in nums"), ("test its remainder", "n % 2 == 0"), ("add one", "sum(")
)
IN_ONE = segmented(("even entries", "return sum(n % 2 == 0 for n in nums)"))
INVENTED = segmented(("words that nobody wrote", "sum("))
BRIEF = "counts the even entries of the list"
IN_WORDS = segmented(("counts", "sum("), ("even entries", "n % 2 == 0"), ("the list", "in nums"))
LEVEL_SAMPLES = {"correct": [RIGHT], "line_by_line": [SAMPLE_STEPS]}


@pytest.mark.parametrize(
    ("text", "segmentations", "changes", "found"),
    [
        (PURPOSE, {}, {}, "correct passed"),
        (STEPS, {}, {}, "incorrect line_by_line"),
        (STEPS, {}, {"max_segments": 3, "samples": {"correct": [RIGHT]}}, "correct passed"),
        (STEPS, {}, {"high_level": False}, "correct passed"),
        (STEPS, {}, {"samples": {"correct": [RIGHT]}}, "review line_by_line"),
        (STEPS, {STEPS: [IN_STEPS, IN_STEPS, IN_ONE]}, {}, "review line_by_line"),
        (STEPS, {SAMPLE_STEPS: IN_ONE}, {}, "review line_by_line"),
        (PURPOSE, {SAMPLE_STEPS: IN_ONE}, {}, "review line_by_line"),
        (PURPOSE, {PURPOSE: "no JSON"}, {}, "review line_by_line"),
        (PURPOSE, {PURPOSE: [IN_ONE, *[INVENTED] * 4]}, {}, "review line_by_line"),
        (RIGHT, {RIGHT: "no JSON"}, {}, "correct passed"),
        (BRIEF, {BRIEF: IN_WORDS}, {}, "review line_by_line"),
    ],
)
def test_the_level_of_an_answer(grade, text, segmentations, changes, found):
    segmenter = {"even entries": IN_ONE, "test its remainder": IN_STEPS} | segmentations

    def script(request):
        return segmenter if request.kind == "segmentation" else SCRIPT

    settings = {"high_level": True, "samples": LEVEL_SAMPLES} | changes
    assessment = grade(text, script, **settings)
    assert finding(assessment) == found
    assert any(r.kind == "segmentation" for r in grade.requests) == settings["high_level"]
    if found == "incorrect line_by_line":
        assert "what the function is for" in assessment.feedback
        segments = assessment.evidence.shown_variant.segments
        assert (segments[1].phrase, segments[1].lines) == ("test its remainder", (2,))


@pytest.mark.parametrize(
    ("name", "found"),
    [
        ("tally_evens", "correct passed"),
        ("`tally_evens(nums)`", "correct passed"),
        ("**tally_evens**\u200b", "correct passed"),
        ("tally_evens(nums: list);", "correct passed"),
        ("def tally_evens(nums):", "review not_a_name"),
        ("Name: tally_evens, or evens", "review not_a_name"),
        ("tally_odds", "incorrect failed_tests"),
        ("tally evens", "review not_a_name"),
        ("2 + 2", "incorrect not_a_name"),
        (EVENS, "incorrect not_a_name"),
        ("", "incorrect empty"),
    ],
)
def test_naming_questions(grade, name, found):
    script = {"tally_evens": PASS, "tally_odds": FAIL}
    samples = {"correct": ["tally_evens"]}
    assert finding(grade(name, script, kind="name", high_level=True, samples=samples)) == found
