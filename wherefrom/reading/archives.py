"""Zip files (.xlsx and .docx included), opened within limits and never unpacked to disk."""

import io
import zipfile
import zlib
from pathlib import Path

from wherefrom.errors import Refusal

MAX_UNPACKED_BYTES = 1_000_000_000
MAX_MEMBERS = 200_000
# Office files before 2007, and later ones with a password.
COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
SIGNATURES = (b"PK\x03\x04", b"PK\x05\x06")


def open_zip(source: bytes | Path, name: str) -> zipfile.ZipFile:
    try:
        archive = zipfile.ZipFile(io.BytesIO(source) if isinstance(source, bytes) else source)
    except (zipfile.BadZipFile, NotImplementedError, ValueError, OSError):
        raise Refusal(f"{name}: the file is damaged or is not what its name says.") from None
    members = archive.infolist()
    if len(members) > MAX_MEMBERS:
        raise Refusal(f"{name} holds more than {MAX_MEMBERS:,} files. Split it.")
    if sum(member.file_size for member in members) > MAX_UNPACKED_BYTES:
        raise Refusal(f"{name} unpacks to more than {MAX_UNPACKED_BYTES // 10**6:,} MB. Split it.")
    return archive


def read_member(
    archive: zipfile.ZipFile, member: zipfile.ZipInfo, name: str, most: int = MAX_UNPACKED_BYTES
) -> bytes:
    if member.flag_bits & 1:
        raise Refusal(f"{name} is protected by a password. Save it without one.")
    # Python unpacks the other methods without regard to the declared size.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise Refusal(f"{name} uses an unusual compression. Zip it with the default method.")
    try:
        with archive.open(member) as file:
            return file.read(min(most, member.file_size + 1))
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError, OSError):
        raise Refusal(f"{name} is damaged and cannot be unpacked.") from None
