// Lists what a reader cannot see whole: all that passes the screen's side, or a box that clips it.
(root) => {
  const faults = [];
  const report = (element, fault) => faults.push(`${fault}: ${element.outerHTML.slice(0, 160)}`);

  function inspect(element) {
    const style = getComputedStyle(element);
    const box = element.getBoundingClientRect();
    if (style.visibility === "hidden" || style.display === "none") return; // such as a shut drawer
    if (box.width <= 1 && style.position === "absolute") return; // text for screen readers
    if (box.width && (box.left < -1 || box.right > innerWidth + 1)) {
      return report(element, "past the screen's side");
    }
    if (style.zoom < 0.8) return report(element, "shrunk too far to read");
    if (element.matches("svg, input, select")) return;
    if (style.overflowX !== "visible" && element.scrollWidth > element.clientWidth + 1) {
      return report(element, "wider than its box");
    }
    if (/hidden|clip/.test(style.overflowY) && element.scrollHeight > element.clientHeight + 1) {
      return report(element, "taller than its box");
    }
    for (const child of element.children) inspect(child);
  }

  inspect(root);
  return faults;
}
