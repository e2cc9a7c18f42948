"""Drain rules and tubes with keys."""

from dataclasses import replace
from random import Random

import pytest

from tests.solver.boards import board_of, deal, shared_obstacles
from tests.solver.plain import breadth_first, plain_pours, position_of, shuffled, with_keys
from watersort import IllegalPourError, InputError, Pour, Rules, solve
from watersort.solver.blocking import is_blocked
from watersort.solver.space import BOUND, Space


def keyed(text, rules=Rules.WATER, **keys):
    """A board from its text, with keys such as `only={3: "a"}`."""
    board = board_of(text, rules)
    tubes = list(board.tubes)
    for key, values in keys.items():
        for number, value in values.items():
            tubes[number - 1] = replace(tubes[number - 1], **{key: value})
    return replace(board, tubes=tubes)


def small_obstacle_board(seed):
    random = Random(seed)
    rules = random.choice([Rules.WATER, Rules.WATER, Rules.DRAIN, Rules.DRAIN, Rules.BALLS])
    size, equal = random.choice([2, 3, 3, 4]), random.random() < 0.7
    filled = random.randint(2, 4 if size == 2 else 3)
    spare = random.choice([1, 2, 2]) if filled * size < 12 else 1
    capacities = [size if equal else random.randint(1, size + 1) for _ in range(filled + spare)]
    colours = "abcd" if random.random() < 0.7 else "abab"
    board = shuffled(
        random, list(zip(colours, capacities[:filled], strict=False)), capacities[filled:], rules
    )
    return board if rules is Rules.DRAIN and random.random() < 0.5 else with_keys(random, board)


def check_against_plain_search(seed):
    board, whole_pours = small_obstacle_board(seed), seed % 4 == 0
    plan, best = solve(board, whole_pours=whole_pours), breadth_first(board, whole_pours)
    if best is None:
        assert plan.status == "unsolvable", seed
    else:
        assert (plan.status, plan.shortest) == ("solved", True), seed
        assert (len(plan.pours), sum(pour.split for pour in plan.pours)) == best, seed
        assert not is_blocked(board), seed
    return plan.status


def test_fewest_pours_and_then_fewest_splits_as_by_plain_search():
    statuses = [check_against_plain_search(seed) for seed in range(400)]
    assert min(statuses.count("solved"), statuses.count("unsolvable")) > 100


def test_the_rules_the_search_and_plain_search_agree_along_random_play():
    for seed in range(150):
        board, random = small_obstacle_board(seed), Random(seed)
        space = Space(board)
        path = [space.start]
        while len(path) < 8 and (onward := list(space.successors(path[-1]))):
            assert all(after & BOUND >= (path[-1] & BOUND) - 1 for after in onward)
            path.append(random.choice(onward))
        end = board.after(space.pours_along(path))
        assert space.position_of(end.tubes) == path[-1]
        assert end.is_solved == (not path[-1] & space.kinds.unfinished)
        legal = [(position_of(end.after([pour])), pour.split) for pour in end.legal_pours()]
        assert sorted(legal) == sorted(plain_pours(position_of(end), end.rules, False))


def test_with_obstacles_the_search_offers_every_legal_pour():
    for seed in range(150):
        board, random = small_obstacle_board(seed), Random(seed)
        space = Space(board, overfill_fixed=True)
        for _ in range(8):
            if not (board.has_obstacles and (pours := board.legal_pours())):
                break
            position = space.position_of(board.tubes)
            legal = {space.position_of(board.after([pour]).tubes) for pour in pours}
            assert set(space.successors(position)) == legal - {position}, seed
            board = board.after([random.choice(pours)])


@pytest.mark.slow
def test_the_shared_boards_get_their_known_answers(shared):
    for entry, board in shared_obstacles(shared):
        plan = solve(board)
        expected = ("solved", entry["shortest"], True) if entry["shortest"] else ("unsolvable", 0, False)
        assert (plan.status, len(plan.pours), plan.shortest) == expected, entry["id"]


def test_under_drain_rules_the_bottom_run_leaves_and_lands_on_top():
    board = board_of("aabb bba0 a000", Rules.DRAIN)
    assert board.pour(1, 2) == Pour(1, 2, "a", 1, split=True)
    assert board.after([board.pour(1, 3)]).tubes == board_of("bb00 bba0 aaa0").tubes


@pytest.mark.parametrize(
    ("board", "reason"),
    [
        (keyed("ab ba 00", opens_with={1: "a"}), "closed"),
        (keyed("ab ba 00", opens_after={3: 1}), "closed"),
        (keyed("ab ba 00", opens_beside={3: [2]}), "closed"),
        (keyed("ab ba 00", only={3: "a"}), "accepts only a"),
        (keyed("ab ba 00", fixed={1: True}), "fixed"),
        (keyed("aa bb 00", fixed={2: True}), "complete"),
        (keyed("aa bb 00", Rules.DRAIN), "complete"),
        (keyed("aa bb 00", covered={3: True}, opens_after={3: 1}), "closed"),
    ],
)
def test_a_forbidden_pour_gets_its_reason(board, reason):
    with pytest.raises(IllegalPourError, match=reason):
        board.pour(1, 3)


def test_a_tube_opens_for_good_and_keeps_its_key():
    board = keyed("ba a0 b0", opens_with={3: "a"})
    after = board.after([board.pour(1, 2)])
    assert (board.is_open(3), after.is_open(3)) == (False, True)
    assert after.after([after.pour(3, 1)]).tubes[2].keys == {"opens_with": "a"}


def test_a_colour_waits_for_its_own_tube_when_the_ordinary_one_is_needed():
    board = keyed("aa0 bba cc0 bc0 000", only={5: "a"})
    assert len(solve(board).pours) == breadth_first(board)[0]


def test_a_colour_ends_beside_the_closed_tube_although_another_tube_is_nearer():
    board = keyed("aa0 a00 bcb cbc 000", opens_beside={3: [2], 4: [2]})
    plan = solve(board)
    assert (plan.pours[0].source, plan.pours[0].target) == (1, 2)
    assert len(plan.pours) == breadth_first(board)[0]


def test_tubes_that_open_only_beside_each_other_are_a_dead_end_at_once():
    board = deal(0, colours=20, empty=4)
    first, second, *others = board.tubes
    tubes = (replace(first, opens_beside=[2]), replace(second, opens_beside=[1]), *others)
    assert solve(replace(board, tubes=tubes), time_limit=0).status == "unsolvable"


def test_a_plan_opens_plaster_by_completing_a_neighbour():
    board = keyed("aa0 bb0 000 ba0 000", covered={3: True}, opens_beside={3: [2]})
    plan = solve(board)
    assert (plan.status, plan.opens) == ("partial", (3,))
    assert board.after(plan.pours).tubes[1].is_complete


def test_no_search_of_a_hidden_level_starts_one_colour_in_two_fixed_tubes():
    board = keyed("??ba ??ab ??ca 0000 0000", fixed={4: True, 5: True})
    space = Space(board)
    paths, both_started = [[space.start]], 0
    for path in paths:
        *_, one, other = board.after(space.pours_along(path)).tubes
        if one.layers and other.layers:
            both_started += 1
            assert one.layers[0] != other.layers[0]
        paths += [[*path, after] for after in space.successors(path[-1]) if after not in path]
    assert both_started


def test_a_reveal_that_needs_a_second_fixed_tube_is_neither_planned_nor_called_impossible():
    plan = solve(keyed("??a a00 000 ?b0", fixed={2: True, 3: True}, only={3: "a"}, opens_after={2: 1}))
    assert (plan.status, plan.pours) == ("undecided", ())
    assert "more fixed tubes" in plan.message


def test_a_tube_that_holds_its_own_key_is_a_dead_end_at_once_however_large_the_board():
    board = deal(0, colours=20, empty=4)
    tubes = (replace(board.tubes[0], opens_with=board.tubes[0].layers[0]), *board.tubes[1:])
    plan = solve(replace(board, tubes=tubes), time_limit=0)
    assert (plan.status, plan.extra_tube_helps) == ("unsolvable", False)


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"opens_with": {2: "mauve"}}, "tube 2 opens with mauve, but the board has no mauve"),
        ({"only": {3: "mauve"}}, "tube 3 accepts only mauve"),
        ({"opens_beside": {2: [2]}}, "tube 2 opens beside tube 2, but that must be another"),
        ({"opens_beside": {2: [1, 5]}}, "tube 2 opens beside tube 5"),
        ({"opens_after": {1: -1}}, "tube 1 .* cannot be negative"),
        ({"covered": {2: True}, "opens_with": {2: "a"}}, "tube 2 is covered, so it cannot list layers"),
        ({"covered": {3: True}}, "tube 3 is covered, but nothing opens it"),
        ({"covered": {3: True}, "opens_with": {3: "mauve"}}, "tube 3 opens with mauve"),
    ],
)
def test_an_impossible_key_is_refused_by_its_tube(keys, cause):
    with pytest.raises(InputError, match=cause):
        solve(keyed("ab ba 00 00", **keys))


@pytest.mark.parametrize(
    ("board", "cause"),
    [
        (
            keyed("aa b0 00", covered={3: True}, opens_with={3: "a"}),
            "tube 3 is covered, but what opens it has",
        ),
        (keyed("abc 000 000", covered={3: True}, opens_after={3: 1}), "takes 6 more, and only 3 can be out"),
        (keyed("?a ab 00", Rules.DRAIN), 'the bottom of tube 1 is "\\?", but under drain rules'),
    ],
)
def test_what_no_game_shows_is_refused(board, cause):
    with pytest.raises(InputError, match=cause):
        solve(board)
