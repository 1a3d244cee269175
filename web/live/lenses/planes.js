// Chapter 2: the 49 planes of the reader's position.

import { range } from "../../engine/lists.js";
import { BINS, PLANES, featurePlanes } from "../../engine/planes.js";
import { t } from "../language.js";
import { menu } from "../../view/dom.js";

const FIRST_SHOWN = 13; // stones with two liberties

/** @type {import("../explore.js").Lens} */
export function planesLens({ tools, refresh }) {
  const names = planeNames().map((name, n) => t("Plane {n}: {name}", { n, name }));
  const chosen = menu(tools, t("Show"), names, refresh);
  chosen.selectedIndex = FIRST_SHOWN;
  return ({ position, show }) => {
    const [planes, plane] = [featurePlanes(position), chosen.selectedIndex];
    const ones = range(position.board.pass).filter((point) => planes[point * PLANES + plane]);
    show([{ ones, note: t("Points where this plane is 1: {count}", { count: ones.length }) }]);
  };
}

function planeNames() {
  const counted = [t("Turns since"), t("Liberties"), t("Capture size"), t("Self-atari size")];
  const bins = range(BINS).map((n) => `${n + 1 < BINS ? "=" : "≥"} ${n + 1}`);
  return [
    ...[t("Own stones"), t("Opponent's stones"), t("Empty points"), t("Ones")],
    ...[...counted, t("Liberties after move")].flatMap((name) =>
      bins.map((bin) => `${name} ${bin}`),
    ),
    ...[t("Ladder capture"), t("Ladder escape"), t("Sensible moves"), t("Zeros")],
    t("Black to move"),
  ];
}
