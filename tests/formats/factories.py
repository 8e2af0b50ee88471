"""Small files of each format, from the markup that matters."""

import struct
from email.message import EmailMessage

from tests.corpus.factories import zipped

OFFICE = " ".join(f'xmlns:{prefix}="urn:{prefix}"' for prefix in ("w", "m", "a", "p", "r", "mc"))
OPEN_DOCUMENT = " ".join(
    f'xmlns:{prefix}="urn:oasis:{name}:1.0"'
    for prefix, name in {
        "text": "text",
        "style": "style",
        "office": "office",
        "draw": "drawing",
        "x": "x",
    }.items()
)
END_OF_CHAIN, NO_ENTRY = 0xFFFFFFFE, 0xFFFFFFFF


def sentences(document, *kinds):
    spans = (span for span in document.sentences if span.kind in (kinds or ("prose", "list")))
    return [" ".join(document.text[span.start : span.end].split()) for span in spans]


def run(text, look=""):
    return f"<w:r><w:rPr>{look}</w:rPr><w:t>{text}</w:t></w:r>"


def word(body, created="", **parts):
    files = {f"word/{name}.xml": f"<w:x {OFFICE}>{xml}</w:x>" for name, xml in parts.items()}
    files["word/document.xml"] = f"<w:document {OFFICE}><w:body>{body}</w:body></w:document>"
    return zipped(files | {"docProps/core.xml": f"<core><created>{created}</created></core>"})


def odt(body, styles="", **files):
    content = f"{styles}<office:body><office:text>{body}</office:text></office:body>"
    return zipped({"content.xml": f"<office:document {OPEN_DOCUMENT}>{content}</office:document>", **files})


def rtf(body):
    fonts = r"{\fonttbl{\f0 Arial;}{\f1\fcharset2{\*\panose 05}Symbol;}{\f2\fcharset204 Arial Cyr;}}"
    return rf"{{\rtf1\ansi\ansicpg1252\deff0{fonts}{body}\par}}"


def slide(paragraph, others=""):
    shape = f"{others}<p:sp><p:txBody><a:p>{paragraph}</a:p></p:txBody></p:sp>"
    return zipped(
        {
            "ppt/presentation.xml": f'<p:presentation {OFFICE}><p:sldIdLst><p:sldId r:id="a"/></p:sldIdLst>'
            '<p:sldSz cx="900" cy="600"/></p:presentation>',
            "ppt/_rels/presentation.xml.rels": '<R><Relationship Id="a" Target="s.xml"/></R>',
            "ppt/s.xml": f"<p:sld {OFFICE}><p:spTree>{shape}</p:spTree></p:sld>",
        }
    )


def mail(text="It rose.", html="", attachments=(), subject="Flood"):
    message = EmailMessage()
    message["Subject"], message["Date"] = subject, "Thu, 14 Mar 2024 23:30:00 -0500"
    message.set_content(text)
    if html:
        message.add_alternative(html, subtype="html")
    for name, content in attachments:
        if isinstance(content, EmailMessage):
            message.add_attachment(content)
        else:
            message.add_attachment(content, "application", "octet-stream", filename=name)
    return message


def outlook_item(properties, numbers=b"", header=32):
    """Text is stored as Unicode, bytes as they are, and a dict as an attached message."""
    item = {"__properties_version1.0": bytes(header) + numbers}
    for key, value in properties.items():
        kind = {str: "001F", bytes: "0102", dict: "000D"}[type(value)]
        item[f"__substg1.0_{key:04X}{kind}"] = value.encode("utf-16-le") if isinstance(value, str) else value
    return item


def compound_file(tree):
    """Nested dicts of streams under 4,096 bytes each, laid out as [MS-CFB] says."""
    entries, small, small_table = [], bytearray(), []

    def chain(table, count):
        start = len(table)
        table += [*range(start + 1, start + count), END_OF_CHAIN]
        return start

    def add(name, value):
        entry = {"name": name, "kind": 1, "next": NO_ENTRY, "child": NO_ENTRY, "start": 0, "size": 0}
        entries.append(entry)
        if isinstance(value, dict):
            for key, inner in value.items():
                earlier, entry["child"] = entry["child"], len(entries)
                add(key, inner)["next"] = earlier
        else:
            entry |= {"kind": 2, "size": len(value), "start": chain(small_table, len(value) // 64 + 1)}
            small.extend(value.ljust(len(value) // 64 * 64 + 64, b"\0"))
        return entry

    def store(data, filler=b"\0"):
        count = len(data) // 512 + 1
        sectors.append(bytes(data).ljust(512 * count, filler))
        return chain(table, count), count

    root, table, sectors = add("Root Entry", tree), [0xFFFFFFFD], []
    root |= {"kind": 5, "start": store(small)[0], "size": len(small)}
    small_place = store(struct.pack(f"<{len(small_table)}I", *small_table), b"\xff")
    directory, _ = store(
        b"".join(
            struct.pack(
                "<64sHBB3I36xIQ",
                *(e["name"].encode("utf-16-le"), 2 * len(e["name"]) + 2, e["kind"], 1, NO_ENTRY),
                *(e["next"], e["child"], e["start"], e["size"]),
            )
            for e in entries
        )
    )
    numbers = 0x3E, 3, 0xFFFE, 9, 6, 0, 1, directory, 0, 4096, *small_place, END_OF_CHAIN, 0, 0
    header = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + struct.pack("<16x5H6x10I", *numbers)
    allocation = struct.pack(f"<{len(table)}I", *table)
    return header.ljust(512, b"\xff") + allocation.ljust(512, b"\xff") + b"".join(sectors)
