import subprocess
import sys

import pytest
from support.classroom import SCRIPT, WRONG, model_options, write_question
from support.model_server import ModelServer

from eiplgrader.cli.main import COMMANDS, main
from eiplgrader.cli.terminal import printable
from eiplgrader.languages import language_registry


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help(command, capsys):
    with pytest.raises(SystemExit) as ending:
        main([command, "--help"])
    assert ending.value.code == 0
    assert f"usage: eiplgrader {command}" in capsys.readouterr().out


def test_help_imports_nothing_heavy():
    argv = [sys.executable, "-X", "importtime", "-m", "eiplgrader", "grade", "--help"]
    imported = subprocess.run(argv, capture_output=True, text=True, check=True).stderr
    heavy = ("openai", "pydantic", "yaml", "rich", "sqlite3", "asyncio", "tree_sitter")
    assert [name for name in heavy if name in imported] == []


def test_a_missing_file_is_a_message_and_status_2(tmp_path, capsys):
    assert main(["try", str(tmp_path / "absent.yaml"), "words"]) == 2
    assert capsys.readouterr().err.endswith("absent.yaml: No such file or directory\n")


def test_text_cannot_command_the_terminal():
    assert printable("é\x1b[2J\x9b\r\u202e\r\n\t") == "é\\x1b[2J\\x9b\\r\\u202e\n\t"


def test_try_shows_the_code_and_the_verdict_and_keeps_nothing(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("OPENAI_API_KEY", "none")
    monkeypatch.chdir(tmp_path)
    question = write_question(tmp_path)
    with ModelServer(SCRIPT) as server:
        assert main(["try", question.name, WRONG, *model_options(server)]) == 0
    printed = capsys.readouterr().out
    assert "n % 2 == 1" in printed and "incorrect (failed_tests)" in printed
    assert list(tmp_path.iterdir()) == [question]


def test_doctor_runs_a_program(capsys):
    assert main(["doctor", "python"]) == 0
    assert "python ok" in " ".join(capsys.readouterr().out.split())


def doctor(*languages, **environment):
    argv = [sys.executable, "-m", "eiplgrader", "doctor", *languages]
    return subprocess.run(argv, env=environment, capture_output=True, text=True)


def test_doctor_says_how_to_mend_a_missing_compiler(tmp_path):
    run = doctor("go", PATH=str(tmp_path), HOME=str(tmp_path))
    assert run.returncode == 1
    assert language_registry.get_adapter("go").get_config().install_hint in run.stdout


def test_doctor_names_a_broken_plug_in(tmp_path):
    package = tmp_path / "broken-1.dist-info"
    package.mkdir()
    (package / "METADATA").write_text("Name: broken\nVersion: 1\n")
    (package / "entry_points.txt").write_text("[eiplgrader.languages]\ncobol = absent:LANGUAGE\n")
    run = doctor("cobol", "python", PYTHONPATH=str(tmp_path), HOME=str(tmp_path))
    assert run.returncode == 1
    assert "'cobol' (absent:LANGUAGE) is broken" in run.stdout
    assert "python ok" in " ".join(run.stdout.split())
