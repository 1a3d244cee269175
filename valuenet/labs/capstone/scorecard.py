"""A design's scores beside the baselines', as tables for a terminal or a notebook."""

import unicodedata
from dataclasses import dataclass
from html import escape

from valuenet.analysis.intervals import win_rate_interval
from valuenet.display.language import isolated, t, without_isolation
from valuenet.display.numerals import number, with_local_marks
from valuenet.labs.capstone.scoring import POLICY, Score
from valuenet.labs.capstone_training import Rules

Row = list[str]


@dataclass(frozen=True)
class Scorecard:
    """Prints as a table, in a terminal or a notebook."""

    scores: dict[str, Score]  # "design", then the baselines
    rules: Rules
    recorded_on: str | None  # the baselines' hardware; None if they were measured in this run

    def tables(self) -> list[list[Row]]:
        """The held-out games and the match, each with its headings first."""
        names = {
            "design": t("Your design"),
            "zero": t("Always 0"),
            "reference": t("Reference design"),
        }
        errors = [["", t("Parameters"), t("Positions"), t("Held-out MSE"), t("95% interval")]]
        match = [["", t("Games"), t("Win rate"), t("95% interval")]]
        games = self.rules.match_games
        for key, score in self.scores.items():
            name = names.get(key, key)
            positions = "–" if score.positions is None else f"{score.positions:,}"
            interval = f"{score.mse - score.margin:.3f} – {score.mse + score.margin:.3f}"
            errors.append([name, f"{score.parameters:,}", positions, f"{score.mse:.3f}", interval])
            low, high = win_rate_interval(score.points, games)
            match.append(
                [name, str(games), f"{score.points / games:.0%}", f"{low:.0%} – {high:.0%}"]
            )
        return [errors, match]

    def notes(self) -> list[str]:
        budget = t(
            "Budget: {parameters} parameters and {seconds} seconds of CPU time.",
            parameters=number(self.rules.parameters, ","),
            seconds=number(60 * self.rules.minutes),
        )
        match = t(
            "In the match, each value guides {simulations} simulations against {policy} alone.",
            simulations=self.rules.simulations,
            policy=isolated(POLICY),
        )
        shipped = t("alphago9-value and go9 had no budget, and never saw the held-out games.")
        source = t("The baselines were measured in this run.")
        if self.recorded_on:
            hardware = isolated(self.recorded_on)
            source = t("The baselines were recorded earlier, on: {hardware}", hardware=hardware)
        return [budget, match, shipped, source]

    def __str__(self) -> str:
        return without_isolation(
            "\n\n".join([*map(_aligned, self.tables()), "\n".join(self.notes())])
        )

    def _repr_html_(self) -> str:
        from valuenet.display.tables import block, table  # here, since they need IPython

        tables = "".join(table(headings, rows).data for headings, *rows in self.tables())
        return tables + block("".join(f"<p>{escape(note)}</p>" for note in self.notes())).data


def _aligned(rows: list[Row]) -> str:
    """Names to the left and numbers to the right."""
    rows = [list(map(with_local_marks, row)) for row in rows]
    widths = [max(map(_width, column)) for column in zip(*rows, strict=True)]
    lines = []
    for row in rows:
        gaps = [" " * (width - _width(cell)) for cell, width in zip(row, widths, strict=True)]
        numbers = [gap + cell for gap, cell in zip(gaps[1:], row[1:], strict=True)]
        lines.append("  ".join([row[0] + gaps[0], *numbers]))
    return "\n".join(lines)


def _width(text: str) -> int:
    """In a terminal, Japanese and Korean letters take two columns, and Arabic's marks none."""
    letters = [letter for letter in text if not unicodedata.combining(letter)]
    return sum(1 + (unicodedata.east_asian_width(letter) in "WF") for letter in letters)
