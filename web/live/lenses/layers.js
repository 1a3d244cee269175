// Chapter 3: what each layer's filters answer for the reader's position.

import { range } from "../../engine/lists.js";
import { t } from "../language.js";
import { BLUE, ORANGE, add, draw, menu } from "../../view/dom.js";

const TILES_IN_A_ROW = 8;
const BLANK_TILES = 64; // keep the room until the network has answered

/** @type {import("../explore.js").Lens} */
export function layersLens({ viewer, tools, refresh }) {
  const [layerMenu, filterMenu] = [t("Layer"), t("Filter")].map((name) =>
    menu(tools, name, [], refresh),
  );
  const tiles = add(viewer.panels, "div", { class: "vn-tiles" });
  fill(filterMenu, range(BLANK_TILES).map(String));
  drawTiles(tiles, Array(BLANK_TILES).fill([]), 9, -1);

  // The tiles are drawn again at any time, so their panel takes the click.
  tiles.addEventListener("click", ({ clientX, clientY }) => {
    const { left, top, width } = tiles.getBoundingClientRect();
    const [column, row] = [clientX - left, clientY - top].map((distance) =>
      Math.floor((TILES_IN_A_ROW * distance) / width),
    );
    filterMenu.selectedIndex = Math.min(row * TILES_IN_A_ROW + column, filterMenu.length - 1);
    refresh();
  });

  return ({ position, answers, show }) => {
    if (!answers) return show([{}]);
    const { size, pass: points } = position.board;
    const layer = answers.layers[fill(layerMenu, layerNames(answers.layers.length))];
    const filters = layer.length / points;
    const chosen = fill(filterMenu, range(filters).map(String));
    const maps = range(filters).map((filter) => {
      const map = range(points).map((point) => layer[point * filters + filter]);
      const highest = Math.max(...map) || 1;
      return map.map((each) => each / highest);
    });
    drawTiles(tiles, maps, size, chosen);
    show([
      {
        shades: maps[chosen],
        note: t("Each tile is one filter, scaled to its own highest point."),
      },
    ]);
  };
}

/** @param {number} count */
function layerNames(count) {
  const blocks = range(count - 3).map((n) => t("Residual block {n}", { n: n + 1 }));
  return [t("First convolution"), ...blocks, t("Policy head"), t("Value head")];
}

/**
 * Give a menu these options, keep its choice where that can be done, and return it.
 * @param {HTMLSelectElement} select
 * @param {string[]} options
 */
function fill(select, options) {
  const chosen = Math.min(Math.max(select.selectedIndex, 0), options.length - 1);
  if (select.length !== options.length)
    select.replaceChildren(...options.map((text) => new Option(text)));
  return (select.selectedIndex = chosen);
}

/**
 * @param {Element} parent
 * @param {number[][]} maps (filters, points), from 0 to 1.
 * @param {number} size
 * @param {number} chosen
 */
function drawTiles(parent, maps, size, chosen) {
  parent.replaceChildren();
  const [step, rows] = [size + 1, Math.ceil(maps.length / TILES_IN_A_ROW)];
  const viewBox = `-0.5 -0.5 ${step * TILES_IN_A_ROW} ${step * rows}`;
  const svg = draw(parent, "svg", { viewBox, role: "img", "aria-label": t("Layer") });
  maps.forEach((map, filter) => {
    const place = [filter % TILES_IN_A_ROW, Math.floor(filter / TILES_IN_A_ROW)].map(
      (n) => n * step,
    );
    const tile = draw(svg, "g", { transform: `translate(${place})`, "data-filter": filter });
    const frame =
      filter === chosen
        ? { stroke: ORANGE, "stroke-width": 1 }
        : { stroke: "#848d97", "stroke-width": 0.15 };
    draw(tile, "rect", { width: size, height: size, fill: "white", ...frame });
    // One path for each of a few shades is far quicker than a square for each point.
    for (const shade of [1, 2, 3, 4, 5]) {
      const squares = range(map.length).filter((point) => Math.round(5 * map[point]) === shade);
      const d = squares
        .map((point) => `M${point % size} ${Math.floor(point / size)}h1v1h-1z`)
        .join("");
      draw(tile, "path", { d, fill: BLUE, opacity: shade / 5 });
    }
  });
}
