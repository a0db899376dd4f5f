// The frame of the model's page. What is shown follows the address: `#side/kind/number`.

const main = el("main", { tabindex: "-1" });
const classList = el("aside", { "aria-label": "Classes" });
const tabs = el("nav", { "aria-label": "Views" });
const tools = el("div");
let listedClasses;

function route() {
  const [view, kind, text] = location.hash.slice(1).split("/");
  const side = SIDES.includes(view) ? view : "adjectives";
  const number = /^\d+$/.test(text) ? Number(text) : 0;
  const { labels, members, listed } = curation[side];
  if (view === "heatmap") return { view, side, panel: heatmapPanel(number) };
  if (kind === "tree") return { view: side, side, panel: treePanel(side) };
  if (kind === "word" && number < labels.length) {
    return { view: side, side, label: labels[number], panel: wordPanel(side, number) };
  }
  const label = kind === "class" && members[number]?.length ? number : listed[0];
  if (label === undefined) return { view: side, side, panel: el("p", {}, `No ${side} are alike enough to form a class.`) };
  return { view: side, side, label, panel: classPanel(side, label) };
}

function render() {
  const { view, side, label, panel } = route();
  const tab = (target, title) => el("a", { href: `#${target}`, "aria-current": view === target }, title);
  fill(tabs, tab("adjectives", "Adjectives"), tab("nouns", "Nouns"), tab("heatmap", "Heat map"));
  fill(
    tools,
    button("Undo", undo, { disabled: curation.edits.length ? null : "", title: "Ctrl+Z" }),
    " ",
    button(`Export ${side}`, () => exportTable(side)),
  );
  fill(main, panel);
  renderClassList(side, label);
  classList.hidden = view === "heatmap";
}

function renderClassList(side, shown) {
  const { listed, names, members } = curation[side];
  const entry = (label) =>
    el("a", { class: "entry", href: `#${side}/class/${label}` }, el("span", {}, names[label]), el("small", {}, members[label].length));
  // Drawing it anew would lose how far the user has unfolded it.
  if (listedClasses !== curation[side]) {
    listedClasses = curation[side];
    fill(
      classList,
      el("a", { class: "entry", href: `#${side}/tree` }, el("b", {}, "Browse the hierarchy")),
      el("h3", { title: DATA.summary, style: "margin: 10px 8px 4px" }, `${formatCount(listed.length)} classes`),
      gradually(listed, 200, entry),
    );
  }
  for (const link of classList.querySelectorAll("a")) {
    link.setAttribute("aria-current", link.getAttribute("href") === `#${side}/class/${shown}`);
  }
}

function undo() {
  curation.undo();
  render();
}

/** Goes to the next or the previous class in the list. */
function stepThroughClasses(step) {
  const { side, label } = route();
  const next = curation[side].listed[curation[side].listed.indexOf(label) + step];
  if (next !== undefined) location.hash = `${side}/class/${next}`;
}

function findWords(query) {
  const matches = SIDES.flatMap((side) => searchWords(side, query).slice(0, 12)).sort(byFalling((match) => match.rank));
  return matches.map(({ side, word }) => ({
    text: DATA[side].words[word],
    note: curation[side].names[curation[side].labels[word]] ?? "no class",
    value: `${side}/word/${word}`,
  }));
}

const search = combo("Search a word  ( / )", findWords, (address) => {
  location.hash = address;
  main.focus();
});
curation.load();
document.getElementById("header").append(tabs, search, tools);
fill(document.getElementById("page"), classList, main);
focusOnSlash(search.querySelector("input"));
render();

addEventListener("hashchange", () => {
  render();
  main.scrollTop = 0;
  main.focus({ preventScroll: true });
  classList.querySelector("[aria-current=true]")?.scrollIntoView({ block: "nearest" });
});
// Another tab with the same page has made an edit.
addEventListener("storage", (event) => {
  if (event.key !== STORAGE_KEY) return;
  curation.load();
  render();
});
addEventListener("keydown", (event) => {
  if (isTyping(event) || document.querySelector("dialog[open]")) return;
  const commanded = event.ctrlKey || event.metaKey;
  if (commanded && event.key === "z") undo();
  else if (!commanded && (event.key === "j" || event.key === "k")) stepThroughClasses(event.key === "j" ? 1 : -1);
});
