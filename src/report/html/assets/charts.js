// Counts of outcomes as tiles, bars and columns.

/** @type {Outcome[]} */
const OUTCOMES = [...STATUSES, "missingFacts"];

/**
 * @param {Outcome} outcome
 * @returns {string}
 */
function outcomeName(outcome) {
  return outcome === "missingFacts" ? "missing facts" : outcome;
}

/**
 * @param {Counts} counts
 * @returns {string}
 */
function countsInWords(counts) {
  const present = OUTCOMES.filter((outcome) => counts[outcome] > 0);
  return present.map((outcome) => `${number(counts[outcome])} ${outcomeName(outcome)}`).join(", ") || "no events";
}

/**
 * @param {number} change
 * @returns {string}
 */
function signed(change) {
  return change.toLocaleString("en", { signDisplay: "exceptZero" });
}

/**
 * @param {Totals} totals
 * @param {Totals} [before] If given, each tile shows the change from it in place of its share.
 * @returns {HTMLElement}
 */
function tiles(totals, before) {
  const each = OUTCOMES.map((outcome) => {
    const share = `${((100 * totals[outcome]) / (totals.events || 1)).toFixed(1)}%`;
    const detail = before ? signed(totals[outcome] - before[outcome]) : share;
    const count = el("b", "", number(totals[outcome]));
    return el("li", `card ${outcome}`, count, outcomeName(outcome), el("span", "muted", ` · ${detail}`));
  });
  return el("ul", "tiles", el("li", "card", el("b", "", number(totals.events)), "events"), ...each);
}

/**
 * @param {[tone: string, count: number][]} parts
 * @param {number} full The count that fills the bar.
 * @param {"width" | "height"} direction
 * @returns {HTMLElement[]}
 */
function segments(parts, full, direction) {
  const present = parts.filter(([, count]) => count > 0);
  return present.map(([tone, count]) => el("i", { class: tone, style: `${direction}:${(100 * count) / full}%` }));
}

/**
 * @param {Counts} counts
 * @param {number} full
 * @returns {HTMLElement}
 */
function outcomeBar(counts, full) {
  const parts = segments(OUTCOMES.map((outcome) => [outcome, counts[outcome]]), full, "width");
  return el("div", { class: "bar", title: countsInWords(counts) }, ...parts);
}

/**
 * @param {number} millis
 * @returns {string}
 */
function utc(millis) {
  return new Date(millis).toISOString().replace(/T(..:..).*/, " $1");
}

/**
 * @param {Timeline} timeline
 * @returns {HTMLElement}
 */
function timelineChart({ step, columns }) {
  const tallest = Math.max(1, ...columns.map(([, counts]) => OUTCOMES.reduce((sum, key) => sum + counts[key], 0)));
  const drawn = columns.map(([start, counts]) => {
    const title = `${utc(start)}: ${countsInWords(counts)}`;
    const parts = segments(OUTCOMES.map((outcome) => [outcome, counts[outcome]]), tallest, "height");
    return el("div", { role: "img", title }, ...parts.reverse());
  });
  const ticks = new Set([0, 0.5, 1].map((along) => columns[Math.floor(along * (columns.length - 1))][0]));
  const keys = OUTCOMES.map((outcome) => el("span", "", swatch(outcome), outcomeName(outcome)));
  return el(
    "figure",
    "card chart",
    el(
      "div",
      "plot",
      el("div", "scale", el("span", "", number(tallest)), el("span", "", "0")),
      el("div", "columns", ...drawn),
      el("div", "axis", ...[...ticks].map((tick) => el("span", "", utc(tick)))),
    ),
    el("figcaption", "legend", ...keys, el("span", "muted", `Each column is ${step}. Times are UTC.`)),
  );
}
