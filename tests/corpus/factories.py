import json
import tempfile
from pathlib import Path

from summaries.importing import import_path


def write_lines(path, topics):
    path.write_text("".join(json.dumps(topic) + "\n" for topic in topics))
    return path


def make_dataset(name, topics):
    """Import corpus JSON Lines topics, given as dicts, into a new or existing dataset."""
    with tempfile.TemporaryDirectory() as folder:
        return import_path(write_lines(Path(folder, "corpus.jsonl"), topics), name).dataset
