// Finds and marks a phrase in a text: by whole words, whatever their endings, and whether or not
// it is written with spaces and hyphens. Japanese has no spaces, so each letter counts as a word.

const WORD = /[\p{sc=Latin}\d]+|\p{sc=Hangul}+|[\p{sc=Arabic}\p{M}ـ]+|\p{L}/gu;
const INSIDE_A_PHRASE = /^[^、。]?$/; // what may lie between two of its words

const ARABIC_ARTICLE = /^ال(?=..)/;
const ARABIC_PREFIXES = [/^[وف](?=..)/, /^[وف]?[بكل](?=...)/, /^[وف]?(?:[بك]?ال|لل)(?=..)/];
const ARABIC_SUFFIX = /(?<=...)(?:ات|(?:ا?ت)?(?:ان|ين|ها|هم|ه)|ون|ا)$/;
const INDONESIAN_SUFFIX = /nya$/;
// The syllables that start a Korean particle or suffix, or the ending that makes a noun a verb.
const KOREAN_SUFFIX =
  /(?<=.)[은는이가을를의에와과도만로으부까보처마나라란들인일입였뿐씩당별법하한할함합해했되된될됨됩돼됐시]/g;

const stemmer = new Stemmer(); // Porter's, for English

/** In lower case, and in Arabic with no vowel marks and one way to write each letter. */
function plain(word) {
  const letters = word
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[\p{M}ـ]/gu, "");
  return letters.replace(/[أإآ]/g, "ا").replace(/ى/g, "ي").replace(/ة/g, "ه");
}

function stem(word) {
  return stemmer.stemWord(word).replace(ARABIC_ARTICLE, "").replace(ARABIC_SUFFIX, "");
}

/** All that a word of the text may stand for: itself, and itself less each prefix and suffix. */
function formsOf(word) {
  const starts = [word, ...ARABIC_PREFIXES.map((prefix) => word.replace(prefix, ""))];
  const forms = new Set([
    stem(word),
    ...starts.flatMap((start) => [start, start.replace(ARABIC_SUFFIX, "")]),
    word.replace(INDONESIAN_SUFFIX, ""),
    ...Array.from(word.matchAll(KOREAN_SUFFIX), ({ index }) => word.slice(0, index)),
  ]);
  return [...forms].filter(Boolean);
}

/** Keeps a function's answers, since a search reads the whole book. */
function remembering(compute) {
  const answers = new Map();
  return (text) => answers.get(text) ?? answers.set(text, compute(text)).get(text);
}

const formsOfWritten = remembering((word) => formsOf(plain(word)));
const wordsOf = remembering((text) =>
  Array.from(text.matchAll(WORD), ({ 0: word, index }) => ({
    start: index,
    end: index + word.length,
    forms: formsOfWritten(word),
  })),
);

/** A phrase's words joined into one: as they were typed, and as stems. */
const spellingsOf = remembering((phrase) => {
  const words = (phrase.normalize("NFKC").match(WORD) ?? []).map(plain);
  return [words.join(""), words.map(stem).join("")];
});

/** Where a phrase is in a text, as [start, end] pairs that do not overlap. */
function placesOf(phrase, text) {
  const words = wordsOf(text);

  /** Where the words from the nth on have spelled these letters, or 0 if they do not. */
  function endOf(letters, n) {
    for (const form of words[n].forms) {
      if (form === letters) return words[n].end;
      if (!letters.startsWith(form) || n + 1 === words.length) continue;
      const gap = text.slice(words[n].end, words[n + 1].start);
      const end = INSIDE_A_PHRASE.test(gap) && endOf(letters.slice(form.length), n + 1);
      if (end) return end;
    }
    return 0;
  }

  const [typed, stems] = spellingsOf(phrase);
  const places = [];
  words.forEach(({ start }, n) => {
    const end = endOf(typed, n) || endOf(stems, n);
    if (end && start >= (places.at(-1)?.[1] ?? 0)) places.push([start, end]);
  });
  return places;
}

/** Is the text this phrase and no more, but for a gloss in brackets? */
function isJust(phrase, text) {
  const term = text.replace(/[(（].*/, "");
  const words = wordsOf(term);
  const [place] = placesOf(phrase, term);
  return Boolean(place) && place[0] === words[0].start && place[1] === words.at(-1).end;
}

/** Puts a <mark> around the phrase, wherever it is in an element's own text. */
function mark(phrase, element) {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  const texts = [];
  while (walker.nextNode()) texts.push(walker.currentNode);
  for (const text of texts) {
    if (text.parentElement.closest("script, style, math, mark, .running, .vn-viewer")) continue;
    for (const [start, end] of placesOf(phrase, text.data).reverse()) {
      const range = new Range();
      range.setStart(text, start);
      range.setEnd(text, end);
      range.surroundContents(document.createElement("mark"));
    }
  }
}
