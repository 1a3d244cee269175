"""A game's review, as one HTML page that needs nothing else, and as a scene for a notebook."""

from html import escape

from valuenet.display import scenes
from valuenet.display.language import current_language, direction, isolated, t
from valuenet.display.numerals import number, points_in_words
from valuenet.display.results import result_in_words, rules_in_words
from valuenet.go.board import BLACK
from valuenet.go.coordinates import from_vertex
from valuenet.go.game import counted_result
from valuenet.go.win_rate import black_win_rate
from valuenet.nets.judges import Judge
from valuenet.records.annotation import LETTERS
from valuenet.review.reviewer import Review
from valuenet.review.turning_points import TurningPoint

# The page may run its own script, and fetch nothing.
POLICY = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:"
BUTTONS = """
for (const button of document.querySelectorAll("button[data-move]")) {
  button.addEventListener("click", () => {
    viewer.goTo(Number(button.dataset.move));
    document.querySelector(".vn-viewer").scrollIntoView({ block: "nearest" });
  });
}"""


def review_scene(review: Review) -> scenes.Scene:
    """Each turning point's frame marks its variation with letters, from A."""
    game = review.game
    rates = black_win_rate(review.values, game.turns)
    shown = scenes.game_scene(review.positions, rates, review.black_ownership, review.black_leads)
    for frame, comment in zip(shown["frames"], review.record.comments(), strict=True):
        frame["note"] = comment
    for point in review.turning_points:
        frame = shown["frames"][point.move]
        lettered = reversed(_lettered(point))  # a point that is played twice keeps its first letter
        frame["marks"] = {from_vertex(vertex, game.size): letter for vertex, letter in lettered}
        frame["caption"] = describe(review, point)
    for name in shown.keys() & {"graph", "lower_graph"}:
        shown[name]["highlights"] = [point.move for point in review.turning_points]
    return shown | {"start": review.turning_points[0].move if review.turning_points else 0}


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
    return [warning(review), *sentences] if review.is_guess else sentences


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


def warning(review: Review) -> str:
    guess = t("The judge was not trained for a game like this, so every number is a guess.")
    return guess if review.is_guess else ""


def shortcuts(review: Review) -> list[dict[str, object]]:
    """A scene's buttons, one for each turning point."""
    return [
        {"text": f"{t('Turning point {n}', n=n)} · {describe(review, point)}", "frame": point.move}
        for n, point in enumerate(review.turning_points, 1)
    ]


def notebook_summary(review: Review) -> str:
    """What goes under a board that has the `shortcuts`, as HTML."""
    facts = [f"{escape(name)}: <bdi>{escape(text)}</bdi>" for name, text in _facts(review).items()]
    # A dark theme may give an output a pale background, and leave its own headings white.
    heading = f'<h3 style="color: inherit">{escape(t("About the judge"))}</h3>'
    about = _paragraphs(about_the_judge(review))
    return f"{_no_turning_point(review)}<p>{' · '.join(facts)}</p>{heading}{about}"


def _facts(review: Review) -> dict[str, str]:
    game = review.game
    facts = {
        t("Black"): game.black,
        t("White"): game.white,
        t("Date"): game.date,
        t("Rules"): rules_in_words(game),
        t("Komi"): points_in_words(game.komi),
        t("Handicap"): str(game.handicap_stones or ""),
        t("Result"): result_in_words(game.result),
    }
    return {name: text for name, text in facts.items() if text}


def _no_turning_point(review: Review) -> str:
    sentence = t("No move lost enough to be called a turning point.")
    return "" if review.turning_points else _paragraphs([sentence])


def _paragraphs(sentences: list[str]) -> str:
    return "".join(f"<p>{escape(sentence)}</p>" for sentence in sentences)


def review_page(review: Review) -> str:
    game, language = review.game, current_language()
    rows = "".join(
        f"<div><dt>{escape(name)}</dt><dd><bdi>{escape(text)}</bdi></dd></div>"
        for name, text in _facts(review).items()
    )
    buttons = "".join(
        f'<li><button type="button" data-move="{point.move}">'
        f"{escape(describe(review, point))}</button></li>"
        for point in review.turning_points
    )
    key = t("Small squares show who is expected to own each point. Click the graph or a stone.")
    if review.black_ownership is None:
        key = t("Click the graph or a stone.")
    return f"""<!doctype html>
<html lang="{language}" dir="{direction(language)}">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{POLICY}">
<link rel="icon" href="data:,">
<title>{escape(t("Game review"))}: {escape(game.black or "?")} – {escape(game.white or "?")}</title>
<style>{scenes.web_file("review.css")}</style>
</head>
<body>
<main>
<h1>{escape(t("Game review"))}</h1>
<dl>{rows}</dl>
<p class="warning">{escape(warning(review))}</p>
{scenes.as_html(review_scene(review), BUTTONS)}
<p class="key">{escape(key)}</p>
<h2>{escape(t("Turning points, the most decisive first"))}</h2>
{_no_turning_point(review) or f"<ol>{buttons}</ol>"}
<h2>{escape(t("About the judge"))}</h2>
{_paragraphs(about_the_judge(review))}
</main>
</body>
</html>
"""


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
