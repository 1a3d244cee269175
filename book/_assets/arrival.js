// A search result links to page.html?mark=PHRASE#section. This marks the phrase, and scrolls to it.

function showWhatWasFound() {
  const address = new URL(location);
  const phrases = address.searchParams.getAll("mark");
  const section = document.getElementById(address.hash.slice(1));
  if (!phrases.length || !section) return;
  for (const phrase of phrases) mark(phrase, section);

  const marks = [...section.querySelectorAll("mark")];
  const own = marks.filter((each) => each.closest("section") === section);
  const best =
    own.find((each) => isJust(phrases[0], each.closest("strong")?.textContent ?? "")) ??
    own.find((each) => each.closest("strong")) ??
    own.find((each) => !each.closest("pre")) ??
    own[0];
  best?.closest("details")?.setAttribute("open", "");
  best?.scrollIntoView({ block: "center", behavior: "instant" });

  address.searchParams.delete("mark"); // so that a reload leaves the reader where they are
  history.replaceState(history.state, "", address);
}

addEventListener("load", showWhatWasFound); // by when the figures above it have their height
