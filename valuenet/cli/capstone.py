"""`valuenet capstone`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from valuenet.display.language import LANGUAGES, use_language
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

    from valuenet.labs.capstone import score_file

    print(score_file(expanded(file), fresh_baselines=fresh_baselines))
