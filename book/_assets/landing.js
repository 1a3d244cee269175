// Puts the landing page into the reader's language. It runs before the board's deferred script,
// which takes its own language from the page's. LABELS comes from each edition's site.toml.

function readersLanguage() {
  const wanted = [
    new URLSearchParams(location.search).get("lang"),
    rememberedLanguage(),
    ...navigator.languages.map((tag) => tag.split("-")[0]),
  ];
  return wanted.find((code) => Object.hasOwn(LABELS, code)) ?? "en";
}

function speak(code) {
  const edition = document.querySelector(`.editions [lang=${code}]`);
  Object.assign(document.documentElement, { lang: code, dir: edition.dir });
  document.title = `valuenet: ${edition.querySelector("strong").textContent}`;
  document.querySelector("[name=description]").content = edition.querySelector("span").textContent;

  const label = (english) => LABELS[code][english] ?? english;
  for (const words of document.querySelectorAll(".invitation > *")) {
    words.textContent = label(words.textContent);
  }
  for (const named of document.querySelectorAll("[aria-label]")) {
    named.setAttribute("aria-label", label(named.getAttribute("aria-label")));
  }
  document.querySelector("[data-live]").replaceChildren(); // it asks for JavaScript, in English

  const chosen = document.querySelector(`.languages [lang=${code}]`);
  chosen.setAttribute("aria-current", "true");
  document.querySelector(".languages summary").textContent = chosen.textContent;
  document.querySelector(".invitation a").href = edition.href;
  edition.parentElement.prepend(edition);
}

speak(readersLanguage());

for (const link of document.querySelectorAll(".languages a")) {
  link.addEventListener("click", (event) => {
    event.preventDefault(); // with no script, it leads to that edition
    rememberLanguage(link.lang);
    history.replaceState(history.state, "", `?lang=${link.lang}`);
    location.reload();
  });
}
for (const link of document.querySelectorAll(".editions a")) {
  link.addEventListener("click", () => rememberLanguage(link.lang));
}
