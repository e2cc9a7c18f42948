"""`play` on the stand-in game: on a simulated clock, and as a command behind a stand-in `adb`."""

import signal
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from tests.commands import run, started, wait_for
from tests.follow.games import after, game, level, solution, tight_level
from tests.samples import saved
from tools.benchmarks.play import game_for
from tools.benchmarks.play import play as play_benchmark
from tools.standin import next_level
from tools.standin.game import RESTART_AT
from tools.standin.habits import POP_UPS
from tools.standin.phone import SimulatedPhone
from tools.standin.screen import picture
from tools.standin.server import SERIAL, GameServer
from watersort import Box, Cell, Tube, UnreadableError, parse_board, vision
from watersort.follow.autoplay import Autoplay, NotWonError, PlayError
from watersort.follow.coach import tip_for
from watersort.follow.follower import Follower
from watersort.follow.frame import Frame
from watersort.follow.lookout import Lookout
from watersort.follow.motion import Stillness
from watersort.follow.taps import Turn, tap_point
from watersort.follow.tracker import FrameState
from watersort.level.deductions import may_finish, with_complete_tube
from watersort.vision.cells import objects

pytestmark = pytest.mark.slow


def play(played, levels=1, meanwhile=None, screenshot_seconds=0.4, **options):
    """The lines that it says. It must win just these levels, and tap nothing else."""
    said = []
    player = Autoplay(SimulatedPhone(played, screenshot_seconds, meanwhile), said.append, **options)
    for _ in range(levels):
        player.play_level()
    assert (played.wins, played.stray_taps) == (levels, [])
    assert max(number for number, _ in played.taps) == levels - 1
    return said


def test_a_slow_pour_in_moving_scenery_is_not_reported_as_a_lost_board():
    said = play(nearly_won(pour_seconds=2.5, snow=True))
    assert [line for line in said if "waiting" in line] == []


@pytest.mark.parametrize(("habits", "seconds"), [({"snow": True}, 0.4), ({"pouring": "instant"}, 1.4)])
def test_a_slow_pour_or_phone_is_not_reported_as_a_lost_board(habits, seconds):
    played = nearly_won(next_level(level()), win_screen=None, pour_seconds=2.5, **habits)
    said = play(played, screenshot_seconds=seconds)
    assert [line for line in said if "waiting" in line] == []


def nearly_won(*later, **habits):
    return after(game(level(), *later, **habits), solution(level())[:-3])


@pytest.mark.parametrize(
    ("traits", "habits"),
    [
        ({}, {"selection": "raised", "dialog_time": "during"}),
        ({}, {"hover": 0.2, "pouring": "swung"}),
        ({}, {"selection": "unseen", "pouring": "frozen", "reselects": True}),
        ({"balls": True}, {"win_screen": "advert", "other_rules": True}),
        ({"hidden": True}, {"selection": "marked", "reveals": "singly", "pouring": "delayed"}),
        ({"hidden": True}, {"selection": "glowing", "reveals": "carries"}),
        ({"tubes": 6, "curtains": 1}, {"dims_complete": True}),
        ({}, {"other_rules": True, "selection": "tinted", "pouring": "in place"}),
    ],
    ids=str,
)
def test_it_wins_though_taps_are_dropped(traits, habits):
    played = game(level(**traits), dropped_taps=0.25, **habits)
    play(played, restart_at=RESTART_AT)
    assert len(played.taps) > 2 * played.pours


@pytest.mark.parametrize("dropped", [2, 4, 6])
def test_a_pointer_that_raises_its_tube_cannot_keep_the_taps_out_of_step(dropped):
    def drop_one(played, now):
        played.habits = replace(played.habits, dropped_taps=len(played.taps) == dropped)

    play(game(selection="unseen", hover=0.1, pouring="instant"), meanwhile=drop_one)


def test_a_ripple_where_it_taps_is_not_taken_for_a_selection():
    games = [game(selection="unseen", ripples=ripples, dropped_taps=0.2) for ripples in (False, True)]
    for played in games:
        play(played, screenshot_seconds=0.1)
    assert len(games[0].taps) == len(games[1].taps)


def test_a_tube_that_was_read_as_raised_is_tapped_only_before_the_first_pour():
    look = FrameState(None, Stillness(1, 1, None), raised=2)
    assert [Turn(None, look, learnt, 0).next_tap(0, 1, look) for learnt in (None, False, True)] == [2, 0, 0]


def test_once_a_tube_is_put_down_no_other_seems_selected():
    rest = Follower().see(np.asarray(picture(game(), 0)), 0).look
    turn = Turn(None, rest, True, 0)
    assert [turn.next_tap(0, 1, look) for look in (rest, replace(rest, odd=1), rest)] == [0, 1, 0]


def test_it_finds_out_that_a_tube_was_selected_in_the_picture_that_it_compares_with():
    def drop_three(played, now):
        played.habits = replace(played.habits, dropped_taps=played.pours == 1 and 3 <= len(played.taps) < 6)

    said = play(game(selection="glowing", pouring="instant", reselects=True), meanwhile=drop_three)
    assert not any("afresh" in line for line in said)


def test_it_reads_afresh_if_the_game_does_not_pour_as_it_was_read(monkeypatch):
    read = vision.read_picture

    def with_two_colours_as_one(picture, *options, **flags):
        reading = read(picture, *options, **flags)
        if any("afresh" in line for line in said):
            return reading
        merged = dict([sorted(reading.board.colours)[:2]])
        tubes = (tube.with_layers(merged.get(x, x) for x in tube.layers) for tube in reading.board.tubes)
        return replace(reading, board=replace(reading.board, tubes=tuple(tubes)))

    monkeypatch.setattr(vision, "read_picture", with_two_colours_as_one)
    played, said = game(pouring="instant"), []
    Autoplay(SimulatedPhone(played), said.append, restart_at=RESTART_AT).play_level()
    assert played.wins == 1
    assert any("afresh" in line for line in said)


def refusing(monkeypatch, tube):
    """Make the reader doubt this tube, by index, in every picture."""
    read = vision.read_picture

    def doubting(picture, *options, **flags):
        reading = read(picture, *options, **flags)
        guess = replace(reading, suspects=(reading.board.tubes[tube].box,), doubts=(Cell(tube + 1, 0),))
        raise UnreadableError("is it a tube?", guess)

    monkeypatch.setattr(vision, "read_picture", doubting)


def test_it_wins_without_an_empty_tube_that_may_be_an_adverts(monkeypatch):
    refusing(monkeypatch, 3)
    played = game(pouring="instant")
    play(played)
    assert (0, 3) not in played.taps


def test_a_tube_that_was_doubted_stays_out_when_the_reader_accepts_it(monkeypatch):
    follower, screen = Follower(cautious=True), np.asarray(picture(game(), 0))
    with monkeypatch.context() as doubting:
        refusing(doubting, 3)
        assert follower.see(screen, 0).history is None
        assert len(follower.see(screen, 0.5).history.position.tubes) == 4
    assert len(follower.reader.read(Frame(screen, 1), None, tubes_in_sight=True).board.tubes) == 4


def test_a_tube_that_is_doubted_only_while_the_level_comes_in_is_not_left_out(monkeypatch):
    follower, screen = Follower(cautious=True), np.asarray(picture(game(), 0))
    with monkeypatch.context() as doubting:
        refusing(doubting, 3)
        follower.see(screen, 0)
    assert len(follower.see(screen, 0.5).history.position.tubes) == 5


def test_it_does_not_start_if_a_tube_with_liquid_is_doubted(monkeypatch):
    refusing(monkeypatch, 0)
    played = game()
    with pytest.raises(PlayError, match="more than one way"):
        play(played, wait=5)
    assert played.taps == []


@pytest.mark.parametrize("kind", POP_UPS)
def test_it_finishes_when_the_pop_up_that_took_its_last_tap_has_gone(kind):
    played = nearly_won(takes_last_tap=kind, pop_up_seconds=(40, 40))
    play(played, screenshot_seconds=0.8)
    assert played.now > 40


@pytest.mark.parametrize("kind", POP_UPS)
def test_a_pop_up_that_takes_the_last_tap_and_stays_is_no_win(kind):
    played = nearly_won(takes_last_tap=kind, pop_up_seconds=(1000, 1000))
    with pytest.raises(NotWonError, match="not confirmed"):
        play(played, screenshot_seconds=0.8, wait=35)
    assert (played.wins, played.stray_taps) == (0, [])


@pytest.mark.parametrize("entrance", [None, "sliding"])
def test_a_level_that_comes_at_once_is_a_win_and_is_not_tapped(entrance):
    habits = {"pouring": "instant", "win_screen": None, "dialog_time": "as it ends", "entrance": entrance}
    play(nearly_won(next_level(level()), **habits))


def test_a_source_that_lies_flat_is_not_taken_for_a_message():
    played = game(pouring="flat", pour_seconds=2)
    play(played, screenshot_seconds=0.15)
    assert played.now < 6 * played.pours


@pytest.mark.parametrize("overshoot", [0, 90], ids=["true glass", "walls that go on in the wallpaper"])
@pytest.mark.parametrize("height", [50, 200])
def test_it_taps_a_point_that_a_raised_tube_still_covers(height, overshoot):
    x, y = tap_point(Box(0, 100, 40, height + overshoot), Box(2, 80 + height, 36, 20))
    assert x == 20
    assert 100 < y <= 100 + height - 0.6 * 40


def test_it_waits_for_a_message_that_lies_between_the_rows():
    def interrupt(played, now):
        if played.pours == 1 and not played.cover and now < 8:
            played.pop_up("toast", now, 10)

    played = game(level(29, tubes=8), pouring="instant")
    play(played, meanwhile=interrupt)


def test_a_board_that_is_misread_under_a_message_is_not_played_as_a_new_deal(monkeypatch):
    read, played = vision.read_picture, game(level(29, tubes=5, screen=(480, 640)), pouring="instant")
    other_deal = picture(game(next_level(played.look)), 0)

    def misreading(screen, *options, **flags):
        return replace(read(other_deal if played.cover else screen, *options, **flags), picture=screen)

    def interrupt(played, now):
        if played.pours == 1 and not played.cover and now < 8:
            played.pop_up("toast", now, 15)

    monkeypatch.setattr(vision, "read_picture", misreading)
    play(played, meanwhile=interrupt)


def test_it_waits_out_every_kind_of_pop_up():
    kinds = list(POP_UPS)

    def interrupt(played, now):
        if kinds and not played.cover and played.pours > len(POP_UPS) - len(kinds):
            played.pop_up(kinds.pop(), now, 8)

    play(game(), meanwhile=interrupt)
    assert not kinds


@pytest.mark.parametrize("win_screen", ["board advert", None])
def test_it_goes_on_to_the_next_level(win_screen):
    play(nearly_won(next_level(level()), win_screen=win_screen, win_seconds=8), levels=2)


def test_it_knows_a_win_in_which_a_hidden_unit_went_along():
    played = game(level(tubes=4, hidden=True), reveals="carries", pouring="instant", dialog_time="during")
    first, second = (played.board.tubes[0].with_layers([name] * 4) for name in played.board.colours)
    played.board = replace(
        played.board, tubes=(first, *[second.with_layers(second.layers[:2])] * 2, second.with_layers([]))
    )
    played.veil = {(1, 0), (2, 0)}
    played.levels.append(next_level(played.look))
    play(played, wait=15)


def test_a_message_across_complete_tubes_is_not_taken_for_corks_and_tapped():
    played = game_for(30085)
    played = after(played, solution(played.look)[:-2])
    assert play_benchmark(played, 30085) is None
    assert (played.wins, played.stray_taps) == (1, [])


@pytest.mark.parametrize("seed", [77066, 77081], ids=["dimmed", "shaded at the top"])
def test_a_tube_that_was_completed_under_the_pointer_is_known_once_it_comes_down(seed):
    played = game_for(seed)
    assert played.habits.hover
    assert play_benchmark(played, seed) is None
    assert (played.wins, played.stray_taps) == (1, [])


@pytest.mark.parametrize("slot", ["advert", "padlocked", "dashed"])
def test_a_tube_on_offer_is_never_tapped(slot):
    play(game(level(slot=slot)))


HARD_SIGHTS = {
    "a tube that comes down as the pointer leaves it, like its colour being poured": 86089,
    "a raised tube, like a pour from the tube below": 89042,
    "a tube that changes as the pointer leaves it, beside a selected one": 89136,
    "a dark advert, like a board whose complete tubes have vanished": 80072,
    "a raised full tube, like one that hides its own colour": 79116,
    "several dimmed tubes, like the veil under a pop-up": 81116,
    "a tube that is still selected as the level restarts": 81102,
    "a raised tube that reaches into the one above": 80052,
    "a colour in shade that is near another": 79100,
    "a dimmed tube so faint that it passes for empty": 79028,
    "an uncovered cell in a picture that the reader refuses": 81042,
    "a split run at rest that only the reader sees": 83136,
    "a message that comes with a pour, like corks on complete tubes": 86141,
    "a message whose edge lies along the tubes' mouths": 86109,
    "a message of nearly the backdrop's colour": 90015,
    "a ball in flight, like an added tube of one unit": 88022,
    "a flat advert that takes the last tap, like the last pour under a veil": 96050,
    "a restarted level that slides in through snow, like a board at rest": 96150,
    "a raised tube under a dialog that takes the last tap, like the last pour into it": 99490,
    "a pale panel that takes the last tap, like the white that was to be poured": 100333,
    "two tubes that dim in quick succession, like a pop-up on both": 99575,
}


@pytest.mark.parametrize("seed", HARD_SIGHTS.values(), ids=HARD_SIGHTS)
def test_it_wins_through_a_sight_that_is_easily_mistaken(seed):
    played = game_for(seed)
    assert play_benchmark(played, seed) is None
    assert (played.wins, played.stray_taps) == (1, [])


def test_a_message_over_the_tubes_feet_is_not_taken_for_a_level_of_shorter_tubes(monkeypatch):
    monkeypatch.setattr(objects, "PRIOR_ODDS", -4)  # so that the reader overlooks the message
    played = game_for(102016)
    assert play_benchmark(played, 102016) is None
    assert (played.wins, played.stray_taps) == (1, [])


@pytest.mark.parametrize(
    ("seed", "cause"),
    [(81084, "more than one way"), (81132, "without the tube that was left alone")],
    ids=["too many doubted tubes", "no plan without a doubted tube"],
)
def test_it_taps_nothing_if_the_tubes_that_it_is_sure_of_are_not_enough(seed, cause):
    played = game_for(seed)
    assert cause in play_benchmark(played, seed)
    assert played.taps == []


@pytest.mark.parametrize("seed", [86006, 86135], ids=["like several corks", "in a liquid's colour"])
def test_no_pour_is_invented_under_a_message(seed):
    played = game_for(seed, pop_ups=0.2, pop_up_seconds=(2, 6))
    assert play_benchmark(played, seed) is None
    assert (played.wins, played.stray_taps) == (1, [])


def test_a_doubted_reading_of_a_sorted_board_under_a_message_is_no_win():
    played = game_for(89013)
    error = play_benchmark(played, 89013)
    assert (played.wins, played.stray_taps) == (1, [])
    assert error.startswith("not confirmed")  # the next level, which would confirm it, cannot be read


def test_a_level_that_needs_the_tube_that_was_left_alone_is_not_called_unwinnable(monkeypatch):
    monkeypatch.setattr(objects, "PRIOR_ODDS", 1)  # so that the reader doubts that tube in every picture
    played = game_for(86196)
    assert "without the tube that was left alone" in play_benchmark(played, 86196)
    assert played.pours


def test_a_board_that_stays_in_sight_with_hidden_cells_is_no_confirmed_win():
    played = game(level(hidden=True), reveals="singly", pouring="instant")
    (a, b, c), tubes = played.board.colours, played.board.tubes
    layers = [(a, a, a), (b, b, b, c), (c, c, c), (a,), (b,)]
    played.board = replace(played.board, tubes=tuple(map(Tube.with_layers, tubes, layers)))
    played.veil, played.pop_up = {(0, 0)}, lambda *_: None
    with pytest.raises(NotWonError, match="not confirmed"):
        Autoplay(SimulatedPhone(played), print, wait=5).play_level()
    assert played.shown().has_hidden


def test_a_tube_that_cannot_be_poured_from_is_taken_to_hide_only_its_own_colour():
    played = game(level(hidden=True), reveals="singly", pouring="instant")
    (a, b, c), tubes = played.board.colours, played.board.tubes
    layers = [(a,) * 4, (b, b, b, c), (c, c, c, b), (), ()]
    tubes = [*map(Tube.with_layers, tubes, layers)]
    played.board = replace(played.board, tubes=(*tubes[:4], replace(tubes[4], only=b)))
    played.veil = {(0, 0), (0, 1), (1, 0), (1, 1)}
    history = Follower().see(np.asarray(picture(played, 0)), 0).history
    assert [with_complete_tube(history.level, number) for number in (3, 2)] == [None, None]
    assert with_complete_tube(history.level, 1).board.tubes[0].is_complete


def test_a_level_is_not_won_because_none_of_its_tubes_can_be_poured_from():
    played = game(level(hidden=True), reveals="singly", dropped_taps=1)
    (a, b, c), tubes = played.board.colours, played.board.tubes
    layers = [(b, c, a, a), (c, a, b, b), (a, b, c, c), (), ()]
    played.board = replace(played.board, tubes=tuple(map(Tube.with_layers, tubes, layers)))
    played.veil = {(index, at) for index in range(3) for at in range(2)}
    with pytest.raises(PlayError, match="check that the game takes taps"):
        Autoplay(SimulatedPhone(played), print, wait=5, restart_at=RESTART_AT).play_level()
    assert not played.restarts


class Overlaid(SimulatedPhone):
    """From the tap for which `place(index)` gives a box, a small window lies there and takes every tap."""

    def __init__(self, played, place, fill="#303030"):
        super().__init__(played)
        self.place, self.fill, self.window, self.taps_on_window = place, fill, None, 0

    def screen(self):
        screen = Image.fromarray(super().screen())
        if box := self.window:
            screen.paste(self.fill, (box.x, box.y, box.x + box.width, box.y + box.height))
        return np.asarray(screen)

    def tap(self, x, y):
        if box := self.window:
            self.taps_on_window += 0 <= x - box.x < box.width and 0 <= y - box.y < box.height
        elif not (window := self.place(self.game._tube_at(x, y))):
            super().tap(x, y)
        else:
            self.window = window


def window_over(played, index):
    x, y, width, height = played._box(index)
    return Box(x - 15, y - 50, width + 30, height + 65)


@pytest.mark.parametrize(("seed", "fill"), [(0, "#303030"), (2, "#d03030"), (3, "#303030")])
def test_a_window_that_takes_the_last_tap_is_not_seen_as_a_pour(seed, fill):
    played = after(game(level(seed)), solution(level(seed))[:-1])
    phone = Overlaid(played, lambda index: played._would_win(index) and window_over(played, index), fill)
    with pytest.raises(PlayError, match=r"not confirmed|something covers"):
        Autoplay(phone, print, wait=5).play_level()
    assert phone.window and not phone.taps_on_window


def test_a_window_over_the_tapped_tube_is_not_tapped():
    played = nearly_won()
    phone = Overlaid(played, lambda index: window_over(played, index))
    with pytest.raises(PlayError):
        Autoplay(phone, print, wait=4).play_level()
    assert phone.window and not phone.taps_on_window


def test_a_notification_over_the_restart_button_is_not_tapped():
    phone = Overlaid(game(), lambda _: Box(10, RESTART_AT[1] - 25, 500, 70), "#f0f0f0")
    player = Autoplay(phone, print, wait=4, restart_at=RESTART_AT)
    history, look = player._next_level()
    with pytest.raises(NotWonError, match="not restarted"):
        player._restart(history, look, tip_for(history.level, 1), look.sample)
    assert phone.window and not phone.taps_on_window


def test_it_stops_if_its_pours_go_in_a_circle():
    played = game_for(102130)
    assert "keeps coming back to one position" in play_benchmark(played, 102130)
    assert played.pours < 30


def test_an_undo_after_a_last_tap_that_was_dropped_is_no_restart():
    def drop_and_undo(played, now):
        is_last = played.pours == len(solution(level())) - 1
        played.habits = replace(played.habits, dropped_taps=is_last and played.selected is not None)
        if is_last and played.selected is not None and played.taps[-1][1] != played.selected:
            played.undo()
            played.selected, played.pours = None, 100

    play(nearly_won(pouring="instant"), meanwhile=drop_and_undo)


def lost_game():
    look, losing = tight_level()
    return after(game(look, pouring="instant"), losing)


def test_at_a_dead_end_it_restarts():
    played = lost_game()
    play(played, restart_at=RESTART_AT)
    assert played.restarts == 1


def test_with_no_restart_button_it_asks_the_player():
    said = play(
        lost_game(), meanwhile=lambda played, now: now > 9 and not played.restarts and played.restart()
    )
    assert any("restart it" in line for line in said)
    played = lost_game()
    with pytest.raises(NotWonError, match="give --restart-at"):
        play(played, wait=5)
    assert played.taps == []


@pytest.mark.parametrize("working_taps", [0, 4, 5])
def test_a_tap_with_no_effect_is_repeated_three_times_at_most(working_taps):
    def freeze(played, now):
        played.habits = replace(played.habits, dropped_taps=len(played.taps) >= working_taps)

    played = game()
    with pytest.raises(PlayError, match="the game does not pour"):
        play(played, meanwhile=freeze, screenshot_seconds=0.8)
    assert max(Counter(played.taps[working_taps:]).values()) == 4


def test_a_level_is_not_called_lost_on_a_guess_at_what_a_curtain_hid():
    played = game_for(91155)
    assert "cannot be finished" not in (play_benchmark(played, 91155) or "")
    assert played.pours > 4  # the fourth opens the curtain


def test_a_lifted_ball_is_put_back_before_the_board_is_read_afresh(monkeypatch):
    played = game(level(balls=True))
    touch = played.touch
    monkeypatch.setattr(
        played, "touch", lambda tube, now: played.selected in (None, tube) and touch(tube, now)
    )
    with pytest.raises(PlayError, match="the game does not pour"):
        play(played)
    assert played.selected is None


@pytest.fixture
def phone(tmp_path, monkeypatch):
    """The stand-in is the only program on the PATH, so that no real adb can be reached."""
    with GameServer(nearly_won(next_level(level()), pour_seconds=0.2)) as server:
        server.install_adb(tmp_path)
        monkeypatch.setenv("PATH", str(tmp_path))
        yield server


def test_the_command_wins_on_an_awkward_phone_with_only_its_four_calls(phone):
    phone.devices = {"192.0.2.1:5555": "offline", **phone.devices}
    phone.warning, phone.screenshots, phone.override = b"[Warning] Multiple displays\n", [b""] * 4, 0.5
    result = run("play")
    assert (result.exit_code, result.stdout.splitlines()[-1]) == (0, "won")
    assert (phone.game.wins, phone.game.stray_taps) == (1, [])
    assert {" ".join(call[:5]) for call in phone.calls} == {
        "devices",
        f"-s {SERIAL} exec-out screencap -p",
        f"-s {SERIAL} shell input tap",
        f"-s {SERIAL} shell wm size",
    }


@pytest.mark.parametrize(
    ("trouble", "advice"),
    [
        ({"devices": {}}, "turn on USB debugging"),
        ({"devices": {"a": "device", "b": "device"}}, "(a, b). Choose one with --serial"),
        ({"devices": {SERIAL: "unauthorized"}}, "allow USB debugging when it asks"),
        ({"devices": {SERIAL: "offline"}}, "plug it in again"),
        ({"devices": {SERIAL: "no permissions (user in plugdev group); see [a link]"}}, "udev rules"),
        ({"screenshots": [b""] * 99}, "gives no screenshot"),
        ({"screenshots": [saved(Image.new("RGB", (90, 160)), "PNG")] * 99}, "all black"),
        ({"refuses_taps": True}, "USB debugging (Security settings)"),
    ],
)
def test_a_phone_that_is_not_ready_gets_advice(phone, trouble, advice):
    vars(phone).update(trouble)
    result = run("play", *["--wait", "1"] * ("screenshots" in trouble))
    assert result.exit_code == 1
    assert advice in result.stderr


def test_a_win_that_is_not_confirmed_has_status_3(phone):
    after(phone.game, solution(level())[-3:-2])
    phone.game.habits = replace(phone.game.habits, takes_last_tap="dialog", pop_up_seconds=(99, 99))
    result = run("play", "--serial", SERIAL, "--wait", "4")
    assert (result.exit_code, "not confirmed" in result.stderr, "won" in result.stdout) == (3, True, False)


def test_no_adb_gets_advice(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    result = run("play")
    assert result.exit_code == 1
    assert "platform tools" in result.stderr


def test_ctrl_c_stops_it(phone):
    phone.game.pop_up("advert", 0, float("inf"))
    with started("play") as process:
        wait_for(lambda: len(phone.calls) > 3)
        process.send_signal(signal.SIGINT)
        assert process.wait(30) == 130
        assert "Traceback" not in process.stderr.read()
    assert phone.game.taps == []


@pytest.mark.parametrize(
    ("tubes", "may_win"),
    [("? ? red/? ? blue/0 0 0", False), ("? red 0/? ? blue/red 0 0", True)],
    ids=["the first pour of a hidden level", "a pour that may take a hidden unit along"],
)
def test_a_board_that_goes_after_a_pour_is_a_win_only_if_that_pour_could_finish(tubes, may_win):
    board = parse_board(tubes.replace("/", "\n"))
    assert may_finish(board, board.pour(1, 3)) == may_win


def test_a_dropped_tap_is_repeated_though_the_board_never_stays_still(monkeypatch):
    look = Lookout.look

    def restless(lookout):
        glimpse = look(lookout)
        lookout.still_since = lookout.phone.now()
        assert lookout.still_since < 200, "it waits for ever"
        return glimpse

    monkeypatch.setattr(Lookout, "look", restless)
    with pytest.raises(PlayError, match="does not pour"):
        play(game(dropped_taps=1), wait=5)
