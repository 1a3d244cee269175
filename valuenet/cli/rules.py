"""The option `--rules`."""

from typing import Annotated, Any

from typer import Option

from valuenet.go.rulesets import CHOICES, known_rules


def rules_option(help: str) -> Any:
    """The command gets the rules' name as SGF writes it."""
    text = f"One of {CHOICES}. {help}"
    return Option(parser=lambda name: known_rules(name).name, metavar="NAME", help=text)


StatedRules = Annotated[str | None, rules_option(help="Use these, not the record's.")]
