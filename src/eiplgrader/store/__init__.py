"""A class's own SQLite file: responses, model replies, test outcomes, grades and overrides."""

from eiplgrader.store.database import StoreError
from eiplgrader.store.store import Store

__all__ = ["Store", "StoreError"]
