"""What a review says of each level, in the library and in the command."""

import weakref
from dataclasses import replace
from itertools import count, takewhile
from random import Random

import numpy as np
import pytest
from PIL import Image

from tests.commands import at_terminal, files_in, lines, run
from tests.follow.games import (
    after,
    game,
    level,
    level_with_unseen_colour,
    restart,
    shape,
    solution,
    stacked,
    tight_level,
    undo,
)
from tools.benchmarks.following import excerpt, scripted
from tools.generator import menu
from tools.standin import next_level
from tools.standin.films import film, save
from tools.standin.screen import picture
from watersort import Board, InputError, Pour, Reading, Rules, Tube, UnreadableError, parse_board, vision
from watersort.follow.follower import Follower
from watersort.follow.review import review_frames
from watersort.formats.video import Shown, frames_of
from watersort.level.attempts import _in_order_of_starting
from watersort.level.edits import reordered
from watersort.level.sightings import AIR, arriving_pours, explain, sights_of
from watersort.level.wayback import first_lost
from watersort.pipeline.review import clauses
from watersort.puzzle.errors import Reason
from watersort.puzzle.replay import pairs_of, positions_along
from watersort.solver import is_solvable

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def video(tmp_path_factory):
    """A level that is won, and then one that is lost."""
    look, losing = tight_level()
    frames = film(game(level(), look, pouring="instant"), [*solution(level()), 2, *losing], pause=0.2)
    return save(frames, tmp_path_factory.mktemp("video") / "game.mp4")


def pairs(moves):
    return [(move["from"], move["to"]) for move in moves]


def test_each_level_has_its_line_and_the_lost_one_its_picture(video, tmp_path):
    look, losing = tight_level()
    won, lost = lines("review", video, "-o", tmp_path)
    assert shape(Board.from_json(won["board"])) == shape(level().start)
    assert pairs(won["moves"]) == solution(level())
    assert (won["status"], won["over_fewest"], won["lost_at"], won["image"]) == ("solved", 0, None, None)
    assert (pairs(lost["moves"]), lost["lost_at"]) == (losing, len(losing))
    board = look.level
    for pair in [*losing[:-1], *pairs(lost["instead"])]:
        board = board.after([board.pour(*pair)])
    assert board.is_solved
    assert [tmp_path / name for name in files_in(tmp_path)] == [tmp_path / lost["image"]]
    assert Image.open(lost["image"]).width == 720


def test_a_terminal_shows_progress_and_the_losing_pour(video):
    with at_terminal("review", video, "--no-image") as terminal:
        shown = terminal.read()
    assert "Watching" in shown
    assert "Level 2, from 0:" in shown
    assert shown.count("this lost the level") == 1


def test_spare_pours_are_counted():
    (source, target), *rest = solution(level())
    other = 9 - target  # the empty tubes are 4 and 5
    script = [(source, other), (other, target), *rest]
    (review,) = review_frames(film(game(pouring="instant"), script, pause=0.2))
    assert (pairs_of(review.attempt.pours), review.spare) == (script, 1)
    assert review.message == f"finished in {len(script)} pours, 1 more than the fewest"
    assert clauses(review, spoil=False) == [f"finished in {len(script)} pours"]


def test_a_review_says_that_it_leaves_out_what_was_taken_back():
    first, second = solution(level())[:2]
    (review,) = review_frames(film(game(), [first, second, undo, second]))
    assert clauses(review, spoil=False) == [
        "2 pours made",
        "it can still be finished",
        "not counting 1 pour taken back",
    ]


@pytest.mark.parametrize(("readable_from", "is_told"), [(0.5, False), (3, True)])
def test_a_review_says_if_the_first_pours_could_not_be_read(readable_from, is_told):
    def spoilt(frames):
        for rgb, time, progress in frames:
            covered = rgb.copy()
            covered[y - 20 : y + 20, x - 40 : x + 40] = (150, 95, 50)
            yield Shown(covered if time < readable_from else rgb, time, progress)

    played = game(pouring="instant")
    x, y = played.middle_of(2)
    (review,) = review_frames(spoilt(film(played, [1, *solution(level())], rate=8)))
    assert ("could not be read before 0:03" in review.message) is is_told


def test_a_loss_before_a_restart_is_still_told():
    look, losing = tight_level()
    script = [*losing, restart, solution(look)[0]]
    (review,) = review_frames(film(game(look, pouring="instant"), script, pause=0.2))
    assert (pairs_of(review.attempt.pours), review.attempt.lost_at) == (script[-1:], None)
    assert f"in an earlier attempt, pour {len(losing)} " in review.message
    assert is_solvable(review.instead.board)


@pytest.mark.parametrize("dialog_time", ["as it ends", "during"])
@pytest.mark.parametrize("pouring", ["tilted", "in place", "swung"])
def test_the_pour_under_a_dialog_is_inferred(pouring, dialog_time):
    look, losing = tight_level()
    habits = {"pouring": pouring, "pour_seconds": 1.2, "dead_end_dialog": True, "dialog_time": dialog_time}
    (lost,) = review_frames(film(game(look, **habits), losing))
    assert (pairs_of(lost.attempt.pours), lost.attempt.lost_at) == (losing, len(losing))
    script = solution(level())
    (won,) = review_frames(film(after(game(**habits), script[:-3]), script[-3:]))
    assert (pairs_of(won.attempt.pours), won.won) == (script[-3:], True)


def test_a_tube_that_is_raised_under_a_dialog_has_received_no_pour():
    board = Board(
        (Tube(4, ("red", "blue")), Tube(4, ("blue", "red", "red", "red")), Tube(4, ("blue", "blue")))
    )
    raised, poured = [(AIR,), ("red",), ("blue",), (AIR,)], [("red",), ("blue",), ("blue",), (AIR,)]
    hidden = ((),) * 4
    assert arriving_pours(board, [tuple(raised), hidden, hidden]) == []
    assert pairs_of(arriving_pours(board, [tuple(poured), hidden, hidden])) == [(3, 1)]


def test_a_case_keeps_its_neighbours_when_an_added_tube_is_numbered_last():
    tubes = Tube(4), Tube(4), Tube(4, covered=True, opens_beside=(4,)), Tube(4)
    board = reordered(Reading(Board(tubes), cells=((),) * 4), [0, 2, 3, 1]).board
    assert [tube.opens_beside for tube in board.tubes] == [(), (3,), (), ()]


def test_one_pour_at_most_is_presumed_while_the_board_is_hidden():
    history = Follower().see(np.asarray(picture(game(), 0)), 0).history
    for pair in solution(level())[:2]:
        history.under_way = [history.position.pour(*pair)]
        history.count_last_pour()
    assert pairs_of(step.pour for step in history.level.steps) == solution(level())[:1]


@pytest.mark.parametrize(("veil", "opacity"), [(0, 0.3), (0, 0.8), (255, 0.6), ((20, 30, 90), 0.5)])
@pytest.mark.parametrize("is_made", [True, False], ids=["made", "not made"])
def test_a_pour_is_seen_through_the_veil_of_a_dialog_that_came_with_it(veil, opacity, is_made):
    *made, last = solution(level())
    before, later = (picture(after(game(), pours), 0) for pours in (made, made + [last] * is_made))
    veiled = ((1 - opacity) * np.asarray(later) + opacity * np.array(veil)).astype(np.uint8)
    tubes = vision.read_picture(before).board.tubes
    for x, y, width, height in (tubes[number - 1].box for number in last[: 1 if is_made else 2]):
        veiled[y : y + height, x - width // 3 : x + width + width // 3] = 240  # a part of the dialog
    (review,) = review_frames(Shown(np.asarray(before) if n < 20 else veiled, n / 10, 0) for n in range(40))
    assert (pairs_of(review.attempt.pours), review.won) == ([last] * is_made, is_made)


@pytest.mark.parametrize("colour", [(250, 43, 133), (30, 30, 30), (240, 240, 240)])
def test_a_flat_advert_on_a_small_board_is_not_taken_for_the_last_pour(colour):
    played = game()
    (a, b, _), tubes = played.board.colours, played.board.tubes
    layers = [(a, a, a), (a,), (b, b, b, b), (), ()]
    played.board = replace(played.board, tubes=tuple(map(Tube.with_layers, tubes, layers)))
    before = np.asarray(picture(played, 0))
    advert = np.full_like(before, colour)
    (review,) = review_frames(Shown(before if n < 20 else advert, n / 10, 0) for n in range(40))
    assert (review.attempt.pours, review.won) == ((), False)


def test_no_count_to_go_is_given_once_a_pour_has_shown_on_a_partly_hidden_board():
    first, second = solution(level())[:2]
    before, later = (np.array(picture(after(game(), pours), 0)) for pours in ([first], [first, second]))
    tubes = vision.read_picture(Image.fromarray(before)).board.tubes
    others = [tube.box for number, tube in enumerate(tubes, 1) if number not in second]
    for x, y, width, height in others[:2]:
        later[y : y + height, x : x + width] = (255, 0, 255)
    (review,) = review_frames(Shown(before if n < 20 else later, n / 10, 0) for n in range(40))
    assert (review.to_go, review.under_way) == (None, pytest.approx(1.9))


@pytest.mark.parametrize(("pouring", "dialog_time"), [("delayed", "as it ends"), ("stepwise", "during")])
def test_a_pour_that_was_never_drawn_is_said_to_be_under_way(pouring, dialog_time):
    look, losing = tight_level()
    played = game(look, pouring=pouring, dead_end_dialog=True, dialog_time=dialog_time)
    (review,) = review_frames(film(played, losing))
    assert pairs_of(review.attempt.pours) == losing[:-1]
    assert "may have been under way" in review.message
    assert (review.to_go, review.spare) == (None, None)


def test_the_tube_that_was_selected_last_tells_a_winning_pour_that_was_never_drawn():
    look, script = level(), solution(level())
    habits = {"pouring": "stepwise", "win_screen": None, "dialog_time": "during"}
    played = after(game(look, next_level(look), **habits), script[:-2])
    won, _ = review_frames(film(played, [*script[-2:], 3]))
    assert (pairs_of(won.attempt.pours), won.won) == (script[-2:], True)


def test_there_is_no_verdict_on_the_level_in_which_the_damage_lies(video):
    def frames():
        *sound, _ = frames_of(video)
        yield from sound
        raise InputError("damaged")

    reviews = []
    with pytest.raises(InputError, match="damaged"):
        reviews.extend(review_frames(frames()))
    assert [review.won for review in reviews] == [True]


def test_a_hidden_level_that_becomes_known_gives_its_walkthrough_and_text_board(tmp_path):
    look = level(hidden=True)
    video = save(
        film(game(look, pouring="instant"), solution(look), rate=8, pause=0.2), tmp_path / "a.mp4", 8
    )
    (line,) = lines("review", video)
    assert files_in(tmp_path) == ["a.mp4", "a.review.learnt.txt", "a.review.walkthrough.png"]
    assert shape(parse_board((tmp_path / "a.review.learnt.txt").read_text())) == shape(look.level)
    assert look.level.after(pairs(line["walkthrough"]["moves"])).is_solved
    assert len(line["walkthrough"]["moves"]) == len(solution(look))
    (solved,) = lines("solve", line["text_board"], "--since", line["walkthrough_image"], "--no-image")
    assert solved["moves"] == line["walkthrough"]["moves"]


def test_frames_are_not_held():
    held = []

    def frames():
        for shown in film(game(), solution(level())[:2]):
            held.append(weakref.ref(shown.rgb))
            assert sum(frame() is not None for frame in held) <= 4
            yield shown

    assert len(list(review_frames(frames()))) == 1


def test_a_recording_with_no_level_and_a_damaged_one_say_so(video, tmp_path):
    screen = np.asarray(menu(1, screen=(360, 640))[0])
    (line,) = lines("review", save([Shown(screen, 0, 0)] * 5, tmp_path / "menu.mp4"))
    assert (line["status"], line["reason"]) == ("unreadable", "no-board")
    (tmp_path / "cut.mp4").write_bytes(video.read_bytes()[:9000])
    result = run("review", tmp_path / "cut.mp4")
    assert (result.exit_code, result.stdout) == (1, "")
    assert "truncated or damaged" in result.stderr


@pytest.mark.parametrize("refusals", [2, 100])
def test_a_guess_gets_a_verdict_only_once_the_reader_is_sure(monkeypatch, refusals):
    read, calls = vision.read_picture, count(1)

    def unsure(picture, *options, **flags):
        reading = read(picture, *options, **flags)
        if next(calls) <= refusals:
            raise UnreadableError("check tube 1", reading)
        return reading

    monkeypatch.setattr(vision, "read_picture", unsure)
    script = solution(level())[:4]
    (review,) = review_frames(film(game(pouring="instant"), script))
    assert pairs_of(review.attempt.pours) == script
    assert (review.doubt, review.spare) == (
        (None, 0) if refusals == 2 else ("the board can be read in more than one way", None)
    )


@pytest.mark.parametrize("fault", ["missed", "imagined", "recoloured", "poured", "shortened", "fixed"])
def test_a_sure_reading_corrects_the_tubes_of_a_guess_or_says_where_it_counts_from(monkeypatch, fault):
    read, played, script = vision.read_picture, game(pouring="instant"), [(1, 4), (2, 5)]

    def wrong_until_both_pours(picture, *options, **flags):
        reading = read(picture, *options, **flags)
        if played.pours == 2:
            return reading
        guess = reordered(reading, {"missed": range(4), "imagined": [0, 1, 2, 3, 4, 4]}.get(fault, range(5)))
        *tubes, last = guess.board.tubes
        if fault == "imagined":
            last = replace(last, box=last.box._replace(y=0))
        if fault == "shortened":
            tubes[3] = replace(tubes[3], capacity=3)
            guess = replace(guess, cells=(*guess.cells[:3], guess.cells[3][:3], guess.cells[4]))
        if fault == "fixed":
            last = replace(last, fixed=True)
        if fault == "recoloured":
            tubes[2] = tubes[2].with_layers(tubes[2].layers[1:] + tubes[2].layers[:1])
        if fault == "poured":  # the misread unit is one that moves
            (*under, top), (bottom, *over) = tubes[0].layers, tubes[1].layers
            tubes[:2] = tubes[0].with_layers((*under, bottom)), tubes[1].with_layers((top, *over))
        raise UnreadableError("check", replace(guess, board=replace(guess.board, tubes=(*tubes, last))))

    monkeypatch.setattr(vision, "read_picture", wrong_until_both_pours)
    (review,) = review_frames(film(played, [*script, 1.5]))
    if fault == "poured":
        assert (review.attempt.pours, review.is_late) == ((), True)
    else:
        assert (pairs_of(review.attempt.pours), review.is_late) == (script, False)
        assert shape(review.first) == shape(level().start)
    assert [(tube.capacity, tube.keys) for tube in review.first.tubes] == [(4, {})] * 5
    assert (len(review.first.tubes), len(review.reading.board.tubes)) == (5, 5)
    assert (review.level.added, review.doubt) == (0, None)


def test_a_board_that_a_later_sure_reading_contradicts_gets_no_review_of_its_own(monkeypatch):
    look = level(tubes=9)
    read, played = vision.read_picture, game(look, pouring="instant")

    def turning_two_tubes_over(picture, *options, **flags):
        reading = read(picture, *options, **flags)
        tubes = [tube.with_layers(tube.layers[::-1]) for tube in reading.board.tubes]
        board = replace(reading.board, tubes=(*tubes[:2], *reading.board.tubes[2:]))
        return reading if played.pours else replace(reading, board=board)

    monkeypatch.setattr(vision, "read_picture", turning_two_tubes_over)
    script = solution(look)[:6]
    (review,) = review_frames(film(played, [*script, 1.5]), time_limit=0.2)
    assert (pairs_of(review.attempt.pours), review.is_late) == (script[2:], True)


@pytest.mark.parametrize(
    "seed",
    [66107, 82018, 88039],
    ids=["a source that looks fuller as it leaves", "a dialog over complete tubes", "a ripple on the target"],
)
def test_a_passing_sight_is_not_taken_for_a_pour(seed):
    played, script, wanted = scripted(seed)
    first, *_ = review_frames(film(played, script), time_limit=0.2)
    assert pairs_of(first.attempt.pours) == wanted


@pytest.mark.parametrize("seed", [86108, 86034], ids=["after a whole run", "before quick runs"])
def test_one_slow_pour_does_not_make_a_game_one_of_single_units(seed):
    played, script, wanted = scripted(seed)
    first, *_ = review_frames(film(played, script), time_limit=0.2)
    assert (pairs_of(first.attempt.pours), first.first.rules) == (wanted, "water")


def test_balls_that_a_program_moves_quickly_still_move_singly():
    played = game(level(balls=True), pouring="instant", selection="unseen")
    pours = [(1, 4), (1, 4), (1, 4), (2, 1), (4, 5), (4, 5), (4, 5)]
    stacked(played)
    (review,) = review_frames(film(played, [1, *pours], rate=20, pause=0.12), time_limit=0.2)
    assert (pairs_of(review.attempt.pours), review.first.rules) == (pours, "balls")


def test_a_review_that_starts_late_says_so_though_some_earlier_frames_showed_no_tubes(monkeypatch):
    played, read = game(pouring="instant"), vision.read_picture

    def refusing_at_first(picture, rules, quick=False):
        reading = read(picture, rules, quick=quick)
        if played.pours < 3:
            nothing = replace(reading, board=Board(()), cells=())
            raise UnreadableError("refused", nothing if played.pours else reading, Reason.COUNTS)
        return reading

    monkeypatch.setattr(vision, "read_picture", refusing_at_first)
    (review,) = review_frames(film(played, [1, *solution(level())[:6]], pause=0.6), time_limit=0.2)
    assert 0 < len(review.attempt.pours) <= 3
    assert "could not be read before" in review.message


@pytest.mark.parametrize(
    ("name", "seed", "last_pours"),
    [
        ("recordings/outlined-squares.gif", 217, [(2, 4), (1, 4), (1, 3)]),
        ("web-recordings/tilting-tubes-undo.mp4", 212, [(2, 4), (3, 2), (3, 4)]),
        ("web-recordings/rainbow-capped-win.mp4", 826, [(8, 7), (8, 2), (5, 8)]),
    ],
    ids=[
        "a target that lights up before the source moves",
        "a pop-up that is misread as a like board",
        "a tube that was first read raised, and next read in motion",
    ],
)
def test_an_excerpt_of_a_real_recording_is_followed(shared, name, seed, last_pours):
    first = next(review_frames(excerpt([*frames_of(shared / name)], Random(seed)), time_limit=0.2))
    assert pairs_of(first.attempt.pours)[-3:] == last_pours


@pytest.mark.parametrize(
    ("name", "pours"),
    [
        ("glossy-balls-win", 13),
        ("rainbow-capped-win", 21),
        ("tilting-tubes-undo", 9),
        ("wavy-flasks-win", 17),
    ],
)
def test_a_real_win_is_reviewed_as_one_and_without_doubt(shared, name, pours):
    """`score_review.py` passes a review that lacks a last pour which the game never drew."""
    first = next(review_frames(frames_of(shared / "web-recordings" / f"{name}.mp4"), time_limit=0.2))
    assert (first.won, len(first.attempt.pours), first.doubt) == (True, pours, None)


@pytest.mark.parametrize("pouring", ["tilted", "swung", "flat"])
def test_a_quick_players_pours_are_listed_in_the_order_of_the_taps(pouring):
    look = level(tubes=9)
    played, script = game(look, overlaps=True, pouring=pouring, pour_seconds=1.4), solution(look)[:10]
    (review,) = review_frames(film(played, script), time_limit=0)
    assert pairs_of(review.attempt.pours) == script


@pytest.mark.parametrize(
    "seed",
    [95229, 96232, 95013, 96039, 95225, 96134],
    ids=[
        "a source that is selected again at once",
        "two pours from one tube that show together",
        "a presumed pour that a detour would excuse",
        "a source that passes over another tube",
        "single units with a still in each move",
        "single units with no still between them",
    ],
)
def test_a_quick_players_pours_are_neither_reordered_nor_merged_nor_added_to(seed, tmp_path):
    played, script, wanted = scripted(seed)
    first, *_ = review_frames(frames_of(save(film(played, script), tmp_path / "a.mp4")), time_limit=0)
    assert pairs_of(first.attempt.pours) == wanted


@pytest.mark.parametrize(("unseen", "inferred"), [(1, []), (3, [2, 3, 4])])
def test_a_review_says_which_pours_were_not_seen_one_by_one(unseen, inferred):
    script = solution(level())[:5]
    played = game(pouring="instant")
    frames = [
        shown
        for shown in film(played, [script[0], 1, *script[1:]])
        if not 1 < played.pours < 1 + unseen and (played.pours != 1 or played.selected is None)
    ]
    (review,) = review_frames(frames, time_limit=0)
    assert (len(review.attempt.pours), review.to_json("a")["inferred"]) == (5, inferred)
    assert ("3 pours from 0:0" in review.message) == bool(inferred)


@pytest.mark.parametrize(("other_rules", "given"), [(False, None), (True, None), (True, Rules.BALLS)])
def test_a_review_says_if_it_inferred_other_rules_than_the_picture_suggests(other_rules, given):
    played = game(pouring="instant", other_rules=other_rules)
    (first, *_) = stacked(played)
    (review,) = review_frames(film(played, [first] * (3 if other_rules else 1), pause=0.8), given, 0)
    assert ("seems to move one unit at a time" in review.message) == (other_rules and not given)


def test_no_pour_follows_the_one_that_wins():
    solved = Board((Tube(2, ("red", "red")), Tube(2), Tube(2, ("blue", "blue"))))
    found = explain([solved], sights_of(solved.after([(1, 2)])), 80)
    assert (pairs_of(found.pours), found.is_possible) == ([(1, 2)], False)


def test_a_review_says_that_it_starts_late_after_two_boards_that_were_guessed_at(tmp_path):
    played, script, wanted = scripted(99168)
    first, *_ = review_frames(frames_of(save(film(played, script), tmp_path / "a.mp4")), time_limit=0)
    assert first.is_late == (pairs_of(first.attempt.pours) != wanted)


def test_a_recording_that_ends_within_a_gradual_pour_keeps_the_rules():
    played = game(pouring="stepwise", pour_seconds=1.2)
    first = stacked(played)[0]
    frames = takewhile(
        lambda shown: not any(shown.time > p.end - 0.3 for p in played.pourings), film(played, [first])
    )
    (review,) = review_frames(frames)
    assert ([pour.units for pour in review.attempt.pours], review.first.rules) == ([3], "water")


def test_overlapping_pours_are_listed_as_they_began_unless_one_needs_the_other():
    first, into_the_same, onward = Pour(1, 3, "red", 1), Pour(2, 3, "red", 1), Pour(3, 4, "red", 2)
    ended = [(into_the_same, 2), (first, 1), (onward, 0)]
    assert [pour for pour, _ in _in_order_of_starting(ended)] == [first, into_the_same, onward]


def test_the_pour_that_opens_a_curtain_is_not_blamed_if_the_recording_ends_there():
    tubes = [Tube(3, ("red", "red")), Tube(3, ("blue", "red")), Tube(3, covered=True, opens_with="red")]
    seen = positions_along(Board(tubes), [Board(tubes).pour(2, 1)])
    assert seen[-1].opened == (3,)
    assert first_lost(seen, 10) is None


def test_a_layer_that_only_a_doubted_picture_showed_gives_no_verdict(monkeypatch):
    look, source = level_with_unseen_colour()
    read, played = vision.read_picture, game(look, pouring="instant")

    def unsure_after_the_pour(picture, *options, **flags):
        if played.pours:
            raise UnreadableError("check tube 1", look.draw(played.shown()).reading)
        return read(picture, *options, **flags)

    monkeypatch.setattr(vision, "read_picture", unsure_after_the_pour)
    (review,) = review_frames(film(played, [(source, 9)]))
    assert pairs_of(review.attempt.pours) == [(source, 9)]
    assert "no verdict" in review.message


def test_a_level_with_a_doubted_empty_tube_is_followed_with_no_verdict(monkeypatch):
    read = vision.read_picture

    def doubting(picture, *options, **flags):
        reading = read(picture, *options, **flags)
        raise UnreadableError("is it a tube?", replace(reading, suspects=(reading.board.tubes[4].box,)))

    monkeypatch.setattr(vision, "read_picture", doubting)
    script = solution(level())[:4]
    (review,) = review_frames(film(game(pouring="instant"), script, pause=0.2))
    assert (pairs_of(review.attempt.pours), review.spare) == (script, None)
    assert "no verdict" in review.message
