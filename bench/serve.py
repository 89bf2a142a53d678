#!/usr/bin/env python3
"""A lecture's students answer at once through the pages of `eiplgrader serve`.

It runs twice: undisturbed, and with a `kill -9` halfway through. Each student does as a browser
does: posts the form, follows the redirect, and waits for the verdict. The answers all differ.

DATA holds questions/ and recorded.jsonl (students' words, and the code made from them). SERVER
replays recorded.jsonl on loopback: it prints its base URL, takes --latency, and has /stats.
"""

import argparse
import asyncio
import csv
import json
import os
import random
import re
import socket
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import closing, suppress
from itertools import cycle
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import psutil

COMMAND = [sys.executable, "-m", "eiplgrader"]
LOST_CONNECTION = (OSError, asyncio.IncompleteReadError)


class Browser:
    """One connection that is kept open. An HTTP library would take CPU from the server."""

    def __init__(self, port):
        self.port, self.cookie, self.streams = port, "", None

    async def ask(self, path, form=None):
        body = urlencode(form or {})
        request = (
            f"{'POST' if form else 'GET'} {path} HTTP/1.1\r\nHost: 127.0.0.1:{self.port}\r\n"
            f"Cookie: {self.cookie}\r\nContent-Type: application/x-www-form-urlencoded\r\n"
            f"Content-Length: {len(body)}\r\n\r\n{body}"
        )
        self.streams = self.streams or await asyncio.open_connection("127.0.0.1", self.port)
        reader, writer = self.streams
        try:
            writer.write(request.encode())
            status, *lines = (await reader.readuntil(b"\r\n\r\n")).decode().strip().split("\r\n")
            headers = dict(line.lower().split(": ", 1) for line in lines)
            text = (await reader.readexactly(int(headers["content-length"]))).decode()
        except LOST_CONNECTION:
            self.close()
            raise
        if int(status.split()[1]) >= 400:
            raise RuntimeError(f"{path}: {status}")
        self.cookie = headers.get("set-cookie", self.cookie).split(";")[0]
        return headers, text

    async def insist(self, path, form=None):
        while True:
            with suppress(*LOST_CONNECTION):
                return await self.ask(path, form)
            await asyncio.sleep(1)

    def close(self):
        if self.streams:
            self.streams[1].close()
        self.streams = None


class Student(Browser):
    async def arrive(self, link, number):
        await self.insist("/enter", {"link": link})
        self.path = re.findall(r'href="(/questions/\w+)"', (await self.ask("/"))[1])[number]
        self.form_token = re.search(r'"form_token" value="(\w+)', (await self.ask(self.path))[1])[1]
        self.acknowledged = None
        self.close()

    async def answer(self, text, delay):
        await asyncio.sleep(delay)
        started = time.perf_counter()
        headers, _ = await self.insist(self.path, {"form_token": self.form_token, "text": text})
        self.acknowledged = time.perf_counter() - started
        _, page = await self.insist(headers["location"].partition("#")[0])
        while not (verdict := re.search(r"card result (correct|incorrect|review)", page)):
            await asyncio.sleep(float(re.search(r'data-pause="([\d.]+)', page)[1]))
            _, page = await self.insist(f"{self.path}?wait=1")
        self.verdict, self.seconds = verdict[1], time.perf_counter() - started
        self.close()


def pick_answers(data, count):
    """Recorded answers, taken round again if they are too few, each with an ending of its own."""
    lines = (data / "recorded.jsonl").read_text(encoding="utf-8").splitlines()
    records = [record for record in map(json.loads, lines) if record.get("student")]
    random.Random(0).shuffle(records)
    return [
        record | {"response": f"{record['response']} (seat {seat})"}
        for seat, record in zip(range(count), cycle(records))
    ]


def percentiles(values):
    ordered = sorted(values)
    places = {"median": len(ordered) // 2, "p95": int(0.95 * len(ordered)), "most": -1}
    return {name: round(ordered[place], 3) for name, place in places.items()}


class Lecture:
    def __init__(self, args, model_url, folder):
        self.args, self.model_url, self.folder = args, model_url, folder
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.students = {f"s{n}": Student(self.port) for n in range(args.students)}

    def start(self):
        command = [*COMMAND, "serve", self.args.data / "questions", "--out", self.folder]
        command += ["--port", str(self.port), "--model", "openai/replay"]
        command += ["--base-url", self.model_url, "--concurrency", str(self.args.concurrency)]
        keyless = os.environ | {"OPENAI_API_KEY": "none"}
        self.server = subprocess.Popen(command, env=keyless, stdout=subprocess.DEVNULL)

    def make_links(self):
        roster, links = self.folder / "roster.csv", self.folder / "links.csv"
        roster.write_text("\n".join(["student", *self.students]))
        command = [*COMMAND, "links", self.folder, "--roster", roster, "--to", links]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        return [row["link"] for row in csv.DictReader(links.read_text().splitlines())]

    def query(self, sql):
        with closing(sqlite3.connect(self.folder / "class.sqlite")) as database:
            return database.execute(sql).fetchall()

    def finished_work(self):
        """A row that is written again gets a new rowid."""
        verdicts = self.query("SELECT rowid, answer FROM assessments WHERE verdict != 'error'")
        return {*verdicts, *self.query("SELECT rowid, answer, request FROM replies")}

    async def model_calls(self):
        with closing(Browser(urlsplit(self.model_url).port)) as browser:
            return json.loads((await browser.ask("/v1/stats"))[1])["requests"]

    async def settle(self, questions):
        """Wait until the model has graded every question's samples."""
        while self.query("SELECT count(*) FROM settings WHERE name LIKE 'notes %'") < [
            (questions,)
        ]:
            await asyncio.sleep(0.5)

    async def browse(self, times):
        with closing(Browser(self.port)) as browser:
            student = self.students["s0"]
            browser.cookie = student.cookie
            while True:
                started = time.perf_counter()
                await browser.ask(student.path)
                times.append(time.perf_counter() - started)
                await asyncio.sleep(0.1)

    async def kill_and_restart(self):
        await asyncio.sleep(self.args.seconds / 2)
        self.server.kill()
        self.server.wait()
        await asyncio.sleep(0.2)  # acknowledgements that were on their way arrive
        acknowledged = {name for name, each in self.students.items() if each.acknowledged}
        stored = {name for (name,) in self.query("SELECT student FROM responses")}
        self.work_at_kill = self.finished_work()
        self.start()
        return {
            "acknowledged_at_kill": len(acknowledged),
            "graded_at_kill": sum(len(row) == 2 for row in self.work_at_kill),
            "acknowledged_but_lost": len(acknowledged - stored),
        }

    async def run(self, answers, links, kill):
        names = [path.stem for path in sorted((self.args.data / "questions").glob("*.yaml"))]
        students = list(self.students.values())
        for student, link, answer in zip(students, links, answers, strict=True):
            await student.arrive(link, names.index(answer["question"]))
        await self.settle(len(names))
        process, page_times = psutil.Process(self.server.pid), []
        calls, cpu = await self.model_calls(), sum(process.cpu_times()[:2])
        own_cpu, replies = time.process_time(), len(self.query("SELECT 1 FROM replies"))
        beside = asyncio.create_task(self.kill_and_restart() if kill else self.browse(page_times))
        moments = random.Random(1)
        await asyncio.gather(
            *(
                student.answer(answer["response"], moments.uniform(0, self.args.seconds))
                for student, answer in zip(students, answers, strict=True)
            )
        )
        stored = Counter(name for (name,) in self.query("SELECT student FROM responses"))
        calls = await self.model_calls() - calls
        figures = {
            "benchmark": "serve, killed" if kill else "serve",
            "students": len(students),
            "verdicts": Counter(student.verdict for student in students),
            "lost": len(self.students.keys() - stored.keys()),
            "stored_twice": stored.total() - len(stored),
            "model_calls": calls,
        }
        if kill:
            kept = len(self.query("SELECT 1 FROM replies")) - replies
            again = len(self.work_at_kill - self.finished_work())
            return figures | beside.result() | {"done_twice": again, "calls_cut_off": calls - kept}
        beside.cancel()
        in_time = sum(student.seconds <= self.args.latency + 1 for student in students)
        return figures | {
            "share_within_latency_plus_1s": round(in_time / len(students), 3),
            "verdict_seconds": percentiles(student.seconds for student in students),
            "acknowledged_seconds": percentiles(student.acknowledged for student in students),
            "page_seconds": percentiles(page_times),
            "server_cpu_seconds": round(sum(process.cpu_times()[:2]) - cpu, 1),
            "server_megabytes": process.memory_info().rss // 2**20,
            "generator_cpu_seconds": round(time.process_time() - own_cpu, 1),
        }


def measure(args, model_url, kill):
    with tempfile.TemporaryDirectory() as folder:
        lecture = Lecture(args, model_url, Path(folder))
        links = lecture.make_links()
        lecture.start()
        try:
            run = lecture.run(pick_answers(args.data, args.students), links, kill)
            return asyncio.run(asyncio.wait_for(run, 300))
        finally:
            lecture.server.terminate()
            lecture.server.wait()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", metavar="DATA", type=Path)
    parser.add_argument("server", metavar="SERVER", type=Path)
    parser.add_argument("--students", type=int, default=600)
    parser.add_argument("--seconds", type=float, default=10, help="over which they submit")
    parser.add_argument("--latency", type=float, default=1)
    parser.add_argument("--concurrency", type=int, default=320)
    parser.add_argument("--only", choices=["load", "kill"])
    args = parser.parse_args()
    command = [sys.executable, args.server, args.data / "recorded.jsonl"]
    command += ["--latency", str(args.latency)]
    # The stand-in complains of each connection that the kill breaks.
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, text=True, **pipes) as model:
        try:
            url = model.stdout.readline().strip()
            for part in [args.only] if args.only else ["load", "kill"]:
                print(json.dumps(measure(args, url, kill=part == "kill")), flush=True)
        finally:
            model.terminate()


if __name__ == "__main__":
    main()
