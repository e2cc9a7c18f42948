"""What the game shows at one moment."""

from dataclasses import replace
from functools import lru_cache
from math import sin
from random import Random
from typing import TypeAlias

from PIL import Image, ImageChops, ImageDraw, ImageEnhance, ImageOps

from tools.generator import PLAIN, menu
from tools.generator.game import Game
from tools.standin.game import (
    BUTTON_RADIUS,
    EFFECT_SECONDS,
    RESTART_AT,
    PlayableGame,
    Pouring,
    playable_level,
)
from tools.standin.habits import Habits
from watersort.puzzle.board import Board, Rules, Tube

Picture: TypeAlias = Image.Image
Point: TypeAlias = tuple[float, float]

LIFT_SECONDS = 0.12
TILT = 75
TRAVEL = 0.25
"""The share of a pour in which the tube goes to its target, and in which it comes back."""
FLAKES = 40
CONFETTI = 50
DIMMED_OPACITY = 0.35


def picture(game: PlayableGame, now: float) -> Picture:
    """The screen. Equal moments give the same object, which must not be changed."""
    cover, habits, board, selected = game.cover_at(now), game.habits, game.shown(), game.selected
    game.cover_was_shown = bool(cover)
    frozen = habits.pouring == "frozen"
    pourings = tuple((p, 0.5 if frozen else (now - p.start) / (p.end - p.start)) for p in game.pourings)
    lift = 0.0 if selected is None else min((now - game.selected_at) / LIFT_SECONDS, 1)
    if lift == 1 and habits.selection == "bobbing":
        lift += 0.3 * sin(7 * (now - game.selected_at))
    if pourings and habits.pouring == "delayed":
        board, selected, lift, pourings = game.pourings[0].before, game.pourings[0].source, 1, ()
    hovered, snow_time = game.pointed_at if habits.hover else None, habits.snow and now
    screen = _picture(game.look, habits, board, selected, hovered, lift, pourings, cover, snow_time)
    for kind, index, start in game.effects:
        if start <= now and not cover:
            screen = _with_effect(screen, game, kind, index, (now - start) / EFFECT_SECONDS[kind])
    return screen


def _with_effect(screen: Picture, game: PlayableGame, kind: str, index: int | None, share: float) -> Picture:
    if kind == "fading":
        return Image.blend(game.look.backdrop, screen, share)
    if kind == "sliding":
        return ImageChops.offset(screen, 0, round(0.3 * screen.height * (1 - share) ** 2))
    assert index is not None
    screen, rng = screen.copy(), Random(index)
    draw = ImageDraw.Draw(screen, "RGBA")
    (x, y), width = game.middle_of(index), game.look.layout(game.board)[0]
    if kind == "ripple":
        draw.circle((x, y), 0.6 * width, (255, 255, 255, 130))
    for _ in range(CONFETTI * (kind == "confetti")):
        across, up = rng.uniform(-3, 3) * share, rng.uniform(2, 9) * share - 7 * share**2
        colour = rng.choice([*game.look.liquids.colours.values()])
        draw.regular_polygon((x + across * width, y - up * width, 0.14 * width), 4, 400 * across, colour)
    return screen


@lru_cache(maxsize=2)
def _picture(
    look: Game,
    habits: Habits,
    board: Board,
    selected: int | None,
    hovered: int | None,
    lift: float,
    pourings: tuple[tuple[Pouring, float], ...],
    cover: str | None,
    snow_time: float,
) -> Picture:
    if cover in ("advert", "board advert"):
        return _advert(cover, look.backdrop.size)
    screen = look.backdrop.copy()
    ImageDraw.Draw(screen).circle(RESTART_AT, BUTTON_RADIUS, "#3c78d8", "white", 3)
    if look.traits.slot:
        look.put_slot(screen, board)
    if habits.snow:
        _let_snow(screen, snow_time)
    tubes = list(board.tubes)
    for pouring, _ in reversed(pourings):  # a curtain opens, and a tube fills, only as the pour goes on
        for index, tube in enumerate(pouring.before.tubes):
            if tube.covered:
                tubes[index] = tube
    resting = replace(board, tubes=tuple(tubes))
    busy = {selected, *(index for pouring, _ in pourings for index in (pouring.source, pouring.target))}
    for index in set(range(len(tubes))) - busy:
        sprite, (x, y) = _sprite(look, resting, index)
        y -= (index == hovered) * habits.hover * look.layout(board)[0]
        is_dimmed = habits.dims_complete and tubes[index].is_complete and not look.traits.ticks
        _paste(screen, _dimmed_and_ticked(sprite) if is_dimmed else sprite, (x, y))
    for pouring, share in pourings:
        if look.level.rules is Rules.BALLS:
            moment = _one_ball(board, pouring, share) if habits.pouring == "stepwise" else None
            _throw_balls(screen, look, *(moment or (board, pouring, share)))
        else:
            _pour_liquid(screen, look, habits, board, pouring, share)
    if selected is not None:
        _show_selected(screen, look, habits, board, selected, lift)
    return with_pop_up(screen, cover) if cover else screen


def _dimmed_and_ticked(sprite: Picture) -> Picture:
    dimmed = sprite.copy()
    dimmed.putalpha(sprite.getchannel("A").point(lambda alpha: DIMMED_OPACITY * alpha))
    x, y, side = sprite.width / 2, sprite.height / 2, sprite.width / 8
    ImageDraw.Draw(dimmed).line([(x - side, y), (x, y + side), (x + side, y - side)], "white", 2)
    return dimmed


def _let_snow(screen: Picture, time: float) -> None:
    draw, rng = ImageDraw.Draw(screen), Random(0)
    for _ in range(FLAKES):
        x, y = rng.random(), (rng.random() + time * rng.uniform(0.03, 0.1)) % 1
        draw.circle(
            (x * screen.width, y * screen.height), screen.width * rng.uniform(0.002, 0.006), "#dde6f5"
        )


def _show_selected(
    screen: Picture, look: Game, habits: Habits, board: Board, index: int, lift: float
) -> None:
    (sprite, (x, y)), width = _sprite(look, board, index), look.layout(board)[0]
    match habits.selection:
        case "raised" | "bobbing" if look.level.rules is Rules.BALLS:
            _paste(screen, *_sprite(look, _without_top(board, index), index))
            sprite, start, above = _ball(look, board, index)
            x, y = _between(start, above, lift)
        case "raised" | "bobbing":
            y -= lift * habits.lift * width
        case "glowing":
            sprite = sprite.copy()
            look.glass.put_glow(sprite, look.vessel(board, index))
        case "tinted":
            sprite = Image.alpha_composite(sprite, Image.new("RGBA", sprite.size, (60, 170, 230, 100)))
        case "enlarged":
            larger = ImageOps.scale(sprite, 1 + 0.1 * lift)
            x, y = x - (larger.width - sprite.width) / 2, y - (larger.height - sprite.height) / 2
            sprite = larger
        case "marked":
            above = x + sprite.width / 2, y + look.vessel(board, index).glass.y - 0.4 * width
            ImageDraw.Draw(screen).regular_polygon((above, 0.25 * width), 3, 180, "#ffd23c", "black")
    _paste(screen, sprite, (x, y))


def _pour_liquid(
    screen: Picture, look: Game, habits: Habits, board: Board, pouring: Pouring, share: float
) -> None:
    flowed = min(max((share - TRAVEL) / (1 - 2 * TRAVEL), 0), 1)
    if habits.pouring == "flat":
        flowed = share > 1 - TRAVEL
    if habits.pouring == "swung":
        flowed = 0
    if habits.pouring == "stepwise":
        units = len(board.tubes[pouring.target].layers) - len(pouring.before.tubes[pouring.target].layers)
        flowed = int(share * units) / units
    away = min(share / TRAVEL, (1 - share) / TRAVEL, 1)
    width, at = look.layout(board)[0], _corner(look, board, pouring.target)
    filled = _part_poured(look, pouring.before, board, pouring.target, flowed)
    _paste(screen, filled, at)
    sprite = _part_poured(look, board, pouring.before, pouring.source, 1 - flowed)
    x, y = _corner(look, board, pouring.source)
    if habits.pouring in ("in place", "stepwise"):
        return _paste(screen, sprite, (x, y))
    side = 1 if at[0] > screen.width / 2 else -1
    mouth = at[0] + filled.width / 2, at[1] - 0.2 * width
    home = x + sprite.width / 2, y + sprite.height / 2 - habits.lift * width * (share < 0.5)
    middle = _between(home, (mouth[0] - side * sprite.height * 0.45, mouth[1] - 0.3 * width), away)
    tilt = TILT
    if habits.pouring == "flat":
        middle, tilt = (
            _between(home, (mouth[0] - side * sprite.height * 0.45, mouth[1] - 0.5 * width), away),
            90,
        )
    if 0 < flowed < 1:
        colour = look.liquids.colours[board.tubes[pouring.target].layers[-1]]
        ImageDraw.Draw(screen).line(
            [mouth, (mouth[0], at[1] + 0.8 * filled.height)], colour, max(width // 10, 2)
        )
    tilted = sprite.rotate(-side * tilt * away, Image.Resampling.BILINEAR, expand=True)
    _paste(screen, tilted, (middle[0] - tilted.width / 2, middle[1] - tilted.height / 2))


def _part_poured(look: Game, lower: Board, higher: Board, index: int, share: float) -> Picture:
    """A tube whose surface is this share of the way up, from where it is in one position to the other."""
    cells = look.vessel(lower, index).cells
    surfaces = [cells[0].y + cells[0].height, *(cell.y for cell in cells)]
    low, high = (surfaces[len(board.tubes[index].layers)] for board in (lower, higher))
    empty, full = (_sprite(look, board, index)[0] for board in (lower, higher))
    if share in (0, 1):
        return full if share else empty
    sprite, surface = empty.copy(), round(low + (high - low) * share)
    sprite.paste(full.crop((0, surface, full.width, full.height)), (0, surface))
    return sprite


def _throw_balls(screen: Picture, look: Game, board: Board, pouring: Pouring, share: float) -> None:
    """A run flies as one column."""
    _paste(screen, *_sprite(look, board, pouring.source))
    _paste(screen, *_sprite(look, pouring.before, pouring.target))
    ball, _, start = _ball(look, pouring.before, pouring.source)
    units = len(board.tubes[pouring.target].layers) - len(pouring.before.tubes[pouring.target].layers)
    _, end, above = _ball(look, _without_top(board, pouring.target, units - 1), pouring.target)
    x, y = _between(start, above, share * 2) if share < 0.5 else _between(above, end, share * 2 - 1)
    for below in range(units):
        _paste(screen, ball, (x, y - below * ball.height))


def _one_ball(board: Board, pouring: Pouring, share: float) -> tuple[Board, Pouring, float]:
    """A moment of a run whose balls fly one after another, as a moment of one ball's own move."""
    units = len(board.tubes[pouring.target].layers) - len(pouring.before.tubes[pouring.target].layers)
    landed, share = divmod(share * units, 1)

    def after_moving(balls: int) -> Board:
        tubes = list(_without_top(board, pouring.target, units - balls).tubes)
        tubes[pouring.source] = _without_top(pouring.before, pouring.source, balls).tubes[pouring.source]
        return replace(board, tubes=tuple(tubes))

    return after_moving(int(landed) + 1), replace(pouring, before=after_moving(int(landed))), share


def _ball(look: Game, board: Board, index: int) -> tuple[Picture, Point, Point]:
    """A tube's top ball, where it lies, and where it hovers."""
    (sprite, (x, y)), vessel = _sprite(look, board, index), look.vessel(board, index)
    cell = vessel.cells[len(board.tubes[index].layers) - 1]
    ball = sprite.crop((cell.x, cell.y, cell.x + cell.width, cell.y + cell.height))
    mask = Image.new("L", ball.size)
    ImageDraw.Draw(mask).ellipse((0, 0, *ball.size), 255)
    ball.putalpha(mask)
    return ball, (x + cell.x, y + cell.y), (x + cell.x, y + vessel.glass.y - 1.1 * cell.height)


def _without_top(board: Board, index: int, units: int = 1) -> Board:
    tubes = list(board.tubes)
    tubes[index] = tubes[index].with_layers(tubes[index].layers[: len(tubes[index].layers) - units])
    return replace(board, tubes=tuple(tubes))


def with_pop_up(screen: Picture, cover: str) -> Picture:
    """A "dialog" dims the board, a "panel" does not, and a "toast" is a narrow band across it."""
    width, height = screen.size
    screen = ImageEnhance.Brightness(screen).enhance(0.45) if cover == "dialog" else screen
    draw, half = ImageDraw.Draw(screen), 0.06 if cover == "toast" else 0.17
    draw.rounded_rectangle(
        (0.12 * width, (0.5 - half) * height, 0.88 * width, (0.5 + half) * height), 16, "#f4ead2"
    )
    if cover != "toast":
        draw.rounded_rectangle((0.3 * width, 0.56 * height, 0.7 * width, 0.63 * height), 10, "#38b449")
    draw.text((width / 2, 0.49 * height), "Free coins!", "#402a10", anchor="mm", font_size=width // 10)
    return screen


@lru_cache(maxsize=4)
def advert_game(size: tuple[int, int]) -> Game:
    return playable_level(1, **(PLAIN | {"screen": size, "tubes": 4}))


@lru_cache(maxsize=4)
def _advert(kind: str, size: tuple[int, int]) -> Picture:
    return (
        menu(1, screen=size)[0]
        if kind == "advert"
        else advert_game(size).draw(advert_game(size).start).picture
    )


def _sprite(look: Game, board: Board, index: int) -> tuple[Picture, Point]:
    return _painted(look, tuple(tube.capacity for tube in board.tubes), index, board.tubes[index])


@lru_cache(maxsize=256)
def _painted(look: Game, capacities: tuple[int, ...], index: int, tube: Tube) -> tuple[Picture, Point]:
    tubes = (tube if at == index else Tube(capacity) for at, capacity in enumerate(capacities))
    return look.sprite(Board(tuple(tubes)), index)


def _corner(look: Game, board: Board, index: int) -> Point:
    return _sprite(look, board, index)[1]


def _between(start: Point, end: Point, share: float) -> Point:
    return start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share


def _paste(screen: Picture, sprite: Picture, at: Point) -> None:
    screen.paste(sprite, (round(at[0]), round(at[1])), sprite)
