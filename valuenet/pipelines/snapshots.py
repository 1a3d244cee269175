"""The models that a run saves, and which of them its folder loads as.

    start.safetensors     what it began with
    halfway.safetensors   what it had after half of its steps
    model.safetensors     the folder's model, which is the newest

More training can make a good model worse. So a run that starts from a model is *gated*, as AlphaGo
Zero's was: the start stays the folder's model until the finished network beats it in a match.

    last.safetensors      the newest weights of a gated run
"""

from valuenet.nets.any_module import copy_of
from valuenet.nets.loading import RUN_MODEL, load_model
from valuenet.nets.model import Model
from valuenet.nets.weights import weights_digest
from valuenet.pipelines.run import Run
from valuenet.pipelines.strength import (
    FEWEST_GAMES,
    SIMULATIONS,
    MatchResult,
    play,
    player_of,
    report,
)
from valuenet.training import distributed
from valuenet.training.loop import Loop, Row

START, HALFWAY, LAST = "start.safetensors", "halfway.safetensors", "last.safetensors"
ITS_START = "its start"
CANNOT_COMPETE = (
    "The folder's model has the last weights, whether or not they are better: the model that they "
    "came from is another kind of network, or was not trained for this board and komi."
)


class Snapshots:
    """Saves a run's checkpoints and models, and reports on them at the end.

    first:      the model before any step, which answers for all that the run will teach.
    start_from: the model that the user gave, which may know less.
    komi:       of the matches.
    """

    def __init__(
        self, run: Run, loop: Loop, first: Model, start_from: Model | None, komi: float
    ) -> None:
        self.run, self.loop, self.first, self.komi = run, loop, first, komi
        self.start_from = start_from
        # A resumed run may be given any model of the right shape, so the weights are checked.
        origin = run.origin(first.network)
        can_compete = (
            start_from is not None
            and weights_digest(start_from.network) == origin
            and first.board_size in start_from.sizes
            and start_from.komi_range[0] <= komi <= start_from.komi_range[1]
        )
        if start_from and can_compete:
            self._save_once(start_from, START)
        elif weights_digest(first.network) == origin:
            self._save_once(first, START)
        self.is_gated = distributed.from_first(can_compete or (run.folder / LAST).exists())
        self.start = self._load(START)  # None only if a resumed run has lost the file

    def save(self, row: Row, model: Model) -> None:
        """Add the row to the history, with a checkpoint."""
        last_step = self.loop.learner.settings.steps
        if last_step / 2 <= self.loop.step < last_step:
            self._save_once(model, HALFWAY)
        if self.is_gated and distributed.is_first():
            model.save(self.run.folder / LAST)
        self.loop.record(row, lambda: self.start if self.is_gated and self.start else model)

    def finish(self, last: Model) -> None:
        """Play the last model against the earlier ones, and choose the folder's model."""
        if not distributed.is_first():
            return
        if self.is_gated and self.start:
            self._gate(self.start, last)
            return
        self._publish(last)
        notes = [CANNOT_COMPETE] if self.start_from else []
        self._report(last, self._matches(last), notes)

    def _gate(self, start: Model, last: Model) -> None:
        last.save(self.run.folder / LAST)
        # A finished run may be run again. Its earlier choice stands unless a match can decide.
        keeps_start = not self._is_folders_model(last)
        self._publish(start if keeps_start else last)  # first, since the matches take long

        results = self._matches(last)
        result = results.get(ITS_START)
        if result and result.games >= FEWEST_GAMES:
            keeps_start = not result.is_stronger
            self._publish(start if keeps_start else last)
        self._report(last, results, self._explain_choice(result, keeps_start))

    def _matches(self, last: Model) -> dict[str, MatchResult]:
        games, size, seed = self.run.report_games, last.board_size, self.run.seed
        opponents = {ITS_START: self.start, "itself at halfway": self._load(HALFWAY)}
        return {
            name: play(self.run, (player_of(last), player_of(model)), games, size, self.komi, seed)
            for name, model in opponents.items()
            if model and games
        }

    def _report(self, last: Model, results: dict[str, MatchResult], notes: list[str]) -> None:
        if not results:  # an earlier report stays
            for note in notes:
                self.run.say(note)
            return
        how = "by its policy alone" if last.traits.has_policy else f"with {SIMULATIONS} simulations"
        board = f"{last.board_size}x{last.board_size}"
        heading = f"The last network played on {board} at komi {self.komi:g}, {how}."
        lines = [f"Against {name}: {result}" for name, result in results.items()]
        report(self.run, [heading, *lines, *notes])

    def _explain_choice(self, result: MatchResult | None, keeps_start: bool) -> list[str]:
        if result and result.is_stronger:
            return ["The folder's model has the last weights, since they beat the start."]
        if not keeps_start:
            return ["The folder's model has the last weights, as when this run first finished."]
        where = f"The last weights are in {self.run.folder / LAST}, which loads like any model."
        if result and result.is_weaker:
            return ["The folder's model is still the start, since the last weights lost.", where]
        reason = "have not surely beaten it" if result else "were not compared with it"
        games = max(100, 4 * self.run.report_games)
        return [
            f"The folder's model is still the start, since the last weights {reason}.",
            where,
            f"To let a match decide, run the same command with --report-games {games}.",
        ]

    def _is_folders_model(self, model: Model) -> bool:
        saved = self._load(RUN_MODEL)
        return saved is not None and weights_digest(saved.network) == weights_digest(model.network)

    def _publish(self, model: Model) -> None:
        assert self.loop.folder
        self.loop.folder.publish(model, self.loop.progress.history)

    def _save_once(self, model: Model, name: str) -> None:
        if distributed.is_first() and not (self.run.folder / name).exists():
            model.save(self.run.folder / name)

    def _load(self, name: str) -> Model | None:
        path = self.run.folder / name
        if not path.exists():
            return None
        return load_model(path, self.run.device, network=copy_of(self.first.network))
