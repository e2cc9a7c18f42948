"""A plan as the page holds it, and the searches that make one. These run in the search processes."""

from dataclasses import asdict

import watersort
from watersort import Guide, Plan
from watersort.formats.serial import Json, board_from_json, board_to_json, plan_to_json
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
    guide = Guide.from_json(request.state)
    guide = _told(guide, request.report) if request.report else guide
    return _advice_to_json(guide.advise(time_limit), request.background)


def _told(guide: Guide, report: Report) -> Guide:
    if report.kind == "see":
        return guide.see(board_from_json(report.board))
    arguments = {"answer": (report.colour, report.units), "carried": (report.units,)}
    told: Guide = getattr(guide, report.kind)(*arguments.get(report.kind, ()))
    return told


def _advice_to_json(advice: Advice, background: str | None) -> Json:
    guide = advice.guide
    return _plan_to_json(advice.plan, background) | {
        "guide": {
            "state": guide.to_json(),
            "next": advice.next,
            "question": advice.question and asdict(advice.question),
            "learnt": board_to_json(guide.first),
            "restarts": guide.restarts,
            "can_undo": guide.can_undo,
        }
    }


def _plan_to_json(plan: Plan, background: str | None) -> Json:
    """The routes were released with an array in "reveals"."""
    scene = watersort.scene(plan, background=background)
    return plan_to_json(plan) | {"reveals": plan.reveals, "scene": scene.to_json()}
