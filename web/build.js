// Bundles the modules into the library's display/web folder, where they are committed: a page on
// disk cannot import modules, and building the book needs no Node.js.
//
//   node build.js           write the bundles
//   node build.js --check   fail if one is out of date

import { readFileSync, writeFileSync } from "node:fs";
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

const files = {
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
