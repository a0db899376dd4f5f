// One item across the groups: a line in its band where they are in order, and else dots on their intervals.

const COURSE = { width: 900, height: 230, left: 52, right: 16, top: 12, bottom: 30, mostLabels: 12 };

function coursePlot({ points, places }, open) {
  const { width, height, left, right, top, bottom, mostLabels } = COURSE;
  const along = places ?? [...points.keys()];
  const margin = (along.at(-1) - along[0]) / (2 * (along.length - 1));
  const x = (at) => left + ((along[at] - along[0] + margin) / (along.at(-1) - along[0] + 2 * margin)) * (width - left - right);
  // One tiny group's interval must not flatten all the others.
  const highestRate = Math.max(...points.map(({ rate }) => rate ?? 0));
  const ceiling = Math.min(Math.max(...points.map(({ rate, high }) => high ?? rate ?? 0)), 2 * highestRate) || 1;
  const y = (rate) => height - bottom - (Math.min(rate, ceiling) / ceiling) * (height - top - bottom);
  const step = [1, 2, 5, 10].map((digit) => digit * 10 ** Math.floor(Math.log10(ceiling / 4))).find((own) => ceiling / own <= 5);
  const gridline = (rate) => [
    el("line", { x1: left, x2: width - right, y1: y(rate), y2: y(rate) }),
    el("text", { x: left - 8, y: y(rate) + 4, "text-anchor": "end" }, formatCount(rate)),
  ];
  const drawn = points.map((point, at) => ({ ...point, x: x(at) })).filter(({ rate }) => rate != null);
  const tested = drawn.filter(({ high }) => high != null);
  const path = (own, key) => own.map((point) => `${point.x},${y(point[key])}`).join(" ");
  const dot = (point) =>
    el(
      "circle",
      { cx: point.x, cy: y(point.rate), r: 5, class: point.high == null ? "untested" : null, onclick: () => open(point.group) },
      el("title", {}, `${point.group}: ${counted(point.count, "hit")}`),
    );
  const label = ({ group }, at) =>
    at % Math.ceil(points.length / mostLabels) === 0 && el("text", { x: x(at), y: height - 8, "text-anchor": "middle" }, String(group).slice(0, 14));
  return el(
    "svg",
    { class: "course", viewBox: `0 0 ${width} ${height}`, role: "img" },
    Array.from({ length: Math.floor(ceiling / step) + 1 }, (_, number) => gridline(number * step)),
    places
      ? [el("polygon", { points: `${path(tested, "high")} ${path(tested.toReversed(), "low")}` }), el("polyline", { points: path(drawn, "rate") })]
      : tested.map((point) => el("line", { class: "interval", x1: point.x, x2: point.x, y1: y(point.low), y2: y(point.high) })),
    drawn.map(dot),
    points.map(label),
  );
}
