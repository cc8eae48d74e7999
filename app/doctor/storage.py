"""Checking the data folder and the database."""

import shutil
import tempfile

from sqlalchemy import text

from app.doctor.findings import Finding
from app.platform.database.engine import Database
from app.platform.database.opening import open_database
from app.platform.settings import Settings
from graphs.core.errors import AyumiError

LEAST_FREE_BYTES = 100 * 2**20


def check_folder(settings: Settings) -> Finding:
    folder = settings.data_dir.expanduser()
    if settings.database_url and not folder.exists():
        return Finding("ok", "Data folder", "Not in use, since AYUMI_DATABASE_URL is set.")
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with tempfile.TemporaryFile(dir=folder) as file:
            file.write(b"ayumi")
    except OSError as error:
        return Finding("mend", "Data folder", f"{folder} cannot be written: {error.strerror}. Set AYUMI_DATA_DIR.")
    free = shutil.disk_usage(folder).free
    if free < LEAST_FREE_BYTES:
        return Finding("mend", "Data folder", f"{folder} has only {free // 2**20} MB free. Make room on its disk.")
    return Finding("ok", "Data folder", f"{folder} can be written, and has {free / 2**30:.1f} GB free.")


async def check_database(settings: Settings) -> Finding:
    try:
        async with open_database(settings) as database:
            if database.is_sqlite and await _ask(database, "PRAGMA quick_check(1)") != "ok":
                return Finding("mend", "Database", f"{database.name} is damaged. Restore it from a backup.")
            if not database.is_sqlite and await _ask(database, "SHOW server_encoding") != "UTF8":
                return Finding("mend", "Database", "It cannot store every character. Restore it into one in UTF8.")
    except AyumiError as error:
        return Finding("mend", "Database", error.message)
    return Finding("ok", "Database", f"{database.name} answers, and its tables are up to date.")


async def _ask(database: Database, statement: str) -> object:
    return (await database.execute(text(statement))).scalar()
