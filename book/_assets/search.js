// The search page. It lists the sections that have the query, starting with those that define it.
// SECTIONS comes from bookkit/search.py.

const [DEFINED, IN_BOLD, IN_TITLE, IN_PROSE, IN_CODE, SCATTERED] = [0, 1, 2, 3, 4, 5];
const EXCERPT_LETTERS = 100; // at the least, and then to the end of the sentence

const has = (phrase, text) => placesOf(phrase, text).length > 0;

/** How a section has the query, what to mark, and the passage to quote. Undefined if it has not. */
function matchOf(query, section) {
  const { title, passages } = section;
  const quoting = passages.filter(({ text }) => has(query, text));
  const match = { section, phrases: [query], count: quoting.length };
  const defining = quoting.find(({ bold }) => bold.some((term) => isJust(query, term)));
  const stressing = quoting.find(({ bold }) => bold.some((term) => has(query, term)));
  const prose = quoting.find(({ isCode }) => !isCode);
  // Of several definitions the earliest comes first, however often the others have the term.
  if (defining) return { ...match, rank: DEFINED, passage: defining, count: 0 };
  if (stressing) return { ...match, rank: IN_BOLD, passage: stressing, count: 0 };
  if (has(query, title)) return { ...match, rank: IN_TITLE, passage: prose ?? passages[0] };
  if (prose) return { ...match, rank: IN_PROSE, passage: prose };
  if (quoting.length) return { ...match, rank: IN_CODE, passage: quoting[0] };

  const words = query.split(/\s+/).filter((word) => word.match(WORD));
  const texts = [title, ...passages.map(({ text }) => text)];
  if (words.length < 2 || !words.every((word) => texts.some((text) => has(word, text)))) return;
  const wordsIn = ({ text }) => words.filter((word) => has(word, text)).length;
  const [passage = { text: "" }] = passages.toSorted((a, b) => wordsIn(b) - wordsIn(a));
  return { section, phrases: words, count: wordsIn(passage), rank: SCATTERED, passage };
}

/** From the sentence that defines a phrase, or else from the first that has it. */
function excerpt({ text, bold = [] }, phrases) {
  const term =
    bold.find((term) => isJust(phrases[0], term)) ?? bold.find((term) => has(phrases[0], term));
  const places = phrases.flatMap((phrase) => placesOf(phrase, text));
  const [start, end] = term
    ? [text.indexOf(term), text.indexOf(term) + term.length]
    : (places[0] ?? [0, 0]);
  const sentences = new Intl.Segmenter(document.documentElement.lang, {
    granularity: "sentence",
  }).segment(text);
  const from = sentences.containing(start)?.index ?? 0;
  const last = sentences.containing(Math.max(end, from + EXCERPT_LETTERS));
  return text.slice(from, last ? last.index + last.segment.length : undefined);
}

function listItem({ section, phrases, passage = { text: "" } }) {
  const { page, id, chapter, title } = section;
  const item = document.getElementById("search-result").content.firstElementChild.cloneNode(true);
  const [link, quotation] = item.children;
  link.href = `${page}.html?${new URLSearchParams(phrases.map((phrase) => ["mark", phrase]))}#${id}`;
  link.textContent = title === chapter ? title : `${chapter} › ${title}`;
  quotation.textContent = excerpt(passage, phrases);
  if (passage.isCode) quotation.dir = "ltr";
  for (const phrase of phrases) mark(phrase, item);
  return item;
}

function matchesOf(query) {
  const matches = SECTIONS.map((section) => matchOf(query, section)).filter(Boolean);
  return matches.sort((a, b) => a.rank - b.rank || b.count - a.count);
}

function showResults(query) {
  const matches = matchesOf(query);
  const summary = document.querySelector(".search-summary");
  const { found, none } = summary.dataset;
  summary.textContent = matches.length ? found.replace("{count}", matches.length) : none;
  document.querySelector("ul.search").replaceChildren(...matches.map(listItem));
}

const query = new URLSearchParams(location.search).get("q")?.trim() ?? "";
for (const field of document.querySelectorAll("input[name=q]")) field.value = query;
if (query) showResults(query);
else document.querySelector(".bd-search-container input").focus();
