"""The one way in for files: read, preview, write hidden in a job, publish.

A later app adds a kind of import by listing an `ImportKind` under `KINDS` in its `importing` module, and
stores what comes along with documents by listing a `documents.Companion` under `COMPANIONS` there.
"""
