// A scatter plot of predicted against human values.

const PLOT = { size: 300, margin: 42, gap: 10 };

function svg(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

function axis(values) {
  const [least, most] = [Math.min(0, ...values), Math.max(0, ...values)];
  const rough = (most - least || 1) / 5;
  const step = [1, 2, 5, 10].map((n) => n * 10 ** Math.floor(Math.log10(rough))).find((n) => n >= rough);
  const first = Math.floor(least / step);
  const steps = Math.ceil(most / step) - first || 1;
  const ticks = Array.from({ length: steps + 1 }, (_, at) => Number(((first + at) * step).toPrecision(3)));
  return { ticks, share: (value) => (value / step - first) / steps };
}

function scatter(points, choose) {
  const { size, margin, gap } = PLOT;
  const [across, up] = ["human", "predicted"].map((name) => axis(points.map((point) => point[name])));
  const x = (value) => margin + size * across.share(value);
  const y = (value) => gap + size * (1 - up.share(value));
  const [whole, bottom] = [size + margin + gap, size + gap];
  const label = (text, attributes) => svg("text", { "text-anchor": "middle", ...attributes }, String(text));
  const marks = [
    ...across.ticks.flatMap((tick) => [
      svg("line", { x1: x(tick), x2: x(tick), y1: gap, y2: bottom }),
      label(tick, { x: x(tick), y: bottom + 16 }),
    ]),
    ...up.ticks.flatMap((tick) => [
      svg("line", { x1: margin, x2: margin + size, y1: y(tick), y2: y(tick) }),
      label(tick, { x: margin - 5, y: y(tick) + 4, "text-anchor": "end" }),
    ]),
    label("human", { x: margin + size / 2, y: whole - 6 }),
    label("predicted", { transform: `translate(11 ${gap + size / 2}) rotate(-90)` }),
  ];
  for (const { human, predicted, pair } of points) {
    const dot = svg("circle", { cx: x(human), cy: y(predicted), r: 3.5, "data-pair": pair });
    dot.addEventListener("pointerenter", () => choose(pair));
    marks.push(dot);
  }
  return svg("svg", { class: "scatter", viewBox: `0 0 ${whole} ${whole}`, role: "img" }, ...marks);
}
