// The table of metrics and the two plots.

function showMetrics(data, run) {
  const names = Object.keys(data.headings);
  const live = names.map((name) => {
    const value = percent(run.items, name);
    const change = value - data.result.metrics[name];
    return cell(figure(value), ...(change ? [element("small", {}, signed(change, 2))] : []));
  });
  const fixed = { "this run": data.result.metrics, ...data.published };
  const rows = Object.entries(fixed).map(([system, metrics], place) => {
    const shown = (value) => (place && value ? String(value) : figure(value));
    return row(place ? `${system} (published)` : system, names.map((name) => cell(shown(metrics[name]))));
  });
  byId("metrics").replaceChildren(
    headRow(["percent", ...Object.values(data.headings)]),
    element("tbody", {}, row("at the sliders' weights", live, { id: "live" }), ...rows),
  );
}

function showAblation(ablation, metric) {
  const bars = Object.entries(ablation.rows).map(([label, each]) => ({ label, ...each.metrics[metric] }));
  showBars(byId("ablation"), bars);
}

function showPartsOfSpeech(run, metric) {
  const bars = Object.entries(PARTS_OF_SPEECH).flatMap(([pos, name]) => {
    const items = run.items.filter((item) => item.pos === pos && item.tally[metric]?.[1]);
    return items.length ? [{ label: `${name}, ${count(items.length)}`, value: percent(items, metric) }] : [];
  });
  showBars(byId("by-pos"), bars);
}

function showBars(chart, bars) {
  const widest = Math.max(...bars.map((bar) => bar.high ?? bar.value ?? 0)) || 1;
  const share = (value) => `${(100 * (value ?? 0)) / widest}%`;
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
  chart.replaceChildren(...parts);
}
