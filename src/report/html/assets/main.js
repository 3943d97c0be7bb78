// Chooses the views that this report has data for, and moves between them.

const views = [
  (data.findings.length > 0 || !data.log) && findingsView,
  data.log?.comparison && comparisonView(data.log.comparison),
  data.log && logView(data.log),
  collisions.length > 0 && collisionsView,
  data.grid && gridView(data.grid),
  data.rules.length > 0 && rulesView,
].filter((view) => !!view);

const tabs = views.map(({ name, count }) =>
  el("a", { href: address(name) }, name, count !== undefined && el("small", "", number(count))),
);

const main = document.querySelector("main");

/** @returns {void} */
function showView() {
  const params = new URLSearchParams(location.hash.slice(1));
  const view = views.find(({ name }) => name === params.get("view")) ?? views[0];
  tabs.forEach((tab, index) => (tab.ariaCurrent = views[index] === view ? "page" : null));
  main?.replaceChildren(el("section", { "aria-label": view.name }, ...view.render(params)));
}

addEventListener("hashchange", () => {
  showView();
  // The link that was followed may be gone, and the keyboard's place with it.
  if (document.activeElement === document.body) tabs.find((tab) => tab.ariaCurrent)?.focus();
  if (main && main.getBoundingClientRect().top < 0) main.scrollIntoView();
});

addEventListener("keydown", (event) => {
  const typing = event.target instanceof HTMLInputElement || event.target instanceof HTMLSelectElement;
  if (typing && event.key === "Escape") tabs.find((tab) => tab.ariaCurrent)?.focus();
  if (typing || event.ctrlKey || event.metaKey || event.altKey) return;
  const search = document.querySelector("input");
  if (event.key === "/" && search) {
    event.preventDefault();
    search.focus();
  }
  const tab = tabs[Number(event.key) - 1];
  tab?.focus();
  tab?.click();
});

const themeSwitch = document.getElementById("theme");
themeSwitch?.removeAttribute("hidden");
themeSwitch?.addEventListener("click", () => {
  const { style } = document.documentElement;
  const dark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = dark ? "light" : "dark";
});

document.querySelector("nav")?.append(...tabs);
showView();
