"""The manual's examples run, its commands parse and its links lead somewhere."""

import re
import shlex
import shutil
import socket
from collections import Counter
from contextlib import suppress
from itertools import pairwise, takewhile
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
import yaml
from markdown_it import MarkdownIt
from support.classroom import EVENS
from support.model_server import ModelServer, fenced
from support.toolchains import need

from eiplgrader.cli.main import build_parser, main
from eiplgrader.grading import question_file
from eiplgrader.grading.cases import resolve_cases
from eiplgrader.languages import language_registry
from eiplgrader.models import providers
from eiplgrader.runners import open_runner
from eiplgrader.values import cases

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted([*ROOT.glob("docs/**/*.md"), *ROOT.glob("examples/*/*.md")])]
# The program's name where a shell would run it, and the rest of that line.
COMMAND = re.compile(r"(?:^|[&|;(]|^\$| -m) *(?:\w+=\S* +)*(?:\S*/)?eiplgrader +(?=(.+))", re.M)


def tokens(page):
    return MarkdownIt().enable("table").parse(page.read_text("utf-8"))


def spans(page):
    return [span for token in tokens(page) for span in token.children or ()]


def blocks(*tags):
    return [
        (f"{page.relative_to(ROOT)}:{token.map[0] + 1}", token.content)
        for page in PAGES
        for token in tokens(page)
        if token.type in ("fence", "code_block") and token.info.strip() in tags
    ]


def each(name, examples):
    assert examples, f"the docs seem to hold no {name}"
    places, values = zip(*examples, strict=True)
    return pytest.mark.parametrize(name, values, ids=places)


def commands():
    for place, script in blocks("sh", "bash", "console", ""):
        for line in COMMAND.findall(script.replace("\\\n", " ")):
            words = shlex.shlex(line, posix=True, punctuation_chars=True)
            words.whitespace_split = True
            yield place, list(takewhile(lambda word: word.strip("();<>|&"), words))


def anchors(page):
    """As GitHub makes them from headings."""
    seen = Counter()
    for token, heading in pairwise(tokens(page)):
        if token.type == "heading_open":
            text = "".join(span.content for span in heading.children)
            slug = re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-")
            yield f"{slug}-{seen[slug]}" if seen[slug] else slug
            seen[slug] += 1


@pytest.fixture
def offline(tmp_path, monkeypatch):
    """A folder with the examples, where every model is a stand-in and no other host is reached."""
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    for plugins in (providers, language_registry._plugins):
        monkeypatch.setattr(plugins, "_loaded", dict(plugins._loaded))
    providers.register("local", providers.get("openai"))
    with ModelServer(fenced(EVENS)) as server:

        def only_the_stand_in(host, port, *_, look_up=socket.getaddrinfo):
            assert (host, port) == server.server_address, f"an example reaches for {host}:{port}"
            return look_up(host, port, type=socket.SOCK_STREAM)

        monkeypatch.setattr(socket, "getaddrinfo", only_the_stand_in)
        for provider in ("openai", "anthropic", "ollama"):
            url = server.url.removesuffix("/v1" if provider == "ollama" else "")
            monkeypatch.setattr(providers.get(provider), "find_url", lambda *_, url=url: url)
        yield


@each("source", blocks("python"))
def test_python_is_run_if_it_uses_the_package_and_else_compiled(source, offline):
    code = compile(source, "example", "exec")
    if re.search(r"^(from|import) eiplgrader", source, re.M):
        exec(code, {"__name__": "__main__"})


@each("text", blocks("yaml"))
def test_a_question_passes_its_tests_and_a_part_of_one_has_known_keys(text, tmp_path):
    data = yaml.safe_load(text)
    part = {"tests": data} if isinstance(data, list) else data
    if {"code", "tests"} <= part.keys():
        (path := tmp_path / "question.yaml").write_text(text, "utf-8")
        question = question_file.read_question(path)
        need(question.language)
        assert len(resolve_cases(question, open_runner())) == len(part["tests"])
    elif part.keys() & question_file._KEYS:
        assert part.keys() <= question_file._KEYS
        assert {key for test in part.get("tests", ()) for key in test} <= cases.KEYS


@each("words", list(commands()))
def test_a_command_parses_and_runs_if_it_grades_the_examples(words, offline):
    try:
        args = build_parser(words[0]).parse_args(words)
    except SystemExit as ending:
        assert ending.code == 0, "only --help and --version may end the parsing"
        return
    examples = [Path(word) for word in words if word.startswith("examples/")]
    assert [path for path in examples if not path.exists()] == []
    inputs = {"grade": 2, "try": 1}.get(words[0])
    if len(examples) == inputs and not args.broker:
        assert main(words) == 0


@each("page", [(str(page.relative_to(ROOT)), page) for page in PAGES])
class TestPage:
    def test_commands_and_options_in_the_prose_exist(self, page, capsys):
        quoted = (span.content for span in spans(page) if span.type == "code_inline")
        for mention in filter(re.compile(r"eiplgrader [a-z]").match, quoted):
            name = mention.split()[1]
            with suppress(SystemExit):
                build_parser(name).parse_args([name, "--help"])
            usage = capsys.readouterr().out
            assert usage, f"no such command: {mention}"
            options = re.compile(r"--[a-z-]+").findall
            assert set(options(mention)) <= set(options(usage)), mention

    def test_links_resolve(self, page):
        broken = []
        for link in filter(None, (s.attrs.get("href") or s.attrs.get("src") for s in spans(page))):
            scheme, _, path, _, anchor = map(unquote, urlsplit(link))
            target = page.parent / path if path else page
            if not (scheme or (target.exists() and (not anchor or anchor in anchors(target)))):
                broken.append(link)
        assert broken == []
