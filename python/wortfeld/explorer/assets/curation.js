// The classes as they stand now, and the user's edits, which can be undone.
// A change is `[side, word, names]`: no names discard a word, and `null` leaves it to the model.

class Classes {
  /** `assigned` are the user's decisions, also about words that the model lacks. */
  constructor(side, { names, members, assigned }) {
    Object.assign(this, { side, names, members, assigned: new Map(assigned) });
    this.labelOf = new Map(names.map((name, label) => [name, label]));
    this.labels = DATA[side].words.map(() => NO_CLASS);
    members.forEach((words, label) => words.forEach((word) => (this.labels[word] = label)));
    for (const [word, own] of this.assigned) {
      if (NUMBERS[side].has(word)) this.labels[NUMBERS[side].get(word)] = this.labelOf.get(own[0]) ?? NO_CLASS;
    }
  }

  /** The names of a word's classes, the main one first. */
  of(word) {
    return this.assigned.get(word) ?? [this.names[this.labels[NUMBERS[this.side].get(word)]]].filter(Boolean);
  }

  wordsIn(name) {
    const known = (this.members[this.labelOf.get(name)] ?? []).map((word) => DATA[this.side].words[word]);
    const strangers = [...this.assigned].filter(([word, own]) => own.includes(name) && !NUMBERS[this.side].has(word));
    return [...known, ...strangers.map(([word]) => word)];
  }
}

/** What the browser keeps for this page. Where it keeps nothing, `set` gives false. */
const stored = {
  key: (name) => `wortfeld-${DATA_ELEMENT.dataset.key}-${name}`,
  get(name) {
    try {
      return JSON.parse(localStorage.getItem(this.key(name))) ?? [];
    } catch {
      return [];
    }
  },
  set(name, value) {
    try {
      localStorage.setItem(this.key(name), JSON.stringify(value));
      return true;
    } catch {
      return false;
    }
  },
};

const curation = {
  history: [],

  async load() {
    this.history = stored.get("history");
    this.take(await source.classes());
  },

  take(classes) {
    for (const side of SIDES) this[side] = new Classes(side, classes[side]);
  },

  async change(changes, message) {
    const before = changes.map(([side, word]) => [side, word, this[side].assigned.get(word) ?? null]);
    await this.apply(changes, [...this.history, { before, message }], `${message}.`);
  },

  async undo() {
    const last = this.history.at(-1);
    if (last) await this.apply(last.before, this.history.slice(0, -1), `Undone: ${last.message}.`);
  },

  async apply(changes, history, message) {
    this.take(await source.assign(changes));
    stored.set("history", (this.history = history));
    announce(`${message} ${source.savedNote()}`);
  },
};
