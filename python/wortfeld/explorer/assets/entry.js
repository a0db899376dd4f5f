// The page of a word. `entry` is as `wortfeld.profile` gives it; a mailed page knows only a part.

const address = (view, details = {}) =>
  `#${view}?${new URLSearchParams(Object.entries(details).filter(([, value]) => value != null && value !== ""))}`;
const classAddress = (side, name) => address("class", { side, name });
const wordLink = (word, pos) => el("a", { href: address("word", { word, pos }) }, word);
const classLink = (side, name) => (name ? el("a", { href: classAddress(side, name) }, breakable(name)) : el("span", { class: "faint" }, "no class"));
const chip = (...content) => el("span", { class: "chip" }, content);
const chips = (items, render, step = 30) => items?.length > 0 && el("div", { class: "chips" }, gradually(items, step, render));
const bar = (share, title) => el("span", { class: "bar", title, style: `width: ${Math.ceil(60 * Math.max(share, 0))}px` });
const percent = (share) => `${Math.round(100 * share)}%`;
const row = (...cells) => el("tr", {}, cells.map((cell) => el("td", {}, cell)));
const rowTable = (rows, kind = "rows") => rows?.length > 0 && el("table", { class: kind }, el("tbody", {}, rows));
const fixed = (number, digits = 2) => number?.toFixed(digits).replace(/^-(?=[0.]+$)/, "").replace("-", "−") ?? "–";

async function wordPanel({ word, pos }) {
  const entry = await source.entry(word, pos);
  const side = SIDE_OF[entry.pos];
  const own = { query: entry.word, pos: entry.pos };
  const partnerPos = entry.pos === "noun" ? "adjective" : "noun";
  const partner = ({ word: other, count, log_dice: dice }) =>
    row(wordLink(other, partnerPos), source.count(count, { ...own, partner: other }), dice != null && [bar(dice / 14), " ", el("small", {}, fixed(dice, 1))]);
  const wordChip = (other) => chip(wordLink(other, entry.pos));
  const number = NUMBERS[side]?.get(entry.word);
  const panel = [
    el("div", { class: "title" }, el("h2", {}, entry.word), el("span", { class: "faint" }, entry.pos), entry.also?.map(otherReading(entry))),
    faint(joined(spreadFacts(entry, own), " · ")),
    side && el("p", {}, joined(classFacts(side, entry), " · ")),
    el("div", { class: "actions" }, side && wordActions(side, entry.word), source.wordActions(entry)),
    entry.notes?.map((note) => faint(note)),
    el(
      "div",
      { class: "entry-columns" },
      el(
        "div",
        {},
        section("Transparency", entry.transparency && transparency(entry.transparency)),
        section("Frame: attributes and their values", frameTable(entry.frame, own)),
        section(entry.pos === "adjective" ? "Senses" : "Groups of contexts", sensesTable(entry, own)),
        section("Examples", entry.examples.map(example)),
        entry.family?.map(familySection),
        number != null && section("Place in the hierarchy", treeAround(side, number)),
      ),
      el(
        "div",
        {},
        section(entry.neighbours ? "Partners, with count and logDice" : "Partners", rowTable(entry.partners.map(partner), "list")),
        section("In its class", chips(entry.classmates, wordChip, 12)),
        section("Neighbours", chips(entry.neighbours?.map((near) => near.word), wordChip)),
      ),
    ),
  ];
  return { side, name: entry.class, panel };
}

const otherReading = (entry) => ({ pos }) => el("a", { href: address("word", { word: entry.word, pos }) }, `also as ${pos}`);

function spreadFacts(entry, own) {
  return [
    [source.count(entry.frequency, own), entry.frequency === 1 ? " time" : " times"],
    entry.per_million != null && `${formatCount(entry.per_million)} per million words`,
    entry.documents != null && `in ${formatCount(entry.documents)} of ${counted(entry.all_documents, "document")}`,
    entry.evenness != null && el("span", { title: "1 if it is spread as by chance, near 0 if it comes in a few bursts" }, `evenness ${fixed(entry.evenness)}`),
  ];
}

function classFacts(side, { word, classes, reason, confidence }) {
  if (!classes.length) return [classLink(side, null), reason];
  const verdict = curation[side].assigned.has(word) ? "your decision" : `confidence ${fixed(confidence)}`;
  return [["Class ", joined(classes.map((name) => classLink(side, name)), " and ")], el("span", { class: "faint" }, verdict)];
}

function wordActions(side, word) {
  const [main] = curation[side].of(word);
  return [
    button("Move to…", () => askClass(side, `Move ${word} to`, main, (to) => edit([[side, word, [to]]], `Moved ${word} to ${to}`))),
    main && button("Also in…", () => addToClass(side, word)),
    button("Split off…", () => splitOff(side, [word], main)),
    main && button("Discard", reporting(() => discardWords(side, [word]))),
  ];
}

function sensesTable({ senses, pos }, own) {
  const sense = ({ sense: number, share, class: name, features, count, examples }) =>
    row(
      [el("b", {}, percent(share)), " ", count != null && source.count(count, { ...own, sense: number })],
      [pos === "adjective" && el("p", {}, "like ", classLink("adjectives", name)), chips(features, (word) => chip(wordLink(word, pos === "adjective" ? "noun" : null))), examples?.map(example)],
    );
  return rowTable(senses.map(sense), "rows senses");
}

/** Without `own`, the frame is of several nouns, and its counts lead nowhere. */
function frameTable(frame, own) {
  const value = ({ adjective, count }) =>
    chip(wordLink(adjective, "adjective"), own ? source.count(count, { ...own, partner: adjective }) : el("small", {}, formatCount(count)));
  const attribute = ({ class: name, strength, values }) => row(classLink("adjectives", name), bar(strength / frame[0].strength), chips(values, value, 10));
  return rowTable(frame?.map(attribute), "rows frame");
}

function transparency(scores) {
  const part = (name) =>
    scores[`${name}_score`] != null &&
    row(
      wordLink(scores[name]),
      [el("b", {}, fixed(scores[`${name}_score`])), " ", el("small", {}, `${fixed(scores[`${name}_low`])} to ${fixed(scores[`${name}_high`])}`)],
      el("small", {}, `shared: ${scores[`${name}_shared`] ?? "nothing"}`),
    );
  const rank = scores.percentile != null && `more literal than ${Math.round(scores.percentile)}% of its kind`;
  return [el("p", {}, joined([`${scores.modifier} + ${scores.head}`, scores.reason ?? rank], ": ")), rowTable([part("modifier"), part("head")].filter(Boolean))];
}

function familySection({ part, word, size, members }) {
  const member = ({ expression, pos, frequency, score, percentile }) =>
    row(wordLink(expression, pos), source.count(frequency, { query: expression, pos }, { where: [] }), [bar((percentile ?? 0) / 100), " ", el("small", {}, fixed(score))]);
  const which = size > members.length ? `the commonest of ${formatCount(size)}, ` : "";
  return section(`With the ${part} ${word}: ${which}from literal to opaque`, rowTable(members.map(member), "list"));
}
