import json

import pytest

from tests.summaries.chat_server import ChatServer, completion


def word_for_word(prompt):
    """A judge for which a statement is supported if each of its clauses is a sentence of the sources."""
    data = json.loads(prompt.partition("\nDATA\n")[2].splitlines()[0])
    said = {text.lower(): int(at) for one in data["documents"] for at, text in one["sentences"].items()}
    clauses = [f"{clause}." for clause in data["statement"].lower().rstrip(".").split(" and ")]
    reply = {"verdict": "unsupported", "probability": 0.1}
    if all(clause in said for clause in clauses):
        quotes = [{"sentence": said[clause], "quote": clause} for clause in clauses]
        reply = {"verdict": "supported", "probability": 0.9, "supporting": quotes}
    return completion(json.dumps(reply), read=len(prompt) // 4)


@pytest.fixture
def judge(monkeypatch):
    """For tests of the arithmetic, which need verdicts that are known beforehand."""
    server = ChatServer()
    server.answer = word_for_word
    for name, value in server.environment.items():
        monkeypatch.setenv(name, value)
    yield server
    server.close()
