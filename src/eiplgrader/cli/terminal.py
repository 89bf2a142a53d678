"""Printing that a student's or a model's text cannot turn into terminal commands."""

import re
import sys

# Control characters but tab and line feed, overrides of text direction, and lone surrogates.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    return _UNSAFE.sub(lambda match: ascii(match[0])[1:-1], text.replace("\r\n", "\n"))


def say(text: object = "") -> None:
    """Print a result."""
    print(printable(str(text)))


def warn(text: object) -> None:
    """Print progress or a complaint."""
    print(printable(str(text)), file=sys.stderr)
