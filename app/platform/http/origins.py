"""Keeping other sites' pages out.

With no keys, being on this machine is the only credential. So a page from another site must reach the service
neither directly (its Origin is foreign) nor by pointing its own name at 127.0.0.1 (its Host is).
"""

import ipaddress
from urllib.parse import urlsplit

from starlette.requests import HTTPConnection

from app.platform.settings import Settings
from graphs.core.errors import AyumiError

_DOCKER_HOST = "host.docker.internal"
"""What a container, such as a chat client's, calls the machine that it runs on."""


def check_origin(request: HTTPConnection, settings: Settings, *, relies_on_cookie: bool) -> None:
    """A browser names the page that sends a POST, PUT or DELETE. One with our cookie and no Origin is forged."""
    origin = request.headers.get("origin")
    must_name_origin = relies_on_cookie and request.scope["method"] not in ("GET", "HEAD")
    if origin is None and not must_name_origin:
        return
    host = request.headers.get("host", "").lower()
    if (origin or "null").lower() not in (f"http://{host}", f"https://{host}", settings.public_url):
        raise AyumiError("forbidden", "Requests from pages of another origin are refused.")


def check_host(request: HTTPConnection, settings: Settings) -> None:
    name = host_name(request)
    allowed = settings.allowed_hosts.lower().replace(",", " ").split()
    is_listed = name in allowed or name == urlsplit(settings.public_url or "").hostname
    # Another site can point neither an address nor a name under .internal, which public DNS lacks, at us.
    is_fixed = name == _DOCKER_HOST or _address(name) is not None
    is_trusted = is_loopback(name) or is_listed or (settings.allow_keyless and is_fixed)
    if is_trusted:
        return
    remedy = f"Use localhost, add {name} to AYUMI_ALLOWED_HOSTS, or make a key with `ayumi keys create`."
    raise AyumiError("forbidden", f"This Host is not served without a key. {remedy}")


def is_loopback(host: str) -> bool:
    address = _address(host)
    return address.is_loopback if address else host == "localhost"


def host_name(request: HTTPConnection) -> str:
    host = request.headers.get("host", "").lower()
    return host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]


def _address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None
