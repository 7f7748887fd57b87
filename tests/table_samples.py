"""One small table of speeches, and ways to save it."""

import csv
import io
import json
import tarfile
import zipfile

import openpyxl

HEADER = ["id", "year", "party", "text"]
ROWS = [
    [1, 1961, "Labour", "We guard freedom, and share the café; that is all."],
    [2, 1981, "Liberal", 'They said "freedom" means less tax.\nWe agree.'],
    [3, 1993, "Labour", "Freedom needs schools"],
    [4, 2001, "Liberal", "Our freedom is trade"],
]
TEXTS = [row[3] for row in ROWS]


def as_csv(rows=(HEADER, *ROWS), **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def as_json_lines(rows=ROWS):
    return "".join(json.dumps(dict(zip(HEADER, row, strict=True))) + "\n" for row in rows)


def as_xlsx(rows=(HEADER, *ROWS), *, before=(), hidden=()):
    """Return a workbook whose last sheet has these rows. `before` maps other sheets' titles to theirs."""
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for title, content in (dict(before) | {"Speeches": rows}).items():
        sheet = book.create_sheet(title)
        sheet.sheet_state = "hidden" if title in hidden else "visible"
        for row in content:
            sheet.append(row)
    book.active = sheet
    book.save(file)
    return file.getvalue()


def as_bytes(content):
    return content.encode() if isinstance(content, str) else content


def as_zip(files):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()


def as_tar(files, mode="w:gz"):
    """Return a tar of these files, in this order. A content of (type, target) makes a link."""
    file = io.BytesIO()
    with tarfile.open(fileobj=file, mode=mode) as archive:
        for name, content in files.items():
            entry = tarfile.TarInfo(name)
            if isinstance(content, tuple):
                (entry.type, entry.linkname), content = content, b""
            entry.size = len(as_bytes(content))
            archive.addfile(entry, io.BytesIO(as_bytes(content)))
    return file.getvalue()
