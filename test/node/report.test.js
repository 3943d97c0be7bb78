// The HTML report, as a reader uses it.

import assert from "node:assert/strict";
import { test } from "node:test";
import { drawn, openReport, show } from "./browser.js";

const rule = (id, setBy, then, more = {}) => ({ id, text: `Text of ${id}.`, setBy, who: "*", does: "*", where: "*", then, ...more });
const over = (value) => [{ fact: "amount", op: ">", value }];

function desk(rules, tools = ["read", "pay"]) {
  return {
    id: "desk",
    name: "Desk",
    authorities: [{ id: "law" }, { id: "team" }],
    tools: tools.map((id) => ({ id, kinds: ["agent"] })),
    scopes: [{ id: "bank", name: "Bank" }],
    roles: [
      { id: "clerk", name: "Clerk", kind: "agent", tools },
      { id: "reader", name: "Reader", kind: "agent", tools: tools.slice(0, 1) },
    ],
    facts: [{ id: "amount", type: "number", default: 0 }],
    limits: [{ id: "maxRate" }],
    rules,
  };
}

const rules = [
  rule("clerks-pay", "team", { answer: "allow" }, { who: "clerk", does: "pay" }),
  rule("cap", "law", { answer: "deny" }, { does: "pay", when: over(500) }),
  rule("all-read", "law", { answer: "allow" }, { does: "read" }),
  rule("slow", "team", { answer: "limit", limits: { maxRate: 5 } }, { who: "reader", does: "read" }),
];
const files = { "a.json": desk(rules) };

function event(at, tool, amount) {
  const participant = { id: "c", kind: "agent", roleId: "clerk" };
  return { at, request: { principal: { id: "p" }, participant, tool, scope: "bank", facts: { amount } } };
}

const texts = (page, selector) => page.locator(selector).allTextContents();
const focused = (page) => page.evaluate(() => document.activeElement.ariaLabel);

test("the verdict and the checks need no script", async (t) => {
  const page = await openReport(t, "audit a.json", files, { javaScriptEnabled: false });
  assert.deepEqual(await texts(page, ".verdict"), ["fail"]);
  assert.match((await texts(page, ".checks .failed")).join(), /conflicts/);
  assert.deepEqual(await texts(page, ".checks .skipped b"), ["diff", "properties", "backtest"]);
});

test("findings filter and search, and show their witnesses", async (t) => {
  const page = await openReport(t, "check a.json", files);
  assert.deepEqual(await texts(page, ".finding .tags > code"), ["authority-override", "tightening"]);
  await page.getByText("The request as JSON").first().click();
  assert.equal(JSON.parse(await page.locator("details[open] pre").textContent()).facts.amount, 501);

  await page.getByLabel("All severities").selectOption("info");
  assert.deepEqual(await texts(page, ".finding .tags > code"), ["tightening"]);
  await page.getByLabel("All severities").selectOption("");
  await page.getByRole("searchbox").fill("CAP 501");
  await page.reload();
  assert.deepEqual(await texts(page, ".finding .tags > code"), ["authority-override"]);
  await page.getByRole("searchbox").fill("no such thing");
  assert.deepEqual(await texts(page, ".empty"), ["Nothing matches."]);
});

test("the grid leads to a cell's rules by keyboard alone", async (t) => {
  const page = await openReport(t, "check a.json", files);
  await page.keyboard.press("3");
  await drawn(page, "Decisions");
  await page.keyboard.press("/");
  await page.keyboard.press("Tab");
  const seen = [await focused(page)];
  for (const key of ["ArrowRight", "ArrowDown", "ArrowDown", "ArrowLeft"]) {
    await page.keyboard.press(key);
    seen.push(await focused(page));
  }
  assert.deepEqual([...new Set(seen)], [
    "clerk, read: always ALLOW",
    "reader, read: always LIMIT",
    "reader, pay: not in the role's list, so always BLOCK",
    "clerk, pay: ALLOW or BLOCK",
  ]);
  await page.keyboard.press("Enter");
  await drawn(page, "Rules");
  assert.deepEqual(await texts(page, "td:first-child"), ["clerks-pay", "cap"]);
  assert.match((await texts(page, "tbody tr"))[1], /Text of cap.*deny .* amount > 500/);
  await page.goBack();
  await drawn(page, "Decisions");
});

test("a collision is an arc, and a rule leads to its partners", async (t) => {
  const page = await openReport(t, "check a.json", files);
  await show(page, "Collisions");
  assert.equal(await page.locator(".arcs path").count(), 2);
  await page.getByRole("link", { name: "Text of cap" }).click();
  await page.getByText("Show all").waitFor();
  assert.deepEqual(await texts(page, ".arcs li code"), ["clerks-pay", "cap"]);
});

test("a log is shown over time, by rule, and against a proposal", async (t) => {
  const log = [event("2026-01-01T10:02Z", "pay", 900), event("2026-01-01T10:00Z", "pay", 1), event("2026-01-01T10:00Z", "pay", "x")];
  const more = { ...files, "b.json": desk([]), "log.json": log };
  const page = await openReport(t, "backtest a.json log.json --proposed b.json --max-newly-allowed 0", more);
  assert.deepEqual(await texts(page, ".verdict"), ["fail"]);
  assert.equal((await texts(page, "h2"))[0], "Newly allowed (1 event)");
  await show(page, "Log");
  assert.deepEqual(await page.locator(".columns > div").evaluateAll((all) => all.map(({ title }) => title)), [
    "2026-01-01 10:00: 1 ALLOW, 1 missing facts",
    "2026-01-01 10:01: no events",
    "2026-01-01 10:02: 1 BLOCK",
  ]);
  assert.deepEqual((await texts(page, "td")).slice(0, 3), ["clerks-pay Text of clerks-pay.", "2", "1"]);
});

test("a diff shows each change with both decisions", async (t) => {
  const page = await openReport(t, "diff a.json b.json", { ...files, "b.json": desk(rules.filter((_, index) => index !== 1)) });
  assert.deepEqual(await texts(page, ".verdict"), ["looser"]);
  await drawn(page, "Changes");
  assert.match((await texts(page, ".finding")).join(), /loosening.*cap.*BLOCK becomes ALLOW/);
});

test("users' text stays text in every view", async (t) => {
  const markup = "</script></title><!--<script>console.log(1)</script><img/src=x>";
  const text = `${markup} "\\u0041 \u202e \u001b`;
  const hostile = desk(
    [rule(markup, "team", { answer: "allow" }, { text }), rule("__proto__", "law", { answer: "deny" }, { text })],
    ["<img/src=x>"],
  );
  const more = { "a.json": { ...hostile, name: text }, "log.json": [event("2026-01-01T10:00Z", text, 1)] };
  for (const command of ["audit a.json --log log.json", "backtest a.json log.json"]) {
    const page = await openReport(t, command, more);
    for (const tab of await texts(page, "nav a")) {
      await show(page, tab.replace(/\d+/, ""));
      const shown = await page.locator("main").textContent();
      assert.ok(shown.includes("<img/src=x>"), tab);
      assert.ok(!["\u202e", "\u001b"].some((steering) => shown.includes(steering)), tab);
      assert.equal(await page.locator("img, script").count(), 2);
    }
    assert.equal((await texts(page, "td p"))[0], `${markup} "\\u0041 \\u{202e} \\u001b`);
    assert.ok((await page.title()).includes(markup));
  }
});

test("the theme follows the system until it is switched", async (t) => {
  const page = await openReport(t, "check a.json", files, { colorScheme: "dark" });
  const red = () => page.evaluate(() => Number(getComputedStyle(document.body).backgroundColor.match(/\d+/)));
  assert.ok((await red()) < 50);
  await page.getByRole("button", { name: "Switch theme" }).click();
  assert.ok((await red()) > 200);
});

test("5,000 rules draw a screenful at a time, and fit a phone", async (t) => {
  const tools = Array.from({ length: 2500 }, (_, n) => `tool${n}`);
  const many = tools.flatMap((does) => [
    rule(`${does}-yes`, "team", { answer: "allow" }, { does }),
    rule(`${does}-no`, "law", { answer: "deny" }, { does, when: over(1) }),
  ]);
  const page = await openReport(t, "check a.json", { "a.json": desk(many, tools) }, { viewport: { width: 400, height: 800 } });
  for (const view of ["Collisions", "Decisions", "Rules", "Findings"]) {
    await show(page, view);
    assert.ok((await page.locator("*").count()) < 10_000, view);
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), view);
  }
  await page.getByRole("button", { name: "Next" }).click();
  assert.equal(await page.getByRole("status").textContent(), "26–50 of 2,500");
  await page.getByRole("searchbox").fill("tool2499-no");
  assert.equal(await page.locator(".finding").count(), 1);
});
