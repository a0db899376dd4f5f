// The sentences behind a count, in a window over the page.

const LINES_AT_FIRST = 200;
const ORDERS = { corpus: "Text order", left: "Left context", right: "Right context" };

/** `search` has the keywords of `wortfeld.concordance`. */
function showConcordance(search, { where = subcorpus.where, group } = {}) {
  const [tools, lines] = [el("div", { class: "actions" }), el("div", { class: "lines", tabindex: "-1" }, faint("Searching…"))];
  const about = [search.query === "*" && search.of_class ? null : search.query, search.partner && `with ${search.partner}`, search.sense && `in sense ${search.sense}`, search.of_class && `in the class ${search.of_class}`];
  const title = joined([joined(about, " ").join(""), group && `${group.by} ${group.name}`, ...where], " · ").join("");
  const dialog = el(
    "dialog",
    { class: "concordance", "aria-label": "Sentences", closedby: "any", onclose: () => dialog.remove() },
    el("div", { class: "title" }, el("b", {}, title), el("span", { class: "gap" }), button("Close", () => dialog.close())),
    tools,
    lines,
  );
  const show = async (sort, limit) => {
    try {
      const { rows, hits } = await request("concordance", { search, where, group, sort, limit });
      const order = ([key, label]) => button(label, () => show(key, limit), { "aria-pressed": key === sort });
      fill(
        tools,
        el("span", { class: "faint" }, rows.length < hits ? `A random ${rows.length} of ${counted(hits, "hit")}` : counted(hits, "hit")),
        rows.length < hits && limit < 5000 && button("Show more", () => show(sort, limit * 5)),
        el("span", { class: "gap" }),
        Object.entries(ORDERS).map(order),
        exportButton("Export all", "concordance", { search, where, group, sort }, "concordance.csv"),
      );
      fill(lines, rows.map(concordanceLine));
    } catch (error) {
      fill(lines, el("p", { role: "alert" }, error.message));
    }
  };
  document.body.append(dialog);
  dialog.showModal();
  show("corpus", LINES_AT_FIRST);
}

/** It opens to the whole sentence, with all the fields of its document. */
function concordanceLine({ left, match, right, document: name, ...fields }) {
  const known = Object.entries(fields).filter(([, value]) => value != null && value !== name);
  const values = known.map(([, value]) => String(value));
  const brief = values.filter((value) => !values.some((other) => other.startsWith(`${value}-`))).join(", ") || name.split("/").at(-1);
  const spaced = /^[.,;:!?)]/.test(right) ? right : ` ${right}`;
  return el(
    "details",
    {},
    el("summary", {}, el("span", { class: "left" }, el("span", {}, left)), el("span", { class: "right" }, el("mark", {}, match), spaced), el("small", {}, brief)),
    example({ left: `${left} `, match, right: spaced, source: [name, ...known.map((field) => field.join(": "))].join(" · ") }),
  );
}
