"""How the site's search splits text into terms. The page's JavaScript must split a query alike.

Japanese has no spaces, and Korean attaches particles to its nouns, so both are indexed by single
characters and pairs. Arabic is indexed without vowel marks or the article, and with one alef.
"""

import re

from sphinx.search import SearchLanguage

# These patterns mean the same in Python and in JavaScript.
_UNSPACED = r"[\u3005\u3041-\u30fa\u30fc\u4e00-\u9fff\uac00-\ud7a3]+"
_TOKEN = rf"{_UNSPACED}|[\u0621-\u064a]+|[a-z0-9_\u00c0-\u024f]+"
_SPELLINGS = [
    (r"[\u064b-\u0652\u0640]", ""),  # vowel marks, and the stretching stroke
    ("[أإآ]", "ا"),
    ("ى", "ي"),
    ("ة", "ه"),
]
_ARTICLE = "^(?:[وف]?(?:[بك]?ال|لل))(?=..)"


class Search(SearchLanguage):
    js_splitter_code = f"""
var splitQuery = (query) => {{
  let text = query.toLowerCase();
  {"".join(f'text = text.replace(/{old}/g, "{new}");' for old, new in _SPELLINGS)}
  return (text.match(/{_TOKEN}/g) || []).flatMap((word) =>
    /{_UNSPACED}/.test(word) && word.length > 1
      ? [...word.slice(1)].map((second, n) => word[n] + second)
      : [word.replace(/{_ARTICLE}/, "")]);
}};
"""

    def split(self, input: str) -> list[str]:
        text, terms = input.lower(), []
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


def for_language(language: str) -> type[SearchLanguage]:
    return type("Search", (Search,), {"lang": language})
