#!/usr/bin/env python3
"""Time the embedded model: loading, and an answer's three variants, alone and in a class.

With --mistralrs, time that engine (installed apart) on the same model and prompts instead.
"""

import argparse
import json
import os
import resource
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from eiplgrader import CodeGenerator
from eiplgrader.models import open_model
from eiplgrader.models.embedded.checkpoint import find_checkpoint

VARIANTS = 3
ALONE = [
    "adds up all the negative numbers in the list",
    "gives the largest number in the list minus the smallest",
    "checks whether the list is in ascending order",
]
TOGETHER = [
    "counts the odd numbers",
    "returns the list without its repeats",
    "finds the average of the values",
    "tells whether zero is in the list",
    "suma los números pares",
    "returns the last two items",
    "multiplies the numbers together",
    "goes over the list and does something",
]


@contextmanager
def timed(engine, step, count=1):
    wall, cpu = time.perf_counter(), time.process_time()
    yield
    figures = {
        "seconds": round((time.perf_counter() - wall) / count, 2),
        "cpu_seconds": round((time.process_time() - cpu) / count, 2),
        "peak_gb": round(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6, 1),
    }
    print(json.dumps({"benchmark": "embedded", "engine": engine, "step": step, **figures}))


def load_ours(name):
    model = open_model(f"local/{name}")
    model.prepare()
    return model.ask, model.concurrency


def load_mistralrs(name):
    from mistralrs import ChatCompletionRequest, Runner, Which

    runner = Runner(Which.Plain(model_id=str(find_checkpoint(name).folder)), in_situ_quant="Q8_0")

    def ask(prompt):
        request = ChatCompletionRequest(
            model="default", messages=prompt.messages(), max_tokens=512, temperature=0.5
        )
        return runner.send_chat_completion_request(request)

    return ask, 1  # its runner is not thread-safe


def measure(engine, load, name):
    with timed(engine, "load"):
        ask, threads = load(name)

    def grade(answers):
        prompts = [CodeGenerator().generation_prompt(a, signature="def foo(nums)") for a in answers]
        with ThreadPoolExecutor(threads) as pool:
            list(pool.map(ask, [prompt for prompt in prompts for _ in range(VARIANTS)]))

    with timed(engine, "first answer"):
        grade(["returns how many of the numbers are even"])
    with timed(engine, "an answer alone", len(ALONE)):
        for answer in ALONE:
            grade([answer])
    if threads > 1:
        with timed(engine, "an answer in a class", len(TOGETHER)):
            grade(TOGETHER)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default=open_model("local").model, help="a name or a folder")
    parser.add_argument("--mistralrs", action="store_true")
    args = parser.parse_args()
    find_checkpoint(args.model)  # any download is not timed
    if args.mistralrs:
        measure("mistralrs", load_mistralrs, args.model)
        return
    with tempfile.TemporaryDirectory() as cache:
        os.environ["EIPLGRADER_CACHE"] = cache
        with timed("onnxruntime", "first load"):
            load_ours(args.model)
        measure("onnxruntime", load_ours, args.model)


if __name__ == "__main__":
    main()
