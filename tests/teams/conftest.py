import pytest

from tests.support.programs import require


@pytest.fixture
def write(tmp_path):
    """Write files, and return the path of the first."""

    def write(files):
        if any(name.endswith("js") or "type: function" in str(text) for name, text in files.items()):
            require("node")
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return tmp_path / next(iter(files))

    return write
