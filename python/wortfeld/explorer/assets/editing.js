// Asking the user for a word, a class or a name, and the edits that follow.

let comboCount = 0;

/** A text field that offers what `search` finds, as `{ text, note, value }`. */
function combo(label, search, choose) {
  const id = `options-${comboCount++}`;
  const list = el("ul", { id, role: "listbox" });
  let options = [];
  let active = 0;
  const show = (found, at = 0) => {
    [options, active] = [found.slice(0, 12), at];
    const item = (option, number) =>
      el(
        "li",
        { id: `${id}-${number}`, role: "option", "aria-selected": number === at, onmousedown: (event) => accept(event, option) },
        option.text,
        " ",
        el("small", {}, option.note),
      );
    fill(list, options.map(item), !options.length && input.value.trim() !== "" && el("li", { class: "faint" }, "No such word"));
    input.setAttribute("aria-expanded", options.length > 0);
    input.setAttribute("aria-activedescendant", `${id}-${at}`);
  };
  const close = () => {
    input.value = "";
    show([]);
  };
  const accept = (event, option) => {
    event.preventDefault();
    close();
    choose(option.value);
  };
  const onkeydown = (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step && options.length) {
      event.preventDefault();
      show(options, (active + step + options.length) % options.length);
    } else if (event.key === "Enter" && options.length) {
      accept(event, options[active]);
    } else if (event.key === "Escape") {
      close();
    }
  };
  const input = el("input", {
    role: "combobox",
    placeholder: label,
    "aria-label": label,
    "aria-controls": id,
    autocomplete: "off",
    oninput: () => show(search(input.value)),
    onblur: close,
    onkeydown,
  });
  return el("div", { class: "combo" }, input, list);
}

/** Opens a dialog. `content` gets the function that closes it with an answer for `done`. */
function ask(title, content, done) {
  const answer = (value) => {
    dialog.close();
    reporting(() => done(value))();
  };
  const dialog = el("dialog", { "aria-label": title, onclose: () => dialog.remove() }, el("p", {}, title), content(answer));
  document.body.append(dialog);
  dialog.showModal();
}

function askName(side, title, suggestion, except, done) {
  const form = (answer) => {
    const input = el("input", { value: suggestion, "aria-label": "Name", required: "", onfocus: () => input.select(), oninput: () => input.setCustomValidity("") });
    const onsubmit = (event) => {
      event.preventDefault();
      const name = input.value.trim().replace(/\s+/g, " ");
      // Two classes of one name would be one class in the table, where a dash is no class.
      const isSame = (other) => other === name || (name.length > 2 && other.toLowerCase() === name.toLowerCase());
      const isTaken = [...curation[side].labelOf.keys()].some((other) => other !== except && isSame(other));
      input.setCustomValidity(isNoName(name) ? "Give a name." : isTaken ? "Another class has this name." : "");
      if (input.reportValidity()) answer(name);
    };
    return el("form", { onsubmit }, input, " ", el("button", {}, "OK"));
  };
  ask(title, form, done);
}

/** Offers the classes by their names or their words, and a new one. */
function askClass(side, title, except, done) {
  const { labels, names, members } = curation[side];
  const search = (query) => {
    const typed = query.trim().replace(/\s+/g, " ");
    const named = [...names.keys()].filter((label) => typed && folded(names[label]).includes(folded(typed)));
    const holding = searchWords(side, query).map((match) => labels[match.word]);
    const exact = named.filter((label) => folded(names[label]) === folded(typed));
    const found = [...new Set([...exact, ...holding.slice(0, 1), ...named, ...holding])].filter((label) => label !== NO_CLASS && names[label] !== except);
    const options = found.slice(0, 10).map((label) => ({ text: names[label], note: counted(members[label].length, "word"), value: names[label] }));
    const fresh = isNoName(typed) || exact.length ? [] : [{ text: typed, note: "a new class", value: typed }];
    // Enter takes the first, which must not be a class that merely has these letters in it.
    return NUMBERS[side].has(typed) ? [...options, ...fresh] : [...fresh, ...options];
  };
  ask(title, (answer) => combo("A class, or one of its words", search, answer), done);
}

const someOf = (words) => words.slice(0, 3).join(", ") + (words.length > 3 ? ", …" : "");

/** Then shows the class `[side, name]`, or what was shown before. */
async function edit(changes, message, shown) {
  await curation.change(changes, message);
  if (shown) history.pushState(null, "", classAddress(...shown));
  await render();
}

/** The changes that take words out of the class `from`, and into the class `to` if there is one. */
function moving(side, words, from, to) {
  const after = (names) => (names.includes(from) ? names.map((name) => (name === from ? to : name)) : [...names, to]);
  return words.map((word) => [side, word, [...new Set(after(curation[side].of(word)))].filter(Boolean)]);
}

function renameClass(side, name) {
  askName(side, "Name of this class", name, name, (to) =>
    edit(moving(side, curation[side].wordsIn(name), name, to), `Renamed to ${to}`, [side, to]),
  );
}

function mergeClass(side, name) {
  askClass(side, `Merge ${name} into`, name, (to) =>
    edit(moving(side, curation[side].wordsIn(name), name, to), `Merged into ${to}`, [side, to]),
  );
}

function moveWords(side, words, from) {
  askClass(side, `Move ${someOf(words)} to`, from, (to) => edit(moving(side, words, from, to), `Moved ${someOf(words)} to ${to}`));
}

const addWords = (side, words, to) => edit(moving(side, words, undefined, to), `Added ${someOf(words)} to ${to}`);
const addToClass = (side, word) => askClass(side, `Put ${word} also in`, undefined, (to) => addWords(side, [word], to));
const discardWords = (side, words, from) =>
  edit(from ? moving(side, words, from) : words.map((word) => [side, word, []]), `Discarded ${someOf(words)}`);

function splitOff(side, words, from) {
  askName(side, `Name of the new class of ${someOf(words)}`, words.slice(0, 3).join("/"), undefined, (to) =>
    edit(moving(side, words, from, to), `Split off ${to}`, [side, to]),
  );
}
