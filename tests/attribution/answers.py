"""Invented answers, and their import."""

import json

from corpus.importing.documents import import_path

QUESTION = "What happened to the harbour?"
WALL = "The harbour wall collapsed on Monday. Repairs will take a year."
BOATS = "Twelve boats sank in the storm."
CAT = "A cat won the village prize."


def answer(text="The harbour wall collapsed [1].", passages=(WALL,), question=QUESTION, **more):
    return {"question": question, "answer": text, "passages": list(passages), **more}


def write_answers(folder, name, answers):
    path = folder / name
    path.write_text("".join(json.dumps(one) + "\n" for one in answers))
    return path


def import_answers(folder, system, answers, **options):
    return import_path(write_answers(folder, f"{system}.jsonl", answers), "rag", **options)
