// What a rulebook, and perhaps a proposed one, would have decided on a log.

const LOG_ROWS = 12;

/**
 * A titled table, unless it has nothing to show.
 * @template T
 * @param {string} title
 * @param {string[]} headings
 * @param {T[]} items
 * @param {(item: T) => (Child | Child[])[]} row
 * @returns {Child[]}
 */
function titledTable(title, headings, items, row) {
  if (items.length === 0) return [];
  return [el("h2", "", title), paged(items, LOG_ROWS, (page) => [table(headings, page.map(row))])];
}

/**
 * @template T
 * @param {string} title
 * @param {string[]} headings
 * @param {Events<T>} events
 * @param {(event: T) => (Child | Child[])[]} row
 * @returns {Child[]}
 */
function eventTable(title, headings, { count, first }, row) {
  const listed = first.length < count ? `the first ${number(first.length)} of ` : "";
  return titledTable(`${title} (${listed}${counted(count, "event")})`, headings, first, row);
}

/**
 * @param {string[]} ids
 * @returns {Child[]}
 */
function ruleLinks(ids) {
  return ids.flatMap((id, index) => [index > 0 && ", ", ruleLink(id)]);
}

/**
 * @param {Tallied} tallied
 * @returns {Child[]}
 */
function countAndExamples({ count, examples }) {
  return [number(count), el("span", "muted", examples.join(", "))];
}

/**
 * @param {Replay["byRule"]} byRule
 * @returns {Child[]}
 */
function byRuleTable(byRule) {
  const rows = Object.entries(byRule).sort(([, a], [, b]) => b.decided - a.decided || b.matched - a.matched);
  const most = rows.reduce((most, [, { matched }]) => Math.max(most, matched), 1);
  const unused = rows.filter(([, { matched }]) => matched === 0).length;
  const title = unused > 0 ? `By rule (${number(unused)} never matched)` : "By rule";
  return titledTable(title, ["rule", "#matched", "#decided", ""], rows, ([id, { matched, decided }]) => {
    const rule = rulesById.get(id);
    const parts = segments([[rule?.status ?? "", decided], ["", matched - decided]], most, "width");
    const name = [ruleLink(id), el("span", "muted", ` ${rule?.text ?? ""}`)];
    return [name, number(matched), number(decided), el("div", "bar", ...parts)];
  });
}

/**
 * @param {string} noun
 * @param {Record<string, Totals>} groups
 * @returns {Child[]}
 */
function breakdown(noun, groups) {
  const rows = Object.entries(groups).sort(([, a], [, b]) => b.events - a.events);
  const headings = [noun, "#events", ...OUTCOMES.map((outcome) => `#${outcomeName(outcome)}`), ""];
  return titledTable(`By ${noun}`, headings, rows, ([name, totals]) => [
    el("code", "", name),
    number(totals.events),
    ...OUTCOMES.map((outcome) => number(totals[outcome])),
    outcomeBar(totals, rows[0][1].events),
  ]);
}

/**
 * @param {Log} log
 * @returns {View}
 */
function logView({ timeline, replay }) {
  const { action, area } = data.words;
  const tallied = ["#events", "for example"];
  return {
    name: "Log",
    count: replay.totals.events,
    render: () => [
      tiles(replay.totals),
      ...(timeline.columns.length > 0 ? [el("h2", "", "Over time"), timelineChart(timeline)] : []),
      ...byRuleTable(replay.byRule),
      ...titledTable("What would have stopped work", ["rule", "answer", ...tallied], replay.wouldStall, (row) => [
        ruleLink(row.ruleId),
        pill(row.status),
        ...countAndExamples(row),
      ]),
      ...titledTable("Findings that occurred", ["finding", "rules", ...tallied], replay.conflictsOccurred, (row) => [
        pill(row.severity, row.kind),
        ruleLinks(row.ruleIds),
        ...countAndExamples(row),
      ]),
      ...titledTable(`Undeclared ${action}s`, [action, ...tallied], replay.gaps, (row) => [
        el("code", "", row.action ?? row.tool),
        ...countAndExamples(row),
      ]),
      ...titledTable("Missing facts", ["fact", ...tallied], replay.missingFacts, (row) => [
        el("code", "", row.fact),
        ...countAndExamples(row),
      ]),
      ...eventTable("Where the log differs", ["at", "answer", "in the log", "rules"], replay.differences, (row) => [
        row.at,
        pill(row.status),
        row.outcome.replaceAll("_", " "),
        ruleLinks(row.ruleIds),
      ]),
      ...breakdown("role", replay.byRole),
      ...breakdown(area, replay.byArea),
    ],
  };
}

/**
 * @param {Comparison} comparison
 * @returns {View}
 */
function comparisonView({ totals, newlyAllowed, newlyBlocked, otherChanges, byRule }) {
  /** @type {(title: string, events: Events<ChangedEvent>) => Child[]} */
  const changed = (title, events) =>
    eventTable(title, ["at", "today", "proposed"], events, (event) => [
      event.at,
      [pill(event.from), " ", ...ruleLinks(event.before)],
      [pill(event.to), " ", ...ruleLinks(event.after)],
    ]);
  const moved = byRule.filter(({ change }) => change !== 0);
  return {
    name: "Proposed",
    count: newlyAllowed.count + newlyBlocked.count + otherChanges.count,
    render: () => [
      el("p", "lead", "The same log under the proposed rulebook, and how that differs from today's."),
      tiles(totals[1], totals[0]),
      ...changed("Newly allowed", newlyAllowed),
      ...changed("Newly blocked", newlyBlocked),
      ...changed("Other changes", otherChanges),
      ...titledTable("Events decided by each rule", ["rule", "#today", "#proposed", "#change"], moved, (row) => [
        ruleLink(row.ruleId),
        number(row.baseline),
        number(row.proposed),
        signed(row.change),
      ]),
    ],
  };
}
