// The frame of the page. What is shown follows the address: `#view?details`.

const VIEWS = { class: classPanel, word: wordPanel, tree: treePanel, heatmap: heatmapPanel, ...source.views };
const main = el("main", { tabindex: "-1" });
const classList = el("aside", { "aria-label": "Classes" });
const tabs = el("nav", { "aria-label": "Views" });
const tools = el("div", { class: "tools" });
let shown = {};
let listedClasses;
let latestTurn = 0;

const go = (target) => (location.hash = target);

/** A view gives its `panel`, and the `side` and `name` of the class that goes with it. */
async function render() {
  const [asked, details] = location.hash.slice(1).split("?");
  const view = Object.hasOwn(VIEWS, asked) ? asked : (Object.keys(source.views)[0] ?? "class");
  const turn = ++latestTurn;
  let found;
  main.setAttribute("aria-busy", true);
  try {
    found = await VIEWS[view](Object.fromEntries(new URLSearchParams(details)));
  } catch (error) {
    found = { panel: el("p", { role: "alert" }, error.message) };
  }
  if (turn !== latestTurn) return;
  shown = found;
  main.removeAttribute("aria-busy");
  fill(main, shown.panel);
  renderHeader(view);
  classList.hidden = !source.viewsWithList.includes(view);
  if (!classList.hidden && shown.side) renderClassList(shown);
}

function renderHeader(view) {
  const side = shown.side ?? "adjectives";
  const tab = (href, title, isCurrent) => el("a", { href, "aria-current": isCurrent }, title);
  const sideTab = (own, title) => tab(classAddress(own), title, ["class", "tree"].includes(view) && own === side);
  fill(
    tabs,
    Object.entries(source.tabs).map(([own, title]) => tab(address(own), title, own === view)),
    sideTab("adjectives", "Adjectives"),
    sideTab("nouns", "Nouns"),
    tab(address("heatmap"), "Heat map", view === "heatmap"),
  );
  fill(
    tools,
    button("Undo", undo, { disabled: curation.history.length ? null : "", title: "Ctrl+Z" }),
    button("Import", chooseTable, { title: "Take over a table with the columns word and class" }),
    button(`Export ${side}`, () => exportTable(side), { title: "Save the table of words and their classes" }),
  );
}

function renderClassList({ side, name: current }) {
  const { names, members } = curation[side];
  const entry = (label) =>
    el("a", { class: "entry", href: classAddress(side, names[label]) }, el("span", {}, names[label]), el("small", {}, members[label].length));
  // Drawing it anew would lose how far the user has unfolded it.
  if (listedClasses !== curation[side]) {
    listedClasses = curation[side];
    fill(
      classList,
      el("a", { class: "entry", href: address("tree", { side }) }, el("b", {}, "Browse the hierarchy")),
      el("h3", { title: DATA.summary, style: "margin: 10px 8px 4px" }, `${formatCount(names.length)} classes`),
      gradually([...names.keys()], 200, entry),
    );
  }
  for (const link of classList.querySelectorAll("a")) {
    link.setAttribute("aria-current", link.getAttribute("href") === classAddress(side, current));
  }
  classList.querySelector("[aria-current=true]")?.scrollIntoView({ block: "nearest" });
}

// One after the other, since each must see what the last has left.
let undoing = Promise.resolve();
const undo = () => (undoing = undoing.then(reporting(() => curation.undo().then(render))));

/** Goes to the next or the previous class in the list. */
function stepThroughClasses(step) {
  const classes = curation[shown.side];
  const next = classes?.names[classes.labelOf.get(shown.name) + step];
  if (next !== undefined) go(classAddress(shown.side, next));
}

function findWords(typed) {
  const query = typed.trim();
  const matches = SIDES.flatMap((side) => searchWords(side, query).slice(0, 10)).sort(byFalling((match) => match.rank));
  const known = matches.slice(0, 10).map(({ side, word: number }) => {
    const word = DATA[side].words[number];
    return { text: word, note: curation[side].of(word)[0] ?? "no class", value: () => go(address("word", { word, pos: posOf(side) })) };
  });
  // What was typed comes first, since it may be a verb or an inflected form.
  const others = query ? source.otherSearches(query) : [];
  return known[0]?.text === query ? [...known, ...others.slice(-1)] : [...others, ...known];
}

const search = combo("Search a word  ( / )", findWords, (act) => {
  main.focus();
  act();
});
const reload = reporting(() => curation.load().then(render));
document.getElementById("header").append(tabs, search, tools, source.toolbar() ?? "");
fill(document.getElementById("page"), classList, main);
focusOnSlash(search.querySelector("input"));
curation.take(Object.fromEntries(SIDES.map((side) => [side, DATA[side].classes])));
reload();

addEventListener("hashchange", async () => {
  await render();
  main.scrollTop = 0;
  if (!document.activeElement.matches("input, dialog *")) main.focus({ preventScroll: true });
});
// Another tab with the same page has made an edit.
addEventListener("storage", (event) => event.key === stored.key("history") && reload());
addEventListener("keydown", (event) => {
  if (isTyping(event) || document.querySelector("dialog[open]")) return;
  const commanded = event.ctrlKey || event.metaKey;
  if (commanded && event.key === "z") undo();
  else if (!commanded && (event.key === "j" || event.key === "k")) stepThroughClasses(event.key === "j" ? 1 : -1);
});
