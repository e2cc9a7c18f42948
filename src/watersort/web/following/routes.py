"""The routes, as docs/following.md gives them. The page names each session and each review itself."""

from typing import Annotated

from fastapi import APIRouter, Path, Request
from fastapi.responses import JSONResponse, Response

from watersort.follow.recording import MAX_BYTES
from watersort.puzzle.board import Rules
from watersort.web.following.coaching import Sessions
from watersort.web.following.reviewing import Reviews
from watersort.web.workers import Workers

Name = Annotated[str, Path(pattern="^[0-9a-z-]{8,40}$")]


def following_router() -> APIRouter:
    router, sessions, reviews = APIRouter(), Sessions(), Reviews()

    @router.post("/coach/{name}")
    async def coach(
        request: Request, name: Name, rules: Rules | None = None, whole_pours: bool = False, has: str = ""
    ) -> Response:
        frame = await request.body()
        session = sessions.named(name, rules, whole_pours)
        return JSONResponse(await session.see(frame, has, _workers(request)))

    @router.delete("/coach/{name}")
    async def stop_coaching(name: Name) -> Response:
        sessions.end(name)
        return JSONResponse({})

    @router.get("/review")
    async def review_limits() -> Response:
        return JSONResponse({"max_bytes": MAX_BYTES})

    @router.get("/review/{name}")
    async def review_progress(name: Name) -> Response:
        return JSONResponse(reviews.progress(name))

    @router.post("/review/{name}", max_body_size=MAX_BYTES)
    async def review(request: Request, name: Name) -> Response:
        return JSONResponse(await reviews.review(name, request, _workers(request)))

    return router


def _workers(request: Request) -> Workers:
    workers: Workers = request.app.state.workers
    return workers
