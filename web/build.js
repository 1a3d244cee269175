// Bundles the modules into the library's display/web folder, where they are committed: a page on
// disk cannot import modules, and building the book needs no Node.js.
//
//   node build.js           write the bundles
//   node build.js --check   fail if one is out of date

import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

import { build } from "esbuild";

const HERE = fileURLToPath(new URL(".", import.meta.url));
const OUT = `${HERE}../valuenet/display/web/`;
const NOTICE = "/* Generated from the project's web/ folder by `npm run build`. Do not edit. */";

/** @param {string} entry @param {import("esbuild").BuildOptions} options */
async function bundle(entry, options = {}) {
  const { outputFiles } = await build({
    absWorkingDir: HERE,
    entryPoints: [entry],
    bundle: true,
    charset: "utf8",
    banner: { js: NOTICE, css: NOTICE },
    ...options,
    write: false,
  });
  return outputFiles[0].text;
}

/** The MIT licences of the libraries in the bundle go with it. */
function licences() {
  const texts = ["@sabaki/sgf/LICENSE", "doken/LICENSE"].map(
    (file) => `${file}:\n\n${readFileSync(`${HERE}node_modules/${file}`, "utf8")}`,
  );
  return `/*\n${texts.join("\n").replaceAll("\r", "")}*/`;
}

/** Every label that is passed to `t`. The library sends a board their translations. */
function labels() {
  const names = readdirSync(`${HERE}live`, { recursive: true, encoding: "utf8" });
  const sources = names
    .filter((name) => name.endsWith(".js"))
    .map((name) => readFileSync(`${HERE}live/${name}`));
  const found = [...sources.join("").matchAll(/\bt\(\s*"([^"]+)"/g)].map((call) => call[1]);
  return `${JSON.stringify([...new Set(found)].sort(), null, 1)}\n`;
}

const worker = await bundle("engine/worker.js", { minify: true, banner: {} });
const files = {
  "live.js": await bundle("live/main.js", {
    minify: true,
    lineLimit: 500,
    globalName: "valuenetLive",
    define: { WORKER: JSON.stringify(worker) },
    alias: Object.fromEntries(
      ["fs", "iconv-lite", "jschardet"].map((name) => [name, "./records/nothing.js"]),
    ),
    footer: { js: licences() },
  }),
  "live.css": await bundle("live/live.css"),
  "live.json": labels(),
  "viewer.js": await bundle("view/viewer.js", { format: "esm" }),
  "viewer.css": await bundle("view/viewer.css"),
};

for (const [name, text] of Object.entries(files)) {
  if (!process.argv.includes("--check")) writeFileSync(OUT + name, text);
  else if (readFileSync(OUT + name, "utf8") !== text) {
    console.error(`${name} is out of date: run \`npm run build\` in web/`);
    process.exitCode = 1;
  }
}
