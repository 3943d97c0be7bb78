// Which rules collide: a list of rules, with an arc for each finding between two of them.

const ARCS = 30;
const ARC_WIDTH = 170;
/** The height of a rule's line in the style sheet. */
const LINE = 32;

const collisions = data.findings.filter(({ collides }) => collides);

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {Child[]} children
 * @returns {SVGElement}
 */
function svg(tag, attributes, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * The rules of these findings, depth first, so that those which collide stand close together.
 * @param {Finding[]} pairs
 * @returns {string[]}
 */
function clustered(pairs) {
  /** @type {Set<string>} */
  const order = new Set();
  /** @type {(id: string) => void} */
  const visit = (id) => {
    if (order.has(id)) return;
    order.add(id);
    pairs.filter(({ rules }) => rules.includes(id)).forEach(({ rules }) => rules.forEach(visit));
  };
  pairs.forEach(({ rules }) => visit(rules[0]));
  return [...order];
}

/**
 * @param {Finding} finding
 * @param {string[]} order
 * @returns {SVGElement}
 */
function arc({ rules, level, message }, order) {
  const [from, to] = rules.map((id) => (order.indexOf(id) + 0.5) * LINE);
  const bend = ARC_WIDTH - Math.min(ARC_WIDTH * 1.25, 11 * Math.sqrt(Math.abs(to - from)) - 20);
  const d = `M${ARC_WIDTH},${from} C${bend},${from} ${bend},${to} ${ARC_WIDTH},${to}`;
  return svg("path", { d, class: level }, svg("title", {}, message));
}

/**
 * @param {string} id
 * @param {boolean} chosen
 * @returns {HTMLElement}
 */
function collisionLine(id, chosen) {
  const rule = rulesById.get(id);
  const own = (findingsByRule.get(id) ?? []).filter(({ collides }) => collides);
  return el(
    "a",
    { href: address(chosen ? FINDINGS : "Collisions", { rule: id }), "aria-current": chosen && "true" },
    el("span", "status", pill(rule?.status ?? "plan")),
    el("code", "", id),
    el("span", "muted", rule?.text),
    pill(own[0].level, counted(own.length, "collision")),
  );
}

/**
 * @param {Finding[]} pairs
 * @param {string | null} chosen
 * @returns {HTMLElement}
 */
function arcDiagram(pairs, chosen) {
  const order = clustered(pairs);
  const height = order.length * LINE;
  const arcs = pairs.map((pair) => arc(pair, order));
  const frame = { width: ARC_WIDTH, height, viewBox: `0 0 ${ARC_WIDTH} ${height}`, preserveAspectRatio: "none" };
  const list = el("ul");
  const diagram = el("div", "card arcs", svg("svg", { ...frame, "aria-hidden": "true" }, ...arcs.toReversed()), list);
  for (const id of order) {
    const line = collisionLine(id, id === chosen);
    for (const event of ["mouseenter", "focus", "mouseleave", "blur"]) {
      line.addEventListener(event, () => {
        diagram.classList.toggle("focused", event === "mouseenter" || event === "focus");
        arcs.forEach((path, index) => path.classList.toggle("lit", pairs[index].rules.includes(id)));
      });
    }
    list.append(el("li", "", line));
  }
  return diagram;
}

/** @type {View} */
const collisionsView = {
  name: "Collisions",
  count: collisions.length,
  render(params) {
    const rule = params.get("rule");
    const findings = rule && el("a", { href: address(FINDINGS, { rule }) }, "Read its findings");
    return [
      rule
        ? narrowed(this.name, "What ", ruleLink(rule), " collides with. ", findings, " ·")
        : el("p", "lead", "Each arc is a finding between two rules, worst first. Open a rule to see all that it meets."),
      ...browser({
        params,
        noun: "collisions",
        items: collisions.filter(({ rules }) => !rule || rules.includes(rule)),
        text: findingText,
        facets: [{ name: "level", all: "All severities", of: (finding) => finding.level }],
        draw: (pairs) => paged(pairs, ARCS, (page) => [arcDiagram(page, rule)]),
      }),
    ];
  },
};
