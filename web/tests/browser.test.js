// Uses the built site from disk, as a reader would. tests/test_page_boards.py runs this once for
// each browser, with its path in BROWSER.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, before, test } from "node:test";

import puppeteer from "puppeteer-core";

import { lastPosition, newGame, objection, withMove } from "../engine/game.js";
import { COLUMNS, toVertex } from "../engine/grid.js";
import { range } from "../engine/lists.js";
import { loadNetwork } from "../engine/network.js";

const ROOT = new URL("../../", import.meta.url);
const SITE = new URL("_build/html/", ROOT);
const CHROMIUM_FLAGS = [
  "--disable-gpu",
  "--disable-quic",
  "--disable-component-update",
  ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
];
const PATIENCE = 600_000;
const PHONE = { width: 390, height: 720, hasTouch: true };

let browser, page;
const problems = [];

before(async () => {
  const isFirefox = process.env.BROWSER.includes("firefox");
  browser = await puppeteer.launch({
    executablePath: process.env.BROWSER,
    browser: isFirefox ? "firefox" : "chrome",
    args: isFirefox ? [] : CHROMIUM_FLAGS,
    timeout: PATIENCE,
    protocolTimeout: PATIENCE,
  });
  page = await browser.newPage();
  page.setDefaultTimeout(PATIENCE);
  page.on("pageerror", (error) => problems.push(`${error}`));
  page.on("request", (sent) => /^(file|blob|data):/.test(sent.url()) || problems.push(sent.url()));
});

after(() => browser.close());

const textOf = (selector) => page.$eval(selector, (element) => element.textContent);
const isFocused = (selector) => page.$eval(selector, (each) => each === document.activeElement);

/** Take the board's cursor to a point with the arrows, and press Enter. */
async function playByKeyboard(move) {
  const cursor = await page.$eval(".vn-board", (board) => board.dataset.cursor);
  const right = (move % 9) - COLUMNS.indexOf(cursor[0]);
  const down = Math.floor(move / 9) - (9 - Number(cursor.slice(1)));
  const keys = [
    ...Array(Math.abs(right)).fill(right > 0 ? "ArrowRight" : "ArrowLeft"),
    ...Array(Math.abs(down)).fill(down > 0 ? "ArrowDown" : "ArrowUp"),
  ];
  for (const key of [...keys, "Enter"]) await page.keyboard.press(key);
}

async function passByKeyboard() {
  let tabs = 0;
  for (; (await page.evaluate(() => document.activeElement.textContent)) !== "Pass"; tabs++) {
    assert.ok(tabs < 6, "Tab does not reach Pass");
    await page.keyboard.press("Tab");
  }
  await page.keyboard.press("Enter");
  await page.keyboard.down("Shift");
  for (; tabs; tabs--) await page.keyboard.press("Tab");
  await page.keyboard.up("Shift");
}

test("a whole 9×9 game by keyboard, to a counted end", async () => {
  const file = readFileSync(new URL("valuenet/models/go9.safetensors", ROOT));
  const evaluate = loadNetwork(new Uint8Array(file).buffer); // it chooses the reader's moves too
  await page.goto(new URL("index.html", SITE).href);
  for (let tabs = 0; !(await isFocused(".vn-board")); tabs++) {
    assert.ok(tabs < 30, "Tab does not reach the board");
    await page.keyboard.press("Tab");
  }

  let game = newGame(9, 7, "Chinese");
  const rates = new Set();
  for (;;) {
    const position = lastPosition(game);
    const { policy } = evaluate(position);
    const move = position.passes ? 81 : policy.indexOf(Math.max(...policy));
    await (move === 81 ? passByKeyboard() : playByKeyboard(move));
    game = withMove(game, move);
    await page.waitForSelector(".vn-live:not([data-thinking])");

    const caption = await textOf(".vn-caption[aria-live]");
    const [, number, vertex, rate] = /^Move (\d+): ([\w ]+) · .* (\d+)%/.exec(caption) ?? [];
    if (!number) break;
    assert.equal(Number(number), game.moves.length + 1);
    const reply = range(81).find((point) => toVertex(point, 9) === vertex) ?? 81;
    assert.equal(objection(game, reply), null);
    game = withMove(game, reply);
    rates.add(rate);
    assert.ok(game.moves.length < 300);
  }

  const position = lastPosition(game);
  assert.ok(position.passes && position.moveNumber > 30 && rates.size > 5);
  const stones = position.board.colour.filter(Boolean).length;
  assert.equal((await page.$$(".vn-stone")).length, stones);
  const area = /Area: Black (\d+), White (\d+)/.exec(await textOf(".vn-note"));
  const margin = area[1] - area[2] - 7;
  const result = `${margin > 0 ? "Black" : "White"} wins by ${Math.abs(margin)}.`;
  assert.equal(await textOf(".vn-caption"), margin ? result : "The game is drawn.");
  assert.deepEqual(problems, []);
});

/** Opens a page at a phone's size, with nothing stored, and brings one of its boards into view. */
async function onAPhone(path, kind) {
  await page.setViewport(PHONE);
  await page.goto(new URL(path, SITE).href);
  await page.evaluate(() => [localStorage, sessionStorage].forEach((each) => each.clear()));
  await page.goto(new URL(`${path}?again`, SITE).href);
  assert.deepEqual(await page.evaluate(() => [innerWidth, innerHeight]), [390, 720]);
  const board = (await page.$$(`[data-kind=${kind}]`)).at(kind === "review" ? -1 : 0);
  await page.waitForFunction(() => !document.querySelector("[data-thinking]"));
  await board.evaluate((each) =>
    each.querySelector(".vn-board-panel").scrollIntoView({ behavior: "instant" }),
  );
  return board;
}

const settled = (board) =>
  page.waitForFunction((each) => !each.hasAttribute("data-thinking"), {}, board);

/** Where the board, its buttons and its message are. `isSeen` if none is off screen or covered. */
const layoutOf = (board) =>
  board.$$eval(".vn-board, .vn-actions button, .vn-words", (parts) =>
    parts.map((part) => {
      const { left, right, top, bottom } = part.getBoundingClientRect();
      const isSeen = [top + 2, bottom - 2].every((y) =>
        part.contains(document.elementFromPoint((left + right) / 2, y)),
      );
      return { place: [left, right, top, bottom].map(Math.round), isSeen };
    }),
  );

async function middleOf(board, selector) {
  const { x, y, width, height } = await (await board.$(selector)).boundingBox();
  return [x + width / 2, y + height / 2];
}

const tap = async (board, selector) => page.touchscreen.tap(...(await middleOf(board, selector)));
const stonesOn = async (board) => (await board.$$(".vn-stone")).length;
const UNDO = ".vn-acts button:nth-child(2)";

for (const [path, kind] of [
  ["index.html", "play"],
  ["ar/00-go.html", "play"],
  ["id/12-your-games.html", "play"],
  ["ja/08-search.html", "tree"],
]) {
  test(`${path} by touch: all is in view together, and nothing moves`, async () => {
    const board = await onAPhone(path, kind);
    const [layout, atFirst] = [await layoutOf(board), await stonesOn(board)];
    assert.ok(layout.length > 5 && layout.every(({ isSeen }) => isSeen), JSON.stringify(layout));
    const message = () => board.$eval(".vn-note", (note) => note.textContent);

    for (const vertex of ["A9", "J1"]) {
      await tap(board, `[data-vertex=${vertex}]`);
      await page.waitForFunction(
        (each, at) => each.querySelector(`[data-vertex=${at}] .vn-stone`),
        {},
        board,
        vertex,
      );
      assert.deepEqual(await layoutOf(board), layout);
      await settled(board);
      assert.deepEqual(await layoutOf(board), layout);
    }
    const before = await message();
    await tap(board, "[data-vertex=A9]");
    await page.waitForFunction(
      (each, old) => each.querySelector(".vn-note").textContent !== old,
      {},
      board,
      before,
    );
    assert.deepEqual(await layoutOf(board), layout);
    const fitsItsBox = (box) => box.scrollHeight <= box.clientHeight;
    assert.ok(await board.$eval(".vn-words", fitsItsBox));

    const undo = await middleOf(board, UNDO);
    await page.touchscreen.tap(...undo);
    await page.touchscreen.tap(...undo);
    await page.waitForFunction(
      (each, count) => each.querySelectorAll(".vn-stone").length === count,
      {},
      board,
      atFirst,
    );
    await settled(board);
    assert.deepEqual(await layoutOf(board), layout);
    assert.deepEqual(problems, []);
  });
}

test("a dropped record is reviewed, and a tap on a turning point shows the whole board", async () => {
  const record = "(;SZ[9]KM[7]PB[<b>Ann</b>]RE[W+R];B[ee];W[eg];B[aa];W[gd])";
  const board = await onAPhone("en/12-your-games.html", "review");
  await board.$eval(
    ".vn-drop",
    (zone, text) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([text], "game.sgf"));
      zone.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
    },
    record,
  );
  const worst = await board.waitForSelector(".vn-turning-points button");
  const textIn = (selector) => board.$eval(selector, (element) => element.textContent);
  assert.match(await textIn("[role=status]"), /<b>Ann<\/b>.*White wins by resignation/);
  assert.match(await textIn(".vn-turning-points button"), /^Move 3: A9 · Black's win rate goes/);

  await worst.evaluate((each) => each.scrollIntoView({ block: "center", behavior: "instant" }));
  assert.ok(!(await layoutOf(board))[0].isSeen);
  await tap(board, ".vn-turning-points button");
  for (let tries = 0; !(await layoutOf(board)).every(({ isSeen }) => isSeen); tries++) {
    assert.ok(tries < 300, "the board does not come into view");
    await new Promise((resume) => setTimeout(resume, 100));
  }
  assert.equal(await stonesOn(board), 2);
  assert.deepEqual(problems, []);
});
