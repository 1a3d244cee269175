"""A game's review as one HTML page that needs nothing else: the study board, and its network."""

import json
from base64 import b64encode
from hashlib import sha256
from html import escape

from valuenet.display import plans
from valuenet.display.game_data import report_of
from valuenet.display.language import current_language, direction, t
from valuenet.display.scenes import web_file
from valuenet.review.reviewer import Review
from valuenet.review.words import annotated_sgf

# The page may run its own script and workers, and fetch nothing.
POLICY = (
    "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline' 'wasm-unsafe-eval'; "
    "worker-src blob:; img-src data:"
)


def review_plan(review: Review) -> plans.Plan:
    # The annotated record has the komi and rules that were judged. The board leaves its notes out.
    sgf = annotated_sgf(review)
    options = plans.study_options(
        name=f"review {sha256(sgf).hexdigest()[:16]}",
        given={"sgf": sgf.decode(), "report": report_of(review)},
    )
    return plans.make_plan("review", options=options)


def review_page(review: Review) -> str:
    game, language, plan = review.game, current_language(), review_plan(review)
    network = next(each for each in plan["networks"] if each["size"] >= game.size)
    files = {
        name: b64encode(content).decode()
        for name, content in plans.weights().items()
        if name in (network["name"], "counter")
    }
    return f"""<!doctype html>
<html lang="{language}" dir="{direction(language)}">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{POLICY}">
<link rel="icon" href="data:,">
<title>{escape(t("Game review"))}: {escape(game.black or "?")} – {escape(game.white or "?")}</title>
<style>{web_file("review.css")}{web_file("live.css")}</style>
</head>
<body>
<main>
<h1>{escape(t("Game review"))}</h1>
{plans.as_html(plan)}
</main>
<script>{web_file("live.js")}
valuenetLive.startAll({json.dumps(files)});
</script>
</body>
</html>
"""
