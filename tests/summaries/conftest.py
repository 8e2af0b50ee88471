import pytest

from tests.corpus.factories import make_dataset
from tests.summaries.chat_server import ChatServer
from tests.summaries.factories import TOWNS, topic


@pytest.fixture
def floods(db):
    return make_dataset("floods", [topic(town) for town in TOWNS[:3]])


@pytest.fixture
def llm(monkeypatch):
    """A loopback endpoint, configured as an operator would."""
    server = ChatServer()
    for name, value in server.environment.items():
        monkeypatch.setenv(name, value)
    yield server
    server.close()
