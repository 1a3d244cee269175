"""The built site's search, from disk."""

# ruff: noqa: F811

import re

import pytest
from docutils.nodes import make_id
from playwright.sync_api import expect

from bookkit import sources
from browsing import PHONE, browser, needs_site, page, search_for, tab  # noqa: F401
from valuenet.display.language import LANGUAGES

pytestmark = needs_site

RESULTS = """(query) => {
  showResults(query);
  return [...document.querySelectorAll("ul.search li")].map(({ children: [link, excerpt] }) => ({
    place: link.pathname.split("/").at(-1) + link.hash,
    marked: [...excerpt.querySelectorAll("mark")].map((mark) => mark.textContent),
  }));
}"""
MARKED = """([phrase, text]) => {
  const paragraph = Object.assign(document.createElement("p"), { textContent: text });
  mark(phrase, paragraph);
  return [...paragraph.querySelectorAll("mark")].map((mark) => mark.textContent);
}"""
GLOSSARY = "summary.html#glossary"


def first_in_bold(pattern):
    """The section of a chapter whose English first has a term in bold, if there is one."""
    for name in filter(lambda name: name[0].isdigit(), sources.pages()):
        for section in re.split(r"^#+ ", sources.prose(name, "en"), flags=re.MULTILINE)[1:]:
            if re.search(rf"\*\*(?:{pattern})\.?\*\*", section.lower()):
                return f"{name}.html#{make_id(section.splitlines()[0])}"
    return None


@pytest.fixture(scope="module")
def definitions():
    return {term: first_in_bold(pattern) for term, pattern in sources.glossary("en").items()}


@pytest.mark.parametrize("language", LANGUAGES)
def test_each_glossary_term_leads_first_to_its_definition(page, language, definitions):
    search_for(page, "", language)
    assert sum(map(bool, definitions.values())) > 50
    for term, entry in sources.glossary(language).items():
        query = term if language == "en" else entry["use"][0]
        first, *others = page.evaluate(RESULTS, query)
        places = [result["place"] for result in (first, *others)]
        assert first["marked"] and GLOSSARY in places, query
        # A chapter may define a term in another form: "overfits", or "calibrated".
        assert definitions[term] in (first["place"], None), query
        if (joined := re.sub("[ -]", "", query)) != query:
            assert page.evaluate(RESULTS, joined)[0]["place"] in (places[0], GLOSSARY), joined


@pytest.mark.parametrize(
    ("language", "query", "chapter"),
    [
        ("en", "learning rate", "04-training"),
        ("id", "napas", "00-go"),
        ("ko", "지도 학습", "06-self-play"),
        ("ja", "ドロップアウト", "05-overfitting"),
        ("ar", "الحرية", "00-go"),
    ],
)
def test_a_result_opens_with_its_definition_marked_and_in_view(page, language, query, chapter):
    page.set_viewport_size(PHONE)
    search_for(page, query, language)
    page.locator("ul.search a").first.click()
    page.wait_for_url(f"**/{chapter}.html#*")
    expect(page.locator(":target strong mark").first).to_be_in_viewport(ratio=1)


def test_words_are_matched_whole_whatever_their_endings_and_spaces(page):
    search_for(page, "", "en")
    for phrase, text, marked in [
        ("rate", "separate rates, at a rate", ["rates", "rate"]),
        ("learning rate", "Learning rates. Learning, rate", ["Learning rates"]),
        ("liberty", "two liberties", ["liberties"]),
        ("winrate", "the win rate", ["win rate"]),
        ("learning rate", "f(learning_rate=1)", ["learning_rate"]),
        ("selfplay", "hasil self-play", ["self-play"]),
        ("napas", "bernapas, napasnya", ["napasnya"]),
        ("국면", "가치망은 국면을 본다", ["국면을"]),
        ("지도", "끝까지도 지도자의 지도를", ["지도를"]),
        ("신경망구조", "신경망 구조를 본다", ["신경망 구조를"]),
        ("予測", "勝率を予測します", ["予測"]),
        ("イセドル", "イ・セドルを破る", ["イ・セドル"]),
        ("ｺﾐ", "コミは7目半", ["コミ"]),
        ("go", "AlphaGoとGoの", ["Go"]),
        ("التفافية", "الطبقة الالتفافية", ["الالتفافية"]),
        ("احجار", "وبالأحجار", ["وبالأحجار"]),
        ("الحرية", "سحرية، حرياتها", ["حرياتها"]),
        ("تدرج", "التدرّج", ["التدرّج"]),
        ("مونتكارلو", "بحث مونت كارلو الشجري", ["مونت كارلو"]),
    ]:
        assert page.evaluate(MARKED, [phrase, text]) == marked


def test_words_that_are_apart_and_names_in_the_code_are_found(page):
    search_for(page, "", "en")
    assert "00-go.html#capture" in [each["place"] for each in page.evaluate(RESULTS, "atari chain")]
    assert page.evaluate(RESULTS, "check_hardware")[0]["marked"] == ["check_hardware"]
    assert not page.evaluate(RESULTS, "venv")  # the steps to run a chapter are not its text


@pytest.mark.parametrize("query", ["constructor", "__proto__", "(*[", "<img src=x>", "ـ", "ㅋㅋ"])
def test_any_query_gets_an_answer_and_stays_text(page, query):
    search_for(page, query, "ko")
    assert re.search("[가-힣]", page.inner_text(".search-summary"))
    assert page.input_value(".bd-search-container input") == query
