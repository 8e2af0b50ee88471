"""Every operation in the API's schema, sent once as it should be and then with one odd value at a time.

Random requests seldom get past validation, so they miss what lies behind it. This runs inside a real site.
"""

import json
import logging
import re
import traceback
from urllib.parse import quote

from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import transaction
from django.test import Client
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart
from drf_spectacular.generators import SchemaGenerator

from accounts.actions import issue_token
from accounts.models import User
from tests.annotate.factories import csv_of, item_rows
from tests.server.filled import READ, names_in_addresses, values_for
from tests.support.site import PASSWORD

ODD_TEXTS = ["", " ", "a\0b", "x" * 3000, "²", "9" * 30, "-1", "a/b\n%s {0} İ", "0001-01-01", "9999-12-31"]
ODD_NUMBERS = [-1, 0, 2**31, 2**63, 1e308]
ODD_SHAPES = [None, [[]], {"a": None}]
# As they should be: the summaries were imported, and the study has judgments.
REFUSED = {("post", "/api/datasets/{name}/systems/{system}/resume/"), ("delete", "/api/studies/{name}/")}
CITATION = {"topic": "t", "system": "pilot", "summary_sentence": 0, "document": "d", "sentence": 0}


def usual_values(client, names):
    """As `names_in_addresses`, for queries and bodies."""

    def read(address):
        return client.get(address.format_map(values_for(address, names))).json()

    draft, sentence = read("/api/drafts/{id}/"), read("/api/drafts/{id}/sentences/{sentence}/")
    guideline = read("/api/guidelines/{id}/")
    items = {"file": ("items.csv", csv_of(item_rows(1, arms=["pilot:pilot"], start=9)))}
    study = {"body.name": "new", "dataset": "pilot", "task": 2, "arms": ["pilot:pilot"], "sample": 1}
    return {
        "/api/": {
            "support": "full_support",
            "refute": "no",
            "reason": "Why.",
            "text": READ,
            "date": "2024-05-06",
        }
        | {"to": ["spare", "other"], "due": "2099-01-01", "verb": "pause", "people": ["pilot"], "overlap": 1},
        "/api/comparisons/": {"body.name": "new", "studies": ["pilot:News"]},
        "/api/datasets/{name}/citations/": {"file": ("cited.csv", csv_of([CITATION])), "body.name": "new"},
        "/api/datasets/{name}/comparison/": {"body.name": "new"},
        "/api/datasets/{name}/paper/": {"body.name": "new"},
        "/api/datasets/{name}/runs/": {"method": "embedding", "body.name": "new"},
        "/api/datasets/{name}/systems/": {"method": "extractive", "body.name": "new"},
        "/api/drafts/": {"sources": [("b.txt", b"It rained.")], "title": "New", "q": "wall", "file": None},
        "/api/drafts/{id}/": {
            "revision": sentence["revision"],
            "verdict": "unsupported",
            "clock": draft["clock"],
        }
        | {"may": "read", "body.sentence": 1},
        "/api/guidelines/": {
            name: guideline[name] for name in ("task", "flavour", "body", "definitions", "examples")
        },
        "/api/imports/": {
            "files": [("a.txt", READ.encode())],
            "dataset": "new",
            "topic": "t",
            "system": None,
        },
        "/api/studies/": study | {"codes": ["OthE"], "person": "me"},
        "/api/studies/{name}/item-imports/": items,
        "/api/study-imports/": items | study,
        "/api/study-previews/": study,
        "/api/users/": {"body.name": "new", "password": PASSWORD},
    }


class Operation:
    def __init__(self, schema, path, method, *tables):
        self.schema, self.path, self.method = schema, path, method
        described = schema["paths"][path][method]
        self.fields = {(each["in"], each["name"]): each["schema"] for each in described.get("parameters", [])}
        for content in list(described.get("requestBody", {}).get("content", {}).values())[:1]:
            properties = self.resolved(content["schema"]).get("properties", {})
            self.fields |= {("body", name): field for name, field in properties.items()}
        known = values_for(path, *tables)
        values = {key: known.get(".".join(key), known.get(key[1])) for key in self.fields}
        self.usual = {key: value for key, value in values.items() if value is not None}

    def resolved(self, field):
        name = field.get("$ref", "").rpartition("/")[2]
        return self.schema["components"]["schemas"][name] if name else field

    def odd_values(self, field, usual=None):
        field = self.resolved(field)
        kind = field.get("type")
        if field.get("format") == "binary":
            return [("a.csv", b"\xff\0"), ("a.docx", b"PK"), ("x" * 250 + ".txt", b"a"), "text"]
        if kind == "array":
            first = usual[0] if isinstance(usual, list) and usual else None
            return [
                [],
                *([odd] for odd in self.odd_values(field["items"], first)),
                *([[first] * 2] * bool(first)),
            ]
        if isinstance(usual, dict):
            inner = field.get("properties", {next(iter(usual)): {"type": "string"}})
            changed = (usual | {k: odd} for k in inner for odd in self.odd_values(inner[k], usual.get(k)))
            return [*changed, {"a\0": "b"}, *ODD_SHAPES]
        if kind in ("integer", "number"):
            return [*ODD_NUMBERS, "NaN", None]
        choices = [
            choice for part in field.get("allOf", [field]) for choice in self.resolved(part).get("enum", [])
        ]
        if kind == "boolean" or choices:
            return [*(choices or [True, False]), *ODD_SHAPES]
        return [*ODD_TEXTS, *ODD_SHAPES]

    def send(self, client, values):
        path, query, body = (
            {k: v for (at, k), v in values.items() if at == place} for place in ("path", "query", "body")
        )
        address = re.sub(r"\{(\w+)\}", lambda found: quote(str(path[found[1]]), safe=""), self.path)
        address += "?" + "&".join(f"{name}={quote(str(value))}" for name, value in query.items())
        if any(map(_is_upload, body.values())):
            form = {name: _part(value) for name, value in body.items()}
            data, kind = encode_multipart(BOUNDARY, form), MULTIPART_CONTENT
        else:
            data, kind = json.dumps(body), "application/json"
        with transaction.atomic():
            response = client.generic(self.method.upper(), address, data, kind)
            content = response.getvalue()
            transaction.set_rollback(True)
        assert response.status_code < 500, content
        return response.status_code, content

    def faults(self, client):
        tries = [(None, None)]
        tries += [
            (key, odd)
            for key, field in self.fields.items()
            for odd in self.odd_values(field, self.usual.get(key))
        ]
        for key, odd in tries:
            try:
                status, content = self.send(client, self.usual | ({key: odd} if key else {}))
                is_meant = key or status < 400 or (self.method, self.path) in REFUSED
                assert is_meant, f"Give this operation values that work: {status} {content[:200]}"
            except Exception:
                yield f"{self.method} {self.path} with {key} = {odd!r:.60}\n{traceback.format_exc(-2)[-700:]}"


def _is_upload(value):
    return isinstance(value, tuple) or (isinstance(value, list) and any(map(_is_upload, value)))


def _part(value):
    if isinstance(value, list):
        return list(map(_part, value))
    return SimpleUploadedFile(*value) if isinstance(value, tuple) else str(value)


def report_faults():
    logging.disable()
    token = issue_token(User.objects.get(username="me"))
    client = Client(headers={"Authorization": f"Token {token}", "Host": "localhost"})
    schema, names = SchemaGenerator().get_schema(public=True), names_in_addresses()
    usual = usual_values(client, names)
    for path, methods in schema["paths"].items():
        for method in methods:
            for fault in Operation(schema, path, method, names, usual).faults(client):
                print(fault, flush=True)
