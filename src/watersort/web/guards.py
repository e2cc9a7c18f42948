"""Who may talk to the server. These checks come before every route, the static files included."""

import asyncio
import secrets
from collections.abc import Collection
from time import monotonic

from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

LOOPBACK_NAMES = ("127.0.0.1", "localhost")
# Several times a 4K screenshot.
MAX_BODY_BYTES = 32_000_000
# Requests with a body, running or waiting. With the limit on each body, this bounds the memory.
MAX_PENDING = 32
# How long a body may stall, and how slowly it may come, before its request gives up its place.
STALL_SECONDS = 10
MIN_BYTES_A_SECOND = 20_000
COOKIE = "watersort-token"
COOKIE_ATTRIBUTES = f"Path=/; HttpOnly; SameSite=Lax; Max-Age={365 * 24 * 3600}"
HEADERS = {
    "content-security-policy": (
        "default-src 'self'; img-src 'self' data:; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "cross-origin-resource-policy": "same-origin",
    "referrer-policy": "same-origin",
    "x-content-type-options": "nosniff",
    # Ask again each time, so that an upgrade never runs old scripts against new routes.
    "cache-control": "no-cache",
}
NEEDS_TOKEN = (
    "The token is missing or has been replaced. Open the address that `watersort serve --lan` printed last, "
    'or scan its QR code. For a shortcut, copy the address under "Share sheet" again.'
)


class Guards:
    """Refuses a foreign Host, another site's requests and, if there is a token, requests without it.

    The token comes once in the address (`?token=`), and from then on in a cookie.
    """

    def __init__(self, app: ASGIApp, hosts: Collection[str] = (), token: str | None = None) -> None:
        self.app = app
        self.hosts = {*LOOPBACK_NAMES, *hosts}
        self.token = token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self.app(scope, receive, send)
        request = HTTPConnection(scope)
        # The port is not checked, as a tunnel may change it. Cookies ignore ports, so it goes in their name.
        name, _, port = request.headers.get("host", "").lower().partition(":")
        cookie = f"{COOKIE}-{port if port.isdecimal() else ''}"
        token_in_address = self._is_token(request.query_params.get("token"))

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(HEADERS)
                if token_in_address:
                    headers.append("set-cookie", f"{cookie}={self.token}; {COOKIE_ATTRIBUTES}")
            await send(message)

        app = self.app
        if name not in self.hosts:
            app = PlainTextResponse("Open the address that `watersort serve` printed.", 403)
        elif _is_from_elsewhere(request):
            app = PlainTextResponse("Requests from other sites are refused.", 403)
        elif self.token and not (token_in_address or self._is_token(request.cookies.get(cookie))):
            app = PlainTextResponse(NEEDS_TOKEN, 403)
        await app(scope, receive, send_with_headers)

    def _is_token(self, given: str | None) -> bool:
        return bool(given and self.token and secrets.compare_digest(given.encode(), self.token.encode()))


class PendingLimit:
    """Refuses work at once, before its body is taken in, when too much is waiting.

    A body has a deadline, so that stalled uploads cannot hold every place.
    """

    def __init__(self, app: ASGIApp) -> None:
        self.app = app
        self.pending = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("method") not in ("POST", "PUT"):
            return await self.app(scope, receive, send)
        if self.pending >= MAX_PENDING:
            busy = PlainTextResponse("The server is busy. Try again in a moment.", 503, {"retry-after": "2"})
            return await busy(scope, receive, send)
        self.pending += 1
        try:
            await self.app(scope, _with_deadline(receive), send)
        finally:
            self.pending -= 1


def _with_deadline(receive: Receive) -> Receive:
    """Waiting for the body spends an allowance of time, and the bytes that arrive earn it back."""
    allowance: float | None = STALL_SECONDS

    async def receive_in_time() -> Message:
        nonlocal allowance
        if allowance is None:  # the body is in, and the route now waits to hear if the player leaves
            return await receive()
        started = monotonic()
        try:
            message = await asyncio.wait_for(receive(), allowance)
        except TimeoutError:
            raise HTTPException(408, "The upload stalled. Try again.", {"connection": "close"}) from None
        earned = len(message.get("body", b"")) / MIN_BYTES_A_SECOND - (monotonic() - started)
        allowance = min(allowance + earned, STALL_SECONDS) if message.get("more_body") else None
        return message

    return receive_in_time


def _is_from_elsewhere(request: HTTPConnection) -> bool:
    """Browsers say where a request comes from. Another site may only link to the page."""
    headers = request.headers
    if "origin" in headers:
        return headers["origin"].lower() != f"http://{headers['host']}".lower()
    follows_link = request.scope.get("method") == "GET" and headers.get("sec-fetch-dest") == "document"
    return headers.get("sec-fetch-site", "none") not in ("none", "same-origin") and not follows_link
