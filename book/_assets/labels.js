// Translates the few labels that the theme and the copy button write in English.
// SITE_LABELS comes from book/source/<language>/site.toml.

function translateLabels() {
  for (const attribute of [
    "title",
    "aria-label",
    "data-tooltip",
    "data-bs-original-title",
    "alt",
  ]) {
    for (const element of document.querySelectorAll(`[${attribute}]`)) {
      const label = SITE_LABELS[element.getAttribute(attribute)];
      if (label) element.setAttribute(attribute, label);
    }
  }
}

translateLabels();
if (typeof messages !== "undefined" && SITE_LABELS["Copy"]) {
  // The copy button reads these when it is drawn and when it is clicked.
  Object.assign(messages.en, {
    copy: SITE_LABELS["Copy"],
    copy_success: SITE_LABELS["Copied!"],
    copy_failure: SITE_LABELS["Failed to copy"],
  });
  // Its icons were drawn before now, with titles in English.
  iconCopy = iconCopy.replace("Copy to clipboard", SITE_LABELS["Copy"]);
  iconCheck = iconCheck.replace("Copied!", SITE_LABELS["Copied!"]);
}
