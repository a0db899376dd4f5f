// The page of compositionality scores: a table, a plot, and the evidence for one item.

const COLUMNS = { expression: "Expression", modifier_score: "Modifier", head_score: "Head", score: "Whole", percentile: "Percentile", frequency: "Frequency" };
const PLOTS = [
  ["modifier_score", "head_score"],
  ["head_rating", "head_score"],
  ["modifier_rating", "modifier_score"],
  ["rating", "score"],
  ["frequency", "head_score"],
].filter(([across, up]) => DATA.items.some((item) => item[across] != null && item[up] != null));
const MOST_ROWS = 2000;

const state = { column: "score", descending: true, query: "", plot: 0, chosen: null };
const main = el("main", { class: "scores" });
const [plotArea, itemArea] = [el("div"), el("div", { "aria-live": "polite" })];
const rowOf = new Map();
const formatScore = (score) => (score == null ? "–" : score.toFixed(2).replace("-0.00", "0.00"));

function listedItems() {
  const { column, descending, query } = state;
  const matches = (item) => [item.expression, item.modifier, item.head].some((text) => folded(text ?? "").includes(query));
  const compare = (a, b) => (typeof a === "string" ? a.localeCompare(b) : a - b) * (descending ? -1 : 1);
  // Items with no score come last in either direction.
  return DATA.items.filter(matches).sort((a, b) => (a[column] == null) - (b[column] == null) || (a[column] == null ? 0 : compare(a[column], b[column])));
}

function sortBy(column) {
  state.descending = state.column === column ? !state.descending : column !== "expression";
  state.column = column;
  renderTable();
  main.querySelector("th[aria-sort] button").focus();
}

function renderTable() {
  const items = listedItems();
  const heading = ([column, title]) =>
    el("th", { scope: "col", "aria-sort": column === state.column ? (state.descending ? "descending" : "ascending") : null }, button(title, () => sortBy(column)));
  const part = (item, name) => el("td", { class: "number" }, formatScore(item[`${name}_score`]), " ", el("small", {}, item[name]));
  const row = (item) => {
    const cells = [
      el("td", {}, item.expression),
      part(item, "modifier"),
      part(item, "head"),
      el("td", { class: "number" }, formatScore(item.score)),
      el("td", { class: "number" }, item.percentile?.toFixed(0) ?? "–"),
      el("td", { class: "number faint" }, item.frequency == null ? "–" : formatCount(item.frequency)),
    ];
    return rowOf.set(item, el("tr", { tabindex: "-1", onfocus: () => choose(item) }, cells)).get(item);
  };
  rowOf.clear();
  const body = el("tbody", { onkeydown: moveInTable }, items.slice(0, MOST_ROWS).map(row));
  fill(
    main,
    el("table", { class: "rows" }, el("thead", {}, el("tr", {}, Object.entries(COLUMNS).map(heading))), body),
    items.length > MOST_ROWS && faint(`Search or sort to see the other ${formatCount(items.length - MOST_ROWS)}.`),
    !items.length && faint("No item matches."),
  );
  const plotted = items.find((item) => PLOTS[state.plot]?.every((column) => item[column] != null));
  choose(rowOf.has(state.chosen) ? state.chosen : (plotted ?? items[0]));
}

function moveInTable(event) {
  const next = { ArrowDown: "nextElementSibling", ArrowUp: "previousElementSibling" }[event.key];
  if (!next) return;
  event.preventDefault();
  event.target[next]?.focus();
}

function choose(item) {
  for (const [other, isChosen] of [[state.chosen, false], [item, true]]) {
    rowOf.get(other)?.setAttribute("aria-selected", isChosen);
    rowOf.get(other)?.setAttribute("tabindex", isChosen ? 0 : -1);
  }
  state.chosen = item;
  const showInTable = (point) => (rowOf.has(point) ? rowOf.get(point).focus() : choose(point));
  fill(plotArea, PLOTS.length > 0 && scatter(DATA.items, ...PLOTS[state.plot], item, showInTable));
  fill(itemArea, item && itemPanel(item));
}

function itemPanel(item) {
  const part = (name) => {
    const value = (column) => item[`${name}_${column}`];
    const fact = (title, text) => text != null && el("p", {}, el("span", { class: "faint" }, `${title} `), text);
    const interval = value("low") != null && ` (${formatScore(value("low"))} to ${formatScore(value("high"))})`;
    const facts = [
      el("p", {}, el("b", {}, item[name], " ", formatScore(value("score"))), el("small", {}, interval)),
      fact("Rated", value("rating")),
      fact("Nearest sense", value("sense")),
      fact("Shared features", value("shared")),
    ];
    return value("score") != null && section(name, facts);
  };
  return [
    el("h2", {}, item.expression),
    item.reason && el("p", {}, `No score: ${item.reason}.`),
    el("div", { class: "columns", style: "grid-template-columns: 1fr 1fr" }, part("modifier"), part("head")),
    section("Example", item.example && example(item.example)),
    section(`The family of ${item.head}, from literal to opaque`, family(item)),
  ];
}

/** The items with the same head, by how much of its meaning they keep. */
function family(item) {
  const members = DATA.items.filter((other) => other.head === item.head && other.head_score != null);
  const row = (member) =>
    el(
      "tr",
      { "aria-selected": member === item, onclick: () => choose(member) },
      el("td", {}, member.expression),
      el("td", { class: "number" }, formatScore(member.head_score)),
      el("td", {}, el("span", { class: "bar", style: `width: ${Math.max(1, 120 * member.head_score)}px` })),
    );
  const rows = members.sort(byFalling((member) => member.head_score)).map(row);
  return rows.length > 1 && el("table", { class: "rows family" }, el("tbody", {}, rows));
}

const search = el("input", {
  placeholder: "Search  ( / )",
  "aria-label": "Search",
  oninput: () => {
    state.query = folded(search.value.trim());
    renderTable();
  },
  onkeydown: (event) => ["Enter", "ArrowDown"].includes(event.key) && rowOf.get(state.chosen)?.focus(),
});
const plotChoice = el(
  "select",
  {
    "aria-label": "Plot",
    onchange: () => {
      state.plot = plotChoice.selectedIndex;
      choose(state.chosen);
    },
  },
  PLOTS.map(([across, up]) => el("option", {}, `${up} against ${across}`.replaceAll("_", " "))),
);
const scored = DATA.items.filter((item) => item.score != null).length;
document.getElementById("header").append(el("span", { class: "faint", style: "flex: 1" }, `${formatCount(scored)} of ${formatCount(DATA.items.length)} items scored; higher is more literal`), search);
fill(document.getElementById("page"), main, el("aside", { class: "detail" }, PLOTS.length > 0 && plotChoice, plotArea, itemArea));
focusOnSlash(search);
renderTable();
