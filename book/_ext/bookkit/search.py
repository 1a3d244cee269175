"""How the site's search splits text into terms. The page's JavaScript must split a query alike.

Japanese has no spaces, and Korean attaches particles to its nouns, so both are indexed by single
characters and pairs. Arabic is indexed without vowel marks or the article, and with one alef.
Readers leave out the spaces and hyphens inside a term, so it is also indexed without them.
"""

import re
import unicodedata
from functools import cache
from itertools import pairwise

from sphinx.search import SearchLanguage
from sphinx.search.en import SearchEnglish

from bookkit import sources

# These patterns mean the same in Python and in JavaScript.
_UNSPACED = r"[\u3005\u3041-\u30fa\u30fc\u4e00-\u9fff\uac00-\ud7a3]+"
_TOKEN = rf"{_UNSPACED}|[\u0621-\u064a]+|[a-z0-9_\u00c0-\u024f]+"
_SPELLINGS = [
    (r"[\u064b-\u0652\u0640]", ""),  # vowel marks, and the stretching stroke
    ("[أإآ]", "ا"),
    ("ى", "ي"),
    ("ة", "ه"),
]
_ARTICLE = "^(?:[وف]?(?:[بك]?ال|لل))(?:ال)?(?=..)"  # a word may itself begin like the article
_GAP = re.compile(r"(?<=[\u30a1-\u30fc\uac00-\ud7a3])[ ・](?=[\u30a1-\u30fc\uac00-\ud7a3])")


class Search(SearchLanguage):
    js_splitter_code = f"""
var splitQuery = (query) => {{
  let text = query.normalize("NFKC").toLowerCase();
  {"".join(f'text = text.replace(/{old}/g, "{new}");' for old, new in _SPELLINGS)}
  return (text.match(/{_TOKEN}/g) || []).flatMap((word) =>
    /{_UNSPACED}/.test(word) && word.length > 1
      ? [...word.slice(1)].map((second, n) => word[n] + second)
      : [word.replace(/{_ARTICLE}/, "")]);
}};
"""

    def split(self, input: str) -> list[str]:
        text, terms = unicodedata.normalize("NFKC", input).lower(), []
        text = " ".join([text, _GAP.sub("", text), *_joined_terms(text, self.lang)])
        for old, new in _SPELLINGS:
            text = re.sub(old, new, text)
        for word in re.findall(_TOKEN, text):
            if re.match(_UNSPACED, word):
                terms += [*word, *(word[n : n + 2] for n in range(len(word) - 1))]
            else:
                terms.append(re.sub(_ARTICLE, "", word))
        return terms

    def word_filter(self, word: str) -> bool:
        return True


class English(SearchEnglish):
    def split(self, input: str) -> list[str]:
        return [*super().split(input), *_joined_terms(input.lower(), "en")]


def _joined_terms(text: str, language: str) -> list[str]:
    """The glossary's terms and the hyphenated words of a text, each as one word."""
    found = [term for term in _glossary_terms(language) if term in text]
    return [re.sub("[ -]", "", term) for term in found + re.findall(r"\w+(?:-\w+)+", text)]


@cache
def _glossary_terms(language: str) -> list[str]:
    """Those of several words, with each pair of words in them, such as "monte carlo"."""
    glossary = sources.glossary(language)
    forms = glossary if language == "en" else [f for e in glossary.values() for f in e["use"]]
    phrases = [form.lower() for form in forms if " " in form]
    return phrases + [" ".join(pair) for phrase in phrases for pair in pairwise(phrase.split())]


def for_language(language: str) -> type[SearchLanguage]:
    return English if language == "en" else type("Search", (Search,), {"lang": language})
