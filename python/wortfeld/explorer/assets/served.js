// The answers of a page that `wortfeld explore` serves.

const TOKEN = new URLSearchParams(location.search).get("token");

/** With a `file`, the answer is a table, and is saved under that name. */
async function request(name, details = {}, file = null) {
  const target = `/api/${name}?${new URLSearchParams({ token: TOKEN, ...(file && { file }) })}`;
  const response = await fetch(target, { method: "POST", body: JSON.stringify(details) }).catch(() => null);
  if (!response || response.status === 403) throw new Error("Wortfeld has stopped. Start `wortfeld explore` again, and open its new address.");
  if (!response.ok) throw new Error((await response.json()).error);
  return file ? download(await response.blob(), file) : response.json();
}

const exportButton = (label, name, details, file) => button(label, reporting(() => request(name, details, file)));

const source = {
  views: { start: () => startPanel(), compare: (question) => comparePanel(question) },
  tabs: { start: "Start", compare: "Compare" },
  viewsWithList: ["class", "tree"],

  classes: () => request("classes"),
  assign: (changes) => request("assign", { changes }),
  aboutClass: (side, name) => request("about_class", { side, name }),
  entry: (word, pos) => request("entry", { word, pos, where: subcorpus.where }),
  toolbar: () => subcorpus.bar(),
  savedNote: () => `Saved to ${DATA.curation}.`,

  /** A count that opens its sentences. `scope` may name other documents than the chosen ones. */
  count: (count, search, scope) =>
    button(formatCount(count), () => showConcordance(search, scope), { class: "count", title: "Show the sentences" }),

  wordActions({ word, pos, frame }) {
    const compare = ({ name, bin }) => el("a", { class: "button", href: address("compare", { by: name, bin, word, pos }) }, `Compare by ${name}`);
    return [
      el("span", { class: "gap" }),
      pos !== "other" && GROUPING_FIELDS.slice(0, 3).map(compare),
      frame.length > 0 && exportButton("Export frame", "frame", { word, where: subcorpus.where }, `${word}-frame.csv`),
    ];
  },

  /** What the search field offers beside the model's words. */
  otherSearches(query) {
    const inText = { text: query, note: "search the text", value: () => showConcordance({ query }) };
    return /[\s*]/.test(query) ? [inText] : [{ text: query, note: "look up", value: () => go(address("word", { word: query })) }, inText];
  },
};

function startPanel() {
  const commonest = (side) => [...DATA[side].words.keys()].sort(byFalling((word) => DATA[side].frequencies[word])).slice(0, 16);
  const some = (side) => chips(commonest(side), (word) => chip(wordLink(DATA[side].words[word], posOf(side))));
  const compare = ({ name, bin }) => el("a", { class: "button", href: address("compare", { by: name, bin }) }, `By ${name}`);
  const panel = [
    el("h2", {}, "What would you like to know?"),
    faint("Look up any word in the field above, or search the text for a phrase or a pattern with *. Every underlined count opens its sentences."),
    section("Look up an adjective", some("adjectives")),
    section("Look up a noun", some("nouns")),
    section("Compare groups of documents", GROUPING_FIELDS.length > 0 && el("div", { class: "actions" }, GROUPING_FIELDS.map(compare))),
    section("Correct the classes", el("p", {}, "Browse the classes of ", el("a", { href: classAddress("adjectives") }, "adjectives"), " or ", el("a", { href: classAddress("nouns") }, "nouns"), `. Each edit is saved to ${DATA.curation}.`)),
  ];
  return { panel };
}
