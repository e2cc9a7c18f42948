"""The page's words, without a server."""

from random import Random

from watersort import parse_board, solve
from watersort.level import Level
from watersort.web.verdicts import news


def test_a_reopened_level_counts_its_pours_only_if_they_are_known():
    units = Random(1).sample([f"c{number}" for number in range(14)] * 4, 56)
    board = parse_board("".join(" ".join(units[at::14]) + "\n" for at in range(14)) + "0 0 0 0\n" * 3)
    level, pours = Level.start(board), solve(board).pours
    near, far = (level.see(board.after(pours[:count])) for count in (2, 36))
    assert far.made is None
    told = level.poured((pour.source, pour.target) for pour in pours[:2])
    for saved, when in (told, "after 2 pours"), *((each, "in the middle of a game") for each in (near, far)):
        assert news(None, saved, saved.advise(0), "again") == [f"reopened where it was saved, {when}"]
