import io
import json
import tempfile
import zipfile
from pathlib import Path

from corpus.importing.documents import import_path


def write_lines(path, topics):
    path.write_text("".join(json.dumps(topic) + "\n" for topic in topics))
    return path


def make_dataset(name, topics):
    """Import corpus JSON Lines topics, given as dicts, into a new or existing dataset."""
    with tempfile.TemporaryDirectory() as folder:
        return import_path(write_lines(Path(folder, "corpus.jsonl"), topics), name).dataset


def write_files(folder, files):
    """`files` maps paths to text or bytes."""
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def workbook(**sheets):
    import openpyxl

    book, data = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(data)
    return data.getvalue()


def pdf(*pages):
    """A PDF file with the given lines on each page."""
    kids = " ".join(f"{3 + 2 * n} 0 R" for n in range(len(pages)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>"]
    font = "/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>"
    for n, lines in enumerate(pages):
        drawing = f"BT /F 10 Tf 14 TL 50 750 Td {' '.join(f'({line}) Tj T*' for line in lines)} ET"
        objects.append(f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]{font}/Contents {4 + 2 * n} 0 R>>")
        objects.append(f"<</Length {len(drawing)}>>stream\n{drawing}\nendstream")
    body = "".join(f"{n} 0 obj\n{content}\nendobj\n" for n, content in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>\n%%EOF".encode()


def topic(name="flood", *texts, summary=None):
    """A corpus JSON Lines topic with documents d0, d1, …"""
    documents = [{"id": f"d{n}", "text": text} for n, text in enumerate(texts or ["It rained. It stopped."])]
    summaries = [{"system": "human", "text": summary}] if summary else []
    return {"topic": name, "documents": documents, "summaries": summaries}
