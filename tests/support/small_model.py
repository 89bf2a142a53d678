"""The smallest real chat model, for tests that need one."""

import pytest

from eiplgrader.models import FatalModelError
from eiplgrader.models.embedded.checkpoint import find_checkpoint

SMALL_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


def small_checkpoint():
    """Downloaded (270 MB) at first use."""
    try:
        return find_checkpoint(SMALL_MODEL)
    except FatalModelError as error:
        pytest.skip(f"{SMALL_MODEL} is missing: {error}")
