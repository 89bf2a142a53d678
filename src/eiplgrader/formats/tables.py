"""Read a CSV, TSV, XLSX or JSON Lines file as a header and rows of text."""

import csv
import io
import json
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import islice
from pathlib import Path

from eiplgrader.errors import InputError
from eiplgrader.store.records import storable
from eiplgrader.user_files import read_bytes

MAX_FILE_BYTES = 200_000_000
MAX_COLUMNS = 5_000
MAX_ROWS = 1_048_576  # as in Excel
MAX_CELLS = 20_000_000
MAX_CHARACTERS = 20_000_000  # of a line or a cell, into which an editor may paste a picture
HEADER_WITHIN_ROWS = 50

_DELIMITERS = ",;\t|"
_ENCODINGS = [
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("gb18030", "big5", "cp932", "cp949", "cp874", *(f"cp{page}" for page in range(1250, 1258))),
]
_ZIP, _OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


@dataclass(frozen=True, slots=True)
class Row:
    line: int
    cells: list[str]


@dataclass(frozen=True)
class Table:
    """`rows` can be read once. None is empty, and each has one cell for each heading."""

    path: Path
    header: Row
    rows: Iterator[Row]
    notes: list[str] = field(default_factory=list)  # what the user should know of the reading

    @cached_property
    def folded(self) -> list[str]:
        return [fold(cell) for cell in self.header.cells]

    def column(self, *names: str) -> int | None:
        """The place of the first of these headings that the table has, however it is typed."""
        for name in names:
            if self.folded.count(fold(name)) > 1:
                raise InputError(self.path, self.header.line, f"two columns are named '{name}'")
            if fold(name) in self.folded:
                return self.folded.index(fold(name))
        return None


# Gives the kind of table that a row's folded headings stand for, or something false.
HeaderTest = Callable[[Sequence[str]], object]


def fold(name: str) -> str:
    """A name without its letter case, spacing and punctuation: `SIS_ID` and `sis id` agree."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", name).casefold())


def read_table(
    path: Path, is_header: HeaderTest, wanted: str, *, encoding: str | None = None
) -> Table:
    """Open a table at the first row that `is_header` accepts, and that `wanted` describes."""
    data = read_bytes(path, MAX_FILE_BYTES)
    if data.startswith(_OLD_OFFICE):
        raise InputError(path, None, "an .xls or password-protected workbook; save it as .xlsx")
    if data.startswith(_ZIP):
        from eiplgrader.formats.workbooks import read_sheets

        sheets = read_sheets(path, data)
        tables = {
            name: table
            for name, rows in sheets.items()
            if (table := _from_header(path, rows, is_header))
        }
        if len(tables) > 1:
            cause = f"the sheets {quoted(list(tables))} each hold a table; keep one in the file"
            raise InputError(path, None, cause)
        if tables:
            return tables.popitem()[1]
    else:
        text, used = decode(path, data, encoding)
        if re.match(r"[\s\[]*\{\s*\S", text):
            table = _read_json_lines(path, text, is_header, wanted)
        else:
            table = _read_delimited(path, text, is_header)
        if table:
            if not (encoding or used.lower().startswith(("ascii", "utf"))):
                table.notes.append(f"Read as {used}. If letters look wrong, give --encoding.")
            return table
    raise InputError(path, None, f"found no header row; expected {wanted}")


def decode(path: Path, data: bytes, encoding: str | None = None) -> tuple[str, str]:
    """The text, and the name of its encoding."""
    import chardet

    if not encoding:
        found = chardet.detect(data, max_bytes=MAX_FILE_BYTES, include_encodings=_ENCODINGS)
        encoding = found["encoding"] or "utf-8"
    try:
        return data.decode(encoding).removeprefix("\ufeff"), encoding
    except LookupError as error:
        raise InputError(path, None, f"'{encoding}' is not a text encoding") from error
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(path, line, f"not {encoding} text; save the file as UTF-8") from error


def quoted(names: Sequence[str], most: int = 12) -> str:
    """A list of a user's names, short enough for a message."""
    shown = ", ".join(repr(name if len(name) <= 70 else f"{name[:70]}…") for name in names[:most])
    return (shown or "nothing") if len(names) <= most else f"{shown} and {len(names) - most} more"


def left_out(why: str, rows: Iterable[Row]) -> list[str]:
    """A note that names these rows, if there are any."""
    lines = sorted({row.line for row in rows})
    if not lines:
        return []
    shown = ", ".join(map(str, lines[:8])) + (f" and {len(lines) - 8} more" if lines[8:] else "")
    return [f"Left out {'lines' if lines[1:] else 'line'} {shown}: {why}."]


def _from_header(path: Path, rows: Iterator[Row], is_header: HeaderTest) -> Table | None:
    filled = (row for row in _limited(path, rows) if any(map(str.strip, row.cells)))
    above: list[Row] = []
    for row in islice(filled, HEADER_WITHIN_ROWS):
        if any(map(str.strip, islice(row.cells, MAX_COLUMNS, None))):
            raise InputError(path, row.line, f"over the limit of {MAX_COLUMNS:,} columns")
        headings = [cell.strip() for cell in row.cells[:MAX_COLUMNS]]
        while not headings[-1]:
            headings.pop()
        if is_header([fold(heading) for heading in headings]):
            under = _limited(path, _under(path, headings, filled))
            return Table(path, Row(row.line, headings), under, left_out("above the header", above))
        above.append(row)
    return None


def _under(path: Path, headings: list[str], rows: Iterator[Row]) -> Iterator[Row]:
    width = len(headings)
    for row in rows:
        if any(map(str.strip, row.cells[width:])):
            cause = (
                f"the row has more cells than the header's {width}; "
                "put double quotes around text that holds the separator"
            )
            raise InputError(path, row.line, cause)
        if len(row.cells) == 1 < width:
            cause = (
                "the row has no separator; if it is the rest of the answer above, "
                "put double quotes around that answer"
            )
            raise InputError(path, row.line, cause)
        cells = row.cells[:width] + [""] * (width - len(row.cells))
        # Exports that were joined end to end repeat their header.
        if cells[-1].strip() != headings[-1] or list(map(fold, cells)) != list(map(fold, headings)):
            yield Row(row.line, cells)


def _limited(path: Path, rows: Iterator[Row]) -> Iterator[Row]:
    """Empty rows and cells count too, since they take as long to read."""
    cells = 0
    for number, row in enumerate(rows):
        cells += len(row.cells)
        if number >= MAX_ROWS or cells > MAX_CELLS:
            limit = f"{MAX_ROWS:,} rows or {MAX_CELLS:,} cells"
            raise InputError(path, row.line, f"over the limit of {limit}, empty ones included")
        yield row


def _read_delimited(path: Path, text: str, is_header: HeaderTest) -> Table | None:
    """The separator is the one that splits some row into a header: prose misleads a sniffer."""
    csv.field_size_limit(MAX_CHARACTERS)
    header_lines = {}
    for delimiter in _DELIMITERS:
        lenient = _delimited_rows(path, text, delimiter, strict=False)
        if table := _from_header(path, lenient, is_header):
            header_lines[delimiter] = table.header.line
    if not header_lines:
        return None
    # Split in the wrong places, an answer such as "joins name, email, age" is a header too.
    delimiter = min(header_lines, key=header_lines.__getitem__)
    return _from_header(path, _delimited_rows(path, text, delimiter), is_header)


def _lines(path: Path, text: str) -> Iterator[str]:
    file = io.TextIOWrapper(io.BytesIO(text.encode()), encoding="utf-8", newline=None)
    for line, source in enumerate(iter(partial(file.readline, MAX_CHARACTERS + 1), ""), 1):
        if len(source) > MAX_CHARACTERS:
            raise _too_long(path, line)
        yield source


def _too_long(path: Path, line: int) -> InputError:
    return InputError(path, line, f"the row is over the limit of {MAX_CHARACTERS:,} characters")


def _delimited_rows(path: Path, text: str, delimiter: str, strict: bool = True) -> Iterator[Row]:
    lines = _lines(path, text)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)
    line = 1
    try:
        for cells in reader:
            yield Row(line, cells)
            line = reader.line_num + 1
    except csv.Error as error:
        if "field limit" in str(error):
            raise _too_long(path, line) from error
        cause = (
            f"a double quote is not closed, or text follows it ({error}); "
            'inside quoted text, write a quote as ""'
        )
        raise InputError(path, line, cause) from error


def _read_json_lines(path: Path, text: str, is_header: HeaderTest, wanted: str) -> Table:
    headings: dict[str, str] = {}
    checked: set[tuple[str, ...]] = set()
    kind = None
    for line, record in _json_records(path, text):
        if (keys := tuple(record)) in checked:
            continue
        checked.add(keys)
        folded = [fold(key) for key in keys]
        kind = kind or is_header(folded)
        if len(set(folded)) < len(folded) or not kind or is_header(folded) != kind:
            raise InputError(path, line, f"the keys are {quoted(keys)}; expected {wanted}")
        headings |= dict(zip(folded, keys, strict=True))
        if len(headings) > MAX_COLUMNS:
            raise InputError(path, line, f"over the limit of {MAX_COLUMNS:,} keys")

    def rows() -> Iterator[Row]:
        for line, record in _json_records(path, text):
            values = {fold(key): value for key, value in record.items()}
            yield Row(line, [_json_text(values.get(name)) for name in headings])

    return Table(path, Row(1, list(headings.values())), _limited(path, rows()))


def _json_records(path: Path, text: str) -> Iterator[tuple[int, dict[str, object]]]:
    # Numbers stay as they were written, since they are ids.
    decoder = json.JSONDecoder(parse_int=str, parse_float=str, object_pairs_hook=_without_repeats)
    lines = (Row(line, [source]) for line, source in enumerate(_lines(path, text), 1))
    for row in _limited(path, lines):
        line, source = row.line, row.cells[0]
        if not source.strip():
            continue
        try:
            record = decoder.decode(source)
        except (ValueError, RecursionError) as error:
            detail = error.msg if isinstance(error, json.JSONDecodeError) else error
            cause = f"not valid JSON ({detail}); JSON Lines has one whole object on each line"
            raise InputError(path, line, cause) from error
        if not isinstance(record, dict):
            raise InputError(path, line, "JSON Lines has one object on each line")
        yield line, record


def _without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    if len(record := dict(pairs)) < len(pairs):
        raise ValueError("a key is repeated")
    return record


def _json_text(value: object) -> str:
    if value is None:
        return ""
    return storable(value) if isinstance(value, str) else json.dumps(value)
