"""Runs a request's work in a thread, and turns every failure into a JSON error."""

import asyncio
import logging
import traceback
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from threading import Event
from typing import Any

from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from lexsubcon.api.shared_engine import served
from lexsubcon.core.errors import LexSubConError
from lexsubcon.server.guard import TOO_LARGE, refusal, reply

MAX_REQUESTS = 64

logger = logging.getLogger(__name__)
_threads = ThreadPoolExecutor(MAX_REQUESTS)
_running: set[Event] = set()  # only whole requests get here, so a stalled one takes no place


async def answer(request: Request, work: Callable[[], Any]) -> Response:
    """If the client leaves, the work stops at its next target."""
    if len(_running) >= MAX_REQUESTS:
        cause = f"the server has its limit of {MAX_REQUESTS} requests: try again shortly"
        return refusal(503, cause, {"Retry-After": "1"})
    _running.add(abandoned := Event())
    leaving = asyncio.ensure_future(request.receive())  # the body is read, so nothing else comes
    leaving.add_done_callback(lambda _: abandoned.set())
    try:
        return await asyncio.wrap_future(_threads.submit(_run, work, abandoned))
    finally:
        _running.remove(abandoned)
        leaving.cancel()


def _run(work: Callable[[], Any], abandoned: Event) -> Response:
    served.set(abandoned)
    try:
        return reply(work())
    except LexSubConError as error:
        return refusal(400, str(error))
    except Exception as error:  # its message may quote the user's text, so that is not logged
        frames = traceback.extract_tb(error.__traceback__)
        places = " > ".join(f"{each.name}:{each.lineno}" for each in frames)
        logger.error("a request failed with %s in %s", type(error).__name__, places)
        return refusal(500, "the server failed, and its log says where")


async def invalid_body(request: Request, error: RequestValidationError) -> Response:
    problem = error.errors()[0]
    if problem["type"] == "json_invalid":
        return refusal(400, f"the request is not JSON: {problem['ctx']['error'].lower()}")
    if len(problem["loc"]) < 2:
        return refusal(400, 'the request must be a JSON object, such as {"text": "..."}')
    # The names with a capital or a bracket are those of the types that pydantic tried.
    name, *inner = map(str, problem["loc"][1:])
    place = ".".join([name, *(each for each in inner if each.isidentifier() and each.islower())])
    cause = "there is no such argument" if problem["type"] == "extra_forbidden" else problem["msg"]
    return refusal(422, f"{place[:60]}: {cause[0].lower()}{cause[1:]}")


async def http_error(request: Request, error: HTTPException) -> Response:
    cause = TOO_LARGE if error.status_code == 413 else error.detail.lower()
    return refusal(error.status_code, cause, error.headers)
