"""Reading question files. Every fault is named with its file and line, and no code is run."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from eiplgrader.errors import InputError, InvalidValueError
from eiplgrader.grading.question import Question, Samples, Serving, WrittenTest
from eiplgrader.grading.yaml_file import Entry, read_yaml
from eiplgrader.languages import LanguageAdapter, language_registry
from eiplgrader.languages.syntax import Parameter, Signature
from eiplgrader.store.records import canonical
from eiplgrader.values import cases

SUFFIXES = (".yaml", ".yml")
MAX_VARIANTS = 25
_KEYS = frozenset(
    {"code", "language", "function_name", "title", "points", "kind", "assumptions", "tests"}
    | {"samples", "requires", "variants", "high_level", "max_segments"}
    | {"attempts", "exam", "closed"}
)


def read_questions(path: Path) -> dict[str, Question]:
    """One file, or all in a folder and the folders below it."""
    files = [path]
    if path.is_dir():
        files = [
            file
            for file in sorted(path.rglob("*"))
            if file.suffix.lower() in SUFFIXES
            and not any(part.startswith(".") for part in file.relative_to(path).parts)
        ]
    elif path.exists() and path.suffix.lower() not in SUFFIXES:
        raise InputError(path, None, "expected a question file, which ends in .yaml, or a folder")
    if not files:
        raise InputError(path, None, "this folder has no question files, which end in .yaml")
    # Tables name questions in any letter case, so ids must differ by more than that.
    seen: dict[str, Path] = {}
    for file in files:
        if (twin := seen.setdefault(file.stem.casefold(), file)) != file:
            raise InputError(file, None, f"{twin} has the same id, '{file.stem}'. Rename one.")
    return {file.stem: read_question(file) for file in files}


def read_question(path: Path) -> Question:
    document = read_yaml(path)
    given = {key: entry for key, entry in document.fields(_KEYS).items() if not entry.blank}
    for key in ("code", "tests"):
        if key not in given:
            raise document.fault(f"a question needs '{key}'")

    def text(key: str, default: str) -> str:
        return given[key].text().strip() if key in given else default

    try:
        adapter = language_registry.get_adapter(text("language", "python"))
    except InvalidValueError as error:
        raise given.get("language", document).fault(str(error)) from None
    kind = text("kind", "explain").lower()
    if kind not in ("explain", "name"):
        raise given["kind"].fault(f"'kind' must be explain or name, not '{kind}'")
    name = text("function_name", "foo")
    tests = given["tests"].items("a test")
    if not tests:
        raise given["tests"].fault("a question needs at least one test")
    signature = _signature(adapter, given["code"], name, tests[0])
    return Question(
        id=path.stem,
        path=path,
        title=text("title", path.stem),
        code=given["code"].text(),
        signature=signature,
        tests=tuple(_test(entry, adapter, signature) for entry in tests),
        language=language_registry.canonical_name(text("language", "python")),
        function_name=name,
        kind="name" if kind == "name" else "explain",
        points=_points(given["points"]) if "points" in given else 1,
        assumptions=text("assumptions", ""),
        samples=_samples(given["samples"], adapter, kind) if "samples" in given else Samples(),
        requires=given["requires"].text() if "requires" in given else None,
        variants=_count(given["variants"], MAX_VARIANTS) if "variants" in given else 3,
        high_level=_switch(given["high_level"]) if "high_level" in given else True,
        max_segments=_count(given["max_segments"], 100) if "max_segments" in given else 2,
        serving=Serving(
            attempts=_count(given["attempts"], 1000) if "attempts" in given else None,
            exam="exam" in given and _switch(given["exam"]),
            closed="closed" in given and _switch(given["closed"]),
        ),
    )


def _signature(adapter: LanguageAdapter, code: Entry, name: str, test: Entry) -> Signature:
    source = code.text()
    if signature := adapter.find_signature(source, name):
        return signature
    if adapter.parse(source) is None:
        # A plug-in with no parser: the first test's names are all that is known.
        names = _parameters(test, _test_fields(test))
        return Signature(name, tuple(Parameter(str(n)) for n in names), None, "")
    language = adapter.get_config().display_name
    if defined := adapter.function_names(source):
        raise code.fault(
            f"the code defines {', '.join(defined)}, but not {name}. Rename the function to "
            f"{name}, or set 'function_name'."
        )
    raise code.fault(
        f"the code defines no {language} function. Check 'language', and that the code is "
        "indented below 'code: |'."
    )


def _test_fields(test: Entry) -> dict[str, Any]:
    return {key: entry.value() for key, entry in test.fields(cases.KEYS).items()}


def _parameters(test: Entry, fields: dict[str, Any]) -> list[Any]:
    if not isinstance(fields.get("parameters"), dict):
        raise test.fault("a test needs 'parameters', as in 'parameters: {nums: [1, 2]}'")
    return list(fields["parameters"])


def _test(test: Entry, adapter: LanguageAdapter, signature: Signature) -> WrittenTest:
    fields = _test_fields(test)
    names = _parameters(test, fields)
    declared = [parameter.name for parameter in signature.parameters]
    if any(name in declared and declared.index(name) != at for at, name in enumerate(names)):
        raise test.fault(
            f"parameters are passed by position, so list them in order: {', '.join(declared)}"
        )
    if fields.setdefault("function_name", signature.name) != signature.name:
        raise test.fault(f"a question's tests can only call its function, {signature.name}")
    dialect = adapter.get_config().dialect
    if dialect and not dialect.dynamic:
        _add_types(test, fields, signature)
    elif adapter.get_config().name == "python" and "parameter_types" not in fields:
        # A file has only lists with which to write the sets and tuples that the model is promised.
        pairs = zip(names, (p.type or "" for p in signature.parameters), strict=False)
        if hints := {name: t for name, t in pairs if "set" in t.lower() or "tuple" in t.lower()}:
            with suppress(InvalidValueError):  # Python holds nobody to a hint
                adapter.read_case(fields | {"parameter_types": hints})
                fields["parameter_types"] = hints
    try:
        adapter.read_case(fields)
    except InvalidValueError as error:
        raise test.fault(str(error)) from None
    return WrittenTest(fields, test.line)


def _add_types(test: Entry, fields: dict[str, Any], signature: Signature) -> None:
    names, written = list(fields["parameters"]), fields.get("parameter_types") or {}
    if len(names) > len(signature.parameters):
        raise test.fault(f"the test has {len(names)} parameters, too many for {signature.text}")
    if isinstance(written, dict):
        pairs = zip(names, signature.parameters, strict=False)
        fields["parameter_types"] = {name: p.type for name, p in pairs if p.type} | written
    fields.setdefault("expected_type", signature.returns or "void")


def _samples(entry: Entry, adapter: LanguageAdapter, kind: str) -> Samples:
    kinds = ("correct", "incorrect") + ("line_by_line",) * (kind == "explain")
    lists: dict[str, list[str]] = {}
    seen = set()
    for name, listed in entry.fields(kinds).items():
        for item in () if listed.blank else listed.items("a sample"):
            text = canonical(item.text())
            if not text:
                raise item.fault("this sample is empty")
            if kind == "name" and not adapter.is_identifier(text):
                raise item.fault(f"the samples of a naming question are names, unlike '{text}'")
            if text in seen:
                raise item.fault("this sample is given twice")
            seen.add(text)
            lists.setdefault(name, []).append(text)
    return Samples(**{name: tuple(texts) for name, texts in lists.items()})


def _points(entry: Entry) -> float:
    points = entry.value()
    if type(points) not in (int, float) or not 0 <= points < 1e9:
        raise entry.fault(f"'points' must be a number, 0 or more, not {points!r:.40}")
    return int(points) if points == int(points) else float(points)


def _count(entry: Entry, most: int) -> int:
    count = entry.value()
    if type(count) is not int or not 1 <= count <= most:
        raise entry.fault(f"{entry.label} must be a whole number from 1 to {most}")
    return count


def _switch(entry: Entry) -> bool:
    switch = entry.value()
    if not isinstance(switch, bool):
        raise entry.fault(f"{entry.label} must be true or false, not {switch!r:.40}")
    return switch
