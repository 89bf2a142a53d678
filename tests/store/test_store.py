from concurrent.futures import ThreadPoolExecutor

import pytest

from eiplgrader.models import Reply
from eiplgrader.store import Store, StoreError
from eiplgrader.store.caches import StoredOutcomes, StoredReplies
from eiplgrader.store.database import MIGRATIONS, Database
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
from eiplgrader.store.submissions import Submissions
from eiplgrader.values.outcomes import Outcome, Status

QUESTION = QuestionRecord("q", "Q", "python", "explain", "def foo(): ...", "", 2)


@pytest.fixture
def store(tmp_path):
    with Store(tmp_path / "out", create=True) as store:
        store.put_question(QUESTION, "basis")
        yield store


def assess(store, text, verdict=Verdict.REVIEW, basis="basis"):
    test = CaseResult("foo()", "1", "2", passed=False)
    variant = Variant(text, text, "code", Vote.FAILED, "", (test,), (Segment(text, (1,)),), 1)
    assessment = Assessment(verdict, Reason.FAILED_TESTS, "", "", Evidence("m", (variant,), test))
    store.put_assessment(answer_key("q", text), basis, assessment)
    return assessment


def texts(store, **filters):
    return [grade.response.text for grade in store.grades(**filters)]


def test_grades_come_back_whole_and_in_input_order(store):
    store.import_responses(Response(f"s{-n}", "q", f"text {n}") for n in range(1200))
    assessment = assess(store, "text 700", Verdict.CORRECT)
    assert texts(store) == [f"text {n}" for n in range(1200)]
    [grade] = store.grades(verdict=Verdict.CORRECT)
    assert (grade.assessment, grade.score) == (assessment, 2)
    assert sum(1 for _ in store.unfinished()) == 1199


def test_a_grade_made_on_another_basis_is_pending_and_never_a_zero(store):
    store.import_responses([Response("a", "q", "words")])
    assess(store, "words", Verdict.INCORRECT, basis="older")
    [grade] = store.grades()
    assert (grade.pending, grade.verdict, grade.score) == (True, "error", None)


def test_an_override_survives_regrading_and_lapses_with_its_response(store):
    mine, twin = Response("a", "q", "words"), Response("b", "q", "words")
    store.import_responses([mine, twin])
    store.override(mine, Verdict.CORRECT, score=1.5, note="on appeal")
    store.put_question(QUESTION, "newer")
    store.import_responses([twin, mine])
    assess(store, "words", Verdict.INCORRECT, basis="newer")
    other, settled = store.grades()
    assert (other.score, settled.score, settled.override.note) == (0, 1.5, "on appeal")
    assert settled.override.time.endswith("+00:00")
    store.import_responses([Response("a", "q", "other words")])
    assert [grade.override for grade in store.grades()] == [None]


def test_an_override_can_be_withdrawn(store):
    response = store.submit(Response("a", "q", "words"))
    store.override(response, Verdict.CORRECT)
    store.override(response, None)
    assert store.grade(response.id).override is None


def test_an_import_replaces_the_last_or_changes_nothing(store):
    def cut_short():
        yield Response("c", "q", "three")
        raise KeyboardInterrupt

    store.submit(Response("web", "q", "sent in too"))
    store.import_responses([Response("a", "q", "one"), Response("b", "q", "two")])
    with pytest.raises(KeyboardInterrupt):
        store.import_responses(cut_short())
    assert texts(store) == ["sent in too", "one", "two"]
    assert store.import_responses([Response("a", "q", "changed")]) == 1
    assert texts(store) == ["sent in too", "changed"]


@pytest.mark.parametrize("keep_best", [True, False])
@pytest.mark.parametrize("better", ["on paper", "sent in"])
def test_of_an_imported_and_a_submitted_answer_the_better_counts(store, better, keep_best):
    for text in ("on paper", "sent in"):
        assess(store, text, Verdict.CORRECT if text == better else Verdict.INCORRECT)
    store.import_responses([Response("a", "q", "on paper")])
    store.submit(Response("a", "q", "sent in"), keep_best=keep_best)
    assert texts(store) == [better]
    store.import_responses([Response("a", "q", "on paper")])
    assert texts(store) == [better]
    assert texts(store, earlier_attempts=True) == ["sent in", "on paper"]
    store.import_responses([])
    assert texts(store) == ["sent in"]


def test_an_appeal_outlasts_another_import(store):
    submissions, response = Submissions(store.database), Response("a", "q", "on paper")
    store.import_responses([response])
    submissions.appeal(next(store.grades()).response, "look again")
    store.import_responses([response, Response("b", "q", "on paper")])
    assert submissions.appeals() == {next(store.grades()).response.id: "look again"}


def test_the_latest_attempt_counts(store):
    store.submit(Response("a", "q", "one"))
    store.submit(Response("a", "q", "two"))
    assert texts(store, student="a") == ["two"]
    assert texts(store, student="a", earlier_attempts=True) == ["one", "two"]


def test_forgetting_leaves_no_trace_in_the_folder(store):
    for words in ("zebra first draft", "zebra second draft"):
        gone = Response("leaver", "q", words, {"name": "Quentin"})
        shared = [Response(student, "q", "common words") for student in ("leaver", "stayer")]
        store.import_responses([gone, *shared])
        assess(store, words)
        StoredReplies(store.database).put(answer_key("q", words), "request", Reply(words))
        StoredOutcomes(store.database).put_many({words[6:]: Outcome(Status.RETURNED, words)})
        store.override(gone, Verdict.CORRECT, note="zebra")
    assess(store, "common words")

    assert store.forget("leaver") == 3
    kept = b"".join(file.read_bytes() for file in store.folder.iterdir())
    assert [word for word in (b"zebra", b"leaver", b"Quentin", b"stayer") if word in kept] == [
        b"stayer"
    ]
    assert [grade.verdict for grade in store.grades()] == ["review"]


def test_a_read_sees_its_own_threads_transaction_and_does_not_wait_for_anothers(store):
    store.submit(Response("a", "q", "one"))
    with ThreadPoolExecutor(1) as other, store.database.transaction():
        store.submit(Response("b", "q", "two"))
        assert texts(store) == ["one", "two"]
        assert other.submit(texts, store).result(timeout=20) == ["one"]


def test_any_text_can_be_stored(store):
    text = "half \ud83d, a NUL \0 and '); --"
    store.submit(Response("a", "q", text))
    assess(store, text)
    [grade] = store.grades()
    assert (grade.verdict, grade.response.text) == ("review", text.replace("\ud83d", "?"))


def test_the_folder_is_private(store):
    assert {path.stat().st_mode & 0o077 for path in [store.folder, *store.folder.iterdir()]} == {0}


def test_caches_are_bounded_and_a_damaged_row_is_a_miss(store):
    outcomes, replies = StoredOutcomes(store.database, 3), StoredReplies(store.database, 3)
    for key in "abcde":
        outcomes.put_many({key: Outcome(Status.RETURNED, {1: (2,)})})
        replies.put("answer", key, Reply(key))
    store.database.query("UPDATE outcomes SET outcome = '[' WHERE key = 'd'")
    store.database.query("UPDATE replies SET reply = '{}' WHERE request = 'd'")
    assert outcomes.get_many("abcde") == dict.fromkeys("ce", Outcome(Status.RETURNED, {1: (2,)}))
    assert [key for key in "abcde" if replies.get("answer", key)] == ["c", "e"]


def test_migrations_run_once_in_order_and_all_or_nothing(tmp_path):
    scripts, path = tmp_path / "scripts", tmp_path / "file.sqlite"
    scripts.mkdir()
    (scripts / "001.sql").write_text("CREATE TABLE t (a);\nINSERT INTO t VALUES (1);\n")
    Database(path, scripts).close()
    (scripts / "002.sql").write_text("ALTER TABLE t ADD b DEFAULT 2;\nNONSENSE;\n")
    with pytest.raises(StoreError, match="NONSENSE"):
        Database(path, scripts)
    (scripts / "002.sql").write_text("ALTER TABLE t ADD b DEFAULT 2;\n")
    database = Database(path, scripts)
    assert database.query("SELECT * FROM t") == [(1, 2)]
    database.close()
    with pytest.raises(StoreError, match="newer eiplgrader"):
        Database(path, MIGRATIONS)


def test_a_missing_or_foreign_file_is_named(tmp_path):
    with pytest.raises(StoreError, match="holds no graded class"):
        Store(tmp_path)
    (tmp_path / "class.sqlite").write_text("a letter home" * 100)
    with pytest.raises(StoreError, match=r"class\.sqlite: file is not a database"):
        Store(tmp_path)
