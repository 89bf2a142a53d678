"""Each remote provider grades an answer through a real Ollama server, which speaks all three."""

import json
import os
import shutil
import signal
import socket
import subprocess
import sys
from pathlib import Path

import ollama
import pytest
from support.small_model import small_checkpoint
from tenacity import retry, stop_after_delay, wait_fixed

from eiplgrader.models import FatalModelError, Prompt, Stop, open_model

PROVIDERS = ["openai", "anthropic", "ollama"]
QUESTION = """
code: |
  def foo(a, b):
      return a * b
tests:
  - parameters: {a: 3, b: 4}
  - parameters: {a: -1, b: 7}
samples:
  correct: [returns a times b]
variants: 1
high_level: false
"""
# Left alone, so small a model declines everything, so its template opens a fence for it.
# One thread, so that a busy machine does not leave the server spinning.
MODELFILE = """FROM {folder}
TEMPLATE "{{{{ range .Messages }}}}<|im_start|>{{{{ .Role }}}}
{{{{ .Content }}}}<|im_end|>
{{{{ end }}}}<|im_start|>assistant
```python
"
PARAMETER num_thread 1
PARAMETER temperature 0
PARAMETER top_k 1
"""


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    program = shutil.which("ollama") or pytest.skip("ollama is not installed")
    home = tmp_path_factory.mktemp("ollama")
    # Ollama does not follow the links of which the Hub's cache is made.
    shutil.copytree(small_checkpoint().folder, home / "model")
    (home / "Modelfile").write_text(MODELFILE.format(folder=home / "model"))
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = f"http://127.0.0.1:{free.getsockname()[1]}"
    settings = {"HOME": str(home), "OLLAMA_HOST": address, "OLLAMA_NO_CLOUD": "1"}
    options = {"env": {"PATH": os.environ["PATH"], **settings}, "cwd": home}
    with subprocess.Popen([program, "serve"], start_new_session=True, **options) as server:
        try:
            retry(stop=stop_after_delay(120), wait=wait_fixed(0.2))(ollama.Client(address).list)()
            subprocess.run([program, "create", "small"], check=True, **options)
            yield f"{address}/v1"
        finally:
            os.killpg(server.pid, signal.SIGKILL)
    shutil.rmtree(home)


@pytest.mark.parametrize("provider", PROVIDERS)
def test_an_answer_is_graded(provider, url):
    Path("product.yaml").write_text(QUESTION)
    Path("answers.csv").write_text("student,question,response\ns1,product,multiplies a by b\n")
    command = f"grade product.yaml answers.csv --out out --model {provider}/small --base-url {url}"
    subprocess.run([sys.executable, "-m", "eiplgrader", *command.split()], check=True, timeout=900)
    grade = json.loads(Path("out/grades.jsonl").read_text())
    assert (grade["verdict"], grade["reason"]) == ("correct", "passed")


@pytest.mark.parametrize("provider", PROVIDERS)
def test_the_token_limit_cuts_a_reply_off(provider, url):
    model = open_model(f"{provider}/small", url)
    model.max_tokens = 3
    reply = model.ask(Prompt("Tell a long story."))
    assert (reply.stop, reply.output_tokens) == (Stop.CUT_OFF, 3)
    assert reply.input_tokens > 5


@pytest.mark.parametrize("provider", ["openai", "ollama"])
def test_a_schema_shapes_the_reply(provider, url):
    schema = {"type": "object", "properties": {"wet": {"type": "boolean"}}, "required": ["wet"]}
    reply = open_model(f"{provider}/small", url).ask(Prompt("Is rain wet?", schema=schema))
    assert isinstance(json.loads(reply.text)["wet"], bool)


@pytest.mark.parametrize("provider", PROVIDERS)
def test_an_unknown_model_is_fatal(provider, url):
    with pytest.raises(FatalModelError, match="was not found"):
        open_model(f"{provider}/absent", url).ask(Prompt("Hello"))
