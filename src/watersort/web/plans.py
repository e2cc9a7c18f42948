"""The jobs that run in search processes: a report goes to its level, and the advice comes back as JSON."""

from dataclasses import replace

import watersort
from watersort import Board, InputError, Plan
from watersort.formats.savedlevel import row_sizes
from watersort.formats.serial import board_from_json
from watersort.level import Advice, Level, Next, Question
from watersort.level.stored import level_from_page, level_from_saved, level_to_text
from watersort.puzzle.room import check_room
from watersort.puzzle.schema import Json
from watersort.puzzle.wording import move_word
from watersort.web.bodies import GuideRequest, HeldLevel, LevelRequest, Report, SolveRequest
from watersort.web.verdicts import news, sentences, verdicts


def level(request: LevelRequest, *, time_limit: float) -> Json:
    """A new level, or the one in hand after a report."""
    before = held_level(request) if request.plan else None
    report = request.report or Report(kind="again")
    if report.kind == "undone" and request.plan:
        report = report.model_copy(update={"board": request.guide.get("back_to")})
    # A second tap on "I restarted" is not logged, so that one Undo takes the restart back.
    if report.kind == "restart" and not report.same and before and _is_just_restarted(before):
        report = Report(kind="again")
    told = _after_report(before, report) if before else _opened(request)
    advice = _with_whole_plan(told.advise(time_limit))
    plan, after = advice.plan, advice.guide
    largest = plan.board.largest
    return _plan_to_json(plan) | {
        "step": advice.done,
        "words": verdicts(advice),
        "news": sentences(news(before, told, advice, report.kind)),
        "move_word": move_word(plan.board),
        "guide": _guide_to_json(after, advice.next)
        | {
            "back_to": advice.back_to and advice.back_to.to_json(),
            "undo": advice.undo,
            "undo_is_certain": advice.certain,
            "answers": [
                vars(each) | {"question": _question_to_json(each.question)} for each in after.answers
            ],
            "extra_capacities": sorted({plan.extra_capacity or largest, largest}),
            "last_report": after.last_report,
            "is_learnt": after.is_known and after.dealt.has_unknown,
        },
    }


def walkthrough(request: HeldLevel, *, time_limit: float) -> Json:
    held = held_level(request)
    if not (plan := held.walkthrough(time_limit)):
        raise InputError("some of this level is still hidden, so it has no walkthrough yet")
    return _plan_to_json(plan) | {"guide": _guide_to_json(held.back(0).holding(plan), Next.DONE)}


def saved_text(request: HeldLevel) -> str:
    return level_to_text(held_level(request))


def solve(request: SolveRequest, *, time_limit: float) -> Json:
    """A board with contents out of sight starts a guide."""
    board = board_from_json(request.board)
    board = replace(board, whole_pours=board.whole_pours or request.whole_pours)
    if board.has_unknown:
        return _advised(Level.start(board, extra_tubes=request.extra_tubes), request.background, time_limit)
    plan = watersort.solve(board, time_limit=time_limit, extra_tubes=request.extra_tubes)
    return _with_scene(plan, request.background) | {"guide": None}


def advise(request: GuideRequest, *, time_limit: float) -> Json:
    held = Level.from_json(request.state)
    return _advised(
        _after_report(held, request.report) if request.report else held, request.background, time_limit
    )


def held_level(request: HeldLevel) -> Level:
    """The level behind a plan that the page holds, at the player's step in it."""
    if not request.plan:
        raise InputError('give the level as "plan"')
    if not request.is_current:
        return level_from_page(request.plan, request.step, request.whole_pours, request.past)
    held = Level.from_json(request.guide["state"])
    # At a dead end the page shows no pours, though the level keeps the plan that was left.
    return held.at(request.step) if request.plan.get("moves") or request.step else held


def board_with_rows(board: Board) -> Json:
    """The editor lays the tubes out by `rows` alone."""
    return replace(board, rows=tuple(row_sizes(board))).to_json()


def _opened(request: LevelRequest) -> Level:
    """The level of a new board. A saved level keeps its own rules."""
    board = board_from_json(request.board)
    if not request.saved.state:
        board = replace(board, whole_pours=board.whole_pours or request.whole_pours)
        if not any(tube.box for tube in board.tubes):
            check_room(board, "add its empty tubes")
    return level_from_saved(request.saved.level_on(board))


def _is_just_restarted(level: Level) -> bool:
    return level.last_report == "restart" and not level.steps and not level.step


def _after_report(level: Level, report: Report) -> Level:
    board = None if report.board is None else board_from_json(report.board)
    match report.kind:
        case "answer":
            return level.answer(report.colour, report.units)
        case "opened":
            return level.opened(report.layers or [])
        case "carried":
            return level.carried(report.units)
        case "amend" if report.layers is not None:
            return level.amend_opened(report.answer, report.layers)
        case "amend":
            return level.amend(report.answer, report.colour, report.units, carried=report.carried)
        case "see" if board and report.saved and (report.saved.is_first or report.saved.state):
            return level.merged(level_from_saved(report.saved.level_on(board)))
        case "see" if board and (not report.doubted or level.is_sorted_in(board)):
            return level.see(board)
        case "undone" if board:
            return level.went_back(board)
        case "correct" if board:
            return level.corrected(board, report.origins)
        case "restart":
            return level.restart(same=report.same)
        case "add_tube":
            return level.add_tube(report.capacity)
        case "remove_tube":
            return level.remove_tube()
        case "rules":
            return level.with_rules(report.rules, report.whole_pours)
        case "undo":
            return level.undo()
        case "again":
            return level
    raise InputError(f'the report "{report.kind}" does not apply here')


def _with_whole_plan(advice: Advice) -> Advice:
    """The page shows the plan in hand from its start, with `done` as the player's step in it."""
    level = advice.guide
    if advice.next not in (Next.ANSWER, Next.DONE):
        return advice
    # Pours that led to an answer are not offered for stepping back through.
    whole = level if level.answers else level.holding(level.whole_plan)
    if not (whole.plan and whole.step):
        return advice
    return replace(advice, plan=whole.plan, guide=whole, done=whole.step)


def _advised(level: Level, background: str | None, time_limit: float) -> Json:
    advice = level.advise(time_limit)
    return _with_scene(advice.plan, background) | {"guide": _guide_to_json(advice.guide, advice.next)}


def _with_scene(plan: Plan, background: str | None) -> Json:
    return _plan_to_json(plan) | {"scene": watersort.scene(plan, background=background).to_json()}


def _guide_to_json(level: Level, next_step: Next) -> Json:
    question = level.question if next_step is Next.ANSWER else None
    return {
        "state": level.to_json(),
        "next": next_step,
        "question": question and _question_to_json(question),
        "learnt": board_with_rows(level.first),
        "restarts": level.restarts,
        "can_undo": level.can_undo,
    }


def _question_to_json(question: Question) -> Json:
    return vars(question) | {"pour": question.pour and question.pour.to_json()}


def _plan_to_json(plan: Plan) -> Json:
    """As `Plan.to_json`, but the routes give a cell as an array."""
    return plan.to_json() | {"reveals": plan.reveals}
