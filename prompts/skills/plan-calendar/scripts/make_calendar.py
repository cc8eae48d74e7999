"""Write plan.ics from pairs of arguments: a date or +DAYS, and what is to be done by then."""

import sys
import unicodedata
import uuid
from datetime import UTC, date, datetime, timedelta
from pathlib import Path

_ESCAPES = str.maketrans({"\\": r"\\", ";": r"\;", ",": r"\,", "\n": r"\n", "\r": ""})
_LETTERS_A_LINE = 16  # A line may have 75 bytes, and a letter four.


def due(text: str) -> date:
    text = unicodedata.normalize("NFKC", text)
    return date.today() + timedelta(int(text)) if text.startswith("+") else date.fromisoformat(text)


def event(day: date, title: str) -> list[str]:
    pieces = (title[i : i + _LETTERS_A_LINE].translate(_ESCAPES) for i in range(0, len(title), _LETTERS_A_LINE))
    return [
        "BEGIN:VEVENT",
        f"UID:{uuid.uuid4()}",
        f"DTSTAMP:{datetime.now(UTC):%Y%m%dT%H%M%SZ}",
        f"DTSTART;VALUE=DATE:{day:%Y%m%d}",
        "SUMMARY:" + "\r\n ".join(pieces),
        "END:VEVENT",
    ]


def main(arguments: list[str]) -> None:
    try:
        plans = sorted((due(when), what) for when, what in zip(arguments[::2], arguments[1::2], strict=True))
    except (ValueError, OverflowError):
        plans = []
    if not plans:
        sys.exit("Give pairs of arguments: a date such as 2027-04-01 or +30, and a title.")
    events = [line for plan in plans for line in event(*plan)]
    lines = ["BEGIN:VCALENDAR", "VERSION:2.0", "PRODID:-//Ayumi//plan-calendar//JA", *events, "END:VCALENDAR", ""]
    Path("plan.ics").write_bytes("\r\n".join(lines).encode())
    print("\n".join(f"{day} {title}" for day, title in plans))


if __name__ == "__main__":
    main(sys.argv[1:])
