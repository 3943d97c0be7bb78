// What can be decided for each role and action.

/** With more roles than this, their names are turned on end. */
const FEW_ROLES = 8;

/** About how many cells are drawn at once. */
const CELLS = 1500;

/** @type {Record<string, [rows: number, columns: number]>} */
const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

/**
 * Its initial tells a status apart without colour.
 * @param {string} status
 * @returns {HTMLElement}
 */
function swatch(status) {
  return el("span", `swatch ${status}`, status[0].toUpperCase());
}

/**
 * @param {string} role
 * @param {string} action
 * @param {string} digit
 * @returns {HTMLElement}
 */
function gridCell(role, action, digit) {
  const statuses = STATUSES.filter((_, bit) => parseInt(digit, 16) & (1 << bit));
  const answer = statuses.length === 1 ? `always ${statuses[0]}` : statuses.join(" or ");
  const title = `${role}, ${action}: ${answer || "not in the role's list, so always BLOCK"}`;
  const link = { href: address("Rules", { role, action }), title, "aria-label": title, tabindex: -1 };
  return el("td", "", el("a", link, ...statuses.map(swatch)));
}

/**
 * The grid is one stop for the tab key, and the arrows move within it.
 * @param {HTMLTableSectionElement} body
 * @param {KeyboardEvent} event
 * @returns {void}
 */
function moveInGrid(body, event) {
  const from = document.activeElement;
  const [cell, row, step] = [from?.closest("td"), from?.closest("tr"), ARROWS[event.key]];
  if (!cell || !row || !step || event.altKey) return;
  event.preventDefault();
  const to = body.rows[row.sectionRowIndex + step[0]]?.cells[cell.cellIndex + step[1]]?.querySelector("a");
  if (!to) return;
  from?.setAttribute("tabindex", "-1");
  to.tabIndex = 0;
  to.focus();
}

/**
 * @param {Grid} grid
 * @param {number[]} rows
 * @returns {HTMLElement}
 */
function matrix({ roles, actions, cells }, rows) {
  /** @type {(scope: string, name: string) => HTMLElement} */
  const heading = (scope, name) => el("th", { scope, title: name }, el("span", "", name));
  const lines = rows.map((row) => {
    const line = roles.map((role, column) => gridCell(role, actions[row], cells[row][column]));
    return el("tr", "", heading("row", actions[row]), ...line);
  });
  const body = el("tbody", "", ...lines);
  body.querySelector("a")?.setAttribute("tabindex", "0");
  body.addEventListener("keydown", (event) => moveInGrid(body, event));
  const head = el("thead", "", el("tr", "", el("th"), ...roles.map((role) => heading("col", role))));
  const layout = { class: roles.length > FEW_ROLES && "many", style: `--column:${99 / roles.length}%` };
  return el("div", "card matrix", el("table", layout, head, body));
}

/**
 * @param {Grid} grid
 * @returns {View}
 */
function gridView(grid) {
  const { action, area } = data.words;
  const size = Math.max(1, Math.floor(CELLS / grid.roles.length));
  const lead =
    `What a valid request may be answered, before approvals, in any ${area} that its ${action} is offered in. ` +
    "An answer that is left out cannot happen; one that is shown is not proved to. Open a cell for its rules.";
  const keys = STATUSES.map((status) => el("span", "", swatch(status), status));
  const unlisted = el("span", "", el("span", "swatch unlisted"), "not in the role's list: BLOCK");
  return {
    name: "Decisions",
    render: (params) => [
      el("p", "lead", lead),
      el("p", "legend toolbar", ...keys, unlisted),
      ...browser({
        params,
        noun: `${action}s`,
        items: [...grid.actions.keys()],
        text: (row) => grid.actions[row],
        draw: (rows) => paged(rows, size, (page) => [matrix(grid, page)]),
      }),
    ],
  };
}
