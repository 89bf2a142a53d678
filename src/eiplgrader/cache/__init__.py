"""The user's bounded cache of build products. It never holds a student's words or program."""

from eiplgrader.cache.keys import digest
from eiplgrader.cache.products import product

__all__ = ["digest", "product"]
