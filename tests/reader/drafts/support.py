import io

import docx
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image

from corpus.importing.uploads import Upload

# Invented.
BRIEFING = """# The Marden flood

The flood killed 12 people. The council opened **the gymnasium** as a shelter. The flood damaged 450 homes.

- Pirates stole a submarine from the museum.

| Place | Pumps |
|---|---|
| Northgate | 7 |
"""
EARLY = {
    "2024-03-01-monday.txt": "The flood killed 12 people. The council opened the gymnasium as a shelter.\n\n"
    "The flood damaged 300 homes. Ferries stayed in port.",
    "2024-03-02-pumps.md": "Crews brought pumps.\n\n| Place | Pumps |\n|---|---|\n| Northgate | 7 |\n",
}
LATER = {"2024-03-09-friday.txt": "The flood killed 45 people, officials now say. The mayor promised a dam."}


def file_of(name, content):
    return SimpleUploadedFile(name, content.encode() if isinstance(content, str) else content)


def word_file(paragraph, heading=""):
    """With a picture."""
    document, picture, stream = docx.Document(), io.BytesIO(), io.BytesIO()
    if heading:
        document.add_heading(heading)
    document.add_paragraph(paragraph)
    Image.new("RGB", (40, 20), "teal").save(picture, "png")
    document.add_picture(picture)
    document.save(stream)
    return stream.getvalue()


def files_of(texts):
    return [file_of(name, text) for name, text in texts.items()]


def upload_of(texts):
    return Upload(files_of(texts))


class DraftApi:
    """One person's calls about one draft."""

    def __init__(self, client, pk):
        self.client, self.pk, self.url = client, pk, f"/api/drafts/{pk}/"

    def send(self, method, path="", **data):
        if method == "get":
            return self.client.get(self.url + path, data)
        return getattr(self.client, method)(self.url + path, data, content_type="application/json")

    def call(self, method, path="", **data):
        response = self.send(method, path, **data)
        assert response.status_code < 300, response.content
        return response.json() if response.content else None

    def sentences(self):
        return self.call("get", "sentences/")["results"]

    def sentence(self, words):
        [found] = [sentence for sentence in self.sentences() if words in sentence["text"]]
        return found

    def change(self, method, words, path="", **data):
        sentence = self.sentence(words)
        return self.call(method, f"sentences/{sentence['id']}/{path}", revision=sentence["revision"], **data)

    def edit(self, words, text):
        return self.change("patch", words, text=text)

    def decide(self, words, verdict, reason=""):
        return self.change("put", words, "decision/", verdict=verdict, reason=reason)

    def add_sources(self, texts):
        response = self.client.post(f"{self.url}sources/", {"sources": files_of(texts)})
        assert response.status_code == 202, response.content

    def sign(self, note=""):
        return self.call("post", "sign/", clock=self.call("get")["clock"], note=note)

    def download(self, form="md", **query):
        response = self.send("get", f"download.{form}", **query)
        assert response.status_code == 200, response.content
        return response.content if form == "docx" else response.text
