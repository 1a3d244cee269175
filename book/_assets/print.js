// What bookkit/printing.py asks of the document that it prints.

// A letter that no font has is drawn as the same box as a letter that does not exist.
function hasFontFor(text) {
  function picture(letter) {
    const pen = new OffscreenCanvas(32, 32).getContext("2d");
    pen.font = `24px ${getComputedStyle(document.body).fontFamily}`;
    pen.textAlign = "center";
    pen.fillText(letter, 16, 24);
    return pen.getImageData(0, 0, 32, 32).data.join();
  }
  return [...text.replaceAll(" ", "")].every((letter) => picture(letter) !== picture("\u{10fffd}"));
}

function numberContents(pageByAnchor) {
  for (const entry of document.querySelectorAll(".contents a")) {
    entry.querySelector(".number").textContent = pageByAnchor[entry.hash.slice(1)];
  }
  document.body.classList.remove("draft");
}
