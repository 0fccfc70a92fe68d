"""A CSV file in which cells can be changed while every other byte stays as it was."""

import codecs
import csv
import io
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

import charset_normalizer

SEPARATORS = ",;\t|"
# Any one-byte encoding passes through Latin-1 unchanged, and grades are written in ASCII.
ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "cp1252", "latin_1"]


@dataclass(frozen=True)
class Row:
    source: str  # With its quotes and its line ending.
    values: list[str]

    def __getitem__(self, column: int) -> str:
        """Return the cell without padding. Spreadsheets drop empty cells at the end of a row."""
        return self.values[column].strip() if column < len(self.values) else ""


@dataclass(frozen=True)
class Sheet:
    rows: list[Row]
    separator: str
    encoding: str
    bom: bool

    def filled(self, column: int, cells: dict[int, str]) -> bytes:
        """Return the file with `column` set in the rows whose numbers are the keys of `cells`."""
        text = "".join(
            self._with_cell(row, column, cells[number]) if number in cells else row.source
            for number, row in enumerate(self.rows)
        )
        return ("\ufeff" * self.bom + text).encode(self.encoding)

    def _with_cell(self, row: Row, column: int, value: str) -> str:
        # csv.writer would quote the other cells in its own way, so the cell is found by length.
        body = row.source.rstrip("\r\n")
        ending = row.source[len(body) :]
        body += self.separator * (column + 1 - len(row.values))
        end, quoted = -1, False
        for old in (row.values + [""] * (column + 1))[: column + 1]:
            start = end + 1
            quoted = body.startswith('"', start)
            end = start + len(old) + (old.count('"') + 2 if quoted else 0)
        cell = f'"{value}"' if quoted or self.separator in value else value
        return body[:start] + cell + body[end:] + ending


def readings(data: bytes) -> Iterator[Sheet]:
    """Yield the file as read with each separator under which it is well formed."""
    match = charset_normalizer.from_bytes(data, cp_isolation=ENCODINGS, threshold=10).best()
    if match is None:
        return
    encoding = match.encoding
    if encoding == "utf_16":  # To write it back, the byte order must be named.
        encoding += "_be" if data.startswith(codecs.BOM_UTF16_BE) else "_le"
    lines = list(io.StringIO(str(match), newline=""))
    for separator in SEPARATORS:
        reader = csv.reader(lines, delimiter=separator, strict=True)
        rows, start = [], 0
        with suppress(csv.Error):
            for values in reader:
                rows.append(Row("".join(lines[start : reader.line_num]), values))
                start = reader.line_num
            yield Sheet(rows, separator, encoding, match.bom)
