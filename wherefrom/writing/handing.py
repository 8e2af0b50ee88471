"""A draft handed in: with its edits, footnotes on what is supported, and comments on the rest."""

from collections.abc import Sequence

from wherefrom.reading.decoding import decode
from wherefrom.writing.editing import edited_blocks
from wherefrom.writing.pictures import Pictures
from wherefrom.writing.records import CurrentSentence, Form, Manuscript
from wherefrom.writing.remarks import remarks_on

MEDIA_TYPES: dict[Form, str] = {
    "docx": "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
    "md": "text/markdown; charset=utf-8",
    "html": "text/html; charset=utf-8",
}


def hand_in(
    manuscript: Manuscript,
    original: bytes,
    sentences: Sequence[CurrentSentence],
    form: Form,
    *,
    clean: bool = False,
    closing: Sequence[str] = (),
) -> bytes:
    """`original` is the file that the manuscript was read from. Word and Markdown come back as that file.

    A `clean` copy has no comments, not even a Word file's own. `closing` adds paragraphs at the end.
    """
    remarks = [remarks_on(sentence, clean) for sentence in sentences]
    closing = [" ".join(line.split()) for line in closing if line.strip()]
    pictures = Pictures(manuscript, original)
    if form == "html":
        from wherefrom.writing.page import html_file

        return html_file(manuscript, sentences, remarks, closing, pictures).encode()
    blocks = edited_blocks(manuscript, sentences)
    if form == "md":
        from wherefrom.writing.markdown.output import amended_markdown, new_markdown

        if manuscript.format == "md":
            return amended_markdown(decode(original, manuscript.name), blocks, remarks, closing).encode()
        return new_markdown(blocks, manuscript.notes, remarks, closing, pictures).encode()
    from wherefrom.writing.word.fresh import new_word
    from wherefrom.writing.word.output import amended_word

    if manuscript.format == "docx":
        return amended_word(original, manuscript.name, blocks, remarks, closing, clean)
    return new_word(blocks, manuscript.notes, remarks, closing)
