"""The cells of an .xlsx, .xls or .ods workbook, as text. Its content decides the format, not its name."""

from collections.abc import Iterator

from wherefrom.reading.archives import COMPOUND_FILE, SIGNATURES, open_zip
from wherefrom.reading.workbooks.cells import Sheet


def is_workbook(data: bytes) -> bool:
    return data.startswith((COMPOUND_FILE, *SIGNATURES))


def read_sheets(data: bytes, name: str) -> Iterator[Sheet]:
    if data.startswith(COMPOUND_FILE):
        from wherefrom.reading.workbooks.xls import read_xls

        return read_xls(data, name)
    # With a password, LibreOffice packs everything into one encrypted member.
    if {"content.xml", "encrypted-package"} & set(open_zip(data, name).namelist()):
        from wherefrom.reading.workbooks.ods import read_ods

        return read_ods(data, name)
    from wherefrom.reading.workbooks.xlsx import read_xlsx

    return read_xlsx(data, name)
