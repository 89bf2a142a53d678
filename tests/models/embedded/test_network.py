import json
from pathlib import Path

import numpy as np
import pytest
from support.tiny_checkpoints import FAMILIES

# What Hugging Face Transformers gives, in 32-bit floats, after the tokens 0 to 39.
REFERENCE = json.loads(Path(__file__).with_name("reference_logits.json").read_text())


@pytest.mark.parametrize("family", FAMILIES)
def test_logits_match_the_reference_implementation(family, tiny_network):
    network, sees = tiny_network(family), np.tri(40, dtype=bool)
    network.read(range(30), sees[:30, :30], [])
    (logits,) = network.read(range(30, 40), sees[30:], [9])
    # Rounding to 8 bits moves these logits by about 0.1, and a wrong layer by 1 or so.
    assert np.abs(logits - REFERENCE[family]).max() < 0.2
