// A search result quotes its chapter's own text, and not the menus or the steps to run it.

const pageToText = Search.htmlToText;
Search.htmlToText = (html, anchor) => {
  const article = new DOMParser().parseFromString(html, "text/html").querySelector("article");
  article.querySelector(".running")?.remove();
  return pageToText(`<div role="main">${article.innerHTML}</div>`, anchor);
};

// A page that was opened from disk may not fetch another.
if (location.protocol === "file:") DOCUMENTATION_OPTIONS.SHOW_SEARCH_SUMMARY = false;
