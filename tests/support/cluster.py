"""A real Redis on loopback, and real workers."""

import shutil
import socket
import subprocess
import sys
import time
from contextlib import ExitStack


def until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.02)
    return result


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class Cluster(ExitStack):
    password = "hunter2:@/"

    def __init__(self, folder, tls_options=()):
        super().__init__()
        self.folder, self.port, self._tls_options = folder, free_port(), tls_options
        scheme = "rediss" if tls_options else "redis"
        self.url = f"{scheme}://:hunter2%3A%40%2F@127.0.0.1:{self.port}/0"
        self.start_redis()

    def _start(self, *argv, **options):
        process = self.enter_context(subprocess.Popen(list(map(str, argv)), **options))
        self.callback(process.kill)
        return process

    def start_redis(self):
        ports = (
            ["--port", 0, "--tls-port", self.port] if self._tls_options else ["--port", self.port]
        )
        self.redis = self._start(
            *(shutil.which("redis-server"), "--bind", "127.0.0.1", "--save", "", *ports),
            *("--requirepass", self.password, *self._tls_options),
            cwd=self.folder,
            stdout=subprocess.DEVNULL,
        )
        until(self._listening)

    def _listening(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def restart_redis(self):
        self.redis.kill()
        self.redis.wait()
        self.start_redis()

    def start_worker(self, *options, language="python", prefix=()):
        worker = self._start(
            *(*prefix, sys.executable, "-m", "eiplgrader", "worker", "--broker", self.url),
            *("--language", language, *options),
            stderr=subprocess.PIPE,
            text=True,
        )
        worker.banner = worker.stderr.readline()
        assert worker.banner.startswith("Serving"), worker.banner
        return worker
