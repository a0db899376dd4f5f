// The fitted hierarchy of a side. A node's children are drawn only when it is opened.

const WORDS_IN_SUMMARY = 5;
const forests = {};

/** Each node's children, size and most frequent words. */
function forest(side) {
  if (forests[side]) return forests[side];
  const { parents, words, frequencies } = DATA[side];
  const nodes = parents.map((_, node) => {
    const isWord = node < words.length;
    return { children: [], size: Number(isWord), top: isWord ? [node] : [] };
  });
  const roots = [];
  nodes.forEach(({ size, top }, node) => {
    const parent = nodes[parents[node]];
    (parent?.children ?? roots).push(node);
    if (!parent) return;
    parent.size += size;
    parent.top = [...parent.top, ...top].sort(byFalling((word) => frequencies[word])).slice(0, WORDS_IN_SUMMARY);
  });
  forests[side] = { nodes, roots: roots.sort(byFalling((node) => nodes[node].size)) };
  return forests[side];
}

function branch(side, node, opened = new Set()) {
  const { words, distances } = DATA[side];
  const { children, size, top } = forest(side).nodes[node];
  if (node < words.length) return el("div", { class: "leaves" }, wordLink(words[node], posOf(side)));
  const summary = el(
    "summary",
    {},
    top.map((word) => words[word]).join(", ") + (size > top.length ? ", … " : " "),
    el("small", {}, `${formatCount(size)} words · distance ${distances[node - words.length].toFixed(2)}`),
  );
  const expand = () => {
    if (details.children.length === 1) details.append(...gradually(children, 50, (child) => branch(side, child, opened)));
  };
  const details = el("details", { open: opened.has(node) ? "" : null, ontoggle: expand }, summary);
  if (opened.has(node)) expand();
  return details;
}

/** The last few merges above a word, opened down to it. */
function treeAround(side, word) {
  const line = [];
  for (let node = DATA[side].parents[word]; node >= 0 && line.length < 6; node = DATA[side].parents[node]) {
    line.push(node);
  }
  return line.length > 0 && el("div", { class: "tree" }, branch(side, line.at(-1), new Set(line)));
}

function treePanel({ side: asked }) {
  const side = SIDES.includes(asked) ? asked : "adjectives";
  const panel = [
    el("h2", {}, `The hierarchy of ${side}`),
    faint("As it was fitted; your edits change the classes only."),
    el("div", { class: "tree" }, gradually(forest(side).roots, 60, (root) => branch(side, root))),
  ];
  return { side, panel };
}
