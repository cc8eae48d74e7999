"""The sheet as a Word file. Its charts are grids, which stay editable and need no fonts on the server."""

import io
from collections.abc import Iterable, Sequence
from typing import Any

import docx
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Mm, Pt, RGBColor

from app.coach.reports.charts import Chart
from app.coach.reports.outline import Value
from app.coach.reports.sheet import Cover, Facts, Lead, Part, Table

FONT = "游ゴシック"
WIDTH_MM = 178
MAX_ROWS_TOGETHER = 6
ACCENT, WARM, MUTED, TINT = "1D6B55", "7A4B00", "5A6762", "E5F1EC"


def word_sheet(parts: Iterable[Part], cover: Cover, statement: str) -> bytes:
    document = _blank()
    document.add_heading("自己分析シート", 0)
    document.add_paragraph(f"{cover.class_name}　{cover.student}".strip() or "名前：")
    for part in parts:
        document.add_heading(f"{part.title}　― {part.status}" if part.status else part.title, 1)
        if part.note:
            _run(note := document.add_paragraph(), part.note, MUTED)
            note.paragraph_format.keep_with_next = True
        for block in part.blocks:
            _add(document, block)
    document.add_heading("先生からのコメント", 1)
    _grid(document, [100], 1).cell(0, 0).text = cover.comment or "\n\n\n"
    document.add_heading("AIの利用について", 1)
    document.add_paragraph(statement)
    document.save(file := io.BytesIO())
    return file.getvalue()


def _blank() -> Any:
    document: Any = docx.Document()
    page, about = document.sections[0], document.core_properties
    page.page_width, page.page_height = Mm(210), Mm(297)
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Mm(16)
    about.title, about.author, about.comments, about.language = "自己分析シート", "", "", "ja-JP"
    for language in document.styles.element.iter(qn("w:lang")):
        language.set(qn("w:eastAsia"), "ja-JP")
    for name, size in {"Normal": 10, "Title": 20, "Heading 1": 13}.items():
        style = document.styles[name]
        style.font.size, fonts = Pt(size), style.element.get_or_add_rPr().get_or_add_rFonts()
        fonts.attrib.clear()  # A theme's fonts would win over named ones.
        fonts.attrib.update({qn(f"w:{script}"): FONT for script in ("ascii", "hAnsi", "eastAsia")})
        style.paragraph_format.space_after, style.paragraph_format.line_spacing = Pt(2), Pt(size * 1.5)
        if name != "Normal":
            style.font.color.rgb, style.paragraph_format.space_before = RGBColor.from_string(ACCENT), Pt(12)
    return document


def _add(document: Any, block: Lead | Facts | Table | Chart) -> None:
    match block:
        case Lead(value):
            for run in _write(document.add_paragraph(), [value]).runs:
                run.bold, run.font.size = True, Pt(12)
        case Facts(rows, quoted):
            for cells, row in zip(_grid(document, [27, 73], len(rows)).rows, rows, strict=True):
                _heading(cells.cells[0], row.label)
                values = [Value(f"「{value.text}」", None) for value in row.values] if quoted else row.values
                blank = Value("（ここは自分で書き足します）" if quoted else "未記入", None)
                _write(cells.cells[1].paragraphs[0], values or [blank], "\n" if quoted else "／")
        case Table():
            _table(document, block)
        case Chart():
            _chart(document, block)
    if not isinstance(block, Lead):  # Word joins tables that touch.
        document.add_paragraph().paragraph_format.line_spacing = Pt(4)


def _table(document: Any, table: Table) -> None:
    head, *body = _grid(document, [*table.columns.values()], len(table.rows) + 1).rows
    head._tr.get_or_add_trPr().append(OxmlElement("w:tblHeader"))
    for cell, title in zip(head.cells, table.columns, strict=True):
        _heading(cell, title)
    for cells, entry in zip(body, table.rows, strict=True):
        for cell, values in zip(cells.cells, entry, strict=True):
            _write(cell.paragraphs[0], values)


def _chart(document: Any, chart: Chart) -> None:
    _run(caption := document.add_paragraph(), f"{chart.title}（{chart.caption}）", MUTED)
    caption.paragraph_format.keep_with_next = True
    widths = [16, *[84 / len(chart.columns)] * len(chart.columns)]
    for row, cells in enumerate(_grid(document, widths, len(chart.rows) + 1).rows):
        for column, cell in enumerate(cells.cells, -1):
            paragraph = cell.paragraphs[0]
            paragraph.alignment = WD_ALIGN_PARAGRAPH.CENTER
            if row == len(chart.rows) or column < 0:
                _heading(cell, [*chart.rows, ""][row] if column < 0 else chart.columns[column])
            for point in chart.at(column, row):
                mark, color = ("○", WARM) if point.suggested else ("●", ACCENT)
                _run(paragraph, f"{mark}{point.number} ", color).bold = True


def _grid(document: Any, percents: Sequence[float], rows: int) -> Any:
    table = document.add_table(rows, len(percents), "Table Grid")
    table.autofit = False
    for column, percent in zip(table.columns, percents, strict=True):
        for sized in (column, *column.cells):
            sized.width = Mm(WIDTH_MM * percent / 100)
    for place, row in enumerate(table.rows, 1):
        row._tr.get_or_add_trPr().append(OxmlElement("w:cantSplit"))
        for cell in row.cells:
            cell.paragraphs[0].paragraph_format.keep_with_next = place < rows <= MAX_ROWS_TOGETHER
    return table


def _heading(cell: Any, text: str) -> None:
    _run(cell.paragraphs[0], text, MUTED).font.size = Pt(9)
    cell._tc.get_or_add_tcPr().append(OxmlElement("w:shd", {qn("w:val"): "clear", qn("w:fill"): TINT}))


def _write(paragraph: Any, values: Sequence[Value], separator: str = "／") -> Any:
    for place, value in enumerate(values):
        _run(paragraph, (separator if place else "") + value.marked, WARM if value.mark else None)
    return paragraph


def _run(paragraph: Any, text: str, color: str | None) -> Any:
    run = paragraph.add_run(text)
    if color:
        run.font.color.rgb = RGBColor.from_string(color)
    return run
