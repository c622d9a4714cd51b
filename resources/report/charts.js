// The table of metrics and the two plots.

const GLANCED = /^(best|oot|p_at_1|strict.*)$/;

function showMetrics(data, run) {
  const names = Object.keys(data.headings);
  const live = names.map((name) => {
    const value = percent(run.items, name);
    const change = value - data.result.metrics[name];
    return cell(figure(value), ...(change ? [element("small", {}, signed(change, 2))] : []));
  });
  const line = (system, metrics, shown) => row(system, names.map((name) => cell(shown(metrics[name]))));
  const asPrinted = (value) => (value ? String(value) : figure(value));
  const rows = [
    line("this run", data.result.metrics, figure),
    ...(data.result.paper ? [line("this run, with the paper's candidates and weights", data.result.paper, figure)] : []),
    ...Object.entries(data.published).map(([system, metrics]) => line(`${system} (published)`, metrics, asPrinted)),
  ];
  byId("metrics").replaceChildren(
    headRow(["percent", ...Object.values(data.headings)]),
    element("tbody", {}, row("at the sliders' weights", live, { id: "live" }), ...rows),
  );
}

function showPlots(ablation, run, metric) {
  const ablated = Object.entries(ablation.rows).map(([label, each]) => ({ label, ...each.metrics[metric] }));
  const byPos = Object.entries(PARTS_OF_SPEECH).flatMap(([pos, name]) => {
    const items = run.items.filter((item) => item.pos === pos && item.tally[metric]?.[1]);
    return items.length ? [{ label: `${name}, ${count(items.length)}`, value: percent(items, metric) }] : [];
  });
  const scale = axis([...ablated, ...byPos].map((bar) => bar.high ?? bar.value ?? 0));
  showBars(byId("ablation"), ablated, scale);
  showBars(byId("by-pos"), byPos, scale);
}

function showBars(chart, bars, scale) {
  const share = (value) => `${100 * scale.share(value ?? 0)}%`;
  const parts = bars.flatMap(({ label, value, low, high }) => {
    const bar = element("div", { className: "bar", style: `width: ${share(value)}` });
    const track = element("div", { className: "track" }, bar);
    if (high !== undefined) {
      const style = `left: ${share(low)}; width: ${share(high - low)}`;
      track.append(element("div", { className: "interval", style }));
      track.title = `95% interval: ${figure(low)} to ${figure(high)}`;
    }
    return [span("", label), track, span("", figure(value))];
  });
  const ticks = scale.ticks.map((tick) => element("span", { style: `left: ${share(tick)}` }, String(tick)));
  chart.replaceChildren(...parts, element("div", { className: "axis" }, ...ticks));
}

// Beside the sliders, for a window in which the table is out of view.
function showGlance(data, run, firstItem) {
  const names = data.ablation ? Object.keys(data.headings).filter((name) => GLANCED.test(name)) : [];
  const figures = names.map((name) => `${data.headings[name]} ${figure(percent(run.items, name))}`);
  const answers = firstItem?.top.slice(0, 3).map(run.word) ?? [];
  byId("glance").replaceChildren(
    element("strong", {}, figures.join(" · ")),
    note(firstItem ? `${firstItem.text[1]} → ${answers.join(", ")}` : ""),
  );
}
