// The pages of a class and of a word.

const wordLink = (side, word) => el("a", { href: `#${side}/word/${word}` }, DATA[side].words[word]);
const classLink = (side, label) =>
  label === NO_CLASS ? el("span", { class: "faint" }, "no class") : el("a", { href: `#${side}/class/${label}` }, curation[side].names[label]);
const chip = (...content) => el("span", { class: "chip" }, content);
const chips = (items, render, step = 30) =>
  items.length > 0 && el("div", { class: "chips" }, gradually(items, step, render));
const pairChip = (side) => (pair) => chip(wordLink(side, pair.partner), el("small", {}, formatCount(pair.count)));
const bar = (share) => el("span", { class: "bar", style: `width: ${Math.ceil(60 * share)}px` });

function classPanel(side, label) {
  const words = curation[side].members[label];
  const picked = new Set();
  const needsPick = [
    button("Move to…", () => moveWords(side, [...picked]), { disabled: "" }),
    button("Split off…", () => splitOff(side, [...picked]), { disabled: "" }),
  ];
  const pick = (word) => (event) => {
    if (event.target.checked) picked.add(word);
    else picked.delete(word);
    needsPick.forEach((action) => (action.disabled = !picked.size));
  };
  const member = (word) =>
    chip(
      el("input", { type: "checkbox", "aria-label": `select ${DATA[side].words[word]}`, onchange: pick(word) }),
      wordLink(side, word),
    );
  return [
    el("h2", {}, curation[side].names[label]),
    el("p", { class: "faint" }, classFacts(side, label).join(" · ")),
    el(
      "div",
      { class: "actions" },
      button("Rename…", () => renameClass(side, label)),
      button("Merge into…", () => mergeClass(side, label)),
      needsPick,
    ),
    section("Words", chips(words, member, 60)),
    evidence(side, words, curation[side].changed.has(label) ? undefined : DATA[side].typical[label]),
    section("Place in the hierarchy", treeAround(side, words[0])),
  ];
}

function classFacts(side, label) {
  const size = curation[side].members[label].length;
  const facts = [`${formatCount(size)} ${size === 1 ? side.slice(0, -1) : side}`];
  if (curation[side].changed.has(label)) return [...facts, "edited"];
  const scores = ["confidence", "cohesion"].filter((name) => DATA[side][name][label] != null);
  return [...facts, ...scores.map((name) => `${name} ${DATA[side][name][label].toFixed(2)}`)];
}

function wordPanel(side, word) {
  const label = curation[side].labels[word];
  const others = (curation[side].members[label] ?? []).filter((other) => other !== word);
  return [
    el("h2", {}, DATA[side].words[word]),
    el("p", { class: "faint" }, `${formatCount(DATA[side].frequencies[word])} times · `, classLink(side, label), ` · ${wordVerdict(side, word)}`),
    el(
      "div",
      { class: "actions" },
      button("Move to…", () => moveWords(side, [word])),
      button("Split off…", () => splitOff(side, [word])),
    ),
    section("In its class", chips(others, (other) => chip(wordLink(side, other)), 20)),
    side === "adjectives" && section("Senses", sensesTable(word)),
    evidence(side, [word]),
    section("Place in the hierarchy", treeAround(side, word)),
  ];
}

function wordVerdict(side, word) {
  const { labels, reasons, reason, confidences } = DATA[side];
  if (curation[side].labels[word] !== labels[word]) return "edited";
  return reasons[reason[word]] ?? `confidence ${confidences[word].toFixed(2)}`;
}

/** `typical` are the partners of a class as it was fitted. */
function evidence(side, words, typical) {
  const nouns = typical
    ? chips(typical, (noun) => chip(wordLink("nouns", noun)))
    : chips(partnersOf(side, words), pairChip("nouns"), 24);
  const sentences = words.slice(0, 4).flatMap((word) => DATA[side].examples[word].slice(0, words.length > 1 ? 1 : 2));
  return [
    side === "nouns"
      ? section("Frame: attributes and their values", frameTable(words))
      : section("Typical nouns", nouns),
    section("Examples", sentences.map(example)),
  ];
}

/** Rows of a class, a bar for its share, and the words that speak for it. */
function weightedRows(rows) {
  const cells = ({ label, share, words }) =>
    el("tr", {}, el("td", {}, classLink("adjectives", label)), el("td", { title: `${Math.round(100 * share)}%` }, bar(share)), el("td", {}, words));
  return rows.length > 0 && el("table", { class: "rows" }, el("tbody", {}, rows.map(cells)));
}

function sensesTable(adjective) {
  const row = ([fitted, share, nouns, shown]) => ({
    label: curation.classOfSense(adjective, fitted),
    share,
    words: [chips(nouns, (noun) => chip(wordLink("nouns", noun))), shown !== null && example(DATA.adjectives.examples[adjective][shown])],
  });
  return weightedRows((DATA.senses[adjective] ?? []).map(row));
}

function frameTable(nouns) {
  // An adjective may set one attribute in this noun and another in that one.
  const byLabel = new Map();
  for (const noun of nouns) {
    for (const pair of PARTNERS.nouns[noun]) {
      const label = curation.classOfSense(pair.partner, pair.fitted);
      if (label === NO_CLASS || !pair.strength) continue;
      if (!byLabel.has(label)) byLabel.set(label, []);
      byLabel.get(label).push(pair);
    }
  }
  const attribute = ([label, pairs]) => ({ label, strength: pairs.reduce((sum, pair) => sum + pair.strength, 0), values: summed(pairs) });
  const strongest = [...byLabel].map(attribute).sort(byFalling(({ strength }) => strength)).slice(0, 12);
  const row = ({ label, strength, values }) => ({
    label,
    share: strength / (strongest[0].strength || 1),
    words: chips(values, pairChip("adjectives"), 10),
  });
  return weightedRows(strongest.map(row));
}
