"""A mail as Outlook saves it: a compound file with a stream for each property, described in [MS-OXMSG]."""

import io
import struct
from datetime import UTC, datetime, timedelta
from email.parser import HeaderParser

import compressed_rtf
from olefile import DEFECT_INCORRECT, OleFileIO

from wherefrom.errors import Refusal
from wherefrom.reading.formats.mail import (
    MAX_PARTS,
    Attachment,
    Mail,
    check_size,
    plain_paragraphs,
    read_eml,
    sent_on,
)
from wherefrom.reading.formats.rtf import code_page, read_rtf
from wherefrom.reading.formats.web import declared_text, read_fragment
from wherefrom.reading.texts import Paragraph

KIND, SUBJECT, HEADERS, SENDER = 0x001A, 0x0037, 0x007D, 0x0C1A
BODY, RTF_BODY, HTML_BODY = 0x1000, 0x1009, 0x1013
SENT, DELIVERED = 0x0039, 0x0E06
BODY_CODE_PAGE, CODE_PAGE = 0x3FDE, 0x3FFD
CONTENT, CONTENT_ID, NAMES = 0x3701, 0x3712, (0x3707, 0x3704, 0x3001)
UNICODE, BYTE_STRING, BINARY, OBJECT = 0x001F, 0x001E, 0x0102, 0x000D
PROPERTIES = "__properties_version1.0"
MAX_RTF_BYTES = 10_000_000
TIME_ZERO = datetime(1601, 1, 1, tzinfo=UTC)


def read_msg(data: bytes, place: str) -> Mail:
    check_size(data, place)
    try:
        with OleFileIO(io.BytesIO(data), raise_defects=DEFECT_INCORRECT) as file:
            names = file.listdir(streams=False, storages=True)
            folders = ["/".join(name) + "/" for name in names if name[-1].startswith("__attach_version")]
            if len(folders) > MAX_PARTS:
                raise Refusal(f"{place} has more than {MAX_PARTS:,} parts. Save its attachments as files.")
            return _Message(file, "", folders, place).mail()
    except Refusal:
        raise
    except (OSError, ValueError, IndexError, OverflowError, struct.error):
        raise Refusal(f"{place} is damaged or is not an Outlook message.") from None


class _Message:
    def __init__(self, file: OleFileIO, folder: str, attachments: list[str], place: str) -> None:
        self.file, self.folder, self.attachments, self.place = file, folder, attachments, place
        # Sixteen bytes a property, after a header that is shorter in an attached message.
        table = file.openstream(folder + PROPERTIES).read()[24 if folder else 32 :]
        entries = struct.iter_unpack("<HH4xQ", table[: len(table) // 16 * 16])
        self.numbers = {key: value & 0xFFFFFFFF if kind == 3 else value for kind, key, value in entries}

    def mail(self) -> Mail:
        mail = Mail(self._text(SUBJECT), self._text(SENDER), self._date())
        kind = self._text(KIND).lower()
        own = [folder for folder in self.attachments if folder[:-1].rpartition("__attach")[0] == self.folder]
        if "smime" in kind and "signed" in kind and own:
            signed = read_eml(self._stream(CONTENT, BINARY, own[0]), self.place)
            return Mail(mail.subject, mail.sender, mail.date, signed.body, signed.attachments)
        if "smime" in kind or "rpmsg" in kind:
            raise Refusal(
                f"{self.place} is encrypted or sealed. Open it in a mail program and save its text."
            )
        mail.body = self._body()
        for folder in own:
            name = next(filter(None, (self._text(key, folder) for key in NAMES)), "attachment")
            if self.file.exists(f"{_name(folder, CONTENT, OBJECT)}/{PROPERTIES}"):
                inner = _Message(
                    self.file, f"{_name(folder, CONTENT, OBJECT)}/", self.attachments, self.place
                )
                mail.attachments.append(Attachment(f"{name.removesuffix('.msg')}.msg", inner.mail()))
            elif not (self._text(CONTENT_ID, folder) and name.lower().endswith((".png", ".jpg", ".gif"))):
                mail.attachments.append(Attachment(name, self._stream(CONTENT, BINARY, folder)))
        return mail

    def _date(self) -> str:
        if header := HeaderParser().parsestr(self._text(HEADERS)).get("date"):
            return sent_on(str(header))
        ticks = self.numbers.get(SENT) or self.numbers.get(DELIVERED)
        return (TIME_ZERO + timedelta(microseconds=ticks // 10)).isoformat() if ticks else ""

    def _body(self) -> list[Paragraph]:
        if data := self._stream(HTML_BODY, BINARY, self.folder).rstrip(b"\0"):
            label = code_page(self.numbers.get(BODY_CODE_PAGE, 1252))
            return read_fragment(declared_text(data, label, self.place), self.place)
        if page := self._text(HTML_BODY):
            return read_fragment(page, self.place)
        rtf = self._rtf()
        if b"\\fromhtml" in rtf[:200]:
            return read_fragment(read_rtf(rtf, self.place, wraps_html=True).text, self.place)
        is_rich = rtf and b"\\fromtext" not in rtf[:200]
        text = (
            read_rtf(rtf, self.place).text if is_rich or (rtf and not self._text(BODY)) else self._text(BODY)
        )
        return list(plain_paragraphs(text))

    def _rtf(self) -> bytes:
        packed = self._stream(RTF_BODY, BINARY, self.folder)
        if not packed or len(packed) > MAX_RTF_BYTES:
            return b""
        try:
            return bytes(compressed_rtf.decompress(packed))
        except Exception:  # The library raises nothing narrower.
            raise Refusal(f"{self.place} is damaged: its text cannot be unpacked.") from None

    def _text(self, key: int, folder: str = "") -> str:
        folder = folder or self.folder
        if data := self._stream(key, UNICODE, folder):
            return data.decode("utf-16-le", "replace").replace("\0", "")
        label = code_page(self.numbers.get(CODE_PAGE) or self.numbers.get(BODY_CODE_PAGE, 1252))
        data = self._stream(key, BYTE_STRING, folder).replace(b"\0", b"")
        return declared_text(data, label, self.place)

    def _stream(self, key: int, kind: int, folder: str) -> bytes:
        name = _name(folder, key, kind)
        return bytes(self.file.openstream(name).read()) if self.file.exists(name) else b""


def _name(folder: str, key: int, kind: int) -> str:
    return f"{folder}__substg1.0_{key:04X}{kind:04X}"
