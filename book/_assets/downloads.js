// Saves the site's downloads. A plain link would show a notebook's JSON in a new tab.

/** Called by the script that bookkit/downloads.py writes beside each file. */
function saveFile(name, base64) {
  const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  link.download = name;
  link.click();
}

const SAVED = ".btn-download-source-button, a[download][href]:not([href$='.pdf'])";
for (const link of document.querySelectorAll(SAVED)) {
  link.download = "";
  link.removeAttribute("target");
  if (location.protocol !== "file:") continue;
  link.addEventListener("click", (event) => {
    event.preventDefault();
    const script = document.createElement("script");
    script.src = `${link.href}.js`;
    document.head.append(script);
  });
}
