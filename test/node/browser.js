// Makes reports with the binary, and opens them in headless Chromium.

import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempDisposableSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after } from "node:test";
import { pathToFileURL } from "node:url";
import assert from "node:assert/strict";
import { chromium } from "playwright-core";

const binary = resolve(process.env.RULEPROOF ?? join(import.meta.dirname, "../../target/debug/ruleproof"));
const { path: folder, remove: removeFolder } = mkdtempDisposableSync(join(tmpdir(), "ruleproof-"));
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
  args: ["gpu", "quic", "background-networking", "component-update", "sync"].map((name) => `--disable-${name}`),
});
after(async () => {
  await browser.close();
  removeFolder();
});

/** Runs a command on `files` and opens its page. The test fails if the page errs or fetches anything. */
export async function openReport(t, command, files, options = {}) {
  for (const [name, value] of Object.entries(files)) writeFileSync(join(folder, name), JSON.stringify(value));
  const run = spawnSync(binary, [...command.split(" "), "--format", "html"], { cwd: folder, maxBuffer: Infinity });
  assert.ok(run.status === 0 || run.status === 1, String(run.error ?? run.stderr));
  writeFileSync(join(folder, "report.html"), run.stdout);

  const page = await browser.newPage({ offline: true, ...options });
  const address = pathToFileURL(join(folder, "report.html")).href;
  const trouble = [];
  page.on("pageerror", (error) => trouble.push(error.message));
  page.on("console", (message) => trouble.push(message.text()));
  page.on("request", (request) => request.url().startsWith(address) || trouble.push(request.url()));
  t.after(async () => {
    await page.close();
    assert.deepEqual(trouble, []);
  });
  await page.goto(address);
  return page;
}

/** Follows a tab, and waits until its view is drawn. */
export async function show(page, view) {
  await page.getByRole("navigation").getByRole("link", { name: view }).click();
  await drawn(page, view);
}

export function drawn(page, view) {
  return page.getByRole("region", { name: view }).waitFor();
}
