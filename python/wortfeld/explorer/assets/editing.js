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
    done(value);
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
      // Two classes of one name would be one class in the exported table.
      input.setCustomValidity(!name ? "Give a name." : curation[side].isTaken(name, except) ? "Another class has this name." : "");
      if (input.reportValidity()) answer(name);
    };
    return el("form", { onsubmit }, input, " ", el("button", {}, "OK"));
  };
  ask(title, form, done);
}

function askClass(side, title, except, done) {
  const { labels, names, listed, members } = curation[side];
  const search = (query) => {
    const wanted = folded(query.trim());
    const named = listed.filter((label) => wanted && folded(names[label]).includes(wanted));
    const holding = searchWords(side, query).map((match) => labels[match.word]);
    const exact = named.filter((label) => folded(names[label]) === wanted);
    const found = [...new Set([...exact, ...holding.slice(0, 1), ...named, ...holding])].filter((label) => label !== except && label !== NO_CLASS);
    return found.map((label) => ({ text: names[label], note: `${members[label].length} words`, value: label }));
  };
  ask(title, (answer) => combo("A class, or one of its words", search, answer), done);
}

const spelled = (side, words) => words.slice(0, 3).map((word) => DATA[side].words[word]);
const someOf = (side, words) => spelled(side, words).join(", ") + (words.length > 3 ? ", …" : "");

function edit(change, shownClass) {
  curation.add(change);
  if (shownClass !== undefined) location.hash = `${change.side}/class/${shownClass}`;
  render();
}

function renameClass(side, label) {
  askName(side, "Name of this class", curation[side].names[label], label, (name) =>
    edit({ side, rename: label, name, message: `Renamed to ${name}` }),
  );
}

function mergeClass(side, label) {
  const { names, members } = curation[side];
  askClass(side, `Merge ${names[label]} into`, label, (to) =>
    edit({ side, words: members[label], to, merges: label, message: `Merged into ${names[to]}` }, to),
  );
}

function moveWords(side, words) {
  askClass(side, `Move ${someOf(side, words)} to`, curation[side].labels[words[0]], (to) =>
    edit({ side, words, to, message: `Moved ${someOf(side, words)} to ${curation[side].names[to]}` }),
  );
}

function splitOff(side, words) {
  askName(side, `Name of the new class of ${someOf(side, words)}`, spelled(side, words).join("/"), undefined, (name) =>
    edit({ side, words, name, message: `Split off ${name}` }, curation[side].names.length),
  );
}

function exportTable(side) {
  const file = new Blob(["\ufeff", curation.table(side)], { type: "text/tab-separated-values" });
  el("a", { href: URL.createObjectURL(file), download: `${side.slice(0, -1)}-classes.tsv` }).click();
}
