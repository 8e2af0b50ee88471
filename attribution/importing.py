"""Citations made elsewhere, read from a table laid out like the citations export."""

import hashlib
import math
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from typing import BinaryIO, NamedTuple, TypeVar

from django.db import transaction

from attribution.answers.importing import AnswerRows
from attribution.exports import WHOLE
from attribution.models import UPLOADED, Run
from attribution.runs import Finding, Ranked, check_name_is_free, describe_size, write_findings
from common.names import find
from common.staging import hold, staging
from corpus.importing.kinds import Chosen, Delivery, ImportKind
from corpus.models import Dataset
from corpus.sources import SourceSet, document_texts
from jobs.steps import Outcome, Report
from summaries.models import Summary, SummarySentence
from wherefrom.errors import Refusal
from wherefrom.options import OptionSet, option
from wherefrom.reading.previews import FilePreview, Preview, sample_of
from wherefrom.reading.tables import MISSING, TRUTHS, Tables, read_tables
from wherefrom.text.counts import counted
from wherefrom.text.names import NAME_LENGTH, check_name
from wherefrom.text.sources import Source

T = TypeVar("T")

MAX_BYTES = 200 * 1024**2
MAX_ROWS = 500_000
REQUIRED = ("topic", "system", "summary_sentence", "document", "sentence")
COLUMNS = dict.fromkeys((*REQUIRED, "summary", "run", "rank", "cited", "score", "text", "statement"), ())


class Row(NamedTuple):
    place: str
    cells: dict[str, str]

    def refuse(self, cause: str) -> Refusal:
        return Refusal(f"{self.place}: {cause}")

    def pick(self, column: str, known: Mapping[str, T], owner: str) -> T:
        cell = self.cells[column]
        # The export puts an apostrophe before a name that a spreadsheet would run as a formula.
        for name in (cell, cell.strip(), cell.strip().removeprefix("'")):
            if name in known:
                return known[name]
        examples = ", ".join(sorted(known)[:5]) + (", …" if len(known) > 5 else "")
        raise self.refuse(f"{owner} has no {column} {cell[:100]!r}. It has: {examples or 'none'}.")

    def count(self, column: str, least: int = 0, default: int | None = None) -> int:
        cell = self.cells[column].strip()
        if not cell and default is not None:
            return default
        if not (whole := re.fullmatch(r"(\d{1,9})(?:\.0{1,2}|,0{1,2})?", cell)) or int(whole[1]) < least:
            raise self.refuse(f"{column} must be a whole number from {least} up, not {cell[:30]!r}.")
        return int(whole[1])

    def check_wording(self, column: str, stored: str, what: str) -> None:
        """Numbers that count from 1, or follow another splitter, would cite the wrong sentences unnoticed."""
        if self.cells[column] != stored and _letters(self.cells[column]) not in _letters(stored):
            raise self.refuse(
                f"the {column} is not that of {what}, which reads {stored[:80]!r}. Sentences count from 0, "
                f"as `wherefrom export` numbers them. If the numbers are right, remove the {column} column."
            )


@dataclass(frozen=True, kw_only=True)
class CitationOptions(OptionSet):
    dataset: str = option()
    name: str = option(label="Name of the new run", most=NAME_LENGTH)
    only_run: str = option(
        "",
        "Needed only if the file's run column holds several names.",
        label="Take only this run",
        most=NAME_LENGTH,
        metavar="RUN",
    )


def import_citations(dataset: Dataset, file: BinaryIO, file_name: str, name: str, only_run: str = "") -> Run:
    """Store a file's citations as a new run. The same citations under the same name add nothing."""
    return _store(*_read(dataset, _tables(file, file_name), file_name, name, only_run))


def _read(
    dataset: Dataset, found: Tables, file_name: str, name: str, only_run: str
) -> tuple[Run, list[Finding]]:
    name = check_name(name, "run")
    topics = dict(dataset.topics.values_list("name", "pk"))
    by_topic = defaultdict(list)
    for row in _of_one_run(_read_rows(found, file_name), file_name, only_run):
        by_topic[row.pick("topic", topics, f"the dataset {dataset}")].append(row)
    findings = sorted(each for topic, rows in by_topic.items() for each in _findings(topic, rows))
    settings = {"digest": hashlib.sha256(repr(findings).encode()).hexdigest()[:16], "file": file_name}
    return Run(dataset=dataset, name=name, method=UPLOADED, settings=settings, published=False), findings


def _same_run(run: Run) -> Run | None:
    return check_name_is_free(run.dataset_id, run.name, UPLOADED, {"digest": run.settings["digest"]})


def _store(run: Run, findings: list[Finding]) -> Run:
    with staging(run.lock):
        if same := _same_run(run):
            return same
        run.save()
        write_findings(run, findings)
        with transaction.atomic():
            hold(run.dataset)
            run.publish()
    return run


def _read_delivery(delivery: Delivery, chosen: Chosen) -> tuple[Run, list[Finding], list[str]]:
    """With notes on the sheets that were skipped."""
    options, (path, _) = CitationOptions.of(chosen), delivery.only_file()
    with path.open("rb") as file:
        found = _tables(file, path.name)
    dataset = find(Dataset.objects.all(), options.dataset)
    return *_read(dataset, found, path.name, options.name, options.only_run), found.notes


def _preview(delivery: Delivery, chosen: Chosen, report: Report) -> Preview:
    run, findings, notes = _read_delivery(delivery, chosen)
    citations = counted(sum(len(finding.ranked) for finding in findings), "citation")
    becomes = f"the run “{run}”, with {citations} of {counted(len(findings), 'summary sentence')}"
    sample = f"{sample_of(findings[0].statement)} ← {sample_of(findings[0].ranked[0].source.text)}"
    message = f"Nothing new: {run} has these citations." if _same_run(run) else f"This would add {becomes}."
    return Preview(" ".join([message, *notes]), [FilePreview(run.settings["file"], becomes, sample)])


def _write(delivery: Delivery, chosen: Chosen, report: Report) -> Outcome:
    run, findings, notes = _read_delivery(delivery, chosen)
    report(0.5, "Storing citations.")
    run = _store(run, findings)
    message = " ".join([describe_size(run), *notes])
    return delivery.outcome(message, "Open the run", run.get_absolute_url, run=run.name)


CITATIONS = ImportKind("citations", lambda chosen: check_name(chosen["name"], "run"), _preview, _write)
KINDS = [CITATIONS]
COMPANIONS = [AnswerRows]


def _tables(file: BinaryIO, file_name: str) -> Tables:
    data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise Refusal(f"{file_name} is larger than {MAX_BYTES // 1024**2} MB. Remove its text columns.")
    return read_tables(data, file_name, COLUMNS, REQUIRED)


def _read_rows(found: Tables, file_name: str) -> list[Row]:
    rows: list[Row] = []
    for table in found.tables:
        for line, cells in table:
            if len(rows) == MAX_ROWS:
                raise Refusal(f"{file_name} has more than {MAX_ROWS:,} rows. Import one system at a time.")
            rows.append(Row(f"{table.name}, line {line}", cells))
    return rows


def _of_one_run(rows: list[Row], file_name: str, only_run: str) -> list[Row]:
    runs = {row.cells["run"].strip().removeprefix("'") for row in rows} - {""}
    listing = ", ".join(repr(run[:100]) for run in sorted(runs)[:10])
    if not only_run:
        if len(runs) > 1:
            raise Refusal(f"{file_name} holds several runs: {listing}. Say which one to take (--only-run).")
        return rows
    if only_run not in runs:
        raise Refusal(f"{file_name} has no rows of the run {only_run!r}. It holds: {listing or 'no name'}.")
    names = {run: run for run in runs}
    return [row for row in rows if row.pick("run", names, "this file") == only_run]


def _findings(topic: int, rows: list[Row]) -> Iterator[Finding]:
    statements = _statements(topic)
    citable = cache(_citable)
    ranks: dict[StoredStatement, dict[int, Ranked]] = defaultdict(dict)
    seen, whole = set(), set()
    for row in rows:
        statement = _statement(row, statements)
        source = _source(row, *citable(statement.source_set))
        taken = ranks[statement]
        rank = row.count("rank", least=1, default=len(taken) + 1)
        if rank in taken:
            raise row.refuse(f"this summary sentence already has a citation of rank {rank}.")
        if (statement.pk, source.id) in seen:
            raise row.refuse("this summary sentence already cites that source sentence.")
        if len(taken) == 100:
            raise row.refuse("a summary sentence can have at most 100 citations.")
        seen.add((statement.pk, source.id))
        if _is_whole(row):
            whole.add((statement.pk, rank))
        taken[rank] = Ranked(source, _score(row), _cited(row))
    for (pk, text, _), taken in ranks.items():
        wholes = tuple(place for place, rank in enumerate(sorted(taken), 1) if (pk, rank) in whole)
        yield Finding(pk, text, [taken[rank] for rank in sorted(taken)], whole=wholes)


class StoredStatement(NamedTuple):
    pk: int
    text: str
    source_set: SourceSet


Statements = dict[str, dict[tuple[int, int], StoredStatement]]


def _citable(source_set: SourceSet) -> tuple[dict[str, int], dict[tuple[int, int], Source]]:
    """The documents by name, and their sentences by document and number."""
    sources = {(source.document_id, source.number): source for source in source_set.sources()}
    return dict(source_set.documents().values_list("name", "pk")), sources


def _statements(topic: int) -> Statements:
    """The id and text of each summary sentence, by system and then by summary and sentence number."""
    summaries = Summary.objects.filter(topic=topic)
    rows = SummarySentence.objects.filter(summary__in=summaries).values_list(
        "summary__system__name", "summary__number", "number", "pk", "text", "summary__retrieval"
    )
    statements: Statements = defaultdict(dict)
    for system, summary, number, pk, text, retrieval in rows:
        statements[system][summary, number] = StoredStatement(pk, text, SourceSet(topic, retrieval))
    return statements


def _statement(row: Row, statements: Statements) -> StoredStatement:
    own = row.pick("system", statements, "this topic")
    if not row.cells["summary"].strip() and (1, 0) in own:
        raise row.refuse("this system has several summaries of the topic. Say which in the column summary.")
    summary, number = row.count("summary", default=0), row.count("summary_sentence")
    what = f"sentence {number} of summary {summary}"
    if (summary, number) not in own:
        raise row.refuse(f"this system and topic have no {what}. Both count from 0.")
    row.check_wording("statement", own[summary, number].text, what)
    return own[summary, number]


def _source(row: Row, documents: Mapping[str, int], sources: Mapping[tuple[int, int], Source]) -> Source:
    document = row.pick("document", documents, "this topic")
    if _is_whole(row):
        return sources[document, 0]._replace(text=document_texts([document])[document])
    number = row.count("sentence")
    what = f"sentence {number} of document {row.cells['document'].strip()}"
    if not (source := sources.get((document, number))):
        raise row.refuse(f"there is no {what}. Sentences count from 0.")
    if not source.text.strip():
        raise row.refuse(f"{what} is blank, so it cannot be cited.")
    row.check_wording("text", source.text, what)
    return source


def _is_whole(row: Row) -> bool:
    return row.cells["sentence"].strip().casefold() == WHOLE


def _cited(row: Row) -> bool:
    cell = row.cells["cited"].strip()
    if (cited := TRUTHS.get(cell.casefold() or "yes")) is None:
        raise row.refuse(f"cited must be yes or no, not {cell[:30]!r}.")
    return cited


def _score(row: Row) -> float | None:
    cell = row.cells["score"].strip()
    if cell.casefold() in MISSING:
        return None
    try:
        if math.isfinite(score := float(cell.removeprefix("'").replace(",", ".").replace("−", "-"))):
            return score
    except ValueError:
        pass
    raise row.refuse(f"score must be a number or empty, not {cell[:30]!r}.")


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))
