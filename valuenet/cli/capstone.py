"""`valuenet capstone`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from valuenet.display.language import LANGUAGES, t, use_language
from valuenet.errors import BadInput
from valuenet.labs.capstone_files import read_design
from valuenet.storage import expanded


def capstone(
    file: Annotated[
        Path,
        Argument(help="The lab's notebook, or a .py file, with Design and training_settings."),
    ],
    lang: Annotated[str, Option(help=f"The language: {', '.join(LANGUAGES)}.")] = "en",
    fresh_baselines: Annotated[
        bool, Option("--fresh-baselines", help="Measure the baselines on this machine too.")
    ] = False,
) -> None:
    """Train your network within the capstone's budget, and score it beside the baselines."""
    use_language(lang)
    build, training_settings = read_design(expanded(file))

    from valuenet.labs.capstone import score
    from valuenet.labs.capstone_training import built

    try:
        built(build, settings := training_settings())
    except NotImplementedError:
        raise BadInput(t("{file} has an answer that is not written yet.", file=file)) from None
    print(t("Training and scoring. This takes a few minutes."), flush=True)
    print(score(build, settings, fresh_baselines=fresh_baselines))
