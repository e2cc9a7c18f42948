"""A plan as the page holds it, and the searches that make one. These run in the search processes."""

from PIL import Image

import watersort
from watersort import Board, Guide, Plan, Reading
from watersort.formats.serial import Json, board_from_json, board_to_json, pour_to_json
from watersort.solver import Advice
from watersort.web.bodies import GuideRequest, Report, SolveRequest


def solve(request: SolveRequest, *, time_limit: float) -> Json:
    """A board with hidden layers starts a guide."""
    board, whole_pours, extra_tubes = board_from_json(request.board), request.whole_pours, request.extra_tubes
    if board.has_hidden:
        guide = Guide.start(board, whole_pours=whole_pours, extra_tubes=extra_tubes)
        return _advice_to_json(guide.advise(time_limit), request.background)
    plan = watersort.solve(board, time_limit=time_limit, whole_pours=whole_pours, extra_tubes=extra_tubes)
    return _plan_to_json(plan, request.background) | {"guide": None}


def advise(request: GuideRequest, *, time_limit: float) -> Json:
    guide = _told(Guide.from_json(request.state), request.report)
    return _advice_to_json(guide.advise(time_limit), request.background)


def _told(guide: Guide, report: Report | None) -> Guide:
    if report is None:
        return guide
    match report.kind:
        case "answer":
            return guide.answer(report.colour, report.units)
        case "carried":
            return guide.carried(report.units)
        case "see":
            return guide.see(board_from_json(report.board))
        case "restart":
            return guide.restart()
        case "add_tube":
            return guide.add_tube()
        case "undo":
            return guide.undo()


def _advice_to_json(advice: Advice, background: str | None) -> Json:
    guide, question = advice.guide, advice.question
    return _plan_to_json(advice.plan, background) | {
        "guide": {
            "state": guide.to_json(),
            "next": advice.next,
            "question": question
            and {
                "text": question.text,
                "tube": question.tube,
                "colours": question.colours,
                "new_colour": question.new_colour,
                "max_units": question.max_units,
                "max_carried": question.max_carried,
            },
            "learnt": board_to_json(guide.first),
            "restarts": guide.restarts,
            "can_undo": guide.can_undo,
        }
    }


def _plan_to_json(plan: Plan, background: str | None) -> Json:
    return {
        "status": plan.status,
        "message": plan.message,
        "board": board_to_json(plan.board),
        "moves": [pour_to_json(pour) for pour in plan.pours],
        "shortest": plan.shortest,
        "lower_bound": plan.lower_bound,
        "extra_tubes": plan.extra_tubes,
        "extra_tube_helps": plan.extra_tube_helps,
        "reveals": plan.reveals,
        "repeats": plan.repeats,
        "assumes": plan.assumes,
        "guided": plan.guided,
        "scene": watersort.scene(plan, _on(background, plan.board)).to_json(),
    }


def _on(background: str | None, board: Board) -> Reading | None:
    """A scene takes only its colours from the picture, so one pixel spares sending the picture back."""
    return Reading(board, Image.new("RGB", (1, 1), background)) if background else None
