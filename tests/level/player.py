"""A careless player in a true game, who checks all that the level says. One seed is one whole session."""

import json
from dataclasses import replace
from math import dist
from random import Random

from tests.solver.boards import levels
from tests.solver.hidden.game import CARRIES, JOINS, SINGLY, Game
from watersort import HIDDEN, InputError, Rules, Tube
from watersort.formats.names import from_hex
from watersort.level import Level, Next
from watersort.level.stored import level_from_text, level_to_text
from watersort.puzzle.notes import Code
from watersort.puzzle.replay import pairs_of
from watersort.solver import is_solvable
from watersort.solver.hidden.cells import contents, untouched

MAX_STRAYS = 6


def dealt(random):
    """A level with hidden layers, covers, both or neither, in any kind of game."""
    rules = random.choice([Rules.WATER] * 6 + [Rules.BALLS, Rules.DRAIN])
    obstacle = random.choice([None, None, None, "curtain", "plaster"])
    level = next(
        levels(random.randint(4, 7), random.randrange(10_000), curtains=obstacle == "curtain", rules=rules)
    )
    if obstacle == "plaster":
        first, second, third, *others = level.tubes
        level = replace(
            level, tubes=(replace(first, fixed=True), replace(second, opens_beside=(1, 3)), third, *others)
        )
    has_hidden = rules is not Rules.DRAIN and random.random() < 0.8
    return Game(level, random.choice([JOINS, JOINS, SINGLY, CARRIES]), None if has_hidden else set())


class Player:
    def __init__(self, seed):
        self.random = Random(seed)
        self.game = dealt(self.random)
        self.level = Level.start(self.game.photograph(boxes=True))
        self.in_step = True
        """Whether the level has been told where the player is."""
        self.has_lied = False
        self.seen = set()
        """The cells of the deal that a screenshot has shown."""
        self.actions = []

    def play(self, turns):
        actions = {self.follow: 10, self.stray: 3, self.undo: 1, self.restart: 1, self.look: 2}
        actions |= {self.reopen: 2, self.correct: 1, self.add_tube: 0.3}
        for action in self.random.choices(list(actions), list(actions.values()), k=turns):
            self.actions.append(action.__name__)
            action()
            self.check()
        return self

    def check(self):
        first, truth = self.true_names(self.level.first), contents(self.game.level)
        assert all(first.get(cell) == truth[cell] for cell in self.seen), "a layer that was seen is forgotten"
        if self.in_step and not self.is_misled:
            assert self.is_true(self.level._state.position, self.game.board)

    @property
    def is_misled(self):
        """A wrong answer stays wrong until a picture or the player overrules it."""
        self.has_lied = self.has_lied and not (self.in_step and self.is_right)
        return self.has_lied

    @property
    def is_right(self):
        state = self.level._state
        return self.is_true(state.deal(), self.game.level) and self.is_true(state.position, self.game.board)

    def is_true(self, board, truth):
        believed = self.true_names(board)
        true = {
            cell: colour for cell, colour in contents(truth).items() if not board.tubes[cell.tube - 1].covered
        }
        return believed.keys() == true.keys() and all(believed[cell] in (HIDDEN, true[cell]) for cell in true)

    def true_names(self, board):
        return {cell: self.true_name(name) for cell, name in contents(board).items()}

    def true_name(self, name):
        looks = self.game.level.colours
        if name == HIDDEN or name not in self.level._state.pictured:
            return name
        return min(
            looks,
            key=lambda true: dist(from_hex(looks[true][1:]), from_hex(self.level.first.colours[name][1:])),
        )

    def level_name(self, true):
        """What the player calls a colour: the level's name for it, once it has one."""
        pictured = (name for name in sorted(self.level._state.pictured) if self.true_name(name) == true)
        return next(pictured, true)

    def look(self):
        shot = self.game.photograph(boxes=True)
        self.level, self.in_step = self.level.see(shot), True
        shown = {cell: name for cell, name in contents(self.game.view()).items() if name != HIDDEN}
        believed = self.true_names(self.level.board)
        assert all(believed[cell] == name for cell, name in shown.items())
        assert not self.level._state.redeals
        if shot.rules is not Rules.DRAIN:
            in_sight = (
                cell
                for cell in untouched(shot)
                if cell in shown and not self.level.dealt.tubes[cell.tube - 1].covered
            )
            self.seen.update(in_sight)

    def follow(self):
        if not self.in_step:
            self.look()
        advice, is_misled = self.level.advise(), self.is_misled
        self.level = advice.guide
        if advice.next is Next.RESTART:
            return self.go_back(advice)
        if advice.next not in (Next.ANSWER, Next.DONE) or advice.plan.assumes:
            return self.restart()
        pours = advice.plan.pours
        count = self.random.choice([len(pours), len(pours), self.random.randint(0, len(pours))])
        try:
            carried = self.game.follow(replace(advice.plan, pours=pours[:count]))
        except (AssertionError, ValueError) as error:
            in_doubt = [note.tube for note in advice.plan.notes if note.code is Code.MAY_BE_COMPLETE]
            was_warned = any(
                self.game.board.tubes[tube - 1].is_complete and str(error).startswith(f"tube {tube} cannot")
                for tube in in_doubt
            )
            assert is_misled or was_warned, "an illegal pour was advised from a confirmed position"
            return self.look()
        if is_misled and self.random.random() < 0.5:
            return self.look()
        if self.random.random() < 0.4:
            return self.look()
        self.level = self.level.at(advice.done + count)
        if advice.question and count == len(pours):
            try:
                self.answer(carried)
            except InputError:
                assert is_misled, "a true answer was refused"
                self.look()
        return None

    def answer(self, carried):
        self.level = self.level.carried(carried) if carried else self.level
        if not (question := self.level.question):
            return
        if question.kind == "contents":
            layers = self.game.view().tubes[question.tube - 1].layers
            self.level = self.level.opened(
                [name if name == HIDDEN else self.level_name(name) for name in layers]
            )
            return
        if not self.game.tubes[question.tube - 1]:
            raise InputError("the tube is empty")
        true, units = self.game.top(question.tube)
        due = self.level_name(true)
        others = [name for name in question.colours if name != due]
        if not (others and self.random.random() < 0.15):
            self.level = self.level.answer(due, units)
            return
        self.level = self.level.answer(self.random.choice(others))
        if self.random.random() < 0.5:
            self.level = self.level.amend(len(self.level.answers), due, units, carried=carried)
            self.has_lied |= not self.is_right and self.game.kind != JOINS
        else:
            self.has_lied = True

    def go_back(self, advice):
        """Undo as advised, until the game looks like the position shown."""
        game, is_misled = self.game, self.is_misled
        if not advice.back_to or is_misled:
            return self.restart()
        undone = 0
        while game.before and not self.looks_like(advice.back_to):
            assert undone >= advice.undo or not is_solvable(game.board), "fewer pours would have done"
            game.undo()
            undone += 1
        if not self.looks_like(advice.back_to):
            return self.look()
        self.level = self.level.went_back(advice.back_to)
        return None

    def looks_like(self, board):
        shown, believed = contents(self.game.view()), self.true_names(board)
        believed = {cell: name for cell, name in believed.items() if self.game.board.is_open(cell.tube)}
        return shown.keys() == believed.keys() and all(
            shown[c] == HIDDEN or believed[c] in (HIDDEN, shown[c]) for c in shown
        )

    def stray(self):
        for _ in range(self.random.randint(1, MAX_STRAYS)):
            if pours := self.game.board.legal_pours():
                self.game.pour(*self.random.choice(pairs_of(pours)))
                self.in_step = False

    def undo(self):
        self.game.undo(min(self.random.randint(1, 4), len(self.game.before)))
        self.in_step = False

    def restart(self):
        self.game.restart()
        self.in_step = self.random.random() < 0.6
        if self.in_step:
            self.level = self.level.restart(same=True)

    def add_tube(self):
        game = self.game
        if self.level.added or len(game.tubes) > len(self.level.first.tubes):
            return
        game.level = replace(game.level, tubes=(*game.level.tubes, Tube(4)))
        for tubes in (game.tubes, *game.before):
            tubes.append([])
        if self.random.random() < 0.5:
            self.level = self.level.add_tube()
        else:
            self.look()

    def correct(self):
        """The editor is used to change how a colour looks, and nothing else."""
        first = self.level.first
        if any(tube.layers[-1:] == (HIDDEN,) for tube in first.tubes):
            return
        name, look = next(iter(first.colours.items()))
        edited = replace(first, colours={**first.colours, name: f"#{int(look[1:], 16) ^ 1:06x}"})
        self.level = self.level.corrected(edited)

    def reopen(self):
        before = self.level
        if self.random.random() < 0.5:
            self.level = Level.from_json(json.loads(json.dumps(before.to_json())))
        else:
            self.level = level_from_text(level_to_text(before))
        assert self.level == before
