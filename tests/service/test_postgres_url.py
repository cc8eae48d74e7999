"""What libpq is given for a URL."""

import ssl
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sqlalchemy import URL

from app.platform.database.engine import Database, database_url
from app.platform.database.postgres_url import libpq_parameters
from graphs.core import AyumiError

USUAL = {"user": "u", "password": "secret", "host": "h", "dbname": "d"}
DEFAULTS = {"connect_timeout": "10", "client_encoding": "utf8"}


def read(url):
    return libpq_parameters(database_url(url, Path()))


@pytest.mark.parametrize("scheme", ["postgres", "postgresql", "postgresql+asyncpg", "postgresql+psycopg2"])
def test_any_driver_may_be_named(scheme):
    assert read(f"{scheme}://u:secret@h/d\n") == DEFAULTS | USUAL


@pytest.mark.parametrize(
    ("rest", "expected"),
    [
        ("h/d?sslmode=require&channel_binding=require", {"sslmode": "require", "channel_binding": "require"}),
        ("h/d?options=endpoint%3Dep-1", {"options": "endpoint=ep-1"}),
        ("h/d?options=-c+a=1%20-c+b=2", {"options": "-c a=1 -c b=2"}),
        ("h:6543/d?pgbouncer=true&connection_limit=1&schema=public&supa=base-pooler.x", {"port": "6543"}),
        ("h/d?connect_timeout=3&application_name=a@b/c", {"connect_timeout": "3", "application_name": "a@b/c"}),
        ("h/d?ssl=require&prepared_statement_cache_size=0", {"sslmode": "require"}),
        ("h/d?ssl=true", {"sslmode": "require"}),
        ("h/d?sslmode=verify-ca&ssl=false", {"sslmode": "verify-ca"}),
        ("h/d?password=a+b%26&sslmode=", {"password": "a+b&"}),
        ("/d?host=/cloudsql/project:region:one", {"host": "/cloudsql/project:region:one"}),
        ("%2Frun%2Fpostgresql:5433/d", {"host": "/run/postgresql", "port": "5433"}),
        ("h:5433/d?host=/run", {"host": "/run", "port": "5433"}),
        ("a:1,[::1]:2,c/d", {"host": "a,::1,c", "port": "1,2,"}),
        ("/d?host=a:1&host=b:2", {"host": "a,b", "port": "1,2"}),
        ("/d?host=a,b&port=1", {"host": "a,b", "port": "1,1"}),
        ("h/d@e", {"dbname": "d@e"}),
    ],
)
def test_what_follows_the_password(rest, expected):
    assert read(f"postgresql://u:secret@{rest}") == DEFAULTS | USUAL | expected


@pytest.mark.parametrize("password", ["p@ss", "@a@", "a@b/c", "1/a#b?c", "100%", "%zz", "5%de", "a+b c", "a:b", "[a]"])
@pytest.mark.parametrize("query", ["", "?connect_timeout=10"])
def test_a_password_may_be_written_as_it_is(password, query):
    expected = DEFAULTS | USUAL | {"user": "u@server", "password": password}
    assert read(f"postgresql://u@server:{password}@h/d{query}") == expected


@given(st.text(st.characters(codec="utf-8", exclude_characters="\0"), min_size=1))
def test_any_encoded_password_is_read_back(password):
    url = URL.create("postgresql", "u", password, "h", database="d")
    assert read(url.render_as_string(hide_password=False))["password"] == password


def test_the_credentials_may_be_in_the_query():
    assert read("postgresql://h:1/d?user=u&password=a@b") == DEFAULTS | USUAL | {"port": "1", "password": "a@b"}


@pytest.mark.parametrize("query", ["sslrootcert=system", "sslmode=verify-full"])
def test_the_systems_authorities_are_found(query, monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", str(tmp_path))
    found = read(f"postgresql://h/d?{query}")
    assert found["sslmode"] == "verify-full"
    assert found["sslrootcert"] == (ssl.get_default_verify_paths().cafile or "system")


@pytest.mark.parametrize(
    ("rest", "named"),
    [
        ("h/d?sslaccept=strict", "unknown parameter sslaccept"),
        ("h/d?sslMode=require", "unknown parameter sslMode"),
        ("h/d?schema=school", "search_path"),
        ("h/d?sslmode=no-verify", "unknown sslmode"),
        ("h/d?sslmode=require&sslrootcert=system", "needs sslmode=verify-full"),
        ("h/d?password=a&secret", "%26"),
        ("h/d?password=a%00&sslmode=require", "%25"),
        ("h/d?port=x", "port"),
        ("a,b/d?port=1,2,3", "one for each host"),
        ("h:x/d", "must look like"),
    ],
)
def test_what_cannot_be_honoured_is_refused_by_name(rest, named):
    with pytest.raises(AyumiError, match=named) as refusal:
        read(f"postgresql://u:secret@{rest}")
    assert refusal.value.kind == "config"
    assert "secret" not in str(refusal.value)


def test_the_name_that_is_printed_holds_no_secret():
    url = database_url("postgres://u:se@cret@a:1,[::1]/d?sslpassword=secret", Path())
    assert Database(url).name == "postgresql://u@a:1,[::1]/d"
