"""What the solver found out, as codes with their clauses."""

from dataclasses import dataclass
from enum import Enum, StrEnum

from watersort.puzzle.schema import Json


class Limit(StrEnum):
    """What stopped a search."""

    TIME = "time"
    MEMORY = "memory"


class Code(Enum):
    """One thing that the solver found out. Its value is its clause, whose blanks `wording` fills in.

    Stored plans hold the names, in lower case, so none may be renamed or removed.
    """

    LENGTH = "{length}"
    UNPROVEN = "at least {least} are needed, and the {limit} limit ended the search for a shorter plan"
    NO_PLAN_YET = "the {limit} limit came before a plan was found; there may still be one, of {fewest}"
    DEAD_END = "the level cannot be finished from here"
    DEAD_END_WITH_WHOLE_POURS = "the level cannot be finished from here with whole pours"
    GO_BACK = "if you have made any {move}s, undo some or restart the level"
    TUBE_UNSETTLED = "one more empty tube might save it, but that took too long to check"
    TUBE_SAVES = "one more empty tube would save it, one that holds {units}"
    SMALL_TUBE_SAVES = "one more empty tube would save it, even one that holds {few_units}"
    TUBE_FAILS = "one more empty tube would not save it"
    TWO_TUBES_SAVE = "one more empty tube would not save it, but two would"
    UNCOVERS = "{pours} uncover{s} a hidden layer in tube {tube}; then solve again with what appeared"
    OPENS = "{pours} open{s} {opens}; then solve again with what appeared"
    NO_REVEAL_YET = "the {limit} limit came before a way to see more was found; there may still be one"
    NO_REVEAL = "there is no way from here to {uncovers}"
    SECOND_FIXED_TUBE = "the only way to see more puts a colour in more fixed tubes than it may fill"
    TUBE_LETS_PLAY_ON = "one more empty tube would let you go on"
    CAN_STILL_UNCOVER = "a layer can still be uncovered"
    SETTLED_BY_COUNTS = "all that is hidden must be {colour}, the only colour with units missing"
    WRITE_IN_GUESS = "the level can be finished only if {guess}: write that in to get a plan"
    RESTS_ON_GUESS = "no more can be uncovered; these {move}s finish the level only if {guess}"
    REPEAT = "if your game shows hidden units one at a time, repeat {repeats} until all have moved"
    MAY_BE_COMPLETE = "if nothing leaves tube {tube}, it is complete: give a fresh screenshot, or correct it"
    ASK_COLOUR = "{make}say what appeared in tube {tube}"
    ASK_UNITS = "{make}see whether more {colour} shows in tube {tube}"
    ASK_CONTENTS = "{make}say what is in tube {tube}"
    RESTART = "this attempt is lost, so restart the level, or undo {move}s until there is a way on"
    # UNDO_OR_RESTART and UNDO_IF_LAST are found only in stored plans.
    UNDO_OR_RESTART = "this attempt is lost: undo {counted}, or restart the level"
    SHOW_START = "the first screenshot seems to be from the middle of a game, so give a fresh one"
    REMEMBERED = "every layer seen so far is remembered"
    RESTART_MAY_DIFFER = "if it then looks different from the first screenshot, give a fresh one"
    RESTART_AND_SHOW = "undo some {move}s, or restart the level, and give a fresh screenshot"
    CHECK_ANSWERS = "neither undo nor a restart would help, so check the answers"
    ON_PLAN = "on the plan after {counted}"
    OFF_PLAN = "off the plan"
    UNCHANGED = "nothing has moved since the earlier position"
    BEFORE_PLAN = "this seems to be from before the plan's first {move}, as after a restart"
    LOST_EARLIER = "the earlier position was lost already, so undo past it, or restart the level"
    UNDO = "undo {counted}, or restart the level"
    UNDO_TO_PICTURE = "undo at least {counted}, until the game looks like the position shown"
    UNDO_UNKNOWN = (
        "undo at least {counted} and give a fresh screenshot, as the {move}s that led here are not known, "
        "or go back to the position shown"
    )
    UNDO_IF_LAST = "if your last {move} was from tube {tube} to tube {target}, undo just that"
    MAY_DIFFER = "if it does not after {counted}, give a fresh screenshot, or restart the level"
    RESTS_ON_INFERENCE = (
        "some hidden layers were worked out from the {move}s between pictures, so check them as they appear"
    )
    SHOWS_INFERRED = "some layers that the game hides are shown as they were inferred, and may be wrong"
    MAY_NOT_BE_START = "it starts from the first picture, which may be from the middle of a game"

    @classmethod
    def _missing_(cls, value: object) -> "Code | None":
        """The code with this stored name."""
        return cls.__members__.get(str(value).upper())


@dataclass(frozen=True)
class Note:
    """A code, with the data that the plan's own fields do not give."""

    code: Code
    limit: Limit | None = None
    colour: str | None = None
    tube: int | None = None
    target: int | None = None
    count: int | None = None
    """A number of pours."""

    def to_json(self) -> Json:
        return vars(self) | {"code": self.code.name.lower()}
