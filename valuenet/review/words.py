"""A review in words, for a terminal and for a copy of its record."""

from valuenet.display import scenes
from valuenet.display.language import isolated, t
from valuenet.display.numerals import number, points_in_words
from valuenet.display.results import result_in_words
from valuenet.go.board import BLACK
from valuenet.go.game import counted_result
from valuenet.go.win_rate import black_win_rate
from valuenet.nets.judges import Judge
from valuenet.records.annotation import LETTERS
from valuenet.review.reviewer import Review
from valuenet.review.turning_points import TurningPoint


def describe(review: Review, point: TurningPoint) -> str:
    played = scenes.move_name(review.game.moves[point.move - 1])
    is_black = review.game.turns[point.move - 1] == BLACK
    rates = {"before": point.before, "after": point.after}
    fields = {name: isolated(f"{(value + 1) / 2:.0%}") for name, value in rates.items()}
    sentences = [t("It runs a ladder that cannot be escaped.")] if point.runs_ladder else []
    if point.seen_at:
        sentences.append(t("The loss is counted up to move {n}.", n=point.seen_at))
    sentences.append(
        t("Black's win rate goes from {before} to {after}.", **fields)
        if is_black
        else t("White's win rate goes from {before} to {after}.", **fields)
    )
    if point.points_lost is not None:
        lost = number(max(point.points_lost, 0), ".1f")
        sentences.append(t("Points lost: {points}.", points=lost))
    sentences.append(
        t("The search prefers {vertex} (A).", vertex=scenes.move_name(point.preferred))
    )
    rest = [
        isolated(f"{vertex}\N{NO-BREAK SPACE}({mark})") for vertex, mark in _lettered(point)[1:]
    ]
    if rest:
        sentences.append(t("It expects this to follow: {moves}.", moves=" ".join(rest)))
    return f"{t('Move {n}: {vertex}', n=point.move, vertex=played)} · {' '.join(sentences)}"


def _lettered(point: TurningPoint) -> list[tuple[str, str]]:
    return list(zip(point.variation, LETTERS, strict=False))


def about_the_judge(review: Review) -> list[str]:
    """How far the review can be trusted."""
    game, sentences = review.game, _reliability(review.judge)
    if game.ruleset.by_territory:
        sentences.append(
            t(
                "It assumes players like those it learned from. It counts area, and its figures "
                "are converted to territory, to within about a point."
            )
        )
    else:
        sentences.append(
            t(
                "It assumes players like those it learned from, and area scoring with komi {komi}. "
                "Counting by territory can differ by a point.",
                komi=points_in_words(game.area_komi()),
            )
        )
        if points := game.compensation:
            sentences.append(
                t("That komi includes {points} for the handicap stones.", points=points)
            )
    if review.count:
        result = result_in_words(counted_result(review.count.margin))
        sentences.append(
            t("The graphs end on a count of the last position: {result}", result=result)
        )
    guess = t("The judge was not trained for a game like this, so every number is a guess.")
    return [guess, *sentences] if review.is_guess else sentences


def _reliability(judge: Judge) -> list[str]:
    name = isolated(judge.name)
    if not judge.is_measured:
        return [
            t(
                "The judge is {model}. Its strength and its noise have not been measured here. "
                "It can be wrong, above all about long fights and life and death.",
                model=name,
            )
        ]
    return [
        t(
            "The judge is {model}, a small network. With {simulations} simulations a move, "
            "it scored {rate} in {games} games against GNU Go, a program of about 5 kyu. "
            "It can be wrong, above all about long fights and life and death.",
            model=name,
            simulations=judge.simulations,
            rate=isolated(f"{judge.against_gnu_go:.0%}"),
            games=judge.games,
        ),
        t(
            "Even on its own favourite moves, its win rate can swing by about {noise} percentage "
            "points, and its lead by about {points} points. "
            "A smaller swing is not called a mistake.",
            noise=round(50 * judge.noise),
            points=number(judge.lead_noise, ".1f"),
        ),
    ]


def annotated_sgf(review: Review) -> bytes:
    """The whole record, with the standing at each move and a variation at each turning point."""
    rates = black_win_rate(review.values, review.game.turns)
    leads = [None] * len(rates) if review.black_leads is None else review.black_leads.tolist()
    comments = list(map(scenes.standing, rates, leads))
    comments[0] += about_the_judge(review)
    for point in review.turning_points:
        comments[point.move].append(describe(review, point))
    better = {point.move: point.variation for point in review.turning_points}
    game = review.game
    komi = game.komi if game.has_komi else None
    # Rules that the reader stated, or that the komi showed only as it was first written.
    is_needed = game.rules != review.record.game.rules or (game.usual_rules and not game.rules)
    rules = game.ruleset.name if is_needed else ""
    return review.record.annotated(list(map("\n".join, comments)), rates, better, komi, rules)
