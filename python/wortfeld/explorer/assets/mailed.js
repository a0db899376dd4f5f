// The answers of a page that has no server: from its own data, with the edits in the browser.

const FITTED = Object.fromEntries(SIDES.map((side) => [side, new Classes(side, DATA[side].classes)]));
const keyOf = ([side, word]) => `${side} ${word}`;

const source = {
  views: {},
  tabs: {},
  viewsWithList: ["class", "tree", "word"],
  isKept: true,
  decisions: new Map(),

  count: (count) => el("small", {}, formatCount(count)),
  wordActions: () => null,
  otherSearches: () => [],
  toolbar: () => null,
  savedNote: () => (source.isKept ? "" : "This browser cannot keep your work: export it before you leave."),

  classes() {
    if (this.isKept) this.decisions = new Map(stored.get("decisions").map((change) => [keyOf(change), change]));
    return Object.fromEntries(SIDES.map((side) => [side, decided(side, [...this.decisions.values()])]));
  },

  assign(changes) {
    for (const change of changes) this.decisions.set(keyOf(change), change);
    this.isKept = stored.set("decisions", [...this.decisions.values()]);
    return this.classes();
  },

  aboutClass(side, name) {
    const words = curation[side].members[curation[side].labelOf.get(name)];
    const label = FITTED[side].labelOf.get(name);
    const isAsFitted = String(FITTED[side].members[label]) === String(words);
    const partners = () => (isAsFitted ? DATA[side].typical[label] : partnersOf(side, words).slice(0, 16).map((pair) => pair.partner));
    return {
      confidence: isAsFitted ? DATA[side].confidence[label] : null,
      examples: words.slice(0, 4).flatMap((word) => DATA[side].examples[word].slice(0, 1)),
      ...(side === "nouns" ? { frame: frameOf(words) } : { typical: partners().map((noun) => DATA.nouns.words[noun]) }),
    };
  },

  entry(word, pos) {
    const side = [SIDE_OF[pos], ...SIDES].find((own) => NUMBERS[own]?.has(word));
    if (!side) throw new Error(`${word} is not in the model.`);
    const { frequencies, confidences, reasons, reason, examples } = DATA[side];
    const [number, classes, others] = [NUMBERS[side].get(word), curation[side].of(word), DATA[SIDES.find((own) => own !== side)].words];
    const sense = ([fitted, share, nouns, shown]) => ({
      share,
      class: classOfSense(number, fitted),
      features: nouns.map((noun) => others[noun]),
      examples: shown === null ? [] : [examples[number][shown]],
    });
    return {
      word,
      pos: posOf(side),
      frequency: frequencies[number],
      class: classes[0],
      classes,
      confidence: confidences[number],
      reason: curation[side].assigned.has(word) ? "discarded" : reasons[reason[number]],
      classmates: curation[side].wordsIn(classes[0]).filter((other) => other !== word),
      senses: side === "adjectives" ? (DATA.senses[number] ?? []).map(sense) : [],
      frame: side === "nouns" ? frameOf([number]) : [],
      partners: partnersOf(side, [number]).slice(0, 20).map(({ partner, count }) => ({ word: others[partner], count })),
      examples: examples[number].slice(0, 2),
    };
  },
};

/** The classes of a side, most frequent first, after these changes. */
function decided(side, changes) {
  const { words, frequencies } = DATA[side];
  const assigned = new Map([...FITTED[side].assigned, ...changes.filter(([own, , names]) => own === side && names).map((change) => change.slice(1))]);
  const groups = new Map();
  for (const word of [...words.keys()].sort(byFalling((own) => frequencies[own]))) {
    for (const name of assigned.get(words[word]) ?? FITTED[side].of(words[word])) {
      if (!groups.has(name)) groups.set(name, { name, members: [], frequency: 0 });
      groups.get(name).members.push(word);
      groups.get(name).frequency += frequencies[word];
    }
  }
  const ranked = [...groups.values()].sort(byFalling((group) => group.frequency));
  return { names: ranked.map((group) => group.name), members: ranked.map((group) => group.members), assigned };
}

/** The class that a sense has now: its word's if that was moved, or else that of most of its class. */
function classOfSense(adjective, fitted) {
  const [before, now, word] = [FITTED.adjectives, curation.adjectives, DATA.adjectives.words[adjective]];
  if (String(now.of(word)) !== String(before.of(word))) return now.of(word).find((name) => name === before.names[fitted]) ?? now.of(word)[0];
  if (now.of(word).includes(before.names[fitted])) return before.names[fitted];
  const heirs = Map.groupBy(before.members[fitted] ?? [], (member) => now.labels[member]);
  heirs.delete(NO_CLASS);
  return now.names[[...heirs.keys()].sort(byFalling((label) => heirs.get(label).length))[0]];
}

function frameOf(nouns) {
  // An adjective may set one attribute in this noun and another in that one.
  const pairs = nouns.flatMap((noun) => PARTNERS.nouns[noun]).filter((pair) => pair.strength);
  const attribute = ([name, own]) => ({
    class: name,
    strength: own.reduce((sum, pair) => sum + pair.strength, 0),
    values: summed(own).map(({ partner, count }) => ({ adjective: DATA.adjectives.words[partner], count })),
  });
  const byClass = [...Map.groupBy(pairs, (pair) => classOfSense(pair.partner, pair.fitted))];
  return byClass.filter(([name]) => name).map(attribute).sort(byFalling(({ strength }) => strength)).slice(0, 12);
}
