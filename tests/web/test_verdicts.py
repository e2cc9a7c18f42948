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
    assert news(None, near, near.advise(0), "again") == ["reopened where it was saved, after 2 pours"]
    assert news(None, far, far.advise(0), "again") == ["reopened where it was saved, in the middle of a game"]
