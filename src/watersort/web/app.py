"""The application: the guards, then the routes and the page's files."""

import mimetypes
from collections.abc import AsyncIterator, Collection
from contextlib import asynccontextmanager, suppress
from pathlib import Path

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, PlainTextResponse, Response
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.requests import ClientDisconnect

from watersort.puzzle.errors import InputError
from watersort.puzzle.plan import Status
from watersort.web.following.routes import following_router
from watersort.web.guards import MAX_BODY_BYTES, Guards, PendingLimit
from watersort.web.routes import router, warm_up
from watersort.web.workers import Workers

STATIC = Path(__file__).with_name("static")
# Browsers refuse a script or a style sheet of another type, and the Windows registry may name another.
MEDIA_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
    ".png": "image/png",
}


def create_app(hosts: Collection[str] = (), token: str | None = None) -> FastAPI:
    """The app, which answers under loopback names and `hosts`, and asks for `token` if there is one."""
    for suffix, media_type in MEDIA_TYPES.items():
        mimetypes.add_type(media_type, suffix)
    app = FastAPI(openapi_url=None, lifespan=_lifespan)
    app.state.token, app.state.hosts = token, list(hosts)
    app.add_middleware(RequestBodyLimitMiddleware, MAX_BODY_BYTES)
    app.add_middleware(PendingLimit)
    app.add_middleware(Guards, hosts, token)
    for error in (InputError, RequestValidationError, HTTPException, ClientDisconnect):
        app.add_exception_handler(error, _refuse)
    app.include_router(router, prefix="/api")
    app.include_router(following_router(), prefix="/api")
    app.mount("/", StaticFiles(directory=STATIC, html=True))
    return app


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    app.state.workers = Workers()
    with suppress(HTTPException):  # Ctrl-C stopped the search
        await warm_up(app.state.workers, (STATIC / "example.png").read_bytes())
    yield


async def _refuse(_: Request, error: Exception) -> Response:
    """A player's bad file or board is an answer like any other. A bad request is an HTTP error."""
    match error:
        case InputError():
            # The message may quote a typed board, which can spell half of a surrogate pair.
            message = str(error).encode(errors="replace").decode()
            return JSONResponse({"status": Status.ERROR, "message": message})
        case RequestValidationError():
            fault = error.errors()[0]
            return PlainTextResponse(f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}", 422)
        case HTTPException():
            return PlainTextResponse(error.detail, error.status_code, error.headers)
    return PlainTextResponse("The request was cut off.", 400)
