// What the reader chose, on any page of the site. A browser may forbid storage, and then throws.

function preference(name) {
  try {
    return localStorage.getItem(name);
  } catch {
    return null;
  }
}

function rememberLanguage(code) {
  try {
    localStorage.setItem("valuenet-language", code);
  } catch {
    // The choice then lasts as long as the page's address does.
  }
}

const rememberedLanguage = () => preference("valuenet-language");
