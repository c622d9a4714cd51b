"""The server's addresses."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.middleware.cors import CORSMiddleware
from starlette.responses import FileResponse
from starlette.staticfiles import StaticFiles

from lexsubcon import Example, Similarity, Substituter, Suggestion, __version__, rate_similarity
from lexsubcon.core.locations import RESOURCES
from lexsubcon.core.queries import MAX_TEXT_CHARACTERS, check_text
from lexsubcon.server import bodies, replies
from lexsubcon.server.answering import answer, http_error, invalid_body
from lexsubcon.server.guard import MAX_BODY_BYTES, Access, Guard, reply
from lexsubcon.substitution.suggestions import whole_text_dict

EDITOR = RESOURCES / "editor"
EDITOR_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; frame-ancestors 'none'",
    "Cache-Control": "no-cache",
}
ERRORS: dict[int | str, dict[str, Any]] = {
    "4XX": {"description": "A mistake", "model": replies.Refusal},
    "5XX": {"description": "The server is busy, or it failed", "model": replies.Refusal},
}


def make_app(substituter: Substituter, config: Mapping[str, Any], access: Access) -> FastAPI:
    """`config` is for similarity, whose models load on their first request."""
    app = FastAPI(
        title="lexsubcon",
        version=__version__,
        docs_url=None,  # those pages load their scripts from the network
        redoc_url=None,
        responses=ERRORS,
        exception_handlers={RequestValidationError: invalid_body, HTTPException: http_error},
    )
    app.add_middleware(RequestBodyLimitMiddleware, MAX_BODY_BYTES)  # for one that gives no length
    app.add_middleware(Guard, access)
    if origins := access.other_origins:
        app.add_middleware(CORSMiddleware, origins, allow_methods=["GET", "POST"])
    _add_library(app, substituter, config)
    _add_editor(app, substituter)
    return app


def _add_library(app: FastAPI, substituter: Substituter, config: Mapping[str, Any]) -> None:
    @app.get("/health", response_model=replies.Health)
    async def health() -> Response:
        """The server listens only once the models are loaded."""
        return reply({"status": "ok"})

    @app.post("/suggest", response_model=Suggestion)
    async def suggest(body: bodies.Suggest, request: Request) -> Response:
        """Substitutes for one word in its text."""
        return await answer(request, lambda: substituter.suggest(**dict(body)).to_dict())

    @app.post("/suggest-all", response_model=replies.WholeText)
    async def suggest_all(body: bodies.SuggestAll, request: Request) -> Response:
        """Substitutes for every word or expression that is worth replacing."""
        return await answer(
            request, lambda: whole_text_dict(body.text, substituter.suggest_all(**dict(body)))
        )

    @app.post("/augment", response_model=replies.Variants)
    async def augment(body: bodies.Augment, request: Request) -> Response:
        """Variants of a text that keep its labels."""
        given = body.example
        example = given if isinstance(given, str) else Example(**dict(given))
        arguments = {**dict(body), "example": example}
        return await answer(
            request, lambda: {"variants": list(map(asdict, substituter.augment(**arguments)))}
        )

    @app.post("/similarity", response_model=Similarity)
    async def similarity(body: bodies.Similarity, request: Request) -> Response:
        """How similar two words in stars are, from 0 to 10."""
        return await answer(request, lambda: rate_similarity(**dict(body), config=config).to_dict())


def _add_editor(app: FastAPI, substituter: Substituter) -> None:
    @app.get("/", include_in_schema=False)
    async def editor() -> Response:
        return FileResponse(EDITOR / "index.html", headers=EDITOR_HEADERS)

    @app.post("/editor/targets", include_in_schema=False)
    async def targets(body: bodies.Text, request: Request) -> Response:
        def find() -> list[dict[str, Any]]:
            check_text("the text", body.text, MAX_TEXT_CHARACTERS)
            found = substituter._loaded().finder.find(body.text)
            return [{"start": each.start, "end": each.end, "pos": each.pos} for each in found]

        return await answer(request, find)

    app.mount("/editor", StaticFiles(directory=EDITOR))
