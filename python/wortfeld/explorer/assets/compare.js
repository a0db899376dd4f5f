// The page on which each group of documents is set against the rest.

async function comparePanel({ item, ...asked }) {
  const [usual] = GROUPING_FIELDS;
  if (!asked.by && !usual) return { panel: faint("No field puts these documents in groups. Give the corpus some with --metadata.") };
  const question = asked.by ? asked : { ...asked, by: usual.name, bin: usual.bin };
  const details = { question, where: subcorpus.where };
  const form = questionForm(question);
  const found = await request("contrasts", details).catch((error) => error);
  if (found instanceof Error) return { panel: [el("h2", {}, "Compare"), form, el("p", { role: "alert" }, found.message)] };

  const scope = (name) => ({ group: { by: question.by, bin: question.bin, name } });
  const plot = el("figure");
  const draw = async (shown) => {
    const course = await request("course", { ...details, item: shown });
    const caption = el("figcaption", {}, el("b", {}, shown), el("span", { class: "faint" }, ` · ${course.unit}, with 95% intervals`));
    fill(plot, caption, coursePlot(course, (name) => showConcordance(course.search, scope(name))));
  };
  const choose = async (shown) => {
    await draw(shown);
    // The user may have gone to another page meanwhile.
    if (!plot.isConnected) return;
    history.replaceState(null, "", address("compare", { ...question, item: shown }));
    plot.scrollIntoView({ block: "nearest", behavior: "smooth" });
  };
  const itemButton = (shown) => button(breakable(shown), reporting(() => choose(shown)), { class: "item", title: `Plot ${shown}` });
  const card = ({ name, documents, more, less, leaning, common }) => {
    const count = (own) => source.count(own.count, own.search, scope(name));
    const finding = (own) => row(itemButton(own.item), count(own), el("span", { title: evidenceOf(own) }, factorOf(own)));
    return el(
      "article",
      { "aria-label": name },
      el("div", { class: "title" }, el("b", {}, name), el("small", {}, counted(documents, "document"))),
      section("More than the rest", rowTable(more.map(finding), "list more")),
      section("Less than the rest", rowTable(less.map(finding), "list less")),
      found.word && section("Leaning, but it may be chance", rowTable(leaning.map(finding), "list less")),
      (found.word || !more.length) && section("Most often", chips(common, (own) => chip(itemButton(own.item), count(own)))),
    );
  };
  if (item ?? found.first) await draw(item ?? found.first).catch(() => found.first && draw(found.first));
  const verdict = found.findings
    ? `${counted(found.findings, "difference")} ${found.findings === 1 ? "holds" : "hold"} across documents, with q below 0.05.`
    : "No difference holds across documents: the counts below may differ by chance.";
  const subject = found.word ? [question.classes ? "The senses or attributes of " : "The partners of ", wordLink(found.word, question.pos)] : question.classes ? "Attributes" : "Adjectives";
  const panel = [
    el("h2", {}, subject, ` by ${question.by}`),
    form,
    faint(verdict, found.notes.map((note) => ` ${note[0].toUpperCase()}${note.slice(1)}.`)),
    plot,
    el("div", { class: "cards" }, found.groups.map(card)),
    el("div", { class: "actions" }, exportButton("Export the whole table", "comparison", details, "comparison.csv")),
  ];
  return { panel };
}

function factorOf({ log_ratio: ratio }) {
  const factor = 2 ** Math.abs(ratio);
  return `${ratio > 0 ? "×" : "÷"} ${factor.toFixed(factor < 10 ? 1 : 0)}`;
}

const evidenceOf = ({ log_ratio: ratio, low, high, q }) => `log ratio ${fixed(ratio)} (${fixed(low)} to ${fixed(high)}), q = ${q}`;

function questionForm(question) {
  const fields = DATA.fields.filter(({ size }) => size > 1);
  const submit = () => {
    const pos = word.value === question.word ? question.pos : null;
    go(address("compare", { by: by.value, bin: bin.value.trim(), word: word.value.trim(), pos, classes: classes.checked || null }));
  };
  const by = select("Group by", fields.map(({ name }) => name), question.by, () => {
    bin.value = fields.find(({ name }) => name === by.value).bin ?? "";
    submit();
  });
  const bin = el("input", { value: question.bin, size: 7, placeholder: "none", title: "A width, year or month", onchange: submit });
  const word = el("input", { value: question.word, placeholder: "all adjectives", onchange: submit });
  const classes = el("input", { type: "checkbox", checked: question.classes ? "" : null, onchange: submit });
  const labelled = (text, input) => el("label", {}, text, " ", input);
  return el("div", { class: "actions question" }, labelled("By", by), labelled("Bin", bin), labelled("Word", word), el("label", {}, classes, " as classes or senses"));
}
