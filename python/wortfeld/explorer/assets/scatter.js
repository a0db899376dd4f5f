// A scatter plot of two columns of the items.

const PLOT = { width: 560, height: 360, left: 50, right: 16, top: 16, bottom: 42 };

/** Round tick values that cover `values`, and the map from a value to a pixel. */
function axis(values, from, to) {
  const low = values.reduce((a, b) => Math.min(a, b));
  const high = values.reduce((a, b) => Math.max(a, b), low + 1e-3);
  const magnitude = 10 ** Math.floor(Math.log10((high - low) / 5));
  const step = magnitude * [1, 2, 5, 10].find((factor) => (high - low) / (magnitude * factor) <= 8);
  const [first, last] = [Math.floor(low / step), Math.ceil(high / step)];
  const ticks = Array.from({ length: last - first + 1 }, (_, at) => Number(((first + at) * step).toPrecision(10)));
  return { ticks, place: (value) => from + ((value / step - first) / (last - first)) * (to - from) };
}

function scatter(items, across, up, chosen, choose) {
  const points = items.filter((item) => item[across] != null && item[up] != null);
  const floor = PLOT.height - PLOT.bottom;
  const x = axis(points.map((item) => item[across]), PLOT.left, PLOT.width - PLOT.right);
  const y = axis(points.map((item) => item[up]), floor, PLOT.top);
  const text = (px, py, anchor, content, more) => el("text", { x: px, y: py, "text-anchor": anchor, ...more }, content);
  const line = (x1, y1, x2, y2, more) => el("line", { x1, y1, x2, y2, ...more });
  const dot = (item) =>
    el(
      "circle",
      { cx: x.place(item[across]), cy: y.place(item[up]), r: item === chosen ? 6 : 4, class: item === chosen ? "chosen" : null, onclick: () => choose(item) },
      el("title", {}, item.expression),
    );
  const highlight = () => {
    const [px, py] = [x.place(chosen[across]), y.place(chosen[up])];
    const isRight = px > PLOT.width / 2;
    return [dot(chosen), text(px + (isRight ? -10 : 10), py + 5, isRight ? "end" : "start", chosen.expression, { class: "chosen" })];
  };
  const [acrossTitle, upTitle] = [across, up].map((name) => name.replace("_", " "));
  return el(
    "svg",
    { class: "scatter", viewBox: `0 0 ${PLOT.width} ${PLOT.height}`, role: "img", "aria-label": `${upTitle} against ${acrossTitle}` },
    x.ticks.map((tick) => [line(x.place(tick), PLOT.top, x.place(tick), floor), text(x.place(tick), floor + 16, "middle", tick)]),
    y.ticks.map((tick) => [line(PLOT.left, y.place(tick), PLOT.width - PLOT.right, y.place(tick)), text(PLOT.left - 6, y.place(tick) + 4, "end", tick)]),
    text(PLOT.width / 2, PLOT.height - 6, "middle", acrossTitle),
    text(-floor / 2, 12, "middle", upTitle, { transform: "rotate(-90)" }),
    points.filter((item) => item !== chosen).map(dot),
    points.includes(chosen) && highlight(),
  );
}
