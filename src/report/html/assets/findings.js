// The diagnostics, worst first.

/**
 * @param {Place} place
 * @returns {HTMLElement}
 */
function placeFigure({ at, label, excerpt: [before, marked, after] }) {
  // One word, such as "before", reads as a heading. More is a remark on the source.
  const isHeading = /^\w+$/.test(label);
  return el(
    "figure",
    "",
    el("figcaption", "", isHeading && el("b", "", `${label} `), el("code", "", at)),
    el("pre", "", before.trimStart(), el("mark", "", marked), after),
    label && !isHeading && el("p", "", ...prose(label)),
  );
}

/**
 * @param {Finding} finding
 * @returns {HTMLElement}
 */
function findingCard({ code, level, fails, message, places, remarks, rules, request }) {
  const links = el("span", "links", ...rules.slice(0, 6).map(ruleLink));
  const lines = remarks.flatMap(([title, text]) => [el("dt", "", title), el("dd", "", ...prose(text))]);
  return el(
    "article",
    `card finding ${level}`,
    el("div", "tags", pill(level), el("code", "", code), fails && el("span", "muted", "fails the run"), links),
    el("h3", "", ...prose(message)),
    places.length > 0 && el("div", "places", ...places.map(placeFigure)),
    lines.length > 0 && el("dl", "", ...lines),
    request !== null &&
      el("details", "", el("summary", "", "The request as JSON"), el("pre", "", JSON.stringify(request, null, 2))),
  );
}

/**
 * @param {Finding} finding
 * @returns {string}
 */
function findingText({ code, message, places, remarks, rules }) {
  const sources = places.flatMap(({ label, excerpt }) => [label, excerpt[1]]);
  return [code, message, ...rules, ...sources, ...remarks.flat()].join(" ");
}

/** @type {View} */
const findingsView = {
  name: FINDINGS,
  count: data.findings.length,
  render(params) {
    if (data.findings.length === 0) return [el("p", "card empty", "Nothing was found.")];
    const rule = params.get("rule");
    return [
      rule && narrowed(this.name, "Only what concerns ", ruleLink(rule), "."),
      ...browser({
        params,
        noun: FINDINGS.toLowerCase(),
        items: rule ? (findingsByRule.get(rule) ?? []) : data.findings,
        text: findingText,
        facets: [
          { name: "level", all: "All severities", of: (finding) => finding.level },
          { name: "code", all: "All codes", of: (finding) => finding.code },
        ],
        draw: (findings) => paged(findings, 25, (page) => page.map(findingCard)),
      }),
    ];
  },
};
