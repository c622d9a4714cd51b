"""Takes the port, loads the models, and serves until it is stopped."""

import logging
import socket
from collections.abc import Mapping, Sequence
from ipaddress import ip_address
from typing import Any

import uvicorn
from starlette.types import ASGIApp

from lexsubcon.api.substituter import Substituter
from lexsubcon.core.errors import LexSubConError
from lexsubcon.server.connections import Connection
from lexsubcon.server.guard import Access
from lexsubcon.server.routes import make_app

logger = logging.getLogger(__name__)


def serve(
    substituter: Substituter,
    config: Mapping[str, Any],
    host: str,
    port: int,
    origins: Sequence[str],
    other_hosts: Sequence[str],
) -> None:
    with _bound(host, port) as place:  # first, so that a taken port is known at once
        address, port = place.getsockname()[:2]
        is_public = not ip_address(address).is_loopback
        if is_public:
            logger.warning(
                "there is no login, so anyone who can reach %s can use this server", host
            )
        names = [host, *other_hosts, *[socket.gethostname()] * is_public]
        app = make_app(substituter.load(), config, Access(names, is_public, origins))
        shown = "localhost" if ip_address(address).is_unspecified else host
        place.listen()
        logger.info("the editor is at http://%s:%d/", f"[{shown}]" if ":" in shown else shown, port)
        make_server(app).run([place])


def make_server(app: ASGIApp) -> uvicorn.Server:
    # The access log is off because an address may hold a user's text.
    return uvicorn.Server(
        uvicorn.Config(app, http=Connection, ws="none", log_level="error", access_log=False)
    )


def _bound(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    # asyncio turns off Nagle's delay only where the protocol is named.
    place = socket.socket(family, socket.SOCK_STREAM, socket.IPPROTO_TCP)
    place.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    try:
        place.bind((host, port))
    except (OSError, OverflowError, TypeError) as error:
        place.close()
        cause = getattr(error, "strerror", error)
        raise LexSubConError(f"cannot listen on {host}, port {port}: {cause}") from error
    return place
