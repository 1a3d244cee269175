"""`valuenet evaluate`."""

from valuenet.cli.common import Device, Extrapolate, GameNumber, JudgeName, Komi, RecordFile
from valuenet.cli.networks import OwnNetwork, model_with
from valuenet.cli.rules import StatedRules
from valuenet.errors import BadInput
from valuenet.storage import expanded


def evaluate(
    record: RecordFile,
    model: JudgeName = None,
    network: OwnNetwork = None,
    komi: Komi = None,
    rules: StatedRules = None,
    game: GameNumber = 1,
    extrapolate: Extrapolate = False,
    device: Device = "auto",
) -> None:
    """Print Black's win rate, and the lead in points, after every move of a game."""
    from valuenet.go.game import RecordError
    from valuenet.nets.judges import judge_for
    from valuenet.records.files import each_record

    games = enumerate(each_record(expanded(record)), 1)
    chosen = next((each for number, each in games if number == game), None)
    if chosen is None or isinstance(chosen, RecordError):
        raise chosen or RecordError(f"{record}: it has no game {game}")
    chosen = chosen.as_stated(komi, rules)

    try:
        model = model or judge_for(chosen.size).name
    except BadInput as error:
        raise BadInput(f"{chosen.source}: {error}") from None

    from valuenet.review.text import game_report

    print(game_report(chosen, model_with(model, network, device), extrapolate))
