"""A mail's subject, body and attachments, from the standard format that mail programs save as .eml."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from email import message_from_bytes, policy
from email.message import EmailMessage
from email.utils import parsedate_to_datetime
from mimetypes import guess_extension
from typing import NamedTuple, cast

from wherefrom.errors import Refusal
from wherefrom.reading import markdown
from wherefrom.reading.formats.web import declared_text, read_fragment
from wherefrom.reading.texts import FileText, Paragraph, joined

MAX_MAIL_BYTES = 100_000_000
MAX_PARTS = 1000
LONGEST_HEADER = 1000
ENCRYPTED = ("multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime")
# The time to parse a header grows with the square of its length.
POLICY = policy.default.clone(
    header_factory=lambda name, value: policy.default.header_factory(name, value[:4000])
)
SIGNATURE = re.compile(r"^-- $", re.MULTILINE)
NOTICE = re.compile(
    r"(?:(?:confidentiality notice|disclaimer|caution|important)\W+)?"
    r"(?:(?:this|the information (?:contained )?in this) (?:e-?mail|message)\b.{0,200}?"
    r"\b(?:confidential|privileged|intended (?:only|solely)|originated (?:from )?outside)"
    r"|sent from my \w+(?: \w+)?$|(?:to )?unsubscribe\b|you (?:are receiving|received) this)",
    re.IGNORECASE | re.DOTALL,
)


class Attachment(NamedTuple):
    name: str
    content: "bytes | Mail"


@dataclass
class Mail:
    subject: str
    sender: str
    date: str
    body: list[Paragraph] = field(default_factory=list)
    attachments: list[Attachment] = field(default_factory=list)

    def text(self) -> FileText:
        subject, sender = (" ".join(line.split())[:LONGEST_HEADER] for line in (self.subject, self.sender))
        top = [
            Paragraph(subject and markdown.heading(subject, 1)),
            Paragraph(sender and f"From: {sender}", True),
        ]
        body = (Paragraph(text, is_aside or bool(NOTICE.match(text))) for text, is_aside in self.body)
        return replace(joined([*top, *body]), title=subject, date=self.date, date_source="mail header")


def read_eml(data: bytes, place: str) -> Mail:
    check_size(data, place)
    if len(re.findall(rb"(?im)^content-type:", data)) > MAX_PARTS:
        raise Refusal(f"{place} has more than {MAX_PARTS:,} parts. Save its attachments as files.")
    # A mail that was opened in an editor may have gained a byte-order mark, or be UTF-16.
    if data.startswith((b"\xff\xfe", b"\xfe\xff")):
        data = data.decode("utf-16", "replace").encode()
    if b"\n" not in data:
        data = data.replace(b"\r", b"\n")
    # Spaces that were added on the way would hide the "=" that joins two lines.
    data = re.sub(rb"=[ \t]+(?=\r?\n)", b"=", data)
    try:
        message = message_from_bytes(data.removeprefix(b"\xef\xbb\xbf").lstrip(), policy=POLICY)
        if not any(name in message for name in ("from", "subject", "date", "content-type")):
            raise Refusal(f"{place} is damaged or is not a mail: it has no headers.")
        return _mail(message, place)
    except (IndexError, AttributeError, TypeError, UnicodeError):
        # What the standard library's parser raises on some malformed headers.
        raise Refusal(f"{place} is damaged: a header cannot be read.") from None


def check_size(data: bytes, place: str) -> None:
    if len(data) > MAX_MAIL_BYTES:
        raise Refusal(f"{place} is larger than {MAX_MAIL_BYTES // 10**6} MB. Save its attachments as files.")


def sent_on(header: str) -> str:
    """The time on the sender's clock, so that the day is the one that the mail's "today" means."""
    try:
        return parsedate_to_datetime(header).isoformat()
    except (ValueError, OverflowError):
        return header


def plain_paragraphs(text: str) -> Iterator[Paragraph]:
    # The marks of a quoted mail would stand in the middle of its sentences.
    text = re.sub(r"(?m)^(?:> ?)+", "", re.sub("\r\n?", "\n", text))
    body, *signature = SIGNATURE.split(text, 1)
    yield from map(Paragraph, re.split(r"\n\s*\n", body))
    # What follows a signature's first paragraph is often the mail that this one answers.
    for at, paragraph in enumerate(re.split(r"\n\s*\n", "".join(signature).strip())):
        yield Paragraph(paragraph, is_boilerplate=at == 0)


def _mail(message: EmailMessage, place: str) -> Mail:
    date = next((value for name, value in message.raw_items() if name.lower() == "date"), "")
    mail = Mail(str(message.get("subject", "")), str(message.get("from", "")), sent_on(date))
    _add_part(mail, message, place)
    return mail


def _add_part(mail: Mail, part: EmailMessage, place: str) -> None:
    kind, name = part.get_content_type(), part.get_filename() or ""
    parts = cast(list[EmailMessage], part.get_payload()) if part.is_multipart() else []
    if kind in ENCRYPTED:
        raise Refusal(f"{place} is encrypted or sealed. Open it in a mail program and save its text.")
    if any("Boundary" in type(defect).__name__ for defect in part.defects):
        raise Refusal(f"{place} is damaged: it ends in the middle, or a part is missing.")
    if kind == "message/rfc822" and parts:
        inner = _mail(parts[0], place)
        mail.attachments.append(Attachment(name or f"{inner.subject or 'message'}.eml", inner))
    elif kind == "multipart/alternative":
        # The last is the richest, and only HTML tells what is struck out or raised.
        for choice in reversed(parts):
            if choice.is_multipart() or choice.get_content_type() in ("text/plain", "text/html"):
                known = len(mail.body)
                _add_part(mail, choice, place)
                if any(paragraph.text.strip() for paragraph in mail.body[known:]):
                    break
    elif part.is_multipart():
        for inner_part in parts[: 1 if kind == "multipart/signed" else None]:
            _add_part(mail, inner_part, place)
    elif kind in ("text/plain", "text/html") and not (name or part.is_attachment()):
        text = declared_text(_payload(part), part.get_content_charset(""), place)
        if str(part.get_param("format")).lower() == "flowed":
            joint = "" if str(part.get_param("delsp")).lower() == "yes" else " "
            text = re.sub(r"(?<!\n--) \r?\n>* ?(?=[^\r\n])", joint, text)
        mail.body += read_fragment(text, place) if kind == "text/html" else plain_paragraphs(text)
    elif part.is_attachment() or not kind.startswith("image/"):
        data, charset = _payload(part), part.get_content_charset()
        if charset and kind.startswith("text/"):
            data = declared_text(data, charset, f"{place}, {name}").encode()
        mail.attachments.append(Attachment(name or f"attachment{guess_extension(kind) or ''}", data))


def _payload(part: EmailMessage) -> bytes:
    return cast(bytes, part.get_payload(decode=True) or b"")
