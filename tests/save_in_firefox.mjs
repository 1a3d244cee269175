// node save_in_firefox.mjs FIREFOX PAGE FOLDER SELECTOR...: click each link, and wait for its file.
import { readdirSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";

const puppeteer = createRequire(new URL("../web/", import.meta.url))("puppeteer-core");
const [executablePath, address, folder, ...links] = process.argv.slice(2);
const isWhole = (name) => !name.endsWith(".part") && statSync(join(folder, name), { throwIfNoEntry: false })?.size;

const extraPrefsFirefox = { "browser.download.folderList": 2, "browser.download.dir": folder };
const browser = await puppeteer.launch({ browser: "firefox", executablePath, extraPrefsFirefox, timeout: 0 });
try {
  const page = await browser.newPage();
  await page.goto(address, { timeout: 0 });
  await page.click(".running summary");
  for (const [saved, link] of links.entries()) {
    await page.click(link);
    for (let waited = 0; readdirSync(folder).filter(isWhole).length <= saved; waited++) {
      if (waited > 600) throw new Error(`${link} saved nothing`);
      await setTimeout(200);
    }
  }
} finally {
  await browser.close();
}
