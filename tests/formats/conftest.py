import pytest

import wherefrom
from tests.corpus.factories import write_files


@pytest.fixture
def documents(tmp_path_factory):
    """The documents of a folder with the given files."""
    return lambda files: wherefrom.read(write_files(tmp_path_factory.mktemp("in"), files))


@pytest.fixture
def document(documents):
    def document(name, content):
        [only] = documents({name: content})
        return only

    return document
