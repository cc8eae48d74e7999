"""A roster as teachers have it: pasted, or a CSV or Excel file. Only numbers and names are read."""

import csv
import io
import re
import zipfile
from itertools import islice, pairwise
from typing import NamedTuple

from graphs.core.decoding import decode
from graphs.core.errors import AyumiError, UserFacingError
from graphs.core.text import clean, one_width

MAX_STUDENTS = 300
MAX_FILE_BYTES = 2 * 2**20
MAX_ROWS, MAX_COLUMNS, MAX_NAME_LENGTH = 2_000, 50, 50

_HEADINGS = {
    "number": "出席番号|名簿番号|番号|番|no|number|#",
    "id": "学籍番号|生徒番号|学生番号|受験番号|(?:student)?id",
    "name": "(?:生徒|学生|児童)?(?:漢字)?(?:氏名|名前)(?:漢字)?"
    "|(?:生徒|学生)名?|お名前|なまえ|ニックネーム|呼び名|表示名"
    "|(?:full|nick|student)?name",
    "family": "姓|氏|名字|苗字|lastname",
    "given": "名|firstname",
    "kana": "ふりがな|フリガナ|よみがな|カナ",
    "group": "組|クラス|学級|class",
}
_NUMBER = re.compile(r"([A-Za-z]{0,3}\d[\dA-Za-z-]{0,15}?)(?:\.0*|番)?")
_NUMBERED_NAME = re.compile(r"(?:\d{1,2}\s){0,2}(\d{1,8})(?:番|[.．]|\s)\s*(\D.*)")
_NO_STUDENT = re.compile(
    r"名簿|一覧|年度|学校$|\d年\s*\w組|担任|^(?:合計|計|在籍|男子?|女子?)(?:$|[\s:\d])|^以上$|^total\b|^※|^#\s|^sep=",
    re.IGNORECASE,
)
_NO_NAME = re.compile(r"男子?|女子?|[A-Za-z]組?|\w{1,2}組|\d年.{0,4}|.{0,6}年度")

Table = list[list[str]]


class Entry(NamedTuple):
    number: str
    name: str

    @property
    def label(self) -> str:
        return " ".join(filter(None, (f"{self.number}番" if 0 < len(self.number) <= 4 else self.number, self.name)))


def check_class_size(students: int) -> None:
    if students > MAX_STUDENTS:
        raise UserFacingError("too_large", f"1クラスは{MAX_STUDENTS}人までです。クラスを分けてください。")


def read_roster(data: bytes) -> list[Entry]:
    if len(data) > MAX_FILE_BYTES:
        raise UserFacingError("too_large", "名簿のファイルは2MBまでです。")
    tables = _sheets(data) if data.startswith(b"PK") else [_lines(data)]
    if not (entries := next(filter(None, map(_entries, tables)), None)):
        raise UserFacingError("input_schema", "生徒が見つかりませんでした。1行に1人ずつ、番号か名前を入れてください。")
    check_class_size(len(entries))
    if long := next((entry.name for entry in entries if len(entry.name + entry.number) > MAX_NAME_LENGTH), None):
        raise UserFacingError(
            "input_schema", f"「{long[:10]}…」は名前として長すぎます。{MAX_NAME_LENGTH}字以内にしてください。"
        )
    return entries


def _sheets(data: bytes) -> list[Table]:
    import openpyxl  # Slow to import.

    try:
        if sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist()) > 20 * MAX_FILE_BYTES:
            raise ValueError
        book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        shown = sorted((s for s in book.worksheets if s.sheet_state == "visible"), key=lambda s: s is not book.active)
        rows = (sheet.iter_rows(max_row=MAX_ROWS, max_col=MAX_COLUMNS, values_only=True) for sheet in shown[:10])
        return [[["" if cell is None else str(cell) for cell in row] for row in sheet] for sheet in rows]
    except Exception:  # noqa: BLE001 - a damaged file can fail in any of the libraries below
        raise _unreadable() from None


def _lines(data: bytes) -> Table:
    try:
        text = decode(data, "").replace("，", ",").replace("\0", "")
        lines = text.split("\n")
        delimiter = max("\t,;|、", key=lambda mark: sum(mark in line for line in lines))
        rows = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=text.count('"') % 2 > 0)
        return [row[:MAX_COLUMNS] for row in islice(filter(any, rows), MAX_ROWS)]
    except (AyumiError, csv.Error):
        raise _unreadable() from None


def _entries(table: Table) -> list[Entry]:
    rows = [cells for row in table if any(cells := [" ".join(clean(cell).split()) for cell in row])]
    # Under a title, a row such as 「クラス, 3年2組」 also looks like headings, but has fewer of them.
    headed = [(len(found), -place) for place, row in enumerate(rows[:10]) if (found := _columns(row))]
    if not headed:
        return _without_headings(rows)
    head, *body = rows[-max(headed)[1] :]
    # A long roster is often folded into blocks, side by side.
    first = head[min(_columns(head).values())]
    starts = [place for place, title in enumerate(head) if title == first]
    blocks = [slice(start, end) for start, end in pairwise([0, *starts[1:], MAX_COLUMNS])]
    return [entry for block in blocks for entry in _under_headings(_columns(head[block]), [row[block] for row in body])]


def _under_headings(columns: dict[str, int], rows: Table) -> list[Entry]:
    records = [
        {role: row[place] for role, place in columns.items() if place < len(row)} for row in rows if not _columns(row)
    ]
    records = [record for record in records if not _NO_STUDENT.search(one_width(record.get("number", "")))]
    several_groups = len({record.get("group") for record in records} - {"", None}) > 1
    entries = [
        entry for record in records if not _NO_STUDENT.search(one_width((entry := _entry(record, several_groups)).name))
    ]
    if any(entry.number for entry in entries):  # A line with a reading and no number belongs to the name beside it.
        entries = [entry for entry in entries if entry.number or not re.fullmatch(r"[ぁ-ヿｦ-ﾟ ]+", entry.name)]
    # A form has numbered rows to spare.
    return [entry for entry in entries if entry.name] or [entry for entry in entries if entry.number]


def _columns(row: list[str]) -> dict[str, int]:
    titles = [
        re.sub(r"^(?:生徒|学生)?(?:氏名|名前)\((姓|名)\)|\(.*?\)|[\s._*:]", r"\1", one_width(cell).lower())
        for cell in row
    ]
    found = {
        role: place
        for role, words in _HEADINGS.items()
        for place, title in reversed([*enumerate(titles)])
        if re.fullmatch(words, title)
    }
    return found if found.keys() - {"group", "given"} else {}


def _entry(row: dict[str, str], several_groups: bool) -> Entry:
    number = _number(row.get("number") or row.get("id", ""))
    name = row.get("name") or " ".join(filter(None, map(row.get, ("family", "given")))) or row.get("kana", "")
    return Entry(f"{one_width(row.get('group', ''))}-{number}" if several_groups and number else number, name)


def _without_headings(rows: Table) -> list[Entry]:
    rows = [[cell for cell in row if cell] for row in rows]
    if len(rows) == 1 and len(rows[0]) > 2 and len({bool(_number(cell)) for cell in rows[0]}) == 1:
        rows = [[cell] for cell in rows[0]]  # Everyone on one line.
    rows = [
        row
        for row in rows
        if not _NO_STUDENT.search(one_width(row[0])) or (len(row) > 2 and _NO_NAME.fullmatch(one_width(row[0])))
    ]
    return [*map(_guessed, rows)]


def _guessed(row: list[str]) -> Entry:
    """The name is the first cell that is no number, and the number is the last before it: 学年, 組, 番号, 氏名."""
    row = [cell for cell in row if not _NO_NAME.fullmatch(one_width(cell))] or row
    place = next((place for place, cell in enumerate(row) if not _number(cell)), len(row))
    if place == 0 and (both := _NUMBERED_NAME.fullmatch(row[0])):
        return Entry(_number(both[1]), both[2])
    is_split = (
        len(row) > place + 1
        and re.fullmatch(r"[一-鿿々]{1,3}", row[place])
        and re.fullmatch(r"\D{1,4}", row[place + 1])
    )
    return Entry(_number(row[place - 1] if place else row[-1]), " ".join(row[place : place + 1 + bool(is_split)]))


def _number(cell: str) -> str:
    found = _NUMBER.fullmatch(one_width(cell))
    return (found[1].lstrip("0") or "0" if len(found[1]) <= 3 else found[1]) if found else ""


def _unreadable() -> AyumiError:
    remedy = "Excelで「.xlsx」か「CSV」として保存し直すか、名簿をコピーして貼り付けてください。"
    return UserFacingError("input_schema", f"名簿を読み取れませんでした。{remedy}")
