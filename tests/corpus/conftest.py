import pytest

from tests.corpus.factories import write_files
from wherefrom.reading import read_corpus
from wherefrom.reading.options import Options


@pytest.fixture
def read(tmp_path_factory):
    """Reads a folder with the given files."""

    def read(files, **options):
        return read_corpus(write_files(tmp_path_factory.mktemp("in"), files), Options.of(options), "")

    return read
