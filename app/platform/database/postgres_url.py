"""A Postgres URL, as hosted services and other drivers write it, read into libpq's parameters.

Neither library's own parser will do: libpq's refuses a raw `%` and quotes the password when it does, SQLAlchemy's
refuses several hosts, and both end a password at its first `@`.
"""

import os
import re
import ssl
from itertools import zip_longest
from urllib.parse import unquote

from psycopg import pq
from sqlalchemy import URL

from graphs.core.errors import AyumiError

_HOST = r"(?:\[[^\]/]+\]|[^\[\]@:/?,]*)(?::\d*)?"
_NAME = r"[\w.-]+"
_PLACE = rf"(?P<hosts>{_HOST}(?:,{_HOST})*)(?:/(?P<dbname>[^/?]*))?(?:\?(?P<query>{_NAME}=.*)?)?"
_CREDENTIALS = r"(?P<user>[^:/]*?)(?::(?P<password>.*?))?"
_FORMS = (
    # No credentials, though the query may hold an @.
    re.compile(rf"(?=[^@]*(?:$|\?{_NAME}=)){_PLACE}"),
    # The credentials end at the first @ that is followed by hosts and a name, or failing that, by hosts.
    re.compile(rf"{_CREDENTIALS}@(?=[^@?]*/){_PLACE}"),
    re.compile(rf"{_CREDENTIALS}@{_PLACE}"),
)

_DEFAULTS = {"connect_timeout": "10", "client_encoding": "utf8"}
_SYNONYMS = {"ssl": "sslmode", "database": "dbname"}
_FOR_OTHER_CLIENTS = {
    *("pgbouncer", "connection_limit", "pool_timeout", "statement_cache_size", "prepared_statement_cache_size"),
    *("uselibpqcompat", "supa", "workaround"),
}
"""They tune another driver's pool or label a URL. None bears on security, or on where data is kept."""
_SSL_MODES = ("disable", "allow", "prefer", "require", "verify-ca", "verify-full")
_SSL_SWITCH = {"true": "require", "1": "require", "false": "disable", "0": "disable"}


def postgres_url(address: str) -> URL:
    """`address` is what follows `://`."""
    parts = _split(address)
    parameters = _DEFAULTS | {name: _decode(parts[name]) for name in ("user", "password", "dbname") if parts.get(name)}
    query = _read_query(parts.get("query", ""))
    parameters |= _hosts_and_ports(_decode(parts.get("hosts", "")), query.pop("host", []), query.pop("port", []))
    if "sslmode" in query:
        parameters["sslmode"] = _strictest(query.pop("sslmode"))
    parameters |= {name: values[-1] for name, values in query.items()}
    parameters |= _system_roots(parameters)
    user = parameters.pop("user", None)
    password = parameters.pop("password", None)
    database = parameters.pop("dbname", None)
    return URL.create("postgresql+psycopg", user, password, database=database, query=parameters)


def libpq_parameters(url: URL) -> dict[str, object]:
    return url.translate_connect_args(username="user", database="dbname") | dict(url.query)


def shown(url: URL) -> str:
    """Where the database is, without secrets."""
    hosts = [f"[{host}]" if ":" in host else host for host in str(url.query.get("host", "")).split(",")]
    ports = str(url.query.get("port", "")).split(",")
    places = ",".join(f"{host}:{port}" if port else host for host, port in zip_longest(hosts, ports))
    user = f"{url.username}@" if url.username else ""
    return f"postgresql://{user}{places}/{url.database or ''}"


def _split(address: str) -> dict[str, str]:
    for form in _FORMS:
        if match := form.fullmatch(address):
            return {name: text for name, text in match.groupdict().items() if text}
    raise _refusal(
        "must look like postgresql://user@host:5432/name?parameter=value, with any password after user and a colon."
    )


def _decode(text: str) -> str:
    if "%00" in text:  # libpq would stop reading there, and miss the parameters that follow.
        raise _refusal("holds %00. Write a % in a password as %25.")
    try:
        return unquote(text, errors="strict")
    except UnicodeDecodeError:
        return text  # Its % was not an escape.


def _read_query(query: str) -> dict[str, list[str]]:
    known = {option.keyword.decode() for option in pq.Conninfo.get_defaults()}
    found: dict[str, list[str]] = {}
    for pair in filter(None, query.split("&")):
        written, equals, value = pair.partition("=")
        if not equals or not re.fullmatch(_NAME, written):  # It may be part of a password, so it is not quoted.
            raise _refusal("has a parameter that cannot be read. Write name=value, and an & in a value as %26.")
        name = _SYNONYMS.get(written, written)
        # A + is itself, as in libpq, except where a form encoder will have put it for a space.
        value = _decode(value.replace("+", " ") if name == "options" else value)
        is_default_schema = name == "schema" and value == "public"
        is_needless = name in _FOR_OTHER_CLIENTS or is_default_schema
        if is_needless or not value:
            continue
        if name == "schema":
            raise _refusal("has the parameter schema. Remove it, and run ALTER ROLE ... SET search_path instead.")
        if name not in known:
            raise _refusal(f"has the unknown parameter {name}. Remove it, or use libpq's name for it.")
        found.setdefault(name, []).append(value)
    return found


def _hosts_and_ports(before_path: str, query_hosts: list[str], query_ports: list[str]) -> dict[str, str]:
    """libpq's two lists, of equal length. The query overrides what stands before the path."""
    hosts, ports = _unzip(before_path)
    if query_hosts:
        hosts, own_ports = _unzip(",".join(query_hosts))
        if any(own_ports):
            ports = own_ports
    if query_ports:
        ports = ",".join(query_ports).split(",")
    if len(ports) == 1:
        ports *= len(hosts)
    if len(ports) != len(hosts) or not all(port.isdecimal() for port in ports if port):
        raise _refusal("needs a number as its port, or one for each host.")
    return {name: ",".join(values) for name, values in {"host": hosts, "port": ports}.items() if any(values)}


def _unzip(places: str) -> tuple[list[str], list[str]]:
    pairs = [_host_and_port(place) for place in places.split(",")]
    return [host for host, _ in pairs], [port for _, port in pairs]


def _host_and_port(place: str) -> tuple[str, str]:
    """A socket's folder, such as Cloud SQL's, and a bare IPv6 address have colons of their own."""
    match = re.fullmatch(r"(\[.*\]|[^:]*|/.*?)(?::(\d*))?", place)
    return (match[1].strip("[]"), match[2] or "") if match else (place, "")


def _strictest(written: list[str]) -> str:
    modes = [_SSL_SWITCH.get(mode, mode) for mode in written]
    if not set(modes) <= set(_SSL_MODES):
        raise _refusal(f"has an unknown sslmode. Use one of {', '.join(_SSL_MODES)}.")
    return max(modes, key=_SSL_MODES.index)


def _system_roots(parameters: dict[str, str]) -> dict[str, str]:
    """The OpenSSL in psycopg's wheel does not know where this system keeps its authorities. Python's does."""
    roots = parameters.get("sslrootcert") or os.environ.get("PGSSLROOTCERT")
    mode = parameters.get("sslmode") or os.environ.get("PGSSLMODE")
    has_own_roots = roots or os.path.exists(os.path.expanduser("~/.postgresql/root.crt"))  # noqa: PTH110, PTH111
    lacks_roots = mode == "verify-full" and not has_own_roots
    if roots != "system" and not lacks_roots:
        return {}
    if mode not in (None, "verify-full"):  # Anyone can get a certificate for some name from a public authority.
        raise _refusal("has sslrootcert=system, which needs sslmode=verify-full.")
    return {"sslmode": "verify-full", "sslrootcert": ssl.get_default_verify_paths().cafile or "system"}


def _refusal(problem: str) -> AyumiError:
    return AyumiError("config", f"AYUMI_DATABASE_URL {problem}")
