// The table `word class`, on its way out of the page and in.

function exportTable(side) {
  // The apostrophe keeps a spreadsheet from running a word as a formula.
  const cell = (text) => (text.startsWith('"') ? `"${text.replaceAll('"', '""')}"` : text.replace(/^['\s]*[=+\-@]/, "'$&"));
  const classes = curation[side];
  const words = new Set([...classes.members.flat().map((word) => DATA[side].words[word]), ...classes.assigned.keys()]);
  const rows = [...words].flatMap((word) => (classes.of(word).length ? classes.of(word) : [""]).map((name) => [word, name, posOf(side)]));
  const lines = [["word", "class", "pos"], ...rows].map((row) => `${row.map(cell).join("\t")}\n`);
  download(`\ufeff${lines.join("")}`, `${posOf(side)}-classes.tsv`);
}

function chooseTable() {
  const input = el("input", { type: "file", accept: ".tsv,.csv,.txt", onchange: reporting(() => importTable(input.files[0])) });
  input.click();
}

async function importTable(file) {
  if (/\.(xlsx?|ods)$/i.test(file.name)) throw new Error(`${file.name} is a workbook; save it as “CSV UTF-8”.`);
  const rows = rowsOf(textOf(new Uint8Array(await file.arrayBuffer()), file.name)).filter((row) => row.some(Boolean));
  const columnIn = (row, role) => DATA.headers[role].map((own) => row.findIndex((cell) => cell.toLowerCase() === own)).find((at) => at >= 0);
  const header = rows.slice(0, 10).findIndex((row) => columnIn(row, "word") >= 0 && columnIn(row, "class") >= 0);
  if (header < 0 && !(rows[0]?.length > 1 && SIDES.some((side) => NUMBERS[side].has(rows[0][0])))) {
    throw new Error(`${file.name} needs a header with the columns “word” and “class”.`);
  }
  const [word, name, pos, reason] = header < 0 ? [0, 1, 2] : ["word", "class", "pos", "reason"].map((role) => columnIn(rows[header], role));
  rows.splice(0, header + 1);
  const changes = new Map();
  // A row with the model's reason for having no class is no decision.
  for (const row of rows.filter((own) => own[word] && (own[name] || [undefined, "", "discarded"].includes(own[reason])))) {
    const side = SIDE_OF[row[pos]] ?? SIDES.find((own) => NUMBERS[own].has(row[word])) ?? (/^\p{Lu}/u.test(row[word]) ? "nouns" : "adjectives");
    const earlier = changes.get(side + row[word])?.[2] ?? [];
    const names = [...new Set([...earlier, row[name]])].filter((own) => !isNoName(own));
    changes.set(side + row[word], [side, row[word], names]);
  }
  const news = [...changes.values()].filter(([side, own, names]) => !names.length || String(names) !== String(curation[side].of(own)));
  await edit(news, `Imported ${counted(news.length, "change")} from ${file.name}`);
}

function textOf(bytes, name) {
  try {
    return new TextDecoder(bytes[0] === 0xff ? "utf-16le" : "utf-8", { fatal: true }).decode(bytes).normalize();
  } catch {
    throw new Error(`${name} is not UTF-8 text; save it as “CSV UTF-8”.`);
  }
}

/** The delimiter is the one that most lines have, since a title may have another. */
function rowsOf(text) {
  const linesWith = (mark) => text.split(/[\r\n]+/).filter((line) => line.includes(mark)).length;
  const delimiter = ["\t", ";", ","].reduce((best, mark) => (linesWith(mark) > linesWith(best) ? mark : best));
  const cells = new RegExp(`(?:"((?:[^"]|"")*)"|([^${delimiter}\\r\\n]*))(${delimiter}|\\r\\n|[\\r\\n]|$)`, "gy");
  const rows = [[]];
  for (const [, quoted, plain, end] of text.matchAll(cells)) {
    rows.at(-1).push((quoted?.replaceAll('""', '"') ?? plain).trim().replace(/^'(?=['\s]*[=+\-@])/, "").replace(/\s+/g, " "));
    if (end !== delimiter) rows.push([]);
  }
  return rows;
}
