"""The page in Chromium, leading a player through a level with hidden layers."""

from dataclasses import replace
from functools import cache
from random import Random

from playwright.sync_api import expect

import watersort
from tests.solver.hidden.game import CARRIES, Game, play
from tests.web.serving import png
from tests.web.visiting import (
    PLAIN,
    choose,
    download,
    file,
    fixture,
    headline,
    layers_shown,
    on_desktop,
    on_phone,
    pour_shown,
)
from tools.generator import screenshot


def start(page, game):
    choose(page, file("hidden.txt", watersort.format_board(game.view())))
    expect(headline(page)).to_have_text("Uncover a hidden layer")


def tell(page, act):
    """Do something that the guide answers, and wait until the page shows that answer."""
    with page.expect_response("**/api/guide"):
        act()
    expect(page.locator(".controls")).to_have_attribute("aria-busy", "false")


def pour_all(page, game):
    while page.locator("#pour").count():
        game.pour(*pour_shown(page))
        page.click("#next")


def answer(page, colour, units):
    def act():
        if page.locator("#question .palette").count():
            known = page.locator("#question").get_by_role("button", name=colour, exact=True)
            if known.count():
                known.click()
            else:
                page.click("#appeared-new")
                page.locator("#dialog").get_by_role("button", name=colour, exact=True).click()
        if page.locator("#units-1").count():
            page.click(f"#units-{units}")

    tell(page, act)


def tube_asked(page):
    return int(page.text_content("#stage .label.active"))


@cache
def level_that_needs_a_restart():
    for seed in range(200):
        units = Random(seed).sample(["red", "blue", "green", "yellow"] * 3, 12)
        level = watersort.parse_board("".join(" ".join(units[i::4]) + "\n" for i in range(4)) + "0 0 0")
        game = Game(level)
        if play(game, watersort.Guide.start(game.view())).guide.restarts and game.is_won:
            return level
    raise AssertionError("the guide never had to restart")


def test_a_hidden_level_is_played_to_the_end_through_a_restart(page):
    game, restarts = Game(level_that_needs_a_restart()), 0
    start(page, game)
    while True:
        pour_all(page, game)
        if page.locator("#question").count():
            answer(page, *game.top(tube_asked(page)))
        elif page.locator("#restarted").count():
            learnt = layers_shown(page)
            page.reload()
            expect(headline(page)).to_have_text("Restart the level")
            assert layers_shown(page) == learnt
            game.restart()
            tell(page, lambda: page.click("#restarted"))
            restarts += 1
            assert str(layers_shown(page)).count("?") < watersort.format_board(game.view()).count("?")
        else:
            break
    assert game.is_won and restarts
    expect(headline(page)).to_contain_text("the fewest possible")
    assert download(page, "#save-text").path().read_text() == watersort.format_board(game.level)


@on_phone
def test_an_answer_survives_a_reload_and_is_undone_and_an_impossible_one_is_refused(page):
    choose(page, file("hidden.txt", "? ? red\n? ? blue\n? ? green\nyellow yellow yellow\n0 0 0\n0 0 0"))
    expect(headline(page)).to_have_text("Uncover a hidden layer")
    page.keyboard.press("End")
    tube, before = tube_asked(page), layers_shown(page)
    expect(page.locator("#question h2")).to_have_text(f"What appeared in tube {tube}?")

    answer_with = page.locator("#question").get_by_role
    tell(page, answer_with("button", name="yellow").click)
    expect(page.locator("#trouble")).to_contain_text("4 units of yellow")
    assert layers_shown(page) == before

    answer(page, "green", 1)
    page.reload()
    expect(page.locator("#counter")).to_contain_text("pour 1 of")
    assert layers_shown(page)[tube - 1] == ["?", "green"]
    tell(page, lambda: page.click("#undo"))
    expect(page.locator("#question h2")).to_have_text(f"What appeared in tube {tube}?")
    assert layers_shown(page) == before


@on_desktop
def test_hidden_units_that_poured_along_are_reported(page):
    game = Game(watersort.parse_board("blue red red\nred blue blue\n0 0 0\n0 0 0"), CARRIES)
    start(page, game)
    pour_all(page, game)
    tube = tube_asked(page)
    page.click("#question summary")
    tell(page, page.locator("#question").get_by_role("button", name="2 units").click)
    assert list(map(len, layers_shown(page))) == list(map(len, game.tubes))
    expect(page.locator("#question h2")).to_have_text(f"What appeared in tube {tube}?")


def test_a_fresh_screenshot_answers_and_another_level_is_refused(page, monkeypatch):
    game = Game(watersort.parse_board("0 0 0 0\nb c a a\nd a b c\nc d d b\nb a c d\n0 0 0 0"))

    def deal(rng, traits, names):
        names = dict(zip("abcd?", [*names, "?"], strict=True))
        tubes = (replace(tube, layers=tuple(map(names.get, tube.layers))) for tube in game.view().tubes)
        return watersort.Board(tuple(tubes))

    def shot():
        return file("game.png", png(screenshot(13, **PLAIN | {"tubes": 6, "hidden": True}).picture))

    monkeypatch.setattr("tools.generator.levels.deal", deal)
    choose(page, shot())
    expect(headline(page)).to_have_text("Uncover a hidden layer")
    pour_all(page, game)
    tell(page, lambda: choose(page, shot(), button="#fresh"))
    expect(page.locator("#counter")).to_contain_text("pour 1 of")
    shown = [[name == "?" for name in layers] for layers in layers_shown(page)]
    assert shown == [[name == "?" for name in tube.layers] for tube in game.view().tubes]

    tell(page, lambda: choose(page, fixture("level.png"), button="#fresh"))
    expect(page.locator("#trouble")).to_contain_text("does not fit the level")
    page.get_by_role("button", name="Open it as a new level").click()
    expect(headline(page)).to_contain_text("the fewest possible")


@on_desktop
def test_a_lost_attempt_can_go_on_with_an_extra_tube(page):
    choose(page, file("hidden.txt", "? ? red\n? ? blue\n? ? green"))
    expect(headline(page)).to_have_text("A dead end")
    tell(page, lambda: page.click("#extra-tube"))
    assert pour_shown(page)[1] == 4
    tell(page, lambda: page.click("#undo"))
    assert len(layers_shown(page)) == 3


@on_phone
def test_a_pour_that_some_games_need_repeated_says_so_at_its_turn(page):
    text = "blue ? red\n? blue blue\n0 0 0"
    plan = watersort.Guide.start(watersort.parse_board(text)).advise().plan
    choose(page, file("hidden.txt", text))
    assert 0 < len(plan.repeats) < len(plan.pours)
    for number in range(1, len(plan.pours) + 1):
        expect(page.locator("#counter")).to_contain_text(f"pour {number} of")
        assert ("repeat this pour" in page.inner_text("#counter")) == (number in plan.repeats)
        page.click("#next")


@on_desktop
def test_a_plan_that_rests_on_a_guess_says_so(page):
    choose(page, file("hidden.txt", "? a b\n? b 0\na"))
    expect(headline(page)).to_have_text("Perhaps solvable")
    expect(page.locator(".verdict")).to_contain_text("only if each hidden unit has the colour")
    page.keyboard.press("End")
    expect(page.locator(".pour")).to_have_text("Finished, if the guess held")
