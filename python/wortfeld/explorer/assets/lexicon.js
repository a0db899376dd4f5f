// The model as it was fitted: its words and pairs. Nothing here changes.

const NO_CLASS = -1;
const SIDES = ["adjectives", "nouns"];
const SIDE_OF = { adjective: "adjectives", noun: "nouns" };
const posOf = (side) => side.slice(0, -1);
const NUMBERS = Object.fromEntries(SIDES.map((side) => [side, new Map(DATA[side].words.map((word, at) => [word, at]))]));

/** For each side and word, its pairs as `{ partner, count, strength, fitted }`, where the last is the
 * class that the adjective has with the noun. */
const PARTNERS = (() => {
  const [adjectives, nouns] = SIDES.map((side) => DATA[side].words.map(() => []));
  const { offsets, counts, strengths, classes } = DATA.pairs;
  adjectives.forEach((pairs, adjective) => {
    for (let at = offsets[adjective]; at < offsets[adjective + 1]; at++) {
      const [noun, pair] = [DATA.pairs.nouns[at], { count: counts[at], strength: strengths[at], fitted: classes[at] }];
      pairs.push({ partner: noun, ...pair });
      nouns[noun].push({ partner: adjective, ...pair });
    }
  });
  return { adjectives, nouns };
})();

const partnersOf = (side, words) => summed(words.flatMap((word) => PARTNERS[side][word]));

/** One pair for each partner, strongest first. */
function summed(pairs) {
  const sums = new Map();
  for (const { partner, count, strength } of pairs) {
    const sum = sums.get(partner) ?? { partner, count: 0, strength: 0 };
    sums.set(partner, { partner, count: sum.count + count, strength: sum.strength + strength });
  }
  return [...sums.values()].sort(byFalling((pair) => pair.strength));
}

const foldedWords = {};

/** Words of a side that hold `query`: equal ones first, then those that start with it. */
function searchWords(side, query) {
  foldedWords[side] ??= DATA[side].words.map(folded);
  const wanted = folded(query.trim());
  const found = [];
  foldedWords[side].forEach((text, word) => {
    const at = wanted ? text.indexOf(wanted) : -1;
    if (at < 0) return;
    const fit = (at === 0) + (text === wanted) + (DATA[side].words[word] === query.trim());
    found.push({ side, word, rank: fit - 1 / (DATA[side].frequencies[word] + 2) });
  });
  return found.sort(byFalling((match) => match.rank));
}
