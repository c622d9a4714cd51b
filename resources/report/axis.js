// An axis with round ticks that takes in 0 and all the values.

function axis(values) {
  const [least, most] = [Math.min(0, ...values), Math.max(0, ...values)];
  const rough = (most - least || 1) / 5;
  const step = [1, 2, 5, 10].map((n) => n * 10 ** Math.floor(Math.log10(rough))).find((n) => n >= rough);
  const first = Math.floor(least / step);
  const steps = Math.ceil(most / step) - first || 1;
  const ticks = Array.from({ length: steps + 1 }, (_, at) => Number(((first + at) * step).toPrecision(3)));
  return { ticks, share: (value) => (value / step - first) / steps };
}
