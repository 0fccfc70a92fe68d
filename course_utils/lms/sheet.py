"""A CSV file in which cells can be changed while every other byte stays as it was."""

import codecs
import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

import charset_normalizer

from course_utils.lms.names import squashed

SEPARATORS = ",;\t|"
# Any one-byte encoding passes through Latin-1 unchanged, and grades are written in ASCII.
ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "cp1252", "latin_1"]


@dataclass(frozen=True)
class Row:
    source: str  # With its quotes and its line ending.
    values: list[str]

    def __getitem__(self, column: int) -> str:
        """Return the cell without padding. Spreadsheets drop empty cells at the end of a row."""
        return self.values[column].strip() if 0 <= column < len(self.values) else ""

    def find(self, *headings: str) -> int:
        """Return the column of the first of these headings that is there, or else -1."""
        spelt = [squashed(value) for value in self.values]
        return next((spelt.index(each) for each in map(squashed, headings) if each in spelt), -1)


@dataclass(frozen=True)
class Sheet:
    rows: list[Row]
    separator: str
    encoding: str
    bom: bool

    def ids(self, top: int, column: int) -> dict[int, str]:
        """Return the ids in `column` below the row `top`, by row number."""
        # A program that took them for numbers saves 401 as 401.0.
        return {
            number: re.sub(r"^(\d+)[.,]0+$", r"\1", row[column])
            for number, row in enumerate(self.rows)
            if number > top and row[column]
        }

    def with_cells(self, column: int, cells: dict[int, str], insert: bool = False) -> Sheet:
        """Return the sheet with `column` set, or put in, in the rows that `cells` numbers."""
        rows = [
            self._with_cell(row, column, cells[number], insert) if number in cells else row
            for number, row in enumerate(self.rows)
        ]
        return replace(self, rows=rows)

    def encode(self) -> bytes:
        text = "".join(row.source for row in self.rows)
        return (f"\ufeff{text}" if self.bom else text).encode(self.encoding)

    def _with_cell(self, row: Row, column: int, value: str, insert: bool) -> Row:
        # csv.writer would quote the other cells in its own way, so they are cut out by length.
        body = row.source.rstrip("\r\n")
        values = row.values + [""] * (column + (not insert) - len(row.values))
        spelt, start = [], 0
        for old in values:
            length = len(old) + (old.count('"') + 2 if body.startswith('"', start) else 0)
            spelt.append(body[start : start + length])
            start += length + 1
        quoted = spelt[column - insert].startswith('"') or self.separator in value or '"' in value
        place = slice(column, column if insert else column + 1)
        spelt[place] = ['"' + value.replace('"', '""') + '"' if quoted else value]
        values[place] = [value]
        return Row(self.separator.join(spelt) + row.source[len(body) :], values)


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
