"""Who may call the service."""

import hashlib
import ipaddress
from collections.abc import Mapping
from urllib.parse import urlsplit

from screentell.schema.errors import Code, ScreentellError, SetupError
from screentell.settings import Settings

ANONYMOUS = "anonymous"


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")


def _owner_of(key: str) -> str:
    return hashlib.sha256(f"screentell owner {key}".encode(errors="replace")).hexdigest()[:32]


class Access:
    def __init__(self, settings: Settings) -> None:
        self._owners = {_owner_of(key.get_secret_value()) for key in settings.api_keys}
        self._local_only = not self._owners and not settings.behind_auth_proxy
        if self._local_only and not is_loopback(settings.host):
            raise SetupError(
                f"Listening on {settings.host} would let anyone on the network in. Set SCREENTELL_API_KEYS, "
                "or pass --behind-auth-proxy if a proxy authenticates every caller."
            )

    def owner(self, authorization: str | None) -> str:
        """The name under which a caller's jobs are kept. Only digests are compared, so timing reveals no key."""
        if not self._owners:
            return ANONYMOUS
        scheme, _, key = (authorization or "").partition(" ")
        if scheme.lower() != "bearer" or (owner := _owner_of(key.strip())) not in self._owners:
            raise ScreentellError(Code.UNAUTHENTICATED, "Send a valid API key as `Authorization: Bearer KEY`.")
        return owner

    def check_host(self, headers: Mapping[str, str]) -> None:
        """A web page can point its own domain at 127.0.0.1, and then read a keyless server as its own origin."""
        if self._local_only and "host" in headers and not is_loopback(_hostname(headers["host"])):
            raise ScreentellError(
                Code.FORBIDDEN, "Without API keys, this service answers only as localhost or a loopback address."
            )

    def check_origin(self, headers: Mapping[str, str]) -> None:
        """Any web page can make a browser post a form here. With keys it cannot add the header, so it fails anyway."""
        if self._owners:
            return
        if site := headers.get("sec-fetch-site"):
            foreign = site not in ("same-origin", "none")
        else:
            foreign = "origin" in headers and headers["origin"].partition("://")[2] != headers.get("host")
        if foreign:
            raise ScreentellError(Code.FORBIDDEN, "Requests from web pages on other origins are refused.")


def _hostname(host: str) -> str:
    try:
        return urlsplit(f"//{host}").hostname or ""
    except ValueError:
        return ""
