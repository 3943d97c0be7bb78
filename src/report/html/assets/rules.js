// The rules in their authors' words, and in words made from what they do.

/**
 * @param {Rule} rule
 * @returns {(Child | Child[])[]}
 */
function ruleRow({ id, text, words, status, setBy }) {
  const findings = findingsByRule.get(id) ?? [];
  const href = address(FINDINGS, { rule: id });
  return [
    el("code", "", id),
    status ? pill(status) : pill("plan"),
    [el("p", "", text), el("p", "muted", ...prose(words))],
    el("span", "name", setBy),
    findings.length > 0 && el("a", { href }, pill(findings[0].level, counted(findings.length, FINDINGS.toLowerCase().slice(0, -1)))),
  ];
}

/**
 * The rules that a link from another view asks for, and a line that says which those are.
 * @param {URLSearchParams} params
 * @returns {[Rule[], Child]}
 */
function requestedRules(params) {
  const [id, role, action] = ["rule", "role", "action"].map((name) => params.get(name));
  if (id) return [data.rules.filter((rule) => rule.id === id), narrowed("Rules", "One rule.")];
  if (!role || !action || !data.grid) return [data.rules, null];
  const wanted = [data.grid.roles.indexOf(role), data.grid.actions.indexOf(action)];
  return [
    data.rules.filter(({ selects }) => selects?.every((set, index) => data.sets[set].includes(wanted[index]))),
    narrowed("Rules", "The rules that select ", el("code", "", role), " and ", el("code", "", action), "."),
  ];
}

/** @type {View} */
const rulesView = {
  name: "Rules",
  count: data.rules.length,
  render(params) {
    const [items, description] = requestedRules(params);
    const headings = ["rule", "answer", "what it says, and what it does", "set by", "#"];
    return [
      description,
      ...browser({
        params,
        noun: "rules",
        items,
        text: ({ id, text, words }) => `${id} ${text} ${words}`,
        facets: [
          { name: "status", all: "All answers", of: (rule) => rule.status ?? "plan" },
          { name: "by", all: "All authorities", of: (rule) => rule.setBy },
        ],
        draw: (rules) => paged(rules, 50, (page) => [table(headings, page.map(ruleRow))]),
      }),
    ];
  },
};
