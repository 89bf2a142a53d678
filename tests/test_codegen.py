import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from support.model_server import DECLINE, ModelServer, Say, fenced, segmented

from eiplgrader import CodeGenerator
from eiplgrader.codegen import NotAnExplanationError
from eiplgrader.errors import GenerationError
from eiplgrader.languages.prompting.chat import TEMPLATES
from eiplgrader.models import ModelRequest, Reply, providers

CODE = "def foo(n):\n    return n + 1"


@pytest.fixture
def server():
    with ModelServer(fenced(CODE)) as server:
        yield server


@pytest.fixture
def generator(server):
    with CodeGenerator("key", base_url=server.url) as generator:
        yield generator


def test_code_comes_back_with_its_language(generator, server):
    result = generator.generate_code("adds one", model="m", params="n", temperature=0.2)
    assert result == {"code": [CODE], "language": "python"}
    (request,) = server.requests
    assert (request.body["model"], request.body["temperature"]) == ("m", 0.2)
    assert "Function name: foo\nParameters: n" in request.text


def test_variants_are_separate_requests_made_at_once(generator, server):
    everyone = threading.Barrier(3, timeout=60)
    server.script = lambda _: fenced(f"def foo(): return {everyone.wait()}")
    assert len(set(generator.generate_code("a number", num_to_gen=3)["code"])) == 3


def test_a_repeat_is_answered_from_memory_variant_by_variant(generator, server):
    server.script = [fenced(f"def foo(): return {n}") for n in range(9)]
    two = generator.generate_code("a number", num_to_gen=2)["code"]
    three = generator.generate_code("a number", num_to_gen=3)["code"]
    assert (three[:2], len(set(three)), len(server.requests)) == (two, 3, 3)
    for change in ({"model": "other"}, {"temperature": 0.1}, {"assumptions": "none"}):
        assert generator.generate_code("a number", **change)["code"][0] not in three


@pytest.mark.parametrize(("size", "asked"), [(2, "abcb"), (0, "abacab")])
def test_the_memory_is_bounded(size, asked, server):
    generator = CodeGenerator("key", base_url=server.url, cache_size=size)
    for words in "abacab":
        generator.generate_code(words)
    assert [request.text.split()[-2] for request in server.requests] == list(asked)


def test_threads_get_their_own_code_in_their_own_language(generator, server):
    server.script = lambda request: fenced(f"foo = {request.text.split()[-2]}", "")
    languages = ["python", "javascript"] * 16

    def generate(number, language):
        return generator.generate_code(str(number), language=language)

    with ThreadPoolExecutor(16) as pool:
        assert list(pool.map(generate, range(32), languages)) == [
            {"code": [f"foo = {number}"], "language": name} for number, name in enumerate(languages)
        ]


def test_a_reply_with_no_code_is_asked_for_again_and_never_kept(generator, server):
    server.queue += [Say("def foo(", "cut_off"), Say("", "refused"), "Sorry."]
    with pytest.raises(GenerationError, match="refused"):
        generator.generate_code("adds one")
    assert generator.generate_code("adds one")["code"] == [CODE]


def test_declining_is_an_error_of_its_own(generator, server):
    server.script = DECLINE
    with pytest.raises(NotAnExplanationError):
        generator.generate_code("idk", num_to_gen=2)


def test_with_redef_the_response_names_the_function(generator, server):
    server.script = fenced("def add_one(n): return n + 1") + "\n" + fenced("def other(): pass")
    assert "add_one" in generator.generate_code("add_one", gen_type="redef")["code"][0]
    assert server.requests[0].text == "Function name: add_one\n<name>\nadd_one\n</name>"


def test_a_call_may_name_another_language(generator, server):
    server.script = fenced("function foo(n) { return n + 1; }", "js")
    assert generator.generate_code("adds one", language="js")["language"] == "javascript"
    assert "JavaScript" in server.requests[0].body["messages"][0]["content"]
    assert generator.language == "python"


@pytest.mark.parametrize("provider", ["openai", "anthropic", "ollama"])
@pytest.mark.parametrize(
    "asking", [{"segment": True}, {"segmentation_few_shot_file": TEMPLATES / "segmentation.json"}]
)
def test_segmentation_has_an_entry_for_each_variant(provider, asking, server):
    replies = {"generation": fenced(CODE), "segmentation": segmented(("adds one", "return n + 1"))}
    server.script = lambda request: replies[request.kind]
    generator = CodeGenerator("key", provider, base_url=server.url, model="m")
    result = generator.generate_code("It adds one.", num_to_gen=2, **asking)
    groups = [{"explanation_portion": "adds one", "code": "return n + 1"}]
    assert result["segmentation"] == [{"groups": groups}] * 2


def test_an_invented_segmentation_is_left_empty(generator, server):
    server.queue.append(fenced(CODE))
    server.script = segmented(("never said", "return n + 1"))
    assert generator.generate_code("adds one", segment=True)["segmentation"] == [{"groups": []}]


@pytest.mark.parametrize(
    "arguments",
    [
        {"student_response": " "},
        {"num_to_gen": 0},
        {"gen_type": "x"},
        {"language": "x"},
        {"temperature": float("nan")},
    ],
)
def test_bad_arguments_are_refused_before_any_call(arguments, generator, server):
    with pytest.raises(ValueError):
        generator.generate_code(**{"student_response": "adds one", **arguments})
    assert not server.requests


def test_a_subclass_can_change_the_prompt_and_the_reading(server):
    class Custom(CodeGenerator):
        def _create_prompt(self, student_response, **kwargs):
            return super()._create_prompt(student_response, **kwargs) + "\nBe brief."

        def _parse_response(self, llm_response):
            return {"code": [llm_response[::-1]]}

    server.script = CODE[::-1]
    assert Custom("key", base_url=server.url).generate_code("adds one")["code"] == [CODE]
    assert server.requests[0].text.endswith("adds one\n</explanation>\nBe brief.")
    assert "mistakes included" in server.requests[0].text


def test_a_new_provider_needs_one_method(monkeypatch):
    class Canned(ModelRequest):
        default_model = "any"

        def send(self, prompt):
            return Reply(CODE)

    monkeypatch.setattr(providers, "_loaded", {})
    providers.register("canned", Canned)
    assert CodeGenerator(None, "canned").generate_code("adds one")["code"] == [CODE]
