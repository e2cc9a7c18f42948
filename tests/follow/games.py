"""Small stand-in games that are quick to draw, and ways to play them."""

from dataclasses import replace
from functools import cache

from tools.generator import PLAIN
from tools.standin import Habits, PlayableGame, playable_level
from watersort import Tube
from watersort.puzzle.replay import pairs_of
from watersort.solver import is_solvable, solve

SMALL = PLAIN | {"tubes": 5, "vessel": "tube", "shading": "flat", "background": "flat", "screen": (360, 640)}
SMALL |= {"buttons": False, "corks": False}
QUICK = {"pour_seconds": 0.5, "win_seconds": 1}


@cache
def level(seed=1, **traits):
    return playable_level(seed, **(SMALL | traits))


def game(*levels, **habits):
    return PlayableGame(levels or [level()], Habits(**(QUICK | habits)), seed=1)


def solution(look):
    return pairs_of(solve(look.level).pours)


@cache
def tight_level():
    """A level with one spare tube, and the fewest pours that lose it: more than one."""
    for seed in range(100):
        look = level(seed, spare=1)
        routes = [((), look.level)]
        for pours, board in routes:
            if not is_solvable(board) and len(pours) > 1:
                return look, pairs_of(pours)
            if len(pours) < 3 and is_solvable(board):
                routes += [((*pours, pour), board.after([pour])) for pour in board.legal_pours()]
    raise AssertionError("no such level")


def level_with_unseen_colour():
    """A hidden level of nine tubes, and a tube whose first pour uncovers a colour that no other shows."""
    return next(
        (look, number)
        for look in (level(seed, hidden=True, tubes=9) for seed in range(20))
        for number, tube in enumerate(look.level.tubes, 1)
        if tube.run == 1 and all(tube.layers[-2] not in each.layers for each in look.start.tubes)
    )


def stacked(played):
    """Put three units of one colour on top of tube 1, and give pours that move them twice."""
    (a, b, c), tubes = played.board.colours, played.board.tubes
    layers = [(b, a, a, a), (c, b, c, b), (a, c, b, c), (), ()]
    played.board = replace(played.board, tubes=tuple(map(Tube.with_layers, tubes, layers)))
    return [(1, 4), (2, 1), (4, 5)]


def after(played, pours):
    """The game, with these pours made before anyone looks."""
    habits, played.habits = played.habits, replace(played.habits, pouring="instant", dead_end_dialog=False)
    for number in (number for pair in pours for number in pair):
        played.touch(number - 1, 0)
    played.habits = habits
    return played


def shape(board):
    """The layers, whatever the colours are called."""
    names = {"?": "?"}
    return [[names.setdefault(layer, len(names)) for layer in tube.layers] for tube in board.tubes]


def undo(game, now):
    game.undo()


def restart(game, now):
    game.restart()


def add_tube(game, now):
    game.add_tube()


def pop_up(kind, seconds=1.5):
    return lambda game, now: game.pop_up(kind, now, seconds)
