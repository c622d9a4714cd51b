"""What the server refuses before it reads a request."""

import json
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from ipaddress import ip_address
from typing import Any
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send

MAX_BODY_BYTES = 2_000_000  # the longest text fits, even if JSON escapes every character
TOO_LARGE = f"the request is past the limit of {MAX_BODY_BYTES:,} bytes"


def reply(content: Any, status: int = 200, headers: Mapping[str, str] | None = None) -> Response:
    return Response(json.dumps(content), status, headers, "application/json")


def refusal(status: int, cause: str, headers: Mapping[str, str] | None = None) -> Response:
    return reply({"error": cause}, status, headers)


@dataclass(frozen=True)
class Access:
    names: Collection[str] = ()
    is_public: bool = False
    origins: Collection[str] = ()

    def knows_host(self, header: str) -> bool:
        """A web page can point a name of its own at this machine, but not an address."""
        try:
            name = urlsplit(f"//{header}").hostname or ""
            known = name in ("localhost", *map(str.lower, self.names))
            return known or ip_address(name).is_loopback or self.is_public
        except ValueError:
            return False

    def allows_origin(self, origin: str | None, host: str) -> bool:
        return origin in (None, f"http://{host}", f"https://{host}", *self.other_origins)

    @property
    def other_origins(self) -> list[str]:
        return [each.lower().rstrip("/") for each in self.origins]


class Guard:
    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app, self._access = app, access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refused = scope["type"] == "http" and self._refusal(Headers(scope=scope), scope["method"])
        await (refused or self._app)(scope, receive, send)

    def _refusal(self, headers: Headers, method: str) -> Response | None:
        host = headers.get("host", "")
        if not self._access.knows_host(host):
            return refusal(400, "the Host header is not this server's: name it with --allow-host")
        if not self._access.allows_origin(headers.get("origin"), host):
            return refusal(403, "pages of another origin may call only with --allow-origin")
        if int(headers.get("content-length", 0)) > MAX_BODY_BYTES:
            return refusal(413, TOO_LARGE)
        is_json = headers.get("content-type", "").lower().startswith("application/json")
        if method == "POST" and not is_json:
            return refusal(415, "send JSON, with the header Content-Type: application/json")
        return None
