"""The study board in a notebook. It is the page's board, and the kernel answers its jobs."""

from pathlib import Path

from valuenet.display import plans
from valuenet.display.jobs import Jobs
from valuenet.display.live import LiveBoard
from valuenet.errors import BadInput
from valuenet.go.board import BLACK, WHITE
from valuenet.nets.judges import judge_for, judge_of
from valuenet.nets.loading import as_model
from valuenet.nets.model import Model
from valuenet.review.page import review_plan
from valuenet.review.reviewer import Review
from valuenet.search.settings import SearchSettings


def play(
    size: int | None = None,
    colour: int = BLACK,
    simulations: int = 100,
    model: Model | str | Path | None = None,
) -> LiveBoard:
    """A board on which the reader plays `model`, or else the shipped model for the size."""
    if colour not in (BLACK, WHITE):
        raise BadInput(f"the colour must be BLACK or WHITE, not {colour!r}")
    SearchSettings(simulations=simulations)  # refuses a number that no search can have
    judge = _with_a_value_head(model)
    if judge is None:
        size = size or 9
        judge_for(size)  # refuses a size that no shipped model knows
        sizes = sorted({*plans.SIZES, size})
    else:
        size = size if size and size in judge.sizes else judge.board_size
        sizes = judge.sizes
    options = plans.study_options(size, colour, simulations, sizes, hints=True)
    return _board(plans.make_plan("play", options=options), judge)


def first_game() -> LiveBoard:
    """A 9×9 game against a gentle opponent, which points out every atari."""
    return _board(plans.simple_plan(plans.GENTLE, coaches=True), None)


def upload_and_review(model: Model | str | Path | None = None) -> LiveBoard:
    """A board that takes a record, and reviews it with `model` or else a shipped one."""
    plan = plans.make_plan("review", options=plans.study_options(name="review"))
    return _board(plan, _with_a_value_head(model))


def review(judged: Review) -> LiveBoard:
    """A review's board, from any of whose moves the reader can try others."""
    plan, model = review_plan(judged), judged.model
    is_shipped = model is None or judge_of(model, judged.game.size).is_measured
    own = None if is_shipped else model
    # With no kernel, a shipped network still judges the moves that are tried.
    return LiveBoard(_for_a_kernel(plan, own), Jobs(own, judged), without_kernel=plan)


def _board(plan: plans.Plan, model: Model | None) -> LiveBoard:
    if model:
        plan = plan | {"networks": [plans.describe(model)], "needs_kernel": True}
        plan["options"] = plan["options"] | {"name": f"{plan['options']['name']} {model.name}"}
    return LiveBoard(_for_a_kernel(plan, model), Jobs(model), without_kernel=plan)


def _for_a_kernel(plan: plans.Plan, model: Model | None) -> plans.Plan:
    networks = [plans.describe(model)] if model else plan["networks"]
    options = plan["options"] | {"writesReviews": True}
    return plan | {"networks": networks, "options": options, "needs_kernel": False}


def _with_a_value_head(model: Model | str | Path | None) -> Model | None:
    if model is None:
        return None
    model = as_model(model)
    if not model.traits.has_value:
        raise BadInput(f"{model.name} has no value head, which the graph needs", "no value head")
    return model
