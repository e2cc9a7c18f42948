"""The live coach on a tab that is really shared, and a recording given to the page."""

import base64
import os
import socket
from copy import copy
from dataclasses import replace
from urllib.parse import urlsplit

import httpx
import pytest
from playwright.sync_api import expect, sync_playwright

from tests.commands import wait_for
from tests.conftest import absent
from tests.follow.games import after, game, level, restart, shape, solution, tight_level
from tests.samples import saved
from tests.web.serving import SCREENS, find_chromium, new_profile, running_server
from tests.web.visiting import layers_shown
from tools.standin.films import film, save
from tools.standin.screen import picture
from tools.standin.server import SHARING_FLAGS, GameServer
from watersort import Board, Tube
from watersort.web.bodies import DATA_URL
from watersort.web.following.coaching import MAX_SESSIONS
from watersort.web.guards import MAX_BODY_BYTES

pytestmark = [pytest.mark.browser, pytest.mark.slow]
expect.set_options(timeout=60_000)

AFTER_REVIEW_WRITES = 'import("./js/following/recordings.js").then((module) => module.loadRecordings())'


@pytest.fixture(scope="module")
def scratch(tmp_path_factory):
    return tmp_path_factory.mktemp("scratch")


@pytest.fixture(scope="module")
def server(scratch):
    with running_server(env=os.environ | {"TMPDIR": str(scratch)}) as server:
        yield server


@pytest.fixture
def client(server):
    with httpx.Client(base_url=f"{server.url}api/", timeout=120, trust_env=False) as client:
        yield client


@pytest.fixture(scope="module")
def playwright():
    if not find_chromium():
        absent("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright


@pytest.fixture
def page(playwright, server, scratch):
    """It must raise no error and talk to nothing but the server, which must keep no file."""
    with new_profile(playwright, SHARING_FLAGS, viewport=SCREENS["phone"]["viewport"]) as context:
        page, own, faults = context.pages[0], (server.url, "data:", "blob:"), []
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("request", lambda request: request.url.startswith(own) or faults.append(request.url))
        page.goto(server.url)
        yield page
        assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]
    assert (faults, list(scratch.iterdir())) == ([], [])


def pour(standin, pair):
    for number in pair:
        standin.tap(*standin.game.middle_of(number - 1))


def shared(page, standin):
    page.context.new_page().goto(standin.url)
    page.click("#coach")
    page.click("#share")


def test_following_the_arrows_wins_a_hidden_level(page):
    with GameServer(game(level(tubes=4, capacity=3, hidden=True), pour_seconds=0.2)) as standin:
        shared(page, standin)
        expect(page.locator(".outcome")).to_contain_text("No dead end so far")
        while not standin.game.wins:
            expect(page.locator("#counter")).to_contain_text(f"pour {standin.game.pours + 1}")
            expect(page.locator("#arrow text")).to_have_text(str(standin.game.pours + 1))
            pour(standin, map(int, page.text_content("#pour b").split(" to ")))
        expect(page.locator(".outcome")).to_contain_text("Level finished")


def play_all_but_the_last_pour(page, standin, look):
    shared(page, standin)
    outcome = page.locator(".outcome")
    for number, pair in enumerate(solution(look)[:-1], 1):
        expect(page.locator("#counter")).to_contain_text(f"pour {number}")
        pour(standin, pair)
    expect(outcome).to_contain_text("1 pour to go")
    return outcome


def test_the_learnt_layers_outlast_a_stop_and_other_rules(page):
    look = level(tubes=4, capacity=3, hidden=True)
    with GameServer(game(look, pouring="instant")) as standin:
        outcome = play_all_but_the_last_pour(page, standin, look)
        page.click("#stop")
        standin.game.restart()
        page.reload()
        page.click("#share")
        expect(outcome).to_contain_text(f"{len(solution(look))} pours to go")
        page.select_option("#rules", "Balls")
        expect(outcome).to_contain_text("moves to go")
        page.click("#afresh")
        expect(outcome).to_contain_text("No dead end so far")


def test_the_learnt_layers_outlast_a_board_that_is_doubted(page):
    look = level(tubes=4, capacity=3, hidden=True)
    with GameServer(game(look, pouring="instant")) as standin:
        outcome = play_all_but_the_last_pour(page, standin, look)

        def doubted(route):
            answer = route.fetch().json()
            advice = answer["advice"] and answer["advice"] | {"level": None}
            route.fulfill(json=answer | {"advice": advice})

        page.route("**/api/coach/*has=*", doubted)
        page.wait_for_timeout(1000)  # a pour that is gone sooner than a player could act is an animation
        standin.game.restart()
        expect(outcome).to_contain_text(f"{len(solution(look))} pours to go")
        page.unroute_all(behavior="wait")
        page.click("#stop")
        page.reload()
        page.click("#share")
        expect(outcome).to_contain_text(f"{len(solution(look))} pours to go")


def test_a_next_level_that_cannot_be_read_is_said_so(page):
    look, impossible = level(tubes=4, capacity=3), copy(level())
    first, second, *others = impossible.level.tubes
    tubes = (first.with_layers(first.layers[:2]), second.with_layers(second.layers[:3]), *others)
    impossible.start = impossible.level = replace(impossible.level, tubes=tubes)
    script = solution(look)
    with GameServer(after(game(look, impossible, pouring="instant"), script[:-3])) as standin:
        shared(page, standin)
        for number, pair in enumerate(script[-3:], 1):
            expect(page.locator("#counter")).to_contain_text(f"pour {number}")
            pour(standin, pair)
        expect(page.locator(".outcome")).to_contain_text("The next level cannot be read")
        assert "screenshot" not in page.inner_text("#view")
        assert page.locator("#arrow").count() == 0


def test_a_slip_is_told_and_the_setting_holds(page):
    look, losing = tight_level()
    page.check("#spoil-verdict")
    with GameServer(game(look, pouring="instant")) as standin:
        shared(page, standin)
        outcome = page.locator(".outcome")
        expect(outcome).to_contain_text("Still solvable")
        assert page.locator("#arrow, #pour, #later").count() == 0
        page.check("#spoil-next")
        for number, pair in enumerate(losing, 1):
            expect(page.locator("#counter")).to_have_text(f"pour {number}")
            pour(standin, pair)
        expect(outcome).to_contain_text("Undo 1 pour")
        standin.game.undo()
        expect(page.locator("#counter")).to_have_text(f"pour {len(losing)}")
        standin.game.pop_up("panel", 0, float("inf"))
        expect(outcome).to_contain_text("Lost sight of the board")
        assert page.locator("#arrow").count() == 0
        page.click("#stop")
        expect(page.locator("#share")).to_be_visible()


def test_a_brief_movement_after_a_pause_is_no_loss_of_sight_and_a_silent_server_hides_the_arrow(page):
    with GameServer(game(pouring="instant")) as standin:
        shared(page, standin)
        expect(page.locator("#arrow")).to_be_visible()
        held = []
        page.route("**/api/coach/*", lambda route: held.append(route))

        def next_frame():
            while not held:
                page.wait_for_timeout(20)
            return held.pop()

        next_frame().fulfill(json={"state": "still"})
        frame = next_frame()
        page.wait_for_timeout(1300)
        frame.fulfill(json={"state": "moving"})
        frame = next_frame()
        assert "Lost sight" not in page.inner_text(".outcome")
        expect(page.locator("#arrow")).to_have_count(0, timeout=15_000)
        frame.fulfill(json={"state": "still"})
        page.unroute_all()
        expect(page.locator("#arrow")).to_be_visible()


def test_the_coach_opens_in_a_browser_that_blocks_storage(page):
    page.add_init_script("Object.defineProperty(window, 'localStorage', { get() { throw new Error() } })")
    page.reload()
    page.click("#coach")
    expect(page.locator("#share")).to_be_visible(timeout=15_000)


def choose(page, *files):
    with page.expect_file_chooser() as choosing:
        page.click("#choose-recording")
    choosing.value.set_files(files)


def test_a_recording_opens_on_the_attempt_that_was_lost_and_is_kept(page, tmp_path):
    look, losing = tight_level()
    played = after(game(level(), look, pouring="instant"), solution(level())[:-3])
    script = [*solution(level())[-3:], 2, *losing, restart, solution(look)[0]]
    video = save(film(played, script, pause=0.2), tmp_path / "<b>slip.mp4")
    with video.open("ab") as file:
        file.truncate(MAX_BODY_BYTES + 1)  # recordings have a limit of their own
    page.click("#review")
    choose(page, video)
    outcome = page.locator(".outcome")
    for _ in range(2):
        expect(outcome).to_contain_text("Attempt 1 was lost")
        expect(page.locator("#counter")).to_contain_text("This lost the level")
        expect(page.locator("#instead img")).to_have_js_property("naturalWidth", 720)
        assert page.locator("#pours li").all_text_contents() == [f"{a} → {b}" for a, b in losing]
        page.reload()
    page.select_option("#attempt", "The last")
    expect(page.locator("#pours li")).to_have_count(1)
    expect(outcome).to_contain_text(f"finished in {len(solution(look)) - 1} more")
    page.check("#spoil-verdict")
    expect(outcome).to_contain_text("It can still be finished.")
    page.check("#spoil-all")
    page.click("#solve-on")
    expect(page.locator("#counter")).to_contain_text(f"pour {len(losing)} ")
    expect(page.locator("#undo")).to_have_count(0)
    page.click("#restart")
    expect(page.locator("#counter")).to_contain_text("pour 1 ")
    assert shape(Board(tuple(Tube(4, layers) for layers in layers_shown(page)))) == shape(look.start)


def test_refused_recordings_say_why_and_push_out_no_review(page, tmp_path):
    video = save(film(game(pouring="instant"), solution(level())[:1]), tmp_path / "good.mp4")
    page.click("#review")
    choose(page, video)
    expect(page.locator(".outcome")).to_contain_text("1 pour made")
    page.select_option("#rules", "Balls")
    expect(page.locator(".outcome")).to_contain_text(" made")
    expect(page.locator("#counter")).to_contain_text("move 1")
    damaged = {"name": "a.mov", "mimeType": "video/quicktime", "buffer": b"\0\0\0\x14ftypqt  "}
    choose(page, damaged)
    expect(page.locator("#view")).to_contain_text("truncated or damaged")
    page.route("**/api/review/*", lambda route: route.fulfill(json={"status": "error", "message": "refused"}))
    choose(page, *[damaged] * 10)
    expect(page.locator("#view")).to_contain_text("Refused.")
    page.reload()
    expect(page.locator(".verdict")).to_contain_text("Refused.")
    page.select_option("#recording", "good.mp4")
    expect(page.locator("#counter")).to_contain_text("move 1")


def test_a_second_review_that_fails_or_is_cancelled_leaves_the_first_and_its_rules(page, tmp_path):
    video = save(film(game(pouring="instant"), solution(level())[:1]), tmp_path / "good.mp4")
    page.click("#review")
    choose(page, video)
    page.wait_for_selector("#stage")
    page.route("**/api/review/*=balls", lambda route: route.abort())
    page.select_option("#rules", "Balls")
    expect(page.locator("#trouble")).to_contain_text("does not answer")
    assert page.input_value("#rules") == "As seen"
    page.route("**/api/review/*=drain", lambda route: None)
    page.select_option("#rules", "Drain")
    page.get_by_role("button", name="Cancel").click()
    for _ in range(2):
        expect(page.locator("#counter")).to_contain_text("pour 1")
        assert page.input_value("#rules") == "As seen"
        page.reload()


def test_a_removed_review_comes_back_with_undo(page, tmp_path):
    video = save(film(game(pouring="instant"), solution(level())[:1]), tmp_path / "good.mp4")
    page.click("#review")
    choose(page, video)
    page.wait_for_selector("#stage")
    page.click("#remove")
    assert page.locator("#stage").count() == 0
    assert "Removed “good.mp4”." in page.inner_text("#notice")
    page.click("#notice-action")
    expect(page.locator("#counter")).to_contain_text("pour 1")
    page.evaluate(AFTER_REVIEW_WRITES)
    page.reload()
    expect(page.locator("#counter")).to_contain_text("pour 1")


def test_back_and_a_reload_return_to_the_same_pour_of_the_same_review(page, tmp_path):
    films = {"older.mp4": 3, "newer.mp4": 1}
    page.click("#review")
    for name, pours in films.items():
        choose(page, save(film(game(pouring="instant"), solution(level())[:pours]), tmp_path / name))
        expect(page.locator("#pours li")).to_have_count(pours)
    page.select_option("#recording", "older.mp4")
    page.click("#next")
    page.click("#solve")
    page.wait_for_selector("#restart")
    for come_back in (page.go_back, page.reload):
        come_back()
        assert page.input_value("#recording") == "older.mp4"
        assert "pour 2 of 3" in page.text_content("#counter")


def test_a_review_that_a_reload_cut_short_says_so_and_no_other_takes_its_place(page, tmp_path):
    video = save(film(game(pouring="instant"), solution(level())[:1]), tmp_path / "good.mp4")
    page.click("#review")
    choose(page, video)
    page.wait_for_selector("#stage")
    page.route("**/api/review/*", lambda route: None)
    choose(page, {"name": "long.mp4", "mimeType": "video/mp4", "buffer": b"never sent"})
    page.wait_for_selector("#progress")
    for _ in range(2):
        page.reload()
        assert "long.mp4" in page.inner_text(".verdict") and "interrupted" in page.inner_text(".verdict")
    page.click("#remove")
    expect(page.locator("#counter")).to_contain_text("pour 1")


def test_the_advice_for_one_lost_attempt_is_not_shown_with_another(page, tmp_path):
    look, losing = tight_level()
    script = [*losing, restart, *losing]
    video = save(film(game(look, pouring="instant"), script, pause=0.2), tmp_path / "twice.mp4")
    page.click("#review")
    choose(page, video)
    expect(page.locator("#instead, #solve-on")).to_have_count(2)
    page.select_option("#attempt", "1 (lost)")
    assert page.locator("#instead, #solve-on").count() == 0


def test_a_recording_never_has_a_name_on_disk_so_a_killed_server_leaves_none(server, client, scratch):
    address = urlsplit(server.url)
    with socket.create_connection((address.hostname, address.port)) as upload:
        head = (
            f"POST /api/review/half-sent HTTP/1.1\r\nHost: {address.netloc}\r\nContent-Length: 2000\r\n\r\n"
        )
        upload.sendall(head.encode() + bytes(1000))
        wait_for(lambda: client.get("review/half-sent").json()["sent"] == 0.5)
        assert list(scratch.iterdir()) == []


def test_a_session_resumes_only_from_a_sound_level(client):
    assert client.put("coach/resuming", content="[" * 700 + "]" * 700).status_code == 400
    assert client.put("coach/resuming", json={"version": 3}).json()["status"] == "error"


def test_sessions_are_apart_and_limited(client):
    def advice(number):
        played = game(level(number))
        frame = DATA_URL.encode() + base64.b64encode(saved(picture(played, 0), "JPEG", quality=92))
        return wait_for(lambda: client.post(f"coach/session-{number}", content=frame).json()["advice"])

    for number in (1, 2):
        assert len(advice(number)["moves"]) == len(solution(level(number)))
    names = [f"coach/session-{number}" for number in range(1, MAX_SESSIONS + 2)]
    *answers, refused = (client.post(name, content=b"no frame") for name in names)
    assert {answer.json()["status"] for answer in answers} == {"error"}
    assert refused.status_code == 503
    for name in names:
        client.delete(name)
