// The page of a class.

async function classPanel({ side: asked, name: wanted }) {
  const side = SIDES.includes(asked) ? asked : "adjectives";
  const name = curation[side].labelOf.has(wanted) ? wanted : curation[side].names[0];
  if (name === undefined) return { side, panel: el("p", {}, `No ${side} are alike enough to form a class.`) };
  const [words, about] = [curation[side].wordsIn(name), await source.aboutClass(side, name)];
  const picked = new Set();
  const needsPick = [
    button("Move to…", () => moveWords(side, [...picked], name), { disabled: "" }),
    button("Split off…", () => splitOff(side, [...picked], name), { disabled: "" }),
    button("Discard", reporting(() => discardWords(side, [...picked], name)), { disabled: "" }),
  ];
  const pick = (word) => (event) => {
    if (event.target.checked) picked.add(word);
    else picked.delete(word);
    needsPick.forEach((action) => (action.disabled = !picked.size));
  };
  const member = (word) => {
    const frequency = DATA[side].frequencies[NUMBERS[side].get(word)];
    const count = frequency != null && source.count(frequency, { query: word, pos: posOf(side) }, { where: [] });
    return chip(el("input", { type: "checkbox", "aria-label": `select ${word}`, onchange: pick(word) }), wordLink(word, posOf(side)), count);
  };
  const suggestion = (word) =>
    chip(button("+", reporting(() => edit([[side, word, [name]]], `Moved ${word} to ${name}`)), { class: "add", "aria-label": `add ${word}` }), wordLink(word, posOf(side)));
  const isEdited = words.some((word) => curation[side].assigned.has(word));
  const panel = [
    el("h2", {}, name),
    faint(joined([counted(words.length, posOf(side)), isEdited ? "edited" : about.confidence != null && `confidence ${fixed(about.confidence)}`], " · ")),
    el("div", { class: "actions" }, button("Rename…", () => renameClass(side, name)), button("Merge into…", () => mergeClass(side, name)), needsPick),
    section("Words", chips(words, member, 60)),
    section("Suggestions", chips(about.suggestions?.map((word) => DATA[side].words[word]), suggestion)),
    section("Typical nouns", chips(about.typical, (noun) => chip(wordLink(noun, "noun")))),
    section("Frame: attributes and their values", frameTable(about.frame)),
    section("Examples", about.examples.map(example)),
    section("Place in the hierarchy", treeAround(side, NUMBERS[side].get(words[0]))),
  ];
  return { side, name, panel };
}
