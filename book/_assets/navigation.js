// Keeps the reader's place when they change language, and closes a drawer once it has been used.

/** The section that a link led to, while its title is in view, or else the one being read. */
function currentSection() {
  const top = (section) => section.getBoundingClientRect().top;
  const linked = document.querySelector("section:target");
  if (linked && top(linked) >= 0 && top(linked) < innerHeight) return linked;
  const sections = [...document.querySelectorAll("article section section")];
  return sections.findLast((section) => top(section) < innerHeight / 4);
}

document.querySelector(".switcher").addEventListener("click", ({ currentTarget, target }) => {
  for (const link of currentTarget.querySelectorAll("a")) link.hash = currentSection()?.id ?? "";
  if (target.hreflang) rememberLanguage(target.hreflang);
});

for (const drawer of document.querySelectorAll("dialog[id$=sidebar-modal]")) {
  drawer.addEventListener("click", ({ target }) => target.closest("a") && drawer.close());
}
