// Bundles the modules into the library's display/web folder, where they are committed: a page on
// disk cannot import modules, and building the book needs no Node.js. First it compiles the
// network's kernel, which is committed too.
//
//   node build.js           write the bundles
//   node build.js --check   fail if one is out of date

import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import { fileURLToPath } from "node:url";

import asc from "assemblyscript/asc";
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

/** Every label that is passed to `t`. The library sends a board their translations. */
function labels() {
  const names = readdirSync(`${HERE}live`, { recursive: true, encoding: "utf8" });
  const sources = names
    .filter((name) => name.endsWith(".js"))
    .map((name) => readFileSync(`${HERE}live/${name}`));
  const found = [...sources.join("").matchAll(/\bt\(\s*"([^"]+)"/g)].map((call) => call[1]);
  return `${JSON.stringify([...new Set(found)].sort(), null, 1)}\n`;
}

/** The kernel's WebAssembly, as a module that holds it in base64. */
async function kernel() {
  const options = "--outFile kernel.wasm -O3 --enable simd --runtime stub --noAssert --use abort=";
  let compiled = "";
  const { error, stderr } = await asc.main(
    ["engine/kernel/index.ts", "--baseDir", HERE, ...options.split(" ")],
    { writeFile: (_, bytes) => void (compiled = Buffer.from(bytes).toString("base64")) },
  );
  if (error) throw new Error(stderr.toString());
  return `${NOTICE}\nexport const COMPILED =\n  "${compiled}";\n`;
}

/** Write a file or, with --check, compare it. @param {string} path @param {string} text */
function publish(path, text) {
  if (!process.argv.includes("--check")) writeFileSync(path, text);
  else if (readFileSync(path, "utf8") !== text) {
    console.error(`${basename(path)} is out of date: run \`npm run build\` in web/`);
    process.exitCode = 1;
  }
}

publish(`${HERE}engine/kernel/compiled.js`, await kernel());
const worker = await bundle("engine/worker.js", { minify: true, banner: {} });
const files = {
  "live.js": await bundle("live/main.js", {
    minify: true,
    lineLimit: 500,
    globalName: "valuenetLive",
    define: { WORKER: JSON.stringify(worker) },
  }),
  "live.css": await bundle("live/live.css"),
  "live.json": labels(),
  "viewer.js": await bundle("view/viewer.js", { format: "esm" }),
  "viewer.css": await bundle("view/viewer.css"),
};

for (const [name, text] of Object.entries(files)) publish(OUT + name, text);
