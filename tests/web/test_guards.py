"""Who and what the server refuses. Every request goes to a server that the test started, on loopback."""

import http.client
import io
import logging
import os
import re
import select
import sys
from contextlib import ExitStack, closing
from urllib.parse import urlsplit

import cv2
import httpx
import numpy as np
import psutil
import pytest
from PIL import Image

from tests.web.serving import running_server
from watersort.formats.picture import MAX_PIXELS
from watersort.web.guards import MAX_BODY_BYTES, MAX_PENDING
from watersort.web.routes import router
from watersort.web.tokens import lan_token
from watersort.web.workers import Workers

# An address kept for documentation. It is only ever a Host header.
PRETEND_ADDRESS = "192.0.2.7"
# `serve` after one change. These servers search nothing, so they need no warm processes.
SERVE_CHANGED = """
from unittest.mock import AsyncMock
from watersort.cli import main
from watersort.web import app, guards, server
app.warm_up = AsyncMock()
{}
main()
"""
# `--lan` listens on loopback, and on a made-up network.
SERVE_LAN = SERVE_CHANGED.format(
    f'server.EVERY_ADDRESS, server.lan_addresses = server.LOOPBACK, lambda: ["{PRETEND_ADDRESS}"]'
)
SERVE_IMPATIENTLY = SERVE_CHANGED.format("guards.STALL_SECONDS = 1")
EVERYTHING = [
    *[("GET", path) for path in ("/", "/js/main.js", "/example.png", "/nothing")],
    *[(method, f"/api{route.path}") for route in router.routes for method in route.methods],
]


def statuses(client, **options):
    return {client.request(method, path, **options).status_code for method, path in EVERYTHING}


def test_it_listens_on_loopback_only(server):
    sockets = psutil.Process(server.process.pid).net_connections()
    assert {socket.laddr.ip for socket in sockets if socket.status == "LISTEN"} == {"127.0.0.1"}


@pytest.mark.parametrize("host", ["example.test", "localhost.example.test:80", PRETEND_ADDRESS, ""])
def test_a_foreign_host_is_refused(client, host):
    assert statuses(client, headers={"host": host}) == {403}


@pytest.mark.parametrize(
    "headers",
    [
        {"origin": "http://example.test"},
        {"origin": "http://127.0.0.1:1"},
        {"origin": "null"},
        {"sec-fetch-site": "cross-site", "sec-fetch-dest": "image"},
        {"sec-fetch-site": "same-site", "sec-fetch-dest": "iframe"},
    ],
)
def test_another_origin_is_refused(client, headers):
    assert statuses(client, headers=headers) == {403}


def test_its_own_page_and_a_link_from_elsewhere_are_let_in(client, server):
    own = f"localhost:{urlsplit(server.url).port}"
    assert 403 not in statuses(client, headers={"host": own, "origin": f"http://{own}"})
    page = client.get("/", headers={"sec-fetch-site": "cross-site", "sec-fetch-dest": "document"})
    assert page.status_code == 200
    assert "default-src 'self'" in page.headers["content-security-policy"]


def scanned(lines):
    """What a camera makes of a QR code in half blocks, as a dark terminal shows it."""
    rows = [[mark in lit for mark in line] for line in lines for lit in ("█▀", "█▄")]
    pixels = np.kron(np.array(rows, np.uint8), np.full((8, 8), 255, np.uint8))
    return cv2.QRCodeDetectorAruco().detectAndDecode(pixels)[0]


@pytest.fixture
def home(tmp_path, monkeypatch):
    for name in ("HOME", "XDG_CONFIG_HOME", "APPDATA"):
        monkeypatch.setenv(name, str(tmp_path))
    return tmp_path


def test_the_token_is_kept_privately_until_it_is_renewed_or_damaged(home):
    token = lan_token()
    (path,) = home.rglob("lan-token")
    assert lan_token() == token
    assert os.name == "nt" or path.stat().st_mode & 0o777 == 0o600
    assert token != lan_token(renew=True) == lan_token()
    path.write_text("")
    assert len(lan_token()) == len(token)


def test_a_token_that_cannot_be_kept_serves_once(home, caplog):
    lan_token()
    (path,) = home.rglob("lan-token")
    path.unlink()
    path.mkdir()
    assert lan_token() != lan_token()
    assert "cannot be kept" in caplog.text


@pytest.mark.slow
def test_on_the_network_every_route_needs_the_token_in_the_qr_code(home):
    earlier = lan_token()
    command = (sys.executable, "-c", SERVE_LAN, "serve", "--lan", "--no-browser")
    with running_server(command) as server, httpx.Client(base_url=server.url, trust_env=False) as phone:
        printed = iter(lambda: server.process.stdout.readline().rstrip("\n"), "Press Ctrl-C to stop.")
        invitation, *code = printed
        address = urlsplit(scanned(code))
        assert invitation.endswith(address.geturl())
        assert address.hostname == PRETEND_ADDRESS
        assert address.query == f"token={earlier}"

        assert statuses(phone) == {403}
        phone.headers["host"] = address.netloc
        for token in ("", "guess", "é", address.query.removeprefix("token=")[:-1]):
            assert statuses(phone, params={"token": token}) == {403}
            assert not phone.cookies
        assert statuses(phone, headers={"cookie": f"watersort-token-{address.port}=guess"}) == {403}

        shared = phone.post(f"/api/picture?{address.query}", content=b"")
        assert shared.headers["content-type"] == "image/png"
        share_address = phone.get("/api/setup").json()["share_address"]
        assert share_address == address._replace(path="/api/picture").geturl()
        on_computer = phone.get(f"/api/setup?{address.query}", headers={"host": f"127.0.0.1:{address.port}"})
        assert on_computer.json()["share_address"] == share_address
        phone.cookies.clear()

        welcome = phone.get(f"/?{address.query}")
        assert re.search("HttpOnly.*Max-Age", welcome.headers["set-cookie"])
        assert 403 not in statuses(phone)
        assert statuses(phone, headers={"origin": "http://example.test"}) == {403}


def announce_upload(server, size, path="/api/read", method="POST"):
    """A connection that has sent a request's head, but nothing of its body."""
    connection = http.client.HTTPConnection(urlsplit(server.url).netloc, timeout=60)
    connection.request(method, path, headers={"content-length": str(size)})
    return closing(connection)


@pytest.mark.parametrize("path", ["/api/read", "/api/solve", "/api/sheet"])
def test_too_many_bytes_are_refused_before_they_are_sent(server, path):
    with announce_upload(server, MAX_BODY_BYTES + 1, path) as connection:
        assert connection.getresponse().status == 413


def test_too_many_bytes_are_refused_when_their_number_is_not_given(client):
    assert client.post("/api/read", content=iter([bytes(MAX_BODY_BYTES), b"x"])).status_code == 413


def test_too_many_pixels_are_refused(client):
    file = io.BytesIO()
    Image.new("1", (10_000, MAX_PIXELS // 10_000 + 1)).save(file, "PNG")
    answer = client.post("/api/read", content=file.getvalue()).json()
    assert answer["status"] == "error"
    assert "too large" in answer["message"]


def test_work_is_refused_while_too_much_waits_but_the_page_still_loads(server, client):
    def status_becomes(wanted):
        return any(client.post("/api/read").status_code == wanted for _ in range(1000))

    with ExitStack() as uploads:
        for _ in range(MAX_PENDING):
            uploads.enter_context(announce_upload(server, 10))
        assert status_becomes(503)
        assert client.get("/").status_code == 200
    assert status_becomes(200)


@pytest.mark.slow
def test_uploads_that_stall_or_trickle_give_up_their_places():
    command = (sys.executable, "-c", SERVE_IMPATIENTLY, "serve", "--no-browser")
    with running_server(command) as server, ExitStack() as stack:
        paths = ["/api/read", "/api/solve"] * (MAX_PENDING // 2)
        trickle, *stalled = (stack.enter_context(announce_upload(server, 1000, path)) for path in paths)
        while not select.select([trickle.sock], [], [], 0.4)[0]:
            trickle.send(b" ")
        assert {upload.getresponse().status for upload in (trickle, *stalled)} == {408}
        assert httpx.post(f"{server.url}api/read", trust_env=False).status_code == 200


@pytest.mark.slow
def test_a_level_for_the_coach_may_not_stall_either():
    command = (sys.executable, "-c", SERVE_IMPATIENTLY, "serve", "--no-browser")
    with (
        running_server(command) as server,
        announce_upload(server, 1000, "/api/coach/resuming", "PUT") as upload,
    ):
        assert upload.getresponse().status == 408


def test_a_stopped_search_puts_no_warning_on_the_terminal_but_a_fault_does(caplog, monkeypatch):
    monkeypatch.setenv("PYTHONSAFEPATH", "1")  # so that what Workers sets is undone
    Workers()
    log = logging.getLogger("asyncio")
    log.warning("Unknown child process pid %d, will report returncode 255", 1)
    log.error("Task exception was never retrieved")
    assert caplog.messages == ["Task exception was never retrieved"]
