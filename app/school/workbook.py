"""A class as an Excel file: a row for each student, and every cell text."""

import io
from collections.abc import Sequence

from openpyxl import Workbook
from openpyxl.styles import Alignment, Font
from openpyxl.utils import get_column_letter

from app.coach.reports.outline import Section
from app.school.progress import Standing
from graphs.self_analysis.steps import STEPS

MAX_CELL_LENGTH = 32_000
_COLUMNS = {"番号": 7, "名前": 16, "いまのステップ": 14, "最後に書いた日時": 18} | {step.title: 48 for step in STEPS}


def class_workbook(standings: Sequence[Standing]) -> bytes:
    """Distress flags are left out: a spreadsheet gets passed around."""
    widths = _COLUMNS | {"先生のコメント": 40}
    book = Workbook()
    sheet = book.worksheets[0]
    sheet.title = "自己分析"
    sheet.freeze_panes = "C2"
    for row, texts in enumerate([list(widths), *map(_row, standings)], 1):
        for column, text in enumerate(texts, 1):
            cell = sheet.cell(row, column, text[:MAX_CELL_LENGTH])
            # The type keeps it text when the file is opened, and the other two when the cell is edited.
            cell.data_type = "s"
            cell.quotePrefix = True
            cell.number_format = "@" if len(text) < 255 else "General"
            cell.alignment = Alignment(wrap_text=True, vertical="top")
            cell.font = Font(name="游ゴシック", bold=row == 1)
    for column, width in enumerate(widths.values(), 1):
        sheet.column_dimensions[get_column_letter(column)].width = width
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def _row(standing: Standing) -> list[str]:
    student = standing.student
    when = standing.last_active
    cards = [*map(_card, standing.sections)] or [""] * len(STEPS)
    return [
        student.number,
        student.name,
        standing.step,
        f"{when:%Y/%m/%d %H:%M}" if when else "",
        *cards,
        student.comment or "",
    ]


def _card(section: Section) -> str:
    groups = []
    for group in section.groups:
        lines = [f"{row.label}：{'／'.join(value.marked for value in row.values)}" for row in group if row.values]
        groups.append("\n".join(lines))
    status = "" if section.status == "complete" else f"【{section.status_text}】"
    return "\n\n".join(filter(None, (status, *groups)))
