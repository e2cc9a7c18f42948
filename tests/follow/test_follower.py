"""Films of the stand-in game, followed frame by frame."""

from dataclasses import replace

import pytest

from tests.follow.games import add_tube, game, level, pop_up, restart, shape, solution, undo
from tools.standin.films import film
from tools.standin.habits import POP_UPS
from watersort import Rules, solve
from watersort.follow.follower import Follower, State
from watersort.puzzle.replay import pairs_of


def follow(played, script, **options):
    follower = Follower()
    views = [follower.see(rgb, time) for rgb, time, _ in film(played, script, **options)]
    return follower, views


def pours(followed):
    return pairs_of(step.pour for step in followed.steps)


@pytest.mark.parametrize(
    ("selection", "pouring"),
    [("raised", "tilted"), ("glowing", "in place"), ("enlarged", "frozen"), ("unseen", "instant")],
)
def test_each_pour_is_seen_once(selection, pouring):
    script = solution(level())[:4]
    follower, views = follow(game(selection=selection, pouring=pouring), script)
    assert pours(views[-1].level) == script
    assert {view.level for view in views} == {views[0].level}
    assert follower.reads == 1 or pouring == "frozen"


def test_balls_are_followed_through_falling_snow():
    look = level(balls=True)
    script = solution(look)[:4]
    assert pours(follow(game(look, snow=True), script)[1][-1].level) == script


def test_pours_that_overlap_are_followed():
    look = level(tubes=7)
    played, script = game(look, overlaps=True, pour_seconds=1.5), solution(look)[:6]
    follower, at_once = Follower(), 0
    for rgb, time, _ in film(played, script, pause=0.15):
        followed, at_once = follower.see(rgb, time).level, max(at_once, len(played.pourings))
    assert at_once > 1
    assert sorted(pours(followed)) == sorted(script)
    assert shape(followed.position) == shape(played.board)


def test_an_undone_pour_is_taken_back():
    first, second, *_ = solution(level())
    followed = follow(game(), [first, second, undo])[1][-1].level
    assert (pours(followed), followed.undone) == ([first], 1)


def test_a_restart_keeps_what_was_uncovered():
    look = level(hidden=True)
    played = game(look)
    views = follow(played, [*solution(look)[:3], restart])[1]
    followed = views[-1].level
    assert (followed, followed.steps, len(followed.abandoned)) == (views[0].level, [], 1)
    known = followed.known(followed.position)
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
    assert views[-1].level is views[0].level
    assert pours(views[-1].level) == [first, (first[0], 6)]


@pytest.mark.parametrize("kind", POP_UPS)
def test_the_level_goes_on_after_a_pop_up(kind):
    first, second, *_ = solution(level())
    views = follow(game(), [first, pop_up(kind), second])[1]
    assert views[-1].level is views[0].level
    assert pours(views[-1].level) == [first, second]
    assert any(view.state is State.LOST or view.level is not views[0].level for view in views)


def test_the_next_level_is_another():
    played = game(level(), level(2), pouring="instant")
    views = follow(played, [*solution(level()), 2, solution(level(2))[0]], pause=0.2)[1]
    assert views[0].level.is_won
    assert shape(views[-1].level.first) == shape(level(2).start)
    assert pours(views[-1].level) == solution(level(2))[:1]


@pytest.mark.parametrize(
    "shuffled",
    [lambda tubes: [tube.with_layers(tube.layers[::-1]) for tube in tubes], lambda tubes: tubes[::-1]],
    ids=["one tube", "every tube"],
)
def test_a_change_that_no_pours_explain_is_read_afresh(shuffled):
    def shuffle(played, now):
        played.board = replace(played.board, tubes=shuffled(played.board.tubes))

    played = game()
    followed = follow(played, [*solution(level())[:2], shuffle, 1.5])[1][-1].level
    assert followed.steps[-1].pour is None
    assert shape(followed.position) == shape(played.board)


def test_drain_rules_are_learnt_from_the_first_pour():
    played = game(pouring="instant")
    played.board = replace(played.board, rules=Rules.DRAIN)
    script = pairs_of(solve(played.board).pours)[:4]
    followed = follow(played, script)[1][-1].level
    assert (followed.position.rules, pours(followed)) == (Rules.DRAIN, script)
