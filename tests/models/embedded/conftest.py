import pytest
from support.tiny_checkpoints import write_checkpoint

from eiplgrader.models.embedded.checkpoint import Checkpoint
from eiplgrader.models.embedded.network import Network


@pytest.fixture
def tiny_network(tmp_path, monkeypatch):
    monkeypatch.setenv("EIPLGRADER_CACHE", str(tmp_path / "cache"))

    def load(family="llama", capacity=512):
        return Network(Checkpoint(write_checkpoint(tmp_path / family, family)), capacity, 1)

    return load
