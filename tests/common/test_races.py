import sqlite3
from contextlib import closing

import pytest

from tests.support.services import wait_for


def test_a_deletion_and_what_it_meets_each_happen_whole_or_not_at_all(either_site):
    either_site.python("from tests.common.races import run_all; run_all()")


@pytest.mark.parametrize("cleaner", ["worker", "command"])
@pytest.mark.slow
def test_the_rows_of_a_killed_command_go_by_themselves(site, cleaner):
    def items():
        with closing(sqlite3.connect(site.home / "wherefrom.sqlite3")) as database:
            return database.execute("SELECT count(*) FROM annotate_item").fetchone()[0]

    with pytest.raises(AssertionError):
        site.python("from tests.common.races import die_while_making_a_study as die; die()")
    assert items() == 50
    site.start("worker") if cleaner == "worker" else site.run("study", "list")
    wait_for(lambda: items() == 0, what="the purge")
