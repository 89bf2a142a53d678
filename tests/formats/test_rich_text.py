import pytest

from eiplgrader.formats.rich_text import html_to_text, looks_like_html


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("<p>true if a &lt; b &amp;&amp; b &gt; c</p>", "true if a < b && b > c"),
        ("<p>true if a < b</p>", "true if a < b"),
        ("<p>if a<b and c>d, or a<b</p>", "if a<b and c>d, or a<b"),
        ("<p>a List<int> of a&notb</p>", "a List<int> of a&notb"),
        ("<p>writes &amp;lt;</p>", "writes &lt;"),
        ("<p>one<br>two</p><ul><li>three</li><li>four</li></ul>", "one\ntwo\nthree\nfour"),
        ("<p>x<sup>2</sup> of a<sub>i</sub></p>", "x^2 of a_i"),
        ('<p>is <img alt="LaTeX: x" data-equation-content="x&lt;2"></p>', "is x<2"),
        ('<link href="a.css"><p><!-- pasted -->text</p><script src="a.js">x()</script>', "text"),
        ('<p><span data-empty title="a<b">text</span></p>', "text"),
        ("<p>&nbsp;</p>", ""),
    ],
)
def test_html_becomes_what_the_student_saw(html, text):
    assert looks_like_html(html)
    assert html_to_text(html) == text


def test_a_character_reference_of_any_length_is_text():
    text = f"&#{'9' * 5000};"
    assert html_to_text(f"<p>{text}</p>") == text


@pytest.mark.parametrize("text", ["wraps it in <p> and </p>", "<p> is added", "a <b> c", "<int>"])
def test_an_answer_that_mentions_tags_is_not_html(text):
    assert not looks_like_html(text)
