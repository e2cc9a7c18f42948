"""The routes, as docs/routes.md gives them. The page names each session and each review itself."""

from typing import Annotated

from fastapi import APIRouter, Path, Request
from fastapi.responses import JSONResponse, Response

from watersort.formats.video import MAX_BYTES
from watersort.level import Level
from watersort.puzzle.board import Rules
from watersort.web.following.coaching import Sessions
from watersort.web.following.reviewing import Reviews
from watersort.web.routes import json_in

Name = Annotated[str, Path(pattern="^[0-9a-z-]{8,40}$")]


def following_router() -> APIRouter:
    router, sessions, reviews = APIRouter(), Sessions(), Reviews()

    @router.post("/coach/{name}")
    async def coach(
        request: Request, name: Name, rules: Rules | None = None, whole_pours: bool = False, has: str = ""
    ) -> Response:
        frame = await request.body()
        session = sessions.named(name, rules, whole_pours)
        return JSONResponse(await session.see(frame, has, request.app.state.workers))

    @router.put("/coach/{name}")
    async def resume_coaching(
        request: Request, name: Name, rules: Rules | None = None, whole_pours: bool = False
    ) -> Response:
        remembered = Level.from_json(await json_in(request))
        sessions.named(name, rules, whole_pours).follower.remembered = remembered
        return JSONResponse({})

    @router.delete("/coach/{name}")
    async def stop_coaching(name: Name) -> Response:
        sessions.end(name)
        return JSONResponse({})

    @router.get("/review")
    async def review_limits() -> Response:
        return JSONResponse({"max_bytes": MAX_BYTES})

    @router.get("/review/{name}")
    async def review_progress(name: Name) -> Response:
        return JSONResponse(reviews.progress.get(name, {"sent": 0, "watched": 0}))

    @router.post("/review/{name}", max_body_size=MAX_BYTES)
    async def review(request: Request, name: Name, rules: Rules | None = None) -> Response:
        return JSONResponse(await reviews.review(name, request, rules))

    return router
