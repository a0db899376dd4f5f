// The classes as the user has changed them: the fitted ones, and a list of edits on top.

const STORAGE_KEY = `wortfeld-${DATA_ELEMENT.dataset.key}`;

class Classes {
  constructor(side) {
    this.side = side;
    this.labels = [...DATA[side].labels];
    this.names = [...DATA[side].names];
    this.mergedInto = new Map();
    this.changed = new Set();
  }

  /** An edit renames a class, or moves words to a class or, with `name`, to a new one. */
  apply({ rename, words, to, name, merges }) {
    if (rename !== undefined) {
      this.names[rename] = name;
      return;
    }
    const target = to ?? this.names.push(name) - 1;
    for (const word of words) {
      this.changed.add(this.labels[word]).add(target);
      this.labels[word] = target;
    }
    if (merges !== undefined) this.mergedInto.set(merges, target);
  }

  /** Fills `members` and `listed`, most frequent first. */
  group() {
    const { frequencies } = DATA[this.side];
    this.members = this.names.map(() => []);
    const totals = this.names.map(() => 0);
    const placed = [...this.labels.keys()].filter((word) => this.labels[word] !== NO_CLASS);
    for (const word of placed.sort(byFalling((word) => frequencies[word]))) {
      this.members[this.labels[word]].push(word);
      totals[this.labels[word]] += frequencies[word];
    }
    const filled = [...this.names.keys()].filter((label) => this.members[label].length);
    this.listed = filled.sort(byFalling((label) => totals[label]));
  }

  /** The class that a fitted class has become. */
  current(label) {
    while (this.mergedInto.has(label)) label = this.mergedInto.get(label);
    return label;
  }

  isTaken(name, except) {
    return this.listed.some((label) => label !== except && this.names[label] === name);
  }
}

const curation = {
  edits: [],

  load() {
    try {
      this.edits = JSON.parse(localStorage.getItem(STORAGE_KEY)) ?? [];
    } catch {
      this.edits = [];
    }
    this.replay();
  },

  replay() {
    for (const side of SIDES) {
      this[side] = new Classes(side);
      this.edits.filter((edit) => edit.side === side).forEach((edit) => this[side].apply(edit));
      this[side].group();
    }
  },

  change(edits, message) {
    this.edits = edits;
    this.replay();
    try {
      localStorage.setItem(STORAGE_KEY, JSON.stringify(edits));
      announce(message);
    } catch {
      announce(`${message} This browser cannot keep your work: export it before you leave.`);
    }
  },

  add(edit) {
    this.change([...this.edits, edit], `${edit.message}.`);
  },

  undo() {
    if (this.edits.length) this.change(this.edits.slice(0, -1), `Undone: ${this.edits.at(-1).message}.`);
  },

  /** The class that a sense has become. A word's own class goes wherever the word was moved. */
  classOfSense(adjective, fitted) {
    const label = this.adjectives.current(fitted);
    const isOwn = fitted === DATA.adjectives.labels[adjective] || this.adjectives.members[label]?.length === 0;
    return isOwn ? this.adjectives.labels[adjective] : label;
  },

  /** The table `word class`, as `wortfeld evaluate` reads it. */
  table(side) {
    // The apostrophe keeps a spreadsheet from running a word as a formula.
    const cell = (text) =>
      text.startsWith('"') ? `"${text.replaceAll('"', '""')}"` : text.replace(/^['\s]*[=+\-@]/, "'$&");
    const { listed, members, names } = this[side];
    const rows = listed.flatMap((label) =>
      members[label].map((word) => `${cell(DATA[side].words[word])}\t${cell(names[label])}\n`),
    );
    return `word\tclass\n${rows.join("")}`;
  },
};
