import pytest
from django.core.management import call_command

from annotate.models import Study
from tests.annotate.factories import make_people
from wherefrom.errors import Refusal


def study(line):
    call_command("study", *line.split())


def test_every_verb(dataset, tmp_path, capsys):
    make_people("ann", "bob", "cy")
    make_people("eve", group="experts")
    for line in (
        "create s --dataset news --task 1 --arm human:best --arm machine:best --sample 2 --seed 5 --practice",
        "assign s --to ann,bob --overlap 2 --due 2030-01-01",
        "add s --sample 1",
        "top-up s",
        "assign s --group experts --overlap 1 --items 2 --team experts",
        "move s --from bob --to cy",
        "team s experts --members eve,ann --dry-run",
        "team s experts --overlap 1 --rename gurus",
        "teams s",
        "due s none --to ann",
        "set s --no-practice --highlight",
        "pause s",
        f"items s --raw --output {tmp_path}/items.csv",
        f"history s --output {tmp_path}/history.csv",
        f"import {tmp_path}/items.csv --name copy --task 1",
        f"add copy --from {tmp_path}/items.csv",
        "status s",
        "list",
    ):
        study(line)
    assert capsys.readouterr().out.splitlines()[1:] == [
        "Team 1\t2\tall\tann,cy\t\tbob\t0%",
        "gurus\t1\t2\teve\t\t\t0%",
        "person\tgroup\tdone\tassigned\tskipped\tdue",
        "ann\t\t0\t6\t0\t",
        "bob\t\t0\t0\t0\t",
        "cy\t\t0\t6\t0\t2030-01-01",
        "eve\texperts\t0\t2\t0\t",
        "copy\tTask 1\tdraft",
        "s\tTask 1\tpaused",
    ]
    assert Study.objects.get(name="copy").items.count() == 6
    study("delete copy")
    assert list(Study.objects.values_list("seed", "practice", "highlight")) == [(5, False, True)]


def test_a_missing_file_or_study_is_one_message(db):
    with pytest.raises(Refusal, match=r"nowhere\.csv: No such file"):
        study("import nowhere.csv --name s --task 1")
    with pytest.raises(Refusal, match="no study named 's'"):
        study("assign s --to ann")
