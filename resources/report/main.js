function showScope({ result, published, ablation, credit, headings, metricMeanings }) {
  const { dataset, split, instances, signature } = result;
  document.title = byId("title").textContent = `lexsubcon on ${dataset} ${split}`;
  const models = new Set(Object.values(signature.models).map(({ name }) => name.split("/").pop()));
  byId("scope").textContent =
    `${count(instances)} items, preset ${signature.preset}, seed ${signature.seed}, ` +
    `${signature.precision} on ${signature.device}. Models: ${[...models].join("; ")}.`;
  byId("credit").textContent = `The data: ${credit}`;
  const defined = Object.entries(metricMeanings).map(([name, meaning]) =>
    element("div", {}, element("dt", {}, headings[name]), element("dd", {}, meaning)),
  );
  byId("metric-meanings").replaceChildren(...defined);
  byId("standardised").hidden = !signature.standardise;
  const notes = Object.entries(result.trained_on).map(
    ([part, data]) =>
      `The ${part.replace("_", " ")} was trained on ${data.dataset} ${data.split}` +
      (data.scored_here ? ", which is scored here." : "."),
  );
  if (Object.keys(published).length) {
    notes.push("Published figures are for the whole split, with other models and training data.");
  }
  byId("metric-notes").textContent = notes.join(" ");
  byId("ablation-notes").textContent = ["The ablation's lines are 95% intervals.", ...(ablation?.notes ?? [])].join(" ");
  byId("scores").hidden = byId("outcome").hidden = !ablation;
  byId("no-gold").hidden = Boolean(ablation);
  byId("test-warning").hidden = !ablation || !["test", "all"].includes(split);
}

function start() {
  const data = JSON.parse(byId("data").textContent);
  const run = new Run(data);
  const list = new ItemList(run, (first) => showGlance(data, run, first));
  const plotted = byId("plotted");
  const showScores = () => {
    if (!data.ablation) return;
    showMetrics(data, run);
    showPlots(data.ablation, run, plotted.value);
  };
  showScope(data);
  plotted.append(...Object.entries(data.headings).map(([name, heading]) => option(name, heading)));
  plotted.addEventListener("input", showScores);
  makeSliders(data.result.signature.weights, data.featureMeanings, (weights) => {
    run.weigh(weights);
    showScores();
    showConfig(data, weights);
    list.show();
  });
  makeCopyButtons();
  rememberChoices();
}

start();
