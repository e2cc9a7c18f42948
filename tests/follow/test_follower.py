"""Films of the stand-in game, followed frame by frame."""

from dataclasses import replace
from itertools import count
from unittest.mock import Mock

import numpy as np
import pytest

from tests.follow.games import (
    add_tube,
    after,
    game,
    level,
    level_with_unseen_colour,
    pop_up,
    restart,
    shape,
    solution,
    stacked,
    undo,
)
from tools.standin import next_level
from tools.standin.films import film
from tools.standin.habits import POP_UPS
from tools.standin.screen import picture
from watersort import Box, Reading, Rules, Tube, UnreadableError, solve, vision
from watersort.follow.appearance import MIN_WALL_SHARE, Appearance
from watersort.follow.coach import Action, Tip
from watersort.follow.follower import Follower, Visibility
from watersort.follow.frame import Frame
from watersort.follow.grid import CellSampler
from watersort.follow.history import History
from watersort.follow.lookout import _is_covered
from watersort.follow.motion import is_carried_off
from watersort.follow.rules import RuleFinder
from watersort.follow.tracker import Tracker
from watersort.level import Level
from watersort.level.continuations import Continuation
from watersort.level.sightings import Explanation, as_seen
from watersort.puzzle.replay import pairs_of
from watersort.web.following.coaching import _advice

pytestmark = pytest.mark.slow

UNSETTLED = np.zeros(100, bool)


def follow(played, script, **options):
    follower = Follower()
    views = [follower.see(rgb, time) for rgb, time, _ in film(played, script, **options)]
    return follower, views


def pours(followed):
    return pairs_of(step.pour for step in followed.level.steps)


@pytest.mark.parametrize(
    ("selection", "pouring"),
    [
        ("raised", "tilted"),
        ("glowing", "in place"),
        ("enlarged", "frozen"),
        ("unseen", "instant"),
        ("tinted", "flat"),
    ],
)
def test_each_pour_is_seen_once(selection, pouring, reads):
    script = solution(level())[:4]
    _, views = follow(game(selection=selection, pouring=pouring), script)
    assert pours(views[-1].history) == script
    assert {view.history for view in views} == {views[0].history}
    assert len(reads) == 1


@pytest.mark.parametrize("rules", [None, Rules.WATER])
def test_a_pause_within_a_pour_is_no_move_of_its_own(rules):
    played, follower = game(pouring="stepwise", pour_seconds=1.2), Follower(rules)
    script = stacked(played)
    for rgb, time, _ in film(played, script, rate=8):
        followed = follower.see(rgb, time).history
    assert (pours(followed), followed.position.rules, followed.undone) == (script, Rules.WATER, 0)


def test_a_pour_counts_though_its_source_is_raised_again_at_once():
    played, follower = game(pouring="instant"), Follower()
    source, target = (number - 1 for number in solution(level())[0])
    follower.see(np.asarray(picture(played, 0)), 0)
    for tube in (source, target):
        played.touch(tube, 1)
    follower.see(np.asarray(picture(played, 1)), 1)
    played.touch(source, 1)
    views = [follower.see(np.asarray(picture(played, now)), now) for now in range(2, 10)]
    assert (views[-1].state, pours(views[-1].history)) == (Visibility.STILL, [(source + 1, target + 1)])


@pytest.mark.parametrize("selection", ["raised", "unseen"])
@pytest.mark.parametrize("pictured", [Rules.WATER, Rules.BALLS])
def test_the_rules_are_those_that_the_units_move_by(pictured, selection):
    played = game(
        level(balls=pictured is Rules.BALLS), other_rules=True, selection=selection, pouring="in place"
    )
    script = stacked(played)[:1] * (3 if pictured is Rules.WATER else 1)
    followed = follow(played, script, rate=10)[1][-1].history
    assert (pours(followed), followed.position.rules) == (script, played.board.rules)
    assert played.board.rules is not pictured


@pytest.mark.parametrize("snow", [False, True])
@pytest.mark.parametrize("moves", [1, 3])
def test_balls_that_fly_one_after_another_are_one_move_unless_each_is_selected(moves, snow):
    played = game(level(balls=True), other_rules=moves == 1, pouring="stepwise", pour_seconds=1, snow=snow)
    script = stacked(played)[:1] * moves
    followed = follow(played, script, rate=20)[1][-1].history
    assert (pours(followed), followed.position.rules) == (script, played.board.rules)


def test_a_quick_players_single_moves_are_known_by_their_pace_though_nothing_rests():
    played = game(level(balls=True), pouring="stepwise")
    script = [(2, 5), (3, 2), *stacked(played)[:1] * 3]
    followed = follow(played, script, rate=20, pause=0.05)[1][-1].history
    assert (pours(followed), followed.position.rules) == (script, Rules.BALLS)


def test_a_glow_beside_a_tubes_place_is_not_taken_for_its_walls():
    shot = level().draw(level().level)
    x, y, width, height = shot.board.tubes[1].box
    there, gone = np.asarray(shot.picture), np.array(level().draw(level().level, without=1).picture)
    gone[y : y + height, x - width // 5 : x] = 255 - gone[y, x + width // 2]
    grid = CellSampler(shot.reading, Frame(there, 0))
    with_tube, without = (grid.sample(Frame(each, 0)).wall_strength(1) for each in (there, gone))
    assert without < MIN_WALL_SHARE * with_tube


def test_complete_tubes_may_be_dimmed_and_undone():
    script = solution(level())
    completing = next(
        n for n in range(len(script)) if any(t.is_complete for t in level().level.after(script[:n]).tubes)
    )
    detour = [*script[:completing], undo, *script[completing - 1 :]]
    views = follow(game(dims_complete=True, pouring="instant"), detour, rate=8)[1]
    assert (pours(views[-1].history), views[-1].history.is_won) == (script, True)


def test_a_tube_that_is_half_emptied_is_not_taken_for_a_dimmed_one():
    look = level()
    start = look.draw(look.level)
    grid = CellSampler(start.reading, Frame(np.asarray(start.picture), 0))
    sample = grid.sample(Frame(np.asarray(start.picture), 0))
    tube = look.level.tubes[0]
    board = replace(look.level, tubes=(tube.with_layers(tube.layers[:1]), *look.level.tubes[1:]))
    emptied = grid.sample(Frame(np.asarray(look.draw(board).picture), 0))
    # The backdrop behind its air is a pale shade of its liquid.
    emptied.colours[1:4] = 0.25 * emptied.colours[0] + 0.75 * emptied.colours[1:4]
    assert as_seen(board.tubes[0], Appearance(sample, look.level).sights(emptied, board, UNSETTLED)[0])


def test_effects_are_not_pours():
    played = game(level(), level(2), selection="bobbing", confetti=True, ripples=True, entrance="sliding")
    script = solution(level())
    views = follow(played, [*script, 2.5, solution(level(2))[0]], rate=8)[1]
    assert (pours(views[0].history), views[0].history.undone) == (script, 0)
    assert shape(views[-1].history.level.dealt) == shape(level(2).start)
    assert pours(views[-1].history) == solution(level(2))[:1]


def test_a_cover_that_looks_like_a_pour_is_none():
    played, follower = game(pouring="instant"), Follower()
    before = np.asarray(picture(played, 0))
    source, target = solution(level())[0]
    for number in (source, target):
        played.touch(number - 1, 0)
    cover = np.array(picture(played, 1))
    for index in {*range(5)} - {source - 1, target - 1}:
        x, y = played.middle_of(index)
        cover[y - 30 : y + 30, x - 20 : x + 20] = 255
    views = [follower.see(rgb, n / 10) for n, rgb in enumerate([before] * 3 + [cover] * 8 + [before] * 3)]
    assert (views[-1].state, views[-1].history.level.steps, views[-1].history.undone) == (
        Visibility.STILL,
        (),
        0,
    )


@pytest.mark.parametrize("frames_in_passing", [1, 2, 3])
def test_a_tube_that_swings_past_another_is_not_poured_through_it(frames_in_passing):
    def after_pours(*pairs):
        return np.array(picture(after(game(), pairs), 1))

    swinging = after_pours((1, 5))
    x, y, width, height = level().draw(level().level).board.tubes[0].box
    swinging[y : y + height, x : x + width] = (255, 0, 255)
    passing = [after_pours((1, 4))] * frames_in_passing
    frames = [*[after_pours()] * 3, *passing, swinging, *[after_pours((1, 5))] * 3]
    follower = Follower()
    history = [follower.see(rgb, number / 12) for number, rgb in enumerate(frames)][-1].history
    assert (pours(history), history.undone) == ([(1, 5)], 0)


def test_a_pour_stands_before_the_next_frame_is_matched_however_late_that_comes():
    screens = [np.asarray(picture(after(game(), pairs), 1)) for pairs in ([], [(1, 4)], [(1, 5)])]
    follower, frames = Follower(), zip([0, 1, 1, 2, 2], [0, 1, 1.1, 3, 3.1], strict=True)
    history = [follower.see(screens[index], time) for index, time in frames][-1].history
    assert pours(history) == [(1, 4), (4, 5)]


def test_no_pour_is_inferred_once_the_level_is_won():
    history = follow(game(pouring="instant"), solution(level()), rate=8)[1][0].history
    history.under_way = history.position.legal_pours()[:1]
    history.count_last_pour()
    assert history.under_way
    assert pours(history) == solution(level())


def test_a_detour_that_a_player_had_time_for_is_kept():
    followed = follow(game(pouring="instant"), [(1, 4), (4, 5)])[1][-1].history
    assert pours(followed) == [(1, 4), (4, 5)]


def refusal_with_guess_in_corner(picture):
    """The guess is another level, with all its cells in a corner of the screen that never changes."""
    other, corner = level(2).draw(level(2).level).reading, Box(0, 0, 12, 12)
    tubes = tuple(replace(tube, box=corner) for tube in other.board.tubes)
    cells = tuple((corner,) * len(each) for each in other.cells)
    return UnreadableError("check", Reading(replace(other.board, tubes=tubes), picture, cells))


def test_a_menu_that_was_guessed_at_does_not_take_the_levels_place(monkeypatch):
    read, played = vision.read_picture, game()
    follower, script, calls = Follower(), solution(level())[:2], count(1)

    def misreading_the_first(picture, *options, **flags):
        if next(calls) == 1:
            raise refusal_with_guess_in_corner(picture)
        return read(picture, *options, **flags)

    monkeypatch.setattr(vision, "read_picture", misreading_the_first)
    follower.see(np.zeros_like(picture(played, 0)) + np.asarray(picture(played, 0))[0, 0], 0)
    views = [follower.see(rgb, 1 + time) for rgb, time, _ in film(played, script)]
    assert (views[-1].history.doubt, pours(views[-1].history)) == (None, script)


def test_a_reading_of_a_split_run_under_a_raised_source_is_no_jump():
    played, follower = game(pouring="instant"), Follower()
    source, target = pour = stacked(played)[0]
    start, frames = played.board, [picture(played, 0)]
    played.board = replace(start, rules=Rules.BALLS).after([pour])
    frames.append(played.look.draw(played.board, source - 1).picture)
    played.board = start.after([pour])
    frames.append(picture(played, 0))
    for tenth in range(18):
        history = follower.see(np.asarray(frames[tenth // 6]), tenth / 10).history
        assert history.level.made is not None
    assert (pours(history), history.position.rules) == ([(source, target)], Rules.WATER)


def test_a_reading_with_another_capacity_needs_a_new_grid_though_no_tube_has_moved():
    shot = level().draw(level().level)
    frame, cells = Frame(np.asarray(shot.picture), 0), shot.cells
    grid = CellSampler(shot.reading, frame)
    shorter = CellSampler(replace(shot.reading, cells=(*cells[:-1], cells[-1][:-1])), frame)
    assert shorter.is_better_than(grid, is_moving=True)
    assert not grid.is_better_than(grid, is_moving=True)


def test_a_glow_that_moves_to_the_next_tube_is_no_message():
    shot = level().draw(level().level)
    plain, glowing = np.asarray(shot.picture), []
    selected, finished = (tube.box for tube in shot.board.tubes[:2])
    reach = (finished.x - selected.x - selected.width) // 2  # the two glows meet between the tubes
    for box in (selected, finished):
        glowing.append(plain.copy())
        glowing[-1][box.y - reach : box.y + box.height, box.x - reach : box.x + box.width + reach] ^= 0x40
    grid = CellSampler(shot.reading, Frame(plain, 0))
    assert not _is_covered(*(grid.sample(Frame(each, 0)) for each in glowing), grid.region)


def test_a_backdrop_that_changes_its_colour_is_no_message():
    shot = level().draw(level().level)
    before = np.array(shot.picture)
    is_backdrop = (before == before[0, 0]).all(axis=2)
    ramp = np.linspace(0, 120, before.shape[1])[None, :, None] * np.where(before[0, 0] > 128, -1, 1)
    now = np.where(is_backdrop[..., None], before + ramp, before).astype(np.uint8)
    grid = CellSampler(shot.reading, Frame(before, 0))
    assert not _is_covered(*(grid.sample(Frame(each, 0)) for each in (before, now)), grid.region)


def test_a_pour_does_not_go_on_for_ever_because_some_cells_flicker():
    played, follower = game(pouring="instant"), Follower()
    history = follower.see(np.asarray(picture(played, 0)), 0).history
    history.under_way = [history.position.pour(1, 4)]
    frames = [np.array(picture(played, 0)) for _ in range(2)]
    for x, y, width, height in (history.layout.board.tubes[index].box for index in (0, 3)):
        for frame, colour in zip(frames, [(255, 0, 255), (0, 255, 255)], strict=True):
            frame[y : y + height, x : x + width] = colour
    looks = [follower.see(frames[number % 2], number / 4).look for number in range(1, 30)]
    assert (looks[0].pouring, looks[-1].pouring) == (True, False)


def test_a_board_that_was_guessed_at_under_a_pop_up_gives_way_to_the_level(monkeypatch):
    read, played = vision.read_picture, game(pouring="instant")

    def misreading_after_the_pour(picture, *options, **flags):
        if played.pours:
            raise refusal_with_guess_in_corner(picture)
        return read(picture, *options, **flags)

    def frames():
        for rgb, time, _ in film(played, [(1, 4), pop_up("advert"), 2]):
            yield np.concatenate([np.zeros_like(rgb[:60]), rgb[60:]]), time

    monkeypatch.setattr(vision, "read_picture", misreading_after_the_pour)
    follower = Follower()
    histories = [follower.see(rgb, time).history for rgb, time in frames()]
    assert any(history.doubt for history in histories)
    assert histories[-1] is histories[0]


def test_a_moving_advert_is_seldom_read(reads):
    follower, rng = Follower(), np.random.default_rng(0)
    for number in range(300):
        follower.see(rng.integers(0, 255, (1, 1, 3), np.uint8).repeat(64, 0).repeat(36, 1), number / 10)
    assert len(reads) <= 20
    board = np.asarray(picture(game(), 0))
    assert [follower.see(board, time).state for time in (30, 30.1)][-1] is Visibility.STILL


def test_balls_are_followed_through_falling_snow():
    look = level(balls=True)
    script = solution(look)[:4]
    assert pours(follow(game(look, snow=True), script)[1][-1].history) == script


def test_pours_that_overlap_are_followed():
    look = level(tubes=7)
    played, script = game(look, overlaps=True, pour_seconds=1.5), solution(look)[:6]
    follower, at_once = Follower(), 0
    for rgb, time, _ in film(played, script, pause=0.15):
        followed, at_once = follower.see(rgb, time).history, max(at_once, len(played.pourings))
    assert at_once > 1
    assert sorted(pours(followed)) == sorted(script)
    assert shape(followed.position) == shape(played.board)


def test_an_undone_pour_is_taken_back():
    first, second, *_ = solution(level())
    followed = follow(game(), [first, second, undo])[1][-1].history
    assert (pours(followed), followed.undone) == ([first], 1)


@pytest.mark.parametrize("pouring", ["instant", "tilted"])
@pytest.mark.parametrize("hover", [0, 0.15])
@pytest.mark.parametrize("is_undone", [True, False], ids=["undone", "poured back"])
def test_an_undo_is_told_from_a_pour_back_though_the_pointer_stirs_the_tube(is_undone, hover, pouring):
    played = game(hover=hover, pouring=pouring)
    made = [stacked(played)[0], (4, 5)]
    followed = follow(played, [*made, 0.5, undo if is_undone else (5, 4)])[1][-1].history
    assert (pours(followed), followed.undone) == ((made[:1], 1) if is_undone else ([*made, (5, 4)], 0))


def test_a_pour_back_is_seen_though_both_tubes_were_still_settling_from_the_last_one():
    played, follower = game(pouring="instant"), Follower()
    made = [stacked(played)[0], (4, 5), (5, 4)]
    for rgb, time, _ in film(played, made):
        history = follower.see(rgb, time).history
        if played.pours == 2 and not history.pending:
            follower._tracker.motion.stirred = dict.fromkeys((3, 4), history.changed_at + 0.1)
    assert (pours(history), history.undone) == (made, 0)


def test_a_ball_that_flies_back_with_no_taps_is_an_undo():
    def fly_back(played, now):
        played.touch(4, now)
        played.touch(3, now)

    played = game(level(balls=True), pour_seconds=0.3)
    first = stacked(played)[0]
    followed = follow(played, [first, (4, 5), 0.5, fly_back])[1][-1].history
    assert (pours(followed), followed.undone) == ([first], 1)


def test_an_undo_that_is_drawn_unit_by_unit_counts_once():
    def unit_back(played, now):
        first, second, third, fourth, fifth = played.board.tubes
        fourth, fifth = (
            fourth.with_layers(fourth.layers + fifth.layers[:1]),
            fifth.with_layers(fifth.layers[1:]),
        )
        played.board = replace(played.board, tubes=(first, second, third, fourth, fifth))

    played = game(pouring="instant", selection="unseen")
    first = stacked(played)[0]
    followed = follow(played, [first, 1, (4, 5), 1, *[unit_back] * 3], pause=0.12)[1][-1].history
    assert (pours(followed), followed.undone, followed.restarted) == ([first], 1, [])


def test_a_restart_keeps_what_was_uncovered():
    look = level(hidden=True)
    played = game(look)
    views = follow(played, [*solution(look)[:3], restart])[1]
    followed = views[-1].history
    assert (followed, followed.level.steps, len(followed.restarted)) == (views[0].history, (), 1)
    known = followed.level.board
    learnt = [
        (ours, theirs)
        for tubes in zip(look.start.tubes, known.tubes, look.level.tubes, strict=True)
        for shown, ours, theirs in zip(*(tube.layers for tube in tubes), strict=True)
        if shown == "?" != ours
    ]
    assert len(learnt) >= 2
    assert len(set(learnt)) == len(dict(learnt)) == len({theirs for _, theirs in learnt})


def test_an_added_tube_joins_the_level():
    first = solution(level())[0]
    played = game()
    views = follow(played, [first, add_tube, 0.5, (first[0], 6)])[1]
    assert views[-1].history is views[0].history
    assert pours(views[-1].history) == [first, (first[0], 6)]


@pytest.mark.parametrize("kind", POP_UPS)
def test_the_level_goes_on_after_a_pop_up(kind):
    first, second, *_ = solution(level())
    views = follow(game(), [first, pop_up(kind), second])[1]
    assert views[-1].history is views[0].history
    assert pours(views[-1].history) == [first, second]
    assert any(view.state is Visibility.LOST or view.history is not views[0].history for view in views)


def test_the_level_needs_no_reading_to_go_on_after_an_advert_for_another(reads):
    first, second, *_ = solution(level())
    _, views = follow(game(pouring="instant"), [first, pop_up("board advert"), second])
    assert (pours(views[-1].history), len(reads)) == ([first, second], 2)


def test_a_curtain_is_known_again_after_a_reading_without_it():
    look = level(tubes=6, curtains=1)
    closed, opened = (Frame(np.asarray(look.draw(board).picture), 0) for board in (look.start, look.level))
    grid = CellSampler(look.draw(look.level).reading, opened)
    appearance = Appearance(grid.sample(opened), look.level, Appearance(grid.sample(closed), look.start))
    seen = map(as_seen, look.start.tubes, appearance.sights(grid.sample(closed), look.level, UNSETTLED))
    assert tuple(seen) == look.start.tubes


def test_the_next_level_is_another_though_it_has_the_same_units_and_comes_at_once():
    following = next_level(level())
    played = game(level(), following, pouring="instant", win_screen=None, dialog_time="as it ends")
    views = follow(played, [*solution(level()), 0.5, solution(following)[0]], rate=8, pause=0.2)[1]
    assert shape(views[-1].history.level.dealt) == shape(following.start)
    assert pours(views[-1].history) == solution(following)[:1]


@pytest.mark.parametrize("rules", [None, Rules.BALLS])
def test_a_remembered_level_goes_on_with_its_layers_under_any_rules(rules):
    played = game(level(hidden=True), pouring="instant")
    earlier = follow(played, [*solution(played.look)[:3], restart], rate=8)[1][-1].history.level
    follower = Follower(rules)
    follower.remembered = earlier
    resumed = follower.see(np.asarray(picture(played, played.now)), 0).history.level
    assert resumed.unknown == earlier.unknown < sum(tube.layers.count("?") for tube in earlier.dealt.tubes)
    assert resumed.board.rules is (rules or Rules.WATER)


def test_a_remembered_level_goes_on_though_its_first_picture_is_doubted(monkeypatch):
    played = game(level(hidden=True), pouring="instant")
    earlier = follow(played, [*solution(played.look)[:3], restart], rate=8)[1][-1].history.level
    screen = picture(played, played.now)
    doubted = UnreadableError("unsure", vision.read_picture(screen))
    monkeypatch.setattr(vision, "read_picture", Mock(side_effect=doubted))
    follower = Follower()
    follower.remembered = earlier
    resumed = follower.see(np.asarray(screen), 0).history
    assert (bool(resumed.doubt), resumed.level.unknown) == (True, earlier.unknown)


@pytest.mark.parametrize(
    "shuffled",
    [lambda tubes: [tube.with_layers(tube.layers[::-1]) for tube in tubes], lambda tubes: tubes[::-1]],
    ids=["one tube", "every tube"],
)
def test_a_change_that_no_pours_explain_is_read_afresh(shuffled):
    def shuffle(played, now):
        played.board = replace(played.board, tubes=shuffled(played.board.tubes))

    played = game()
    followed = follow(played, [*solution(level())[:2], shuffle, 1.5])[1][-1].history
    assert not any(step.watched for step in followed.level.steps[-1:])
    assert shape(followed.position) == shape(played.board)


def test_drain_rules_are_learnt_from_the_first_pour():
    played = game(pouring="instant")
    played.board = replace(played.board, rules=Rules.DRAIN)
    script = pairs_of(solve(played.board).pours)[:4]
    followed = follow(played, script)[1][-1].history
    assert (followed.position.rules, pours(followed)) == (Rules.DRAIN, script)


@pytest.mark.parametrize("moved", ["lifted", "filled"])
def test_hidden_cells_are_not_taken_for_those_of_a_dimmed_complete_tube(moved):
    look = level(hidden=True)
    colour = look.start.tubes[0].layers[-1]
    layers = ("?", "?", "?", colour) if moved == "lifted" else ("?", colour, colour)
    board = replace(look.start, tubes=(look.start.tubes[0].with_layers(layers), *look.start.tubes[1:]))
    appearance, sample = first_look(look, board)
    if moved == "lifted":
        sample.colours[:4] = 0.4 * sample.colours[3]
    else:
        sample.colours[3] = sample.colours[2]
    assert colour not in appearance.sights(sample, board, UNSETTLED)[0][0]


def test_a_pour_that_was_only_seen_to_begin_gives_way_to_what_the_board_then_shows():
    played, follower = game(pouring="instant"), Follower()
    history = follower.see(np.asarray(picture(played, 0)), 0).history
    history.add_unseen([history.position.pour(1, 4)])
    for index in (0, 4):
        played.touch(index, 1)
    for now in range(2, 6):
        follower.see(np.asarray(picture(played, now)), now)
    assert (pours(history), history.undone, history.restarted) == ([(1, 5)], 0, [])


def test_a_pour_that_was_only_seen_to_begin_keeps_its_place_before_the_next():
    played, follower = game(pouring="instant"), Follower()
    history = follower.see(np.asarray(picture(played, 0)), 0).history
    history.add_unseen([history.position.pour(2, 5)])
    for index in (1, 4, 0, 3):
        played.touch(index, 1)
    for now in range(2, 6):
        follower.see(np.asarray(picture(played, now)), now)
    assert pours(history) == [(2, 5), (1, 4)]


def test_a_pour_that_was_only_seen_to_begin_stands_once_the_board_has_shown_it():
    played, follower = game(pouring="instant"), Follower()
    history = follower.see(np.asarray(picture(played, 0)), 0).history
    history.add_unseen([history.position.pour(1, 4)])
    for now in (1, 2):
        follower.see(np.asarray(picture(after(game(), [(1, 4)]), now)), now)
    # The unit is now on its way from tube 4 to tube 5, and tube 4 has left its place.
    pouring = np.array(picture(after(game(), [(1, 5)]), 2.1))
    x, y, width, height = history.reading.board.tubes[3].box
    pouring[y : y + height, x : x + width] = (255, 0, 255)
    follower.see(pouring, 2.1)
    assert pours(history) == [(1, 4)]


@pytest.mark.parametrize(("target", "kept"), [(4, [(1, 4)]), (5, [])])
def test_a_pour_that_was_only_seen_to_begin_goes_if_its_target_stays_as_it_was(target, kept):
    follower = Follower()
    history = follower.see(np.asarray(picture(game(), 0)), 0).history
    history.add_unseen([history.position.pour(1, 4)])
    later = np.array(picture(after(game(), [(1, target)]), 1))
    for number in (1, 2, 5):  # these stay under a cover, so no other pour explains the picture
        x, y, width, height = history.reading.board.tubes[number - 1].box
        later[y : y + height, x : x + width] = (255, 0, 255)
    follower.see(later, 1)
    assert pours(history) == [(1, 4)]
    follower.see(later, 4)
    assert pours(history) == kept


def test_a_presumed_pour_is_left_alone_while_a_return_to_the_start_is_pending():
    history = Follower().see(np.asarray(picture(game(), 0)), 0).history
    start = Explanation(0, (), (history.position,), frozenset())
    history.add_unseen([history.position.pour(1, 4)])
    history.take(Continuation(history.level, 0, start), 9, {})
    history.settle(9)
    history.retract_unseen([], 9)
    assert (pours(history), history.pending.undone) == ([], 1)


def test_a_restart_and_several_pours_are_inferred_only_if_the_board_was_hidden():
    history = follow(game(pouring="instant"), solution(level())[:4])[1][-1].history
    watched, later = history.level, history.last_seen + 5
    again = Explanation(0, tuple(watched.made), tuple(watched.shown), frozenset())
    assert history.had_time_for(Continuation(watched.back(0), 0, again), later)
    assert not history.had_time_for(Continuation(watched, 0, again), later)
    history.in_sight = False
    assert history.had_time_for(Continuation(watched, 0, again), later)


def test_a_reading_of_the_middle_of_a_pour_does_not_lose_track_for_good():
    played, follower = game(pouring="instant"), Follower()
    source, target = stacked(played)[0]
    history = follower.see(np.asarray(picture(played, 0)), 0).history
    halfway = replace(history.position, rules=Rules.BALLS).after([(source, target)])
    history.presume(history.level.see(replace(halfway, rules=Rules.WATER)))
    history.saw_all_but(frozenset())
    history.settle(9)
    history.retract_unseen([], 9)
    assert history.level.made is None
    for now in range(1, 4):
        follower.see(np.asarray(picture(after(played, [(source, target)] * (now == 1)), now)), now)
    assert pairs_of(history.level.made) == [(source, target)]


def test_single_moves_are_told_from_one_pour_though_their_source_is_never_still(monkeypatch):
    monkeypatch.setattr("watersort.follow.motion.CALM", 10)
    played = game(other_rules=True, pouring="in place", pour_seconds=1)
    script = stacked(played)[:1] * 3
    followed = follow(played, script, rate=8)[1][-1].history
    assert (pours(followed), followed.position.rules) == (script, Rules.BALLS)


def test_single_moves_are_told_from_one_pour_though_the_pointer_rests_only_after_each_selection():
    played, follower = game(other_rules=True, selection="glowing", pouring="instant"), Follower()
    script = stacked(played)[:1] * 3
    for number, (rgb, time, _) in enumerate(film(played, script)):
        rgb, (x, y) = rgb.copy(), played.middle_of(4)
        if played.pours and played.selected is None:
            rgb[y + number % 2 * 12 :][:8, x : x + 8] = (255, 0, 255)
        history = follower.see(rgb, time).history
    assert (pours(history), history.position.rules) == (script, Rules.BALLS)


def test_a_message_on_one_tube_is_no_sign_that_the_game_shows_selections():
    played, follower = game(level(balls=True), selection="unseen", pouring="instant"), Follower()
    script = stacked(played)[:1] * 3
    for rgb, time, _ in film(played, [1.5, *script], rate=10, pause=0.15):
        rgb, (x, y) = rgb.copy(), played.middle_of(2)
        if 0.5 < time < 1.2:
            rgb[y - 30 : y + 30, x - 15 : x + 15] = (255, 0, 255)
        history = follower.see(rgb, time).history
    assert (pours(history), history.position.rules) == (script, Rules.BALLS)


def test_a_raised_tube_has_not_received_the_colour_that_settles_in_another():
    a, b, _ = level().level.colours
    layers = [(a, a), (a, a), (b,) * 4, (), ()]
    shot = level().draw(
        replace(level().level, tubes=tuple(map(Tube.with_layers, level().level.tubes, layers)))
    )
    before, (settling, raised) = np.asarray(shot.picture), (cells[1] for cells in shot.reading.cells[:2])
    now, rgb = before.copy(), before[raised.y + raised.height // 2, raised.x + raised.width // 2]
    columns = slice(raised.x - 5, raised.x + raised.width + 5)
    now[:, columns] = np.roll(before[:, columns], -raised.height, axis=0)
    now[settling.y : settling.y + settling.height // 4, settling.x : settling.x + settling.width] = 0
    grid = CellSampler(shot.reading, Frame(before, 0))
    assert not is_carried_off(*(grid.sample(Frame(each, 0)) for each in (before, now)), 0, rgb.astype(float))


def test_a_message_is_noticed_though_it_has_the_colour_of_the_walls_that_it_hides():
    shot, colour = level().draw(level().level), (255, 0, 255)
    before, (_, top, width, _) = np.array(shot.picture), shot.board.tubes[0].box
    before[:, np.arange(before.shape[1]) % width < 3] = colour
    now = before.copy()
    now[top : top + width] = colour
    grid = CellSampler(shot.reading, Frame(before, 0))
    clear, covered = (grid.sample(Frame(each, 0)) for each in (before, now))
    assert [_is_covered(clear, each, grid.region) for each in (clear, covered)] == [False, True]


def first_look(look, board):
    """The appearance that is learnt from a picture of this board, and a second sample of that picture."""
    shot = look.draw(board)
    frame = Frame(np.asarray(shot.picture), 0)
    learnt, sample = (CellSampler(shot.reading, frame).sample(frame) for _ in range(2))
    return Appearance(learnt, board), sample


@pytest.mark.parametrize(("cell", "is_known"), [(15, True), (12, False)], ids=["a new depth", "a known one"])
def test_a_colour_may_be_in_shade_only_at_a_depth_where_it_has_not_been_seen(cell, is_known):
    (a, b, c), tubes = level().level.colours, level().level.tubes
    layers = [(a, a, a, b), (a, b, b, c), (b, c, c, c), (), ()]
    board = replace(level().level, tubes=tuple(map(Tube.with_layers, tubes, layers)))
    appearance, sample = first_look(level(), board)
    sample.colours[cell] = 0.5 * appearance.colour_of(a)
    assert (a in appearance.sights(sample, board, UNSETTLED)[3][cell - 12]) is is_known


def test_a_new_colour_in_a_hidden_cell_is_not_taken_for_air():
    look = level(hidden=True)
    appearance, sample = first_look(look, look.start)
    cell = next(level for level, layer in enumerate(look.start.tubes[0].layers) if layer == "?")
    sample.colours[cell : cell + 2] = (255, 0, 255)
    assert appearance.sights(sample, look.start, UNSETTLED)[0][cell] == ()


def test_a_tint_on_a_tube_uncovers_nothing():
    played, follower = game(level(hidden=True)), Follower()
    plain = np.asarray(picture(played, 0))
    history = follower.see(plain, 0).history
    start, cells = history.position, history.reading.cells
    index = next(n for n, tube in enumerate(start.tubes) if tube.layers[:2] == ("?", "?"))
    other = next(n for n, tube in enumerate(start.tubes) if tube.layers[-1] != start.tubes[index].layers[-1])
    tinted, liquid = plain.copy(), cells[other][-1]
    for x, y, width, height in cells[index][:2]:
        tinted[y : y + height, x : x + width] = plain[
            liquid.y + liquid.height // 2, liquid.x + liquid.width // 2
        ]
    for now in range(1, 8):
        follower.see(tinted, now / 5)
    assert history.position == start


@pytest.mark.parametrize(("times", "stays"), [((0.01,), True), ((0.01, 1), False)], ids=["moving", "at rest"])
def test_a_reading_moves_a_tubes_place_only_if_the_board_is_at_rest(times, stays):
    shot = level().draw(level().level)
    rgb, (first, *others) = np.asarray(shot.picture), shot.board.tubes
    frame = Frame(rgb, 0)
    history = History(Level.start(shot.reading), shot.reading, frame, None, 0)
    tracker = Tracker(history, CellSampler(shot.reading, frame), frame, RuleFinder(None), None)
    for time in times:
        tracker.look(Frame(rgb, time))
    board = replace(shot.board, tubes=(replace(first, box=first.box._replace(y=first.box.y + 20)), *others))
    grid = CellSampler(replace(shot.reading, board=board), frame)
    assert tracker.adopt(history.position, grid, frame) is stays


def test_an_undo_of_one_unit_shows_that_units_move_singly():
    played = game(other_rules=True, selection="unseen", pouring="instant")
    move = stacked(played)[0]
    followed = follow(played, [move, move, undo, move], rate=8, pause=0.2)[1][-1].history
    assert (pours(followed), followed.position.rules) == ([move, move], Rules.BALLS)


def test_an_unseen_pour_is_forgotten_with_the_position_that_it_led_to():
    played, follower = game(pouring="instant"), Follower()
    history = follower.see(np.asarray(picture(played, 0)), 0).history
    start = history.level
    history.add_unseen([history.position.pour(1, 4)])
    history.become(start)
    assert follower.see(np.asarray(picture(played, 1)), 1).state is Visibility.STILL
    assert pours(history) == []


def test_the_first_unit_in_a_fixed_tube_is_seen_above_its_stones(reads):
    played = game(level(tubes=7, stones=1, spare=2), pouring="instant")
    tubes, fixed = list(played.board.tubes), next(n for n, t in enumerate(played.board.tubes) if t.fixed)
    source = next(n for n, tube in enumerate(tubes) if tube.run == 1 and not tube.room)
    spare = next(n for n, tube in enumerate(tubes) if not (tube.layers or tube.fixed))
    tubes[spare], tubes[fixed] = tubes[spare].with_layers(tubes[fixed].layers), tubes[fixed].with_layers(())
    played.board = replace(played.board, tubes=tuple(tubes))
    _, views = follow(played, [(source + 1, fixed + 1)])
    assert (pours(views[-1].history), len(reads)) == ([(source + 1, fixed + 1)], 1)


def test_a_new_colour_that_comes_into_sight_is_read_at_once():
    look, source = level_with_unseen_colour()
    played, follower = game(look), Follower()
    for rgb, time, _ in film(played, [(source, 9)]):  # it ends 1.2 seconds after the pour
        view = follower.see(rgb, time)
    assert (view.state, shape(view.history.position)) == (Visibility.STILL, shape(played.shown()))


@pytest.mark.parametrize(
    ("offset", "has_settled", "is_named"),
    [(None, True, True), (None, False, False), (15, True, False)],
    ids=["plainly new", "still changing", "near a known one"],
)
def test_an_uncovered_colour_is_named_without_the_reader_only_beyond_doubt(offset, has_settled, is_named):
    look = level(hidden=True)
    appearance, sample = first_look(look, look.start)
    tube, empty = look.start.tubes[0], [each.room for each in look.start.tubes].index(4)
    cell, known = tube.layers.count("?") - 1, appearance.colour_of(tube.layers[-1])
    sample.colours[cell + 1 : 4] = sample.colours[4 * empty + cell + 1 : 4 * empty + 4]
    sample.colours[cell] = (255, 0, 255) if offset is None else known + np.array([offset, -offset, 0])
    options = appearance.sights(sample, look.start, np.full(len(sample.colours), has_settled))[0][cell]
    assert len(options) == is_named
    assert look.start.colours.keys().isdisjoint(options)


def test_a_new_colour_may_be_that_of_a_curtain_on_the_first_tube():
    look = level(hidden=True)
    first, tube, *others = look.start.tubes
    board = replace(look.start, tubes=(Tube(4, covered=True, opens_with=first.layers[-1]), tube, *others))
    sample, cell = first_look(look, look.start)[1], 4 + tube.layers.count("?") - 1
    sample.colours[:4] = (255, 0, 255)
    appearance = Appearance(replace(sample, colours=sample.colours.copy()), board)
    sample.colours[cell:8] = [(255, 0, 255), *sample.colours[cell - 7 :]]  # the last tube is empty
    (name,) = appearance.sights(sample, board, np.ones(len(sample.colours), bool))[1][cell - 4]
    assert appearance.codes_of([name]) == {name: "#ff00ff"}


def test_a_complete_tube_does_not_hide_that_another_is_selected():
    script = solution(level())
    played = after(game(selection="glowing"), script[:-1])
    source = script[-1][0]
    history = follow(played, [1, lambda game, now: game.touch(source - 1, now)])[1][-1].history
    assert (history.selected[0], history.under_way) == (source, ())


def test_two_levels_have_the_same_scenery_though_snow_falls_and_the_second_fades_in():
    habits = {"snow": True, "entrance": "fading", "win_screen": None, "pouring": "instant"}
    played = after(game(level(), next_level(level()), **habits), solution(level())[:-2])
    views = follow(played, [*solution(level())[-2:], 2], rate=8)[1]
    first, second = views[0].history, views[-1].history
    assert first is not second
    assert second.is_same_game(first)


def test_a_board_on_a_plain_backdrop_of_the_games_colour_is_not_its_next_level():
    plain = np.asarray(picture(game(), 0))
    furnished = plain.copy()
    furnished[10:40, 20:340] = 255 - plain[0, 0]
    ours, advert = (Follower().see(rgb, 0).history for rgb in (furnished, plain))
    assert (advert.is_same_game(ours), ours.is_same_game(advert)) == (False, False)
    assert ours.is_same_game(ours)


def test_a_reading_with_other_units_starts_no_level_while_most_tubes_are_unchanged(monkeypatch):
    played, read = game(level(tubes=7), pouring="instant"), vision.read_picture

    def halving_the_unit(picture, *options, **flags):
        if not played.pours:
            return read(picture, *options, **flags)
        tubes = (Tube(8, sorted(tube.layers * 2, key=tube.layers.index)) for tube in played.board.tubes)
        return played.look.draw(replace(played.board, tubes=tuple(tubes))).reading

    monkeypatch.setattr(vision, "read_picture", reader := Mock(side_effect=halving_the_unit))
    follower, views = follow(played, solution(played.look)[:4], rate=8)
    smudged = np.array(picture(played, played.now))
    for tube in views[0].history.reading.board.tubes[:2]:
        x, y, width, height = tube.box
        smudged[y : y + height, x : x + width] = (255, 0, 255)
    later = [follower.see(smudged, played.now + step) for step in (1, 2, 3)]
    assert reader.call_count > 1
    assert {view.history for view in later} == {views[0].history}


def test_no_pour_is_inferred_on_a_board_that_may_be_misread():
    history = Follower().see(np.asarray(picture(game(), 0)), 0).history
    history.doubt = "the board can be read in more than one way"
    history.add_unseen([history.position.pour(1, 4)])
    assert pours(history) == []


@pytest.mark.parametrize("held", [3, 0], ids=["three units", "none"])
def test_a_complete_tube_may_fade_into_a_backdrop_that_its_glass_hides(held):
    look = level(glass="opaque")
    (a, b, c), tubes = look.level.colours, look.level.tubes
    layers = [(a,) * (4 - held), (b, c, b, c), (c, b, c, b), (a,) * held, ()]
    board = replace(look.level, tubes=tuple(map(Tube.with_layers, tubes, layers)))
    appearance, sample = first_look(look, board)
    sample.colours[12:16] = 0.35 * appearance.colour_of(a) + 0.65 * sample.backdrop(3)
    assert appearance.sights(sample, board, UNSETTLED)[3] == ((a,),) * 4


def test_a_pour_that_one_frame_suggested_before_a_pop_up_gives_way_to_the_true_one():
    screens = []
    for taps in ((), (1, 3), (0, 4)):
        played = game(pouring="instant")
        for index in taps:
            played.touch(index, 0)
        screens.append(np.asarray(picture(played, 1)))
    start, suggested, true = screens
    follower = Follower()
    for number, rgb in enumerate([start] * 3 + [suggested] + [start // 3] * 3 + [true] * 3):
        history = follower.see(rgb, number / 10).history
    assert (pours(history), history.undone, history.restarted) == ([(1, 5)], 0, [])


def test_a_run_that_moves_in_steps_is_one_pour_though_another_tube_is_selected_meanwhile():
    played = game(pouring="stepwise", pour_seconds=2, overlaps=True)
    script = [stacked(played)[0], (2, 5)]
    follower, taps = Follower(), {0.25: 0, 0.5: 3, 1: 1, 4.5: 4}
    for now in (frame / 8 for frame in range(60)):
        if now in taps:
            played.touch(taps[now], now)
        history = follower.see(np.asarray(picture(played, now)), now).history
    assert pours(history) == script


@pytest.mark.parametrize(("action", "is_doubted"), [(Action.RESTART, True), (Action.WAIT, False)])
def test_the_coach_doubts_a_dead_end_that_rests_on_a_guessed_layer(action, is_doubted):
    history = Follower().see(np.asarray(picture(game(), 0)), 0).history
    history.layer_doubt = "the colour of an uncovered layer was guessed"
    words = _advice(history, history.level, Tip(action, history.position))["words"]["all"]
    assert (words["title"] == "Not sure of the board") is is_doubted
