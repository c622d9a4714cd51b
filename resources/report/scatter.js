// A scatter plot of predicted against gold values, with one scale for both.

const PLOT = { size: 300, margin: 42, gap: 10 };

function svg(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

function scatter(points) {
  const { size, margin, gap } = PLOT;
  const scale = axis(points.flatMap(({ gold, predicted }) => [gold, predicted]));
  const x = (value) => margin + size * scale.share(value);
  const y = (value) => gap + size * (1 - scale.share(value));
  const [whole, bottom] = [size + margin + gap, size + gap];
  const label = (text, attributes) => svg("text", { "text-anchor": "middle", ...attributes }, String(text));
  const marks = [
    ...scale.ticks.flatMap((tick) => [
      svg("line", { x1: x(tick), x2: x(tick), y1: gap, y2: bottom }),
      svg("line", { x1: margin, x2: margin + size, y1: y(tick), y2: y(tick) }),
      label(tick, { x: x(tick), y: bottom + 16 }),
      label(tick, { x: margin - 5, y: y(tick) + 4, "text-anchor": "end" }),
    ]),
    svg("line", { class: "diagonal", x1: margin, y1: bottom, x2: margin + size, y2: gap }),
    label("gold", { x: margin + size / 2, y: whole - 6 }),
    label("predicted", { transform: `translate(11 ${gap + size / 2}) rotate(-90)` }),
    ...points.map((each) => svg("circle", { cx: x(each.gold), cy: y(each.predicted), r: 3.5, "data-pair": each.pair })),
  ];
  return svg("svg", { class: "scatter", viewBox: `0 0 ${whole} ${whole}`, role: "img" }, ...marks);
}
