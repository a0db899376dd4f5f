// The documents that counts, frames, comparisons and sentences are taken from.

/** The fields that make a readable number of groups, those with the fewest values first. */
const GROUPING_FIELDS = DATA.fields
  .filter(({ size, values, bin }) => size > 1 && (bin || size === values.length))
  .sort((a, b) => a.size - b.size);

const select = (label, options, chosen, onchange) =>
  el("select", { "aria-label": label, onchange }, options.map((option) => el("option", { selected: option === chosen ? "" : null }, option)));

const subcorpus = {
  where: JSON.parse(sessionStorage.getItem(stored.key("where"))) ?? [],
  element: el("div", { id: "subcorpus" }),

  bar() {
    reporting(() => this.choose(this.where))();
    return this.element;
  },

  async choose(where) {
    const { documents, words } = await request("size", { where });
    sessionStorage.setItem(stored.key("where"), JSON.stringify((this.where = where)));
    const change = (conditions) => this.choose(conditions).then(render);
    const condition = (text) =>
      chip(text, button("×", reporting(() => change(where.filter((other) => other !== text))), { class: "add", "aria-label": `remove ${text}` }));
    fill(
      this.element,
      el("span", { class: "faint" }, `${where.length ? "" : "All "}${counted(documents, "document")}, ${counted(words, "word")}`),
      where.map(condition),
      button("Choose documents…", () => ask("Count only the documents whose", conditionForm, (text) => change([...where, text]))),
    );
  },
};

function conditionForm(answer) {
  const values = el("datalist", { id: "field-values" });
  const offer = () => fill(values, DATA.fields.find(({ name }) => name === field.value).values.map((value) => el("option", { value })));
  const field = select("Field", DATA.fields.map(({ name }) => name), GROUPING_FIELDS[0]?.name, offer);
  const relation = select("Relation", ["=", "!=", "<", "<=", ">", ">="]);
  const value = el("input", { "aria-label": "Value", list: values.id, autocomplete: "off", autofocus: "" });
  const onsubmit = (event) => {
    event.preventDefault();
    answer(field.value + relation.value + value.value);
  };
  offer();
  return el("form", { class: "condition", onsubmit }, field, relation, value, values, el("button", {}, "OK"));
}
