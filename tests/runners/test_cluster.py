import base64
import re
import shutil
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
import redis
from support.cluster import Cluster, free_port, until

from eiplgrader import CodeTester
from eiplgrader.errors import ConfigurationError
from eiplgrader.languages.python import LANGUAGE
from eiplgrader.runners import Job
from eiplgrader.runners.cluster import coordinator, worker
from eiplgrader.runners.cluster.broker import Broker
from eiplgrader.runners.cluster.coordinator import ClusterRunner
from eiplgrader.values.cases import Call
from eiplgrader.values.outcomes import Status

SLEEPY = "import time\ndef foo(x):\n    time.sleep(0.3)\n    return x"


def job(value, code="def foo(x): return x", language="python", timeout=5):
    return Job(language, code, (Call("foo", (value,), ("x",), timeout=timeout),))


@pytest.fixture(autouse=True)
def redis_server():
    if not shutil.which("redis-server"):
        pytest.skip("redis-server is not installed")


@pytest.fixture
def cluster(tmp_path):
    with Cluster(tmp_path) as started:
        yield started


def held(cluster):
    return [job_id for beat in Broker(cluster.url).workers() for job_id in beat.job_ids]


def test_programs_run_on_a_worker_and_values_keep_their_types(cluster):
    started = cluster.start_worker()
    value = {1: (2**70, {"é"}), "x": [None, float("inf")]}
    tests = [{"parameters": {"x": value}, "expected": value}]
    programs = ["def foo(x): return x", "def foo(x): return 1 / 0"]
    right, wrong = CodeTester(programs, tests, language="py", broker=cluster.url).run_tests()
    assert right.test_results[0]["actual_output"] == value
    assert wrong.test_results[0]["error"].startswith("Runtime error: ZeroDivisionError")
    started.terminate()
    assert "hunter2" not in started.banner + started.stderr.read()
    assert started.wait() == 0


def test_a_job_is_json_and_holds_no_expected_value(cluster):
    cluster.start_worker()
    tests = [{"parameters": {"x": "the input"}, "expected": "the answer"}]
    with redis.Redis.from_url(cluster.url).monitor() as monitor:
        CodeTester("def foo(x): 1", tests, broker=cluster.url).run_tests()
        commands = (entry["command"] for entry in monitor.listen())
        message = next(command for command in commands if command.startswith("LPUSH"))
    assert '"content-type": "application/json"' in message
    body = base64.b64decode(re.search('"body": "(.*?)"', message)[1])
    assert b"the input" in body
    assert b"the answer" not in body


@pytest.mark.parametrize("mishap", ["killed", "cut off", "redis restarts"])
def test_every_job_gets_its_own_result_despite(cluster, mishap):
    first, _ = cluster.start_worker("--slots", 2), cluster.start_worker("--slots", 2)
    runner = ClusterRunner(cluster.url)
    with ThreadPoolExecutor(20) as pool:
        results = pool.map(runner.run, [job(n, SLEEPY) for n in range(30)])
        assert 4 <= len(until(lambda: len(ids := held(cluster)) >= 4 and ids)) <= 8
        if mishap == "redis restarts":
            cluster.restart_redis()
        else:
            first.send_signal(signal.SIGKILL if mishap == "killed" else signal.SIGSTOP)
        assert [outcome.value for (outcome,) in results] == list(range(30))


def test_a_job_that_keeps_killing_workers_is_a_grader_error(cluster, monkeypatch):
    monkeypatch.setattr(coordinator, "_MOST_SENDINGS", 2)
    runner = ClusterRunner(cluster.url)
    with ThreadPoolExecutor() as pool:
        result = pool.submit(runner.run, job(1, SLEEPY.replace("0.3", "50"), timeout=55))
        for _ in range(2):
            victim = cluster.start_worker()
            until(lambda: held(cluster))
            victim.kill()
            until(lambda: not held(cluster))
    assert result.result()[0].status is Status.GRADER_ERROR
    assert "lost with its worker 2 times" in result.result()[0].message


def test_a_language_that_no_worker_serves(cluster, monkeypatch):
    monkeypatch.setattr(coordinator, "WORKER_PATIENCE_SECONDS", 0.1)
    (outcome,) = ClusterRunner(cluster.url).run(job(1))
    assert outcome.status is Status.GRADER_ERROR
    assert outcome.message.startswith(
        f"No worker on redis://127.0.0.1:{cluster.port}/0 serves python"
    )


def test_a_broker_that_goes_for_good_stops_the_run(cluster, monkeypatch):
    monkeypatch.setattr(coordinator, "BROKER_PATIENCE_SECONDS", 0.1)
    runner = ClusterRunner(cluster.url)
    cluster.redis.kill()
    with pytest.raises(ConfigurationError, match="cannot be used"):
        runner.run(job(1))


@pytest.mark.parametrize(
    "url",
    [
        "redis://:hunter2@127.0.0.1:{closed}",
        "redis://:hunter2@127.0.0.1:{open}",
        "amqp://:hunter2@",
    ],
)
def test_a_bad_broker_is_named_without_its_password(cluster, url):
    with pytest.raises(ConfigurationError, match="The broker") as raised:
        ClusterRunner(url.format(closed=free_port(), open=cluster.port))
    assert "hunter2" not in str(raised.value)


@pytest.mark.parametrize("mark", "/?#")
def test_part_of_a_password_is_never_taken_for_the_host(mark):
    with pytest.raises(ConfigurationError, match="percent-encoded"):
        Broker(f"redis://:secret@127.0.0.1{mark}more@127.0.0.1")


def test_the_password_may_come_from_the_environment(cluster, monkeypatch):
    url = f"redis://127.0.0.1:{cluster.port}"
    with pytest.raises(ConfigurationError):
        ClusterRunner(url)
    monkeypatch.setenv("EIPLGRADER_BROKER_PASSWORD", cluster.password)
    ClusterRunner(url)


def test_a_worker_confines_and_caps(cluster, monkeypatch, tmp_path):
    monkeypatch.setattr(worker, "LONGEST_TIMEOUT", 0.1)
    serving = worker.Worker(cluster.url, ["python"])
    (tmp_path / "private").write_text("x")
    reads = job(str(tmp_path / "private"), "def foo(x): return open(x).read()")
    assert "PermissionError" in serving.run(reads.to_message())[0].message
    loops = job(1, "def foo(x):\n    while True: pass", timeout=1e9)
    assert serving.run(loops.to_message())[0].status is Status.GRADER_ERROR
    unconfined = job(1).to_message() | {"sandbox": False}
    assert "refused" in serving.run(unconfined)[0].message


def test_a_worker_refuses_an_executor_that_runs_tests_itself(cluster, monkeypatch):
    monkeypatch.setattr(LANGUAGE[1], "execute_test", lambda *_: {})
    with pytest.raises(ConfigurationError, match="cannot serve python: its plug-in runs tests"):
        worker.Worker(cluster.url, ["python"])


def test_tls_checks_the_certificate(tmp_path):
    key, certificate = tmp_path / "key.pem", tmp_path / "cert.pem"
    request = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=redis -addext subjectAltName=IP:127.0.0.1"  # noqa: E501
    subprocess.run([*request.split(), "-keyout", key, "-out", certificate], capture_output=True)
    tls = ("--tls-cert-file", certificate, "--tls-key-file", key, "--tls-auth-clients", "no")
    with Cluster(tmp_path, tls) as cluster:
        with pytest.raises(ConfigurationError, match="certificate verify failed"):
            ClusterRunner(cluster.url)
        cluster.url += f"?ssl_ca_certs={certificate}"
        cluster.start_worker()
        assert ClusterRunner(cluster.url).run(job(7))[0].value == 7
