// Shrinks a table that is too wide even with its cells wrapped, so that no column is hidden.

function fitTables() {
  for (const table of document.querySelectorAll("article table")) {
    const holder = table.parentElement;
    table.style.zoom = "";
    if (holder.scrollWidth > holder.clientWidth) {
      table.style.zoom = (0.98 * holder.clientWidth) / holder.scrollWidth;
    }
  }
}

fitTables();
addEventListener("resize", fitTables);
