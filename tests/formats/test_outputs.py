import csv
import json

import pytest
from support.graded_class import OUTAGE, RIGHT, SUMS, graded_store

from eiplgrader.formats.outputs import OUTPUTS, write_outputs


def test_grades_are_in_input_order_private_and_inert(tmp_path):
    texts = [SUMS, "=cmd|' /C calc'!A0", "- a\u2028list\n@b", OUTAGE, RIGHT]
    with graded_store(
        tmp_path, [(f"0{9 - n}", "q", text) for n, text in enumerate(texts)]
    ) as store:
        write_outputs(store, tmp_path)
    records = [json.loads(line) for line in (tmp_path / "grades.jsonl").read_text().splitlines()]
    assert [record["response"] for record in records] == texts
    assert [record["score"] for record in records] == [0, 0, 0, None, 2]
    with (tmp_path / "grades.csv").open(newline="", encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    assert [row["student"] for row in rows] == ["09", "08", "07", "06", "05"]
    assert [row["response"] for row in rows[1:3]] == [f"'{text}" for text in texts[1:3]]
    assert [row["score"] for row in rows] == ["0", "0", "0", "", "2"]
    assert {(tmp_path / name).stat().st_mode & 0o777 for name in OUTPUTS} == {0o600}


def test_a_failed_write_leaves_the_earlier_file_and_nothing_else(tmp_path, monkeypatch):
    def disk_full(store, file):
        file.write("half")
        raise OSError("No space left on device")

    with graded_store(tmp_path, [("a", "q", RIGHT)]) as store:
        write_outputs(store, tmp_path)
        before = (tmp_path / "report.html").read_bytes()
        (tmp_path / ".report.html.killed.part").write_text("a student's words")
        monkeypatch.setitem(OUTPUTS, "report.html", disk_full)
        with pytest.raises(OSError, match="No space"):
            write_outputs(store, tmp_path)
    assert (tmp_path / "report.html").read_bytes() == before
    assert list(tmp_path.glob("*.part")) == []
