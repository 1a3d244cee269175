"""The capstone in one call: train a design within the budget, and score it beside the baselines."""

from pathlib import Path

from valuenet.display.language import t
from valuenet.errors import BadInput
from valuenet.labs import capstone_baselines
from valuenet.labs.capstone.files import read_design
from valuenet.labs.capstone.scorecard import Scorecard
from valuenet.labs.capstone.scoring import score_design
from valuenet.labs.capstone_training import RULES, Build, Rules, built
from valuenet.training.settings import Settings


def score(
    build: Build, settings: Settings, *, fresh_baselines: bool = False, rules: Rules = RULES
) -> Scorecard:
    """Train the network that `build()` makes, then score it on the held-out games and in a match.

    fresh_baselines: measure them on this machine. Other `rules` than the recorded ones do so too.
    """
    design = score_design(build, settings, rules)
    recorded = None if fresh_baselines else capstone_baselines.recorded_baselines(rules)
    baselines, hardware = recorded or (capstone_baselines.measure_baselines(rules), None)
    return Scorecard({"design": design} | baselines, rules, hardware)


def score_file(path: Path, *, fresh_baselines: bool = False) -> Scorecard:
    """The same for the design in a Python file or in the lab's notebook."""
    build, training_settings = read_design(path)
    try:
        settings = training_settings()
        built(build, settings)  # a design that breaks a rule fails before any game is read
    except NotImplementedError:
        raise BadInput(t("{file} has an answer that is not written yet.", file=path)) from None
    print(t("Training and scoring. This takes a few minutes."), flush=True)
    return score(build, settings, fresh_baselines=fresh_baselines)
