import json

import pytest
from support.model_server import segmented

from eiplgrader.codegen import CodeGenerator
from eiplgrader.errors import InputError
from eiplgrader.languages.prompting.chat import TEMPLATES
from eiplgrader.languages.prompting.segmentation import read_segmentation_examples
from eiplgrader.models import Reply, Stop

CODE = "def foo(xs):\n    n = 0\n    for x in xs:\n        n += x\n    return n"
WORDS = "Takes a list. Starts at zero, adds each number, and returns the total."
STEPS = [
    ("Takes a list", "def foo(xs):"),
    ("starts at  zero.", "n = 0"),
    ("adds ... number", "for x in xs:\n  n += x"),
    ("returns the total", "return n"),
]
EXAMPLES = (TEMPLATES / "segmentation.json").read_text()


def read(text, stop=Stop.FINISHED):
    return CodeGenerator().read_segmentation(Reply(text, stop), WORDS, CODE)


@pytest.mark.parametrize("form", ["{}", "```json\n{}\n```", "<think>{{}}</think>So: {} Done."])
def test_the_signatures_segment_is_kept_but_not_counted(form):
    found = read(form.format(segmented(*STEPS)))
    assert (len(found.groups), found.steps) == (4, 3)


def test_one_phrase_matched_to_many_lines_is_one_step():
    assert read(segmented(*((WORDS, line) for line in CODE.splitlines()))).steps == 1


@pytest.mark.parametrize(
    "reply",
    [
        segmented(*STEPS, ("sorts them", "n = 0")),
        segmented(*STEPS, ("adds each", "xs.sort()")),
        segmented(STEPS[0]),
        segmented(("", "n = 0")),
        segmented(),
        '{"groups": [{"explanation_portion": 1, "code": null}]}',
        '{"groups": "none"}',
        segmented(*STEPS)[:-9],
        "[" * 100_000,
        "It has three steps.",
    ],
    ids=lambda reply: reply[-30:],
)
def test_what_cannot_be_verified_is_no_segmentation(reply):
    assert read(reply) is None


def test_a_cut_off_reply_is_no_segmentation():
    assert read(segmented(*STEPS), Stop.CUT_OFF) is None


def test_the_built_in_examples_pass_verification():
    generator = CodeGenerator()
    for asked, reply in generator.segmentation_prompt("", "").examples:
        code = asked.partition("<code>")[2].partition("</code>")[0]
        words = asked.partition("<explanation>")[2].partition("</explanation>")[0]
        assert generator.read_segmentation(Reply(reply), words, code)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_an_examples_file_reads_the_same_however_it_was_saved(encoding, tmp_path):
    (tmp_path / "shots.json").write_text(EXAMPLES, encoding, newline="\r\n")
    assert read_segmentation_examples(tmp_path / "shots.json") == read_segmentation_examples(
        TEMPLATES / "segmentation.json"
    )


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "No such file"),
        ('{\n"a": }', "line 2: this is not JSON"),
        ("[]", "'multistructural' needs"),
        (json.dumps({**json.loads(EXAMPLES), "relational": {}}), "'relational' needs"),
        (" " * 200_000, "over the limit"),
    ],
    ids=range(5),
)
def test_a_bad_examples_file_is_named(content, cause, tmp_path):
    if content:
        (tmp_path / "shots.json").write_text(content)
    with pytest.raises(InputError, match=f"shots.json.*{cause}"):
        read_segmentation_examples(tmp_path / "shots.json")
