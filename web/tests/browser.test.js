// Uses the built site from disk, as a reader would. tests/test_page_boards.py runs this once for
// each browser, with its path in BROWSER.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, before, test } from "node:test";

import puppeteer from "puppeteer-core";

import { loadCounter } from "../engine/counting/counter.js";
import { COLUMNS, toVertex } from "../engine/grid.js";
import { range } from "../engine/lists.js";
import { loadNetwork } from "../engine/network.js";
import { chooseMove } from "../engine/player.js";
import { replay } from "../engine/position.js";

const ROOT = new URL("../../", import.meta.url);
const SITE = new URL("_build/html/", ROOT);
const CHROMIUM_FLAGS = [
  "--disable-gpu",
  "--disable-quic",
  "--disable-component-update",
  ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
];
const PATIENCE = 600_000;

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
  await page.keyboard.press("Tab");
  assert.equal(await page.evaluate(() => document.activeElement.textContent), "Pass");
  await page.keyboard.press("Enter");
  await page.keyboard.down("Shift");
  await page.keyboard.press("Tab");
  await page.keyboard.up("Shift");
}

test("a whole 9×9 game by keyboard, to a counted end", async () => {
  const file = readFileSync(new URL("valuenet/models/go9.safetensors", ROOT));
  const evaluate = loadNetwork(new Uint8Array(file).buffer); // it chooses the reader's moves too
  const [, base64] = /detail: "(.*)"/.exec(
    readFileSync(new URL("engine/counter.js", SITE), "utf8"),
  );
  const counter = {
    ...loadCounter(new Uint8Array(Buffer.from(base64, "base64")).buffer),
    usualKomi: 7,
  };
  await page.goto(new URL("index.html", SITE).href);
  for (let tabs = 0; !(await isFocused(".vn-board")); tabs++) {
    assert.ok(tabs < 30, "Tab does not reach the board");
    await page.keyboard.press("Tab");
  }

  let [position] = replay({ size: 9, komi: 7, handicap: [], moves: [] });
  const rates = new Set();
  for (;;) {
    const choosing = chooseMove(position, evaluate, { simulations: 0 }, counter);
    let step = choosing.next();
    while (!step.done) step = choosing.next();
    await (step.value === 81 ? passByKeyboard() : playByKeyboard(step.value));
    position = position.play(step.value);
    await page.waitForSelector(".vn-live:not([data-thinking])");

    const caption = await textOf(".vn-caption[aria-live]");
    const [, number, vertex, rate] = /^Move (\d+): (\w+) · .* (\d+)%$/.exec(caption) ?? [];
    if (!number) break;
    assert.equal(Number(number), position.moveNumber + 1);
    const reply = range(82).find(
      (move) => toVertex(move, 9).toUpperCase() === vertex.toUpperCase(),
    );
    assert.equal(position.objection(reply), null);
    position = position.play(reply);
    rates.add(rate);
    assert.ok(position.moveNumber < 300);
  }

  assert.ok(position.passes && position.moveNumber > 30 && rates.size > 5);
  const stones = position.board.colour.filter(Boolean).length;
  assert.equal((await page.$$(".vn-stone")).length, stones);
  const area = /Area: Black (\d+), White (\d+)/.exec(await textOf(".vn-note"));
  const margin = area[1] - area[2] - 7;
  const result = `${margin > 0 ? "Black" : "White"} wins by ${Math.abs(margin)}.`;
  assert.equal(await textOf(".vn-caption"), margin ? result : "The game is drawn.");
  assert.deepEqual(problems, []);
});

test("a dropped record is reviewed", async () => {
  const record = "(;SZ[9]KM[7]PB[<b>Ann</b>]RE[W+R];B[ee];W[eg];B[aa];W[gd])";
  await page.goto(new URL("en/12-your-games.html", SITE).href);
  await page.$eval(
    ".vn-drop",
    (zone, text) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([text], "game.sgf"));
      zone.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
    },
    record,
  );
  const review = "[data-kind=review]";
  await page.waitForSelector(`${review} .vn-about`);
  assert.match(await textOf(`${review} [role=status]`), /<b>Ann<\/b>.*White wins by resignation/);
  assert.match(
    await textOf(`${review} .vn-shortcuts button`),
    /^Move 3: A9 · Black's win rate goes/,
  );
  assert.equal((await page.$$(`${review} .vn-stone`)).length, 3);
  const graph = await page.$eval(`${review} .vn-line`, (line) => line.getAttribute("d"));
  assert.equal(graph.split("L").length, 5);
  assert.deepEqual(problems, []);
});
