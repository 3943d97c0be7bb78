// Builds elements. Text only ever becomes text nodes: the page's policy forbids parsing HTML.

/** @type {Data} */
const data = JSON.parse(document.getElementById("data")?.textContent ?? "");

/** The name of the view of diagnostics. */
const FINDINGS = data.command === "diff" ? "Changes" : "Findings";

/** @type {Status[]} */
const STATUSES = ["ALLOW", "LIMIT", "PAUSE", "BLOCK"];

/**
 * @template {Element} E
 * @param {E} element
 * @param {Record<string, string | number | false>} attributes Those that are `false` are left out.
 * @param {Child[]} children
 * @returns {E}
 */
function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== false) element.setAttribute(name, String(value));
  }
  for (const child of children) {
    if (child) element.append(child);
  }
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag
 * @param {string | Record<string, string | number | false>} attributes A string is the class.
 * @param {Child[]} children
 * @returns {HTMLElementTagNameMap[T]}
 */
function el(tag, attributes = {}, ...children) {
  if (typeof attributes === "string") attributes = { class: attributes || false };
  return filled(document.createElement(tag), attributes, children);
}

/**
 * A sentence, in which `backticks` mark names.
 * @param {string} text
 * @returns {Child[]}
 */
function prose(text) {
  const parts = text.split("`");
  if (parts.length % 2 === 0) return [text];
  return parts.flatMap((part, index) => (index % 2 ? [el("code", "", part)] : withStatuses(part)));
}

/**
 * @param {string} text
 * @returns {Child[]}
 */
function withStatuses(text) {
  const parts = text.split(new RegExp(`\\b(${STATUSES.join("|")})\\b`));
  return parts.map((part, index) => (index % 2 ? el("span", `status-word ${part}`, part) : part));
}

/**
 * @param {string} tone
 * @param {string} text
 * @returns {HTMLElement}
 */
function pill(tone, text = tone) {
  return el("span", `pill ${tone}`, text);
}

/**
 * @param {number} count
 * @returns {string}
 */
function number(count) {
  return count.toLocaleString("en");
}

/**
 * @param {number} count
 * @param {string} noun
 * @returns {string}
 */
function counted(count, noun) {
  return `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/**
 * The address of a view. All state is kept there, so that links and the back button work.
 * @param {string} view
 * @param {Record<string, string>} params
 * @returns {string}
 */
function address(view, params = {}) {
  return `#${new URLSearchParams({ view, ...params })}`;
}

/**
 * @param {string} id
 * @returns {HTMLElement}
 */
function ruleLink(id) {
  const name = el("code", "", id);
  return rulesById.has(id) ? el("a", { href: address("Rules", { rule: id }) }, name) : name;
}

/**
 * @param {string[]} headings One that starts with `#` heads a column of numbers.
 * @param {(Child | Child[])[][]} rows
 * @returns {HTMLElement}
 */
function table(headings, rows) {
  const classes = headings.map((heading) => (heading.startsWith("#") ? "number" : ""));
  const head = headings.map((heading, column) =>
    el("th", { scope: "col", class: classes[column] }, heading.replace("#", "")),
  );
  const body = rows.map((row) =>
    el("tr", "", ...row.map((cell, column) => el("td", classes[column], ...[cell].flat()))),
  );
  const list = el("table", "list", el("thead", "", el("tr", "", ...head)), el("tbody", "", ...body));
  return el("div", "card scroll", list);
}

const rulesById = new Map(data.rules.map((rule) => [rule.id, rule]));

/** @type {Map<string, Finding[]>} */
const findingsByRule = new Map();
for (const finding of data.findings) {
  for (const id of finding.rules) {
    if (!findingsByRule.get(id)?.push(finding)) findingsByRule.set(id, [finding]);
  }
}
