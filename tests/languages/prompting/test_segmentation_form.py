import json

from hypothesis import given
from hypothesis import strategies as st

from eiplgrader.codegen import CodeGenerator
from eiplgrader.models import Reply

CODE = (
    'def foo(xs):\n    n = "\\n"\n\n    for x in xs:\n        n += x\n        n += x\n    return n'
)
WORDS = ["adds", "Then,", "x[0]", '"it"', "\\", "文字。", "\n", "..."]


@given(st.lists(st.sampled_from(WORDS), max_size=12), st.randoms(use_true_random=False))
def test_any_choices_make_a_verified_reply_that_quotes_every_word(words, random):
    generator, response = CodeGenerator(), " ".join([*words, "end."])
    form, text, choice = generator.segmentation_prompt(response, CODE).form(), "", None
    try:
        while options := form.send(choice):
            choice = random.randrange(len(options))
            text += options[choice]
    except StopIteration:
        pass
    quoted = "".join(group["explanation_portion"] for group in json.loads(text)["groups"])
    assert list(filter(str.isalnum, quoted)) == list(filter(str.isalnum, response))
    assert generator.read_segmentation(Reply(text), response, CODE)
