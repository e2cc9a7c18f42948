"""The page in Chromium, leading a player through a level with hidden layers."""

import re
from dataclasses import replace
from functools import cache
from random import Random

import pytest
from playwright.sync_api import expect

import watersort
from tests.solver.hidden.game import CARRIES, SINGLY, Game, play
from tests.web.playing import (
    agrees,
    answer,
    answer_wrongly,
    hidden_game,
    pour_all,
    start,
    tube_asked,
    typed_game,
)
from tests.web.visiting import (
    advance,
    choose,
    double_tap,
    download,
    drop,
    fail_next_request,
    file,
    fixture,
    headline,
    in_sight,
    layers_of,
    layers_shown,
    on_desktop,
    on_phone,
    open_text,
    pattern,
    pour_shown,
    reload,
    slow_server,
    tap,
    tell,
)
from watersort.formats.names import colours_for
from watersort.web.routes import COLOUR_NAMES

pytestmark = pytest.mark.browser

# Under each top is one more unit of its colour.
CARRYING = "green blue red red/red green blue blue/blue red green green/0 0 0 0/0 0 0 0"


@cache
def level_that_needs_a_restart():
    for seed in range(200):
        units = Random(seed).sample(["red", "blue", "green", "yellow"] * 3, 12)
        level = watersort.parse_board("".join(" ".join(units[i::4]) + "\n" for i in range(4)) + "0 0 0")
        game = Game(level)
        if play(game, watersort.Guide.start(game.view())).guide.restarts and game.is_won:
            return level
    raise AssertionError("the guide never had to restart")


@on_phone
def test_a_hidden_level_is_played_to_the_end_through_a_restart(page):
    game, restarts = Game(level_that_needs_a_restart()), 0
    start(page, game)
    while True:
        pour_all(page, game)
        if page.locator("#question").count():
            answer(page, *game.top(tube_asked(page)))
        elif page.locator("#restarted, #undone").count():
            learnt = layers_shown(page)
            reload(page)
            expect(headline(page)).to_contain_text("A dead end")
            assert layers_shown(page) == learnt
            game.restart()
            tap(page, "#restart")
            restarts += 1
            assert str(layers_shown(page)).count("?") < watersort.format_board(game.view()).count("?")
        else:
            break
    assert game.is_won and restarts
    expect(headline(page)).to_contain_text("the fewest possible")
    saved = watersort.parse_board(download(page, "#save-text").path().read_text())
    assert layers_of(saved) == layers_of(game.level)


@on_phone
def test_an_answer_survives_a_reload_and_is_corrected_and_an_impossible_one_is_refused(page):
    choose(page, file("hidden.txt", "? ? red\n? ? blue\n? ? green\nyellow yellow yellow\n0 0 0\n0 0 0"))
    expect(headline(page)).to_have_text("Uncover a hidden layer first")
    page.keyboard.press("End")
    tube, before = tube_asked(page), layers_shown(page)
    expect(page.locator("#question h2")).to_have_text(f"What appeared in tube {tube}?")

    answer_with = page.locator("#question").get_by_role
    tell(page, answer_with("button", name="yellow").click)
    expect(page.locator("#trouble")).to_contain_text("4 units of yellow")
    assert layers_shown(page) == before

    answer(page, "green", 1)
    reload(page)
    expect(page.locator("#counter")).to_contain_text("pour 1 of")
    assert layers_shown(page)[tube - 1] == ["?", "green"]
    page.click("#undo")
    expect(page.locator("#question h2")).to_have_text(f"What appeared in tube {tube}?")
    answer(page, "blue", 1)
    assert layers_shown(page)[tube - 1] == ["?", "blue"]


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


@on_phone
def test_a_pour_that_some_games_need_repeated_says_so_at_its_turn(page):
    text = "blue ? red\n? blue blue\n0 0 0"
    plan = watersort.Guide.start(watersort.parse_board(text)).advise().plan
    choose(page, file("hidden.txt", text))
    assert 0 < len(plan.repeats) < len(plan.pours)
    for number in range(1, len(plan.pours) + 1):
        expect(page.locator("#counter")).to_contain_text(f"pour {number} of")
        assert ("repeat this pour" in page.inner_text("#counter")) == (number in plan.repeats)
        advance(page, 1)


@on_desktop
def test_a_plan_that_rests_on_a_guess_says_so(page):
    choose(page, file("hidden.txt", "? a b\n? b 0\na"))
    expect(headline(page)).to_have_text("Perhaps solvable")
    expect(page.locator(".verdict")).to_contain_text("only if each hidden unit has the colour")
    page.keyboard.press("End")
    expect(page.locator(".pour")).to_have_text("Finished, if the guess held")
    page.click("#home")
    expect(page.locator(".levels .state")).to_have_text("Perhaps solvable")


def dealt_under(board):
    """A game that looks like this first position. What the real one hides is not known."""
    tops, full = [tube.layers[-1] for tube in board.tubes if tube.layers], board.tubes[0].capacity
    names = list(dict.fromkeys([*tops, *COLOUR_NAMES]))[: len(tops)]
    rest = [name for name in names for _ in range(full - tops.count(name))]
    Random(1).shuffle(rest)
    tubes = (
        tube.with_layers([rest.pop() if name == "?" else name for name in tube.layers])
        for tube in board.tubes
    )
    return Game(replace(board, tubes=tuple(tubes), colours=colours_for(names)))


@on_phone
def test_an_earlier_answer_is_corrected_in_place_and_the_later_ones_stay(page, shared):
    picture = shared / "screenshots/classic-dark/27.jpeg"
    game = dealt_under(watersort.read(picture).board)
    choose(page, picture)
    expect(page.locator("#arrow")).to_be_visible()
    pour_all(page, game)
    right = game.top(tube_asked(page))
    assert in_sight(page, "#question") and in_sight(page, "#restart")
    answer(page, next(name for name in COLOUR_NAMES if name not in game.level.colours), 1)
    for _ in range(2):
        pour_all(page, game)
        answer(page, *game.top(tube_asked(page)))
    assert not agrees(page, game)

    for _ in range(3):
        page.press("#undo", "Enter")
    expect(page.locator("#given")).to_contain_text("Answer 1 of 3")
    answer(page, *right)
    assert agrees(page, game)
    page.click("#answers")
    expect(page.locator("#dialog li")).to_have_count(3)


@on_desktop
def test_a_true_screenshot_overrules_a_wrong_answer_and_says_what_changed(page):
    game, shot = hidden_game()
    choose(page, shot())
    expect(page.locator("#arrow")).to_be_visible()
    pour_all(page, game)
    tube = tube_asked(page)
    answer_wrongly(page, game)
    tell(page, lambda: choose(page, shot(), button="#fresh"))
    expect(page.locator("#news")).to_contain_text(re.compile(f"of tube {tube} is .*, not "))
    assert pattern(layers_shown(page)) == pattern(layers_of(game.view()))


@on_desktop
@pytest.mark.parametrize("mend", ["screenshot", "answer"])
def test_a_carry_that_was_not_reported_is_mended(page, mend):
    game = Game(watersort.parse_board(CARRYING.replace("/", "\n")), CARRIES)
    start(page, game)
    pour_all(page, game)
    top = game.top(tube_asked(page))
    answer(page, *top)
    assert not agrees(page, game)
    if mend == "screenshot":
        tell(page, lambda: drop(page, file("now.txt", watersort.format_board(game.view()))))
    else:
        page.click("#undo")
        page.click("#question summary")
        page.click("#carried-1")
        answer(page, *top)
    assert agrees(page, game)


@on_phone
def test_a_double_tap_on_a_colour_does_not_answer_the_units_too(page):
    start(page, typed_game())
    page.keyboard.press("End")
    for index in (0, 2):
        double_tap(page, page.locator(f"#appeared-{index}"))
        expect(page.locator("#units-1")).to_be_visible()
        expect(page.locator("#undo")).to_have_count(0)
        page.click("#other-colour")


@on_phone
def test_a_saved_level_keeps_what_the_game_hides_and_says_where_it_reopens(page):
    game = Game(watersort.parse_board("blue red red\nred blue blue\n0 0 0\n0 0 0"), SINGLY)
    start(page, game)
    while "?" in str(layers_shown(page)):
        pour_all(page, game)
        answer(page, *game.top(tube_asked(page)))
    tap(page, "#restart")
    text, repeats = download(page, "#save-text").path().read_text(), repeats_shown(page)
    assert not watersort.parse_board(text).has_hidden
    page.click("#home")
    open_text(page, text)
    expect(page.locator("#news")).to_contain_text("This is the level's first position")
    assert repeats_shown(page) == repeats != []


@on_phone
def test_an_answer_that_an_earlier_one_rules_out_leads_to_that_one(page):
    open_text(page, "? ? red/? ? blue/0 0 0/0 0 0")
    page.keyboard.press("End")
    answer(page, "blue", 1)
    page.keyboard.press("End")
    if page.locator("#other-colour").count():
        page.click("#other-colour")
    tap(page, "#appeared-new")
    page.click("#doubt-answers")
    page.click("#answer-1")
    expect(page.locator("#given")).to_contain_text("Answer 1 of 1 was blue")


def repeats_shown(page):
    found = []
    while page.locator("#pour").count():
        found += re.findall(r"\d+(?=.*repeat)", page.text_content("#counter"))[:1]
        advance(page, 1)
    return found


@on_desktop
def test_a_lost_attempt_can_go_on_with_an_extra_tube(page):
    open_text(page, "? ? red/? ? red/? blue 0/? green 0/? white 0")
    expect(headline(page)).to_have_text("A dead end")
    tap(page, "#extra-tube")
    assert pour_shown(page)[1] == 6
    page.click("#undo")
    expect(headline(page)).to_have_text("A dead end")
    assert len(layers_shown(page)) == 5


@on_phone
@pytest.mark.parametrize("given", ["contents", "screenshot"])
def test_a_covered_tube_is_told_once_and_remembered_after_a_restart(page, given):
    open_text(page, "red blue/red 0/? ? opens_with=red covered/0 0")
    expect(headline(page)).to_have_text("Open a covered tube first")
    page.keyboard.press("End")
    expect(page.locator("#question h2")).to_have_text("What is in tube 3?")
    if given == "contents":
        page.locator("#question").get_by_role("button", name="blue", exact=True).click()
        reload(page)
        expect(page.locator("#layers .swatch")).to_have_text(["blue", ""])
        tap(page, "#contents-done")
    else:
        tubes = layers_shown(page)
        tubes[2] = ["blue"]
        text = "\n".join(" ".join([*tube, "0", "0"][:2]) for tube in tubes)
        tell(page, lambda: drop(page, file("now.txt", text)))
    expect(page.locator("#arrow")).to_be_visible()
    tap(page, "#restart")
    assert layers_shown(page) == [["red", "blue"], ["red"], ["blue"], []]
    page.keyboard.press("End")
    expect(page.locator(".pour")).to_have_text("Level finished")


def ask_for_units(page, game):
    """Play to the first question, and tap its true colour. Gives the button of the true number of units."""
    start(page, game)
    pour_all(page, game)
    colour, units = game.top(tube_asked(page))
    page.locator("#question").get_by_role("button", name=colour, exact=True).click()
    return page.locator(f"#units-{units}")


@on_phone
def test_a_screenshot_waits_for_the_answer_that_is_on_its_way(page):
    units = ask_for_units(page, game := typed_game())
    with slow_server(page):
        units.click()
        drop(page, fixture("level.png"))
    expect(page.locator("#trouble")).to_contain_text("does not fit the level")
    assert page.locator("#arrow").count() == 1 and agrees(page, game)


@on_phone
def test_the_editor_waits_for_the_answer_that_is_on_its_way(page):
    units = ask_for_units(page, game := typed_game())
    with slow_server(page):
        units.click()
        page.click("#edit")
    page.click("#cancel")
    expect(page.locator("#stage")).to_be_visible()
    assert page.locator("#arrow").count() == 1 and agrees(page, game)


@on_phone
def test_an_answer_that_is_tried_again_twice_is_given_once(page):
    units = ask_for_units(page, game := typed_game())
    fail_next_request(page)
    units.click()
    with slow_server(page):
        page.click("#retry")
        page.click("#retry")
    page.click("#edit")  # which waits for every report
    page.click("#cancel")
    page.click("#answers")
    assert page.locator("#dialog li").count() == 1 and agrees(page, game)


@on_phone
def test_an_answer_that_failed_is_not_offered_again_once_the_player_changes_it(page):
    units = ask_for_units(page, typed_game())
    fail_next_request(page)
    units.click()
    expect(page.locator("#retry")).to_be_visible()
    page.click("#other-colour")
    assert page.locator("#retry").count() == 0
