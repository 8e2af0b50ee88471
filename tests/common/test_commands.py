import pytest


@pytest.mark.slow
def test_output_is_utf8_in_any_locale(site):
    site.environment["PYTHONIOENCODING"] = "ascii"
    assert site.python("print('洪水')") == "洪水"


@pytest.mark.slow
def test_dev_stdout_is_written_to_and_not_replaced(site):
    site.python("from corpus.models import Dataset; Dataset.objects.create(name='d')")
    site.log.write_text("Earlier.\n")
    assert site.start("export", "summaries", "d", "--output", "/dev/stdout").wait() == 0
    assert site.log.read_text().startswith("Earlier.\n\ufefftopic,")
