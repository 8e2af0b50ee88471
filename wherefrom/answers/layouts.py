"""One answer from one object or row, under our key names or those of Ragas, DeepEval, ALCE or TREC RAG."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from wherefrom.answers.cells import list_in
from wherefrom.answers.records import GivenSentence, RetrievedPassage, SystemAnswer
from wherefrom.errors import Refusal
from wherefrom.reading.json_values import Fields
from wherefrom.text.characters import check_text

QUESTION = ("question", "user_input", "input", "query", "narrative", "topic")
ANSWER = ("answer", "response", "actual_output", "actualoutput", "output", "responses")
JOINED = ("retrieval_context", "retrievalcontext")
# DeepEval's `context` and ALCE's `references` are something else, so these come last.
PASSAGES = ("passages", "retrieved_contexts", "contexts", *JOINED, "docs", "context", "references")
SYSTEM = ("system", "run_id")
QUESTION_ID = ("question_id", "topic_id", "narrative_id")
PASSAGE_TEXT = ("text", "segment", "page_content", "content", "contents", "body", "snippet")
PASSAGE_ID = ("id", "docid", "doc_id", "_id", "pid")
# ALCE's results, and DeepEval's saved test runs.
WRAPPERS = ("data", "testcases", "testrundata")
DEEPEVAL_SOURCE = re.compile(r"deepeval_source=(.*?),deepeval_context=(.*)", re.DOTALL)
MAX_ANSWER, MAX_PASSAGES, MAX_NAME = 200_000, 1000, 200
EXAMPLE = '{"question": "…", "answer": "It rose [1].", "passages": ["…"]}'

Collection = Mapping[str, RetrievedPassage]


def unwrapped(fields: Fields) -> Iterator[Fields]:
    """The object itself, or the answers that it holds."""
    key = next((key for key in WRAPPERS if isinstance(fields.values.get(key), list | dict)), None)
    if rows := _transposed(fields):
        for number, row in enumerate(rows, 1):
            yield Fields(row, f"{fields.place.removesuffix(', line 1')}, answer {number}")
    elif key is None or _key(fields, ANSWER):
        yield fields
    elif isinstance(fields.values[key], dict):
        yield from unwrapped(Fields(fields.values[key], fields.place))
    else:
        for number, value in enumerate(fields.items(key), 1):
            yield Fields(value, f"{fields.place.removesuffix(', line 1')}, answer {number}")


def is_answer(fields: Fields) -> bool:
    asked = _key(_with_metadata(fields), QUESTION + QUESTION_ID)
    is_corpus = "documents" in fields or "summaries" in fields or ("text" in fields and "topic" in fields)
    return bool(asked and _key(fields, ANSWER)) and not is_corpus


def answer_from(fields: Fields, system: str, collection: Collection | None = None) -> SystemAnswer:
    """`system` is for an answer that names none. `collection` has the passages that are given by id."""
    about = _with_metadata(fields)
    if isinstance(fields.values.get("user_input"), list) or "turns" in fields:
        raise Refusal(f"{fields.place}: this is a conversation. Give one question with one answer.")
    question_id = _text(about, QUESTION_ID).strip()
    if not (question := _text(about, QUESTION).strip() or question_id):
        raise _missing(fields, QUESTION)
    # In ALCE's files, `answer` is the right one, which the system never gave.
    if not (key := "output" if fields.values.keys() >= {"docs", "output"} else _key(fields, ANSWER)):
        raise _missing(fields, ANSWER)
    passages = _passages(fields, collection)
    given = _given(fields, key, passages)
    text = "\n".join(one.text for one in given) if given is not None else _text(fields, [key])
    system = " ".join(_text(about, SYSTEM).split()) or system
    for what, size, most in (("answer", len(text), MAX_ANSWER), ("system's name", len(system), MAX_NAME)):
        if size > most:
            raise Refusal(f"{fields.place}: the {what} has more than {most:,} characters.")
    return SystemAnswer(question, text, passages, system, fields.place, question_id, tuple(given or ()))


def passage_from(value: Any, place: str) -> RetrievedPassage:
    if value is None or isinstance(value, str):
        text = check_text(value or "", place)
        named = DEEPEVAL_SOURCE.match(text)
        return RetrievedPassage(named[2], title=named[1]) if named else RetrievedPassage(text)
    fields = _with_metadata(Fields(value, place), ("metadata", "doc"))
    if not _key(fields, PASSAGE_TEXT):
        raise Refusal(f"{place}: “text” is missing.")
    title, url, date = (_text(fields, [key]).strip() for key in ("title", "url", "date"))
    return RetrievedPassage(_text(fields, PASSAGE_TEXT), _text(fields, PASSAGE_ID).strip(), title, url, date)


def _transposed(fields: Fields) -> list[dict[str, Any]]:
    """The rows of an object that has a column under each key, as older Ragas takes and pandas writes."""
    questions, answers = (fields.values.get(_key(fields, keys)) for keys in (QUESTION, ANSWER))
    if not (isinstance(questions, list | dict) and type(answers) is type(questions)):
        return []
    columns = {
        key: column if isinstance(column, dict) else dict(enumerate(column))
        for key, column in fields.values.items()
        if isinstance(column, list | dict)
    }
    rows = columns[_key(fields, QUESTION)]
    for key in filter(None, (_key(fields, keys) for keys in (ANSWER, PASSAGES))):
        if len(columns.get(key, ())) != len(rows):
            raise Refusal(f"{fields.place}: “{key}” must have an entry for each question.")
    return [{key: column.get(row) for key, column in columns.items()} for row in rows]


def _passages(fields: Fields, collection: Collection | None) -> tuple[RetrievedPassage, ...]:
    if not (key := _key(fields, PASSAGES)):
        # Ragas leaves out what is None.
        if "user_input" in fields:
            return ()
        raise _missing(fields, PASSAGES)
    values = _list(fields, key)
    if len(values) > MAX_PASSAGES:
        raise Refusal(f"{fields.place}: an answer takes up to {MAX_PASSAGES:,} passages.")
    if key == "references" and all(isinstance(value, str) for value in values):
        return tuple(_looked_up(name, collection, fields.place) for name in values)
    passages = [passage_from(value, f"{fields.place}, passage {at}") for at, value in enumerate(values, 1)]
    if key == "docs":
        # ALCE counts its passages, though they have the ids of their collection.
        return tuple(replace(passage, id="") for passage in passages)
    if key == "retrieved_contexts" and isinstance(ids := fields.values.get("retrieved_context_ids"), list):
        answer = str(fields.values.get("response"))
        if len(ids) == len(passages) and any(f"[{name}]" in answer for name in ids):
            counted = all(str(name).isdigit() for name in ids) and "[1]" in answer and "1" not in ids
            if not counted:
                passages = [replace(one, id=str(name)) for one, name in zip(passages, ids, strict=True)]
    return tuple(passages)


def _looked_up(name: str, collection: Collection | None, place: str) -> RetrievedPassage:
    if collection is None:
        raise Refusal(
            f"{place}: “references” has only the ids of the passages. "
            "Give the file that holds their texts too (--passages FILE)."
        )
    if name not in collection:
        raise Refusal(f"{place}: the file of passages has none with the id “{name[:80]}”.")
    return collection[name]


def _given(fields: Fields, key: str, passages: Sequence[RetrievedPassage]) -> list[GivenSentence] | None:
    """TREC's sentences, whose citations count the references from 0, or give their ids."""
    value = fields.values[key]
    if isinstance(value, str) and re.match(r"\s*\[\s*\{\s*['\"](?:text|citations)['\"]", value):
        value = list_in(value, fields.place, key)
    if not isinstance(value, list):
        return None
    names = {str(at): passage.id or str(at + 1) for at, passage in enumerate(passages)}
    given = []
    for number, entry in enumerate(value, 1):
        if not isinstance(entry, dict):
            raise Refusal(f"{fields.place}: “{key}” must be text, or a list of objects with “text”.")
        sentence = Fields(entry, f"{fields.place}, sentence {number}")
        cited = sentence.values.get("citations")
        cited = list(cited) if isinstance(cited, dict) else sentence.items("citations")
        # One past the end must not be taken for the last passage, which is counted from 1.
        found = [names.get(name, f"#{name}" if name.isdigit() else name) for name in map(str, cited)]
        if text := " ".join(_text(sentence, ["text"]).split()):
            given.append(GivenSentence(text, tuple(check_text(name, sentence.place) for name in found)))
    return given


def _list(fields: Fields, key: str) -> list[Any]:
    value = fields.values[key]
    if isinstance(value, dict):
        if _key(Fields(value, fields.place), PASSAGE_TEXT):
            return [value]
        return [
            {**one, "id": name} if isinstance(one, dict) else {"id": name, "text": one}
            for name, one in value.items()
        ]
    if not isinstance(value, str):
        return fields.items(key)
    if (listed := list_in(value, fields.place, key)) is not None:
        return listed
    # DeepEval joins a list with bars, in JSON Lines too.
    return [] if not value.strip() else value.split("|") if key in JOINED else [value]


def _with_metadata(fields: Fields, keys: Sequence[str] = ("metadata",)) -> Fields:
    inner = [value for key in keys if isinstance(value := fields.values.get(key), dict)]
    return Fields(inner[0] | fields.values, fields.place) if inner else fields


def _key(fields: Fields, keys: Sequence[str]) -> str:
    return next((key for key in keys if key in fields.values), "")


def _text(fields: Fields, keys: Sequence[str]) -> str:
    key = next((key for key in keys if key in fields), "")
    return check_text(fields.text(key), f"{fields.place}, “{key}”") if key else ""


def _missing(fields: Fields, keys: Sequence[str]) -> Refusal:
    state = "is empty" if _key(fields, keys) else "is missing"
    name = _key(fields, keys) or keys[0]
    return Refusal(f"{fields.place}: “{name}” {state}. An answer looks like {EXAMPLE}.")
