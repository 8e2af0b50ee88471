"""The two imports of a file of items: as a new study with its judgments, and into a study that exists."""

from annotate.actions.importing import import_items, import_study, read_items
from annotate.actions.studies import new_study
from annotate.judgment_files import Contents, read_judgments
from annotate.models import Study
from annotate.options import StudyOptions
from corpus.importing.kinds import Chosen, Delivery, ImportKind
from jobs.steps import Outcome, Report
from wherefrom.errors import Refusal
from wherefrom.reading.previews import FilePreview, Preview, sample_of
from wherefrom.text.counts import counted, listing


def _new_study(chosen: Chosen) -> Study:
    return new_study(**StudyOptions.given(chosen))


def _preview_study(delivery: Delivery, chosen: Chosen, report: Report) -> Preview:
    study, (path, name) = _new_study(chosen), delivery.only_file()
    contents = read_judgments(path.read_bytes(), name, study.task)
    return _preview(contents, name, f"This would make the study “{study}”.")


def _write_study(delivery: Delivery, chosen: Chosen, report: Report) -> Outcome:
    path, name = delivery.only_file()
    return _outcome(
        delivery, *import_study(path.read_bytes(), name, report=report, **StudyOptions.given(chosen))
    )


def _stored_study(chosen: Chosen) -> Study:
    if study := Study.objects.filter(pk=chosen["study"]).first():
        return study
    raise Refusal("The study has been deleted.")


def _preview_items(delivery: Delivery, chosen: Chosen, report: Report) -> Preview:
    study, (path, name) = _stored_study(chosen), delivery.only_file()
    contents = read_items(study, path.read_bytes(), name)
    return _preview(contents, name, f"This would add the items that {study} does not have yet.")


def _write_items(delivery: Delivery, chosen: Chosen, report: Report) -> Outcome:
    study, (path, name) = _stored_study(chosen), delivery.only_file()
    return _outcome(delivery, study, import_items(study, path.read_bytes(), name, report))


def _preview(contents: Contents, name: str, lead: str) -> Preview:
    arms = sorted({f"“{arm}”" for item in contents.items for arm in item.arms})
    becomes = f"{counted(len(contents.items), 'item')} of {listing(arms, most=5)}"
    if judgments := sum(map(len, contents.answers.values())):
        becomes += f", with {counted(judgments, 'judgment')} by {listing(sorted(contents.answers), most=5)}"
    texts = contents.items[0].texts
    sample = f"{sample_of(texts.summary)} ← {sample_of(texts.eval_1)}"
    return Preview(" ".join([lead, *contents.notes]), [FilePreview(name, becomes, sample)])


def _outcome(delivery: Delivery, study: Study, message: str) -> Outcome:
    return delivery.outcome(message, "Open the study", study.get_absolute_url, study=study.pk)


JUDGMENTS = ImportKind("judgments", lambda chosen: _new_study(chosen).name, _preview_study, _write_study)
ITEMS = ImportKind("items", lambda chosen: _stored_study(chosen).name, _preview_items, _write_items)
KINDS = [JUDGMENTS, ITEMS]
