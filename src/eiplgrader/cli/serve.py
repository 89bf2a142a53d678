"""Serve the questions to students, the review queue to staff, and a JSON API to platforms.

The first start prints the staff link. `eiplgrader links` makes the students' links and the API's
token. Ctrl-C stops it, and the next start grades whatever was unfinished.
"""

import argparse
import gc
import signal
import socket
import sys
from contextlib import suppress
from pathlib import Path

from eiplgrader.cli.options import add_grader_options, open_grader
from eiplgrader.cli.terminal import say, warn
from eiplgrader.errors import InvalidValueError

DEFAULT_PORT = 8000
_OPEN_FILES = 16_384


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("questions", metavar="QUESTIONS", type=Path, help="a file or a folder")
    parser.add_argument(
        "--out", metavar="DIR", type=Path, required=True, help="the class's own folder"
    )
    where = parser.add_argument_group("the address")
    where.add_argument("--host", default="127.0.0.1", help="to listen on (default: %(default)s)")
    where.add_argument(
        "--port", metavar="N", type=_port, default=DEFAULT_PORT, help="default: %(default)s"
    )
    where.add_argument("--url", help="the address that people use, such as a TLS proxy's")
    limits = parser.add_argument_group("limits")
    for name, default, meaning in [
        ("--per-minute", 10, "answers from one student in a minute"),
        ("--per-day", 100, "answers from one student in 24 hours"),
        ("--backlog", 2000, "answers that may wait for a grade"),
    ]:
        text = f"most {meaning} (default: {default})"
        limits.add_argument(name, metavar="N", type=_limit, default=default, help=text)
    add_grader_options(parser)


def run(args: argparse.Namespace) -> int:
    from eiplgrader.formats.outputs import start_class, write_outputs
    from eiplgrader.grading.question_file import read_questions
    from eiplgrader.store.links import Holder, Role
    from eiplgrader.web.address import LOOPBACK, SETTING, Address
    from eiplgrader.web.app import Server
    from eiplgrader.web.desk import Limits
    from eiplgrader.web.site import Site

    if not args.url and args.host not in LOOPBACK:
        raise InvalidValueError("With that --host, give --url: the address that people will use.")
    public = Address.parse(args.url) if args.url else None
    if public and not public.secure and public.host not in LOOPBACK:
        warn("Over http, anyone on the network can read links and answers. Use a TLS proxy.")
    questions = read_questions(args.questions)
    _allow_many_connections()
    with (
        _listen(args.host, args.port) as listener,
        start_class(args.out) as store,
        store.sole_grader(),
    ):
        local = Address("http", args.host, listener.getsockname()[1])
        address = public or local
        with open_grader(args, store) as grader:
            grader.verify(questions.values())
            store.keep_questions(questions)
            store.set_setting(SETTING, address.origin)
            limits = Limits(args.per_minute, args.per_day, args.backlog)
            site = Site(grader, questions, address, limits)
            server = Server(site)
            _collect_garbage_rarely()
            # Uvicorn raises the signal again once it has stopped, and the files are yet to write.
            signal.signal(signal.SIGTERM, signal.default_int_handler)
            with suppress(KeyboardInterrupt):
                say(f"Serving at {local.origin}" + (f" for {public.origin}" if public else ""))
                if site.links.was_issued(Role.STAFF):
                    say(f"If the staff link is lost: eiplgrader links {args.out} --staff")
                else:
                    link = address.link(site.links.issue(Holder(Role.STAFF)))
                    say(f"Staff link, shown only now: {link}")
                say(f"For students' links: eiplgrader links {args.out} --roster FILE")
                sys.stdout.flush()
                server.run([listener])
        write_outputs(store, args.out)
    return 0


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        message = f"Cannot listen there: {error.strerror}. Choose another --port or --host."
        raise InvalidValueError(message) from None
    # Connections inherit this. Without it, a reply's body waits 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _allow_many_connections() -> None:
    """The usual limit of 1,024 files is fewer than one lecture's browsers."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        with suppress(ValueError, OSError):
            wanted = _OPEN_FILES if hard < 0 else min(hard, _OPEN_FILES)
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))


def _collect_garbage_rarely() -> None:
    """At Python's usual pace, a lecture's waiting requests are searched again and again."""
    gc.set_threshold(50_000)


def _port(text: str) -> int:
    if not text.isdecimal() or int(text) > 65_535:
        raise argparse.ArgumentTypeError("give a whole number up to 65535, or 0 for any free port")
    return int(text)


def _limit(text: str) -> int:
    if not text.isdecimal() or not 1 <= int(text) <= 1_000_000:
        raise argparse.ArgumentTypeError("give a whole number from 1 to 1000000")
    return int(text)
