// Long lists: searched and filtered in memory, and drawn one page at a time.

/**
 * @template T
 * @typedef {object} Facet
 * @property {string} name Its parameter in the address.
 * @property {string} all What it is called while it lets everything through.
 * @property {(item: T) => string | null} of
 */

/**
 * @template T
 * @param {T[]} items
 * @param {number} size
 * @param {(page: T[]) => Child[]} draw
 * @returns {HTMLElement}
 */
function paged(items, size, draw) {
  if (items.length === 0) return el("p", "card empty", "Nothing matches.");
  const list = el("div");
  const position = el("span", { role: "status" });
  const [back, next] = ["Previous", "Next"].map((name) => el("button", { type: "button" }, name));
  let start = 0;
  /** @type {(pages: number) => void} */
  const turn = (pages) => {
    start += pages * size;
    const page = items.slice(start, start + size);
    list.replaceChildren(el("div", "", ...draw(page)));
    position.textContent = `${number(start + 1)}–${number(start + page.length)} of ${number(items.length)}`;
    back.disabled = start === 0;
    next.disabled = start + size >= items.length;
    if (pages !== 0) list.scrollIntoView();
  };
  back.addEventListener("click", () => turn(-1));
  next.addEventListener("click", () => turn(1));
  turn(0);
  return el("div", "paged", list, items.length > size && el("div", "pager", back, position, next));
}

/**
 * A search box and filters over `items`, above what `draw` makes of those that pass.
 * @template T
 * @param {object} options
 * @param {URLSearchParams} options.params
 * @param {string} options.noun
 * @param {T[]} options.items
 * @param {(item: T) => string} options.text What is searched. Every word must occur in it.
 * @param {Facet<T>[]} [options.facets]
 * @param {(items: T[]) => Child} options.draw
 * @returns {Child[]}
 */
function browser({ params, noun, items, text, facets = [], draw }) {
  const label = `Search ${noun}`;
  const search = el("input", { type: "search", name: "q", placeholder: label, "aria-label": label });
  const menus = facets.map((facet) => menu(facet, items));
  const controls = [search, ...menus];
  const results = el("div");
  /** @type {string[] | undefined} */
  let texts;

  const update = () => {
    const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
    if (words.length > 0) texts ??= items.map((item) => text(item).toLowerCase());
    const passing = items.filter(
      (item, index) =>
        facets.every((facet, at) => !menus[at].value || facet.of(item) === menus[at].value) &&
        words.every((word) => texts?.[index].includes(word)),
    );
    results.replaceChildren(draw(passing) || "");
  };
  for (const control of controls) {
    control.value = params.get(control.name) ?? "";
    control.addEventListener("input", () => {
      params.set(control.name, control.value);
      history.replaceState(null, "", `#${params}`);
      update();
    });
  }
  update();
  return [el("div", { class: "toolbar", role: "search" }, ...controls), results];
}

/**
 * @template T
 * @param {Facet<T>} facet
 * @param {T[]} items
 * @returns {HTMLSelectElement}
 */
function menu(facet, items) {
  /** @type {Map<string, number>} */
  const counts = new Map();
  for (const value of items.map(facet.of)) {
    if (value) counts.set(value, (counts.get(value) ?? 0) + 1);
  }
  const options = [...counts].map(([value, count]) => el("option", { value }, `${value} (${number(count)})`));
  const everything = el("option", { value: "" }, facet.all);
  return el("select", { name: facet.name, "aria-label": facet.all }, everything, ...options);
}

/**
 * Says that a view shows only a part, and leads back to the whole.
 * @param {string} view
 * @param {Child[]} description
 * @returns {HTMLElement}
 */
function narrowed(view, ...description) {
  return el("p", "lead", ...description, " ", el("a", { href: address(view) }, "Show all"));
}
