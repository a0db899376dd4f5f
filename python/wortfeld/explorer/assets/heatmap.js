// Adjective classes against noun classes.

const HEAT_ROWS = 24;
const HEAT_COLUMNS = 36;
const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

/** For an adjective class, its pairs by the class of their noun. */
function pairsByNounClass(label) {
  const cells = new Map();
  for (const adjective of curation.adjectives.members[label]) {
    for (const pair of PARTNERS.adjectives[adjective]) {
      const column = curation.nouns.labels[pair.partner];
      if (column === NO_CLASS) continue;
      if (!cells.has(column)) cells.set(column, { column, strength: 0, pairs: [] });
      cells.get(column).strength += pair.strength;
      cells.get(column).pairs.push({ adjective, ...pair });
    }
  }
  return cells;
}

/** Each row's strongest noun classes in turn, which puts the strong cells near the diagonal. */
function heatColumns(rows) {
  const ranked = rows.map(({ cells }) => [...cells.values()].sort(byFalling((cell) => cell.strength)));
  const firstRow = new Map();
  for (let rank = 0; rank < HEAT_COLUMNS; rank++) {
    ranked.forEach((cells, row) => {
      const column = cells[rank]?.column;
      if (column !== undefined && !firstRow.has(column) && firstRow.size < HEAT_COLUMNS) firstRow.set(column, row);
    });
  }
  return [...firstRow.keys()].sort((a, b) => firstRow.get(a) - firstRow.get(b));
}

function heatmapPanel(details) {
  const [page, listed] = [Math.max(parseInt(details.page) || 0, 0), [...curation.adjectives.names.keys()]];
  const first = Math.min(page * HEAT_ROWS, Math.max(listed.length - 1, 0));
  const rows = listed.slice(first, first + HEAT_ROWS).map((label) => ({ label, cells: pairsByNounClass(label) }));
  const columns = heatColumns(rows);
  const detail = el("div", { "aria-live": "polite" }, faint("Choose a cell to see its pairs."));
  const line = ({ label, cells }, row) => {
    const strongest = Math.max(1e-9, ...columns.map((column) => cells.get(column)?.strength ?? 0));
    const cell = (column, at) => {
      const { strength = 0, pairs = [] } = cells.get(column) ?? {};
      const title = `${curation.adjectives.names[label]} × ${curation.nouns.names[column]}`;
      const style = `background: color-mix(in srgb, var(--accent) ${Math.round(100 * (strength / strongest) ** 0.7)}%, var(--panel))`;
      const show = () => fill(detail, el("h3", {}, title), pairList(pairs));
      return el("td", {}, button("", show, { title, "aria-label": title, style, tabindex: row + at ? -1 : 0, onfocus: show }));
    };
    return el("tr", {}, el("th", { scope: "row" }, classLink("adjectives", curation.adjectives.names[label])), columns.map(cell));
  };
  const head = el("tr", {}, el("td"), columns.map((label) => el("th", { scope: "col" }, classLink("nouns", curation.nouns.names[label]))));
  const body = el("tbody", { onkeydown: moveInGrid }, rows.map(line));
  const panel = [
    el("h2", {}, "Which nouns bear which attributes"),
    el(
      "p",
      { class: "faint" },
      `Adjective classes ${first + 1} to ${first + rows.length} by frequency; each row is scaled to its strongest cell. `,
      page > 0 && [el("a", { href: address("heatmap", { page: page - 1 }) }, "Previous"), " "],
      first + HEAT_ROWS < listed.length && el("a", { href: address("heatmap", { page: page + 1 }) }, "Next"),
    ),
    el("table", { class: "heatmap" }, el("thead", {}, head), body),
    detail,
  ];
  return { panel };
}

function pairList(pairs) {
  const pairOf = ({ adjective, partner, count }) => {
    const [query, noun] = [DATA.adjectives.words[adjective], DATA.nouns.words[partner]];
    return chip(wordLink(query, "adjective"), " ", wordLink(noun, "noun"), source.count(count, { query, pos: "adjective", partner: noun }, { where: [] }));
  };
  return chips([...pairs].sort(byFalling((pair) => pair.strength)), pairOf, 20) || faint("No typical pairs.");
}

function moveInGrid(event) {
  const cell = event.target.closest("td");
  if (!cell || !ARROWS[event.key]) return;
  const [down, right] = ARROWS[event.key];
  event.preventDefault();
  event.currentTarget.rows[cell.parentNode.sectionRowIndex + down]?.cells[cell.cellIndex + right]?.querySelector("button")?.focus();
}
