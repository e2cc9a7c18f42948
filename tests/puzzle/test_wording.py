import json
from dataclasses import replace

import pytest

from watersort import InputError, Plan, Rules, parse_board, solve
from watersort.puzzle.notes import Code, Limit, Note
from watersort.puzzle.wording import details, headline, noted

BALLS = solve(parse_board("a b\nb a\n0 0", Rules.BALLS))


@pytest.mark.parametrize("code", Code)
def test_every_code_has_words_in_the_games_own_terms(code):
    message = noted(replace(BALLS, repeats=(1,)), Note(code, Limit.TIME, "red", 1, 2, 3)).message
    assert message and "None" not in message
    assert "pour" not in message.replace("whole pours", "")


@pytest.mark.parametrize("code", Code)
def test_a_code_is_stored_by_its_name(code):
    plan = noted(replace(BALLS, repeats=(1,)), Note(code, Limit.TIME, "red", 1, 2, 3))
    stored = json.loads(json.dumps(plan.to_json()))
    assert stored["notes"][0]["code"] == code.name.lower()
    assert Plan.from_json(stored) == plan


def test_an_unknown_code_is_refused():
    with pytest.raises(InputError, match="no such code"):
        Plan.from_json(BALLS.to_json() | {"notes": [{"code": "sideways"}]})


def test_the_details_leave_out_the_headline_and_keep_a_callers_own_message():
    assert (headline(BALLS), details(BALLS)) == ("3 moves, the fewest possible", "")
    assert details(replace(BALLS, message="level 7")) == "level 7"
