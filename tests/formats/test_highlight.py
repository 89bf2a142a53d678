import pytest

from eiplgrader.formats.highlight import code_html, line_numbers, phrase_pieces, phrases_html
from eiplgrader.store.records import Segment


def test_phrases_are_found_despite_case_spacing_and_repeats():
    segments = [Segment(phrase, (1,)) for phrase in ("adds it", "ADDS  IT", "absent", " ")]
    assert phrase_pieces("adds it, then Adds\nit.", segments) == [
        ("adds it", 1),
        (", then ", 0),
        ("Adds\nit", 2),
        (".", 0),
    ]


def test_the_narrowest_segment_colours_a_shared_line():
    assert line_numbers([Segment("a", (2,)), Segment("b", (1, 2, 3))]) == {1: 2, 2: 1, 3: 2}


def test_words_stay_text():
    assert phrases_html("<i> & <b>", [Segment("<b>", (1,))]) == (
        '&lt;i&gt; &amp; <mark class="phrase-0" data-phrase="1">&lt;b&gt;</mark>'
    )


@pytest.mark.parametrize("language", ["python", "no-such-language"])
def test_code_stays_text_and_keeps_its_line_numbers(language):
    html = code_html('\nx = """<b>\n"""\nreturn x\n', language, [Segment("gives", (4,))])
    assert "<b>" not in html
    assert ["data-phrase" in line for line in html.split("\n")] == [False] * 3 + [True, False]
    assert ('<span class="k">return</span>' in html) == (language == "python")
