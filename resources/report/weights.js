// The sliders, and the config that gives their weights.

function makeSliders(initial, meanings, changed) {
  const weights = { ...initial };
  const inputs = Object.entries(initial).flatMap(([name, weight]) => {
    const range = { min: Math.min(0, 2 * weight), max: Math.max(1, 2 * weight), step: 0.01 };
    const slider = element("input", { type: "range", ...range, name, ariaLabel: `${name} slider` });
    const box = element("input", { type: "number", step: "any", name, id: `weight-${name}` });
    for (const [input, other] of [[slider, box], [box, slider]]) {
      input.addEventListener("input", () => {
        if (!Number.isFinite(input.valueAsNumber)) return;
        other.value = weights[name] = input.valueAsNumber;
        changed(weights);
      });
    }
    box.addEventListener("blur", () => (box.value = weights[name]));
    const meaning = element("p", { className: "note meaning" }, meanings[name]);
    byId("sliders").append(element("label", { htmlFor: box.id }, name), slider, box, meaning);
    return [slider, box];
  });
  const reset = () => {
    for (const input of inputs) input.value = weights[input.name] = initial[input.name];
    changed(weights);
  };
  byId("reset").addEventListener("click", reset);
  reset();
}

function showConfig(data, weights) {
  // In quotes, or YAML would read a feature named `on` as true.
  const lines = Object.entries(weights).map(([name, weight]) => `  "${name}": ${weight}\n`);
  byId("config").textContent = `${data.config}weights:\n${lines.join("")}`;
  byId("config-file").textContent = data.configFile;
  byId("command").textContent = data.command;
  const usable = Object.values(weights).some(Boolean);
  byId("no-weights").hidden = usable;
  byId("reproduce").hidden = !usable;
  byId("copied").textContent = "";
}

function makeCopyButtons() {
  for (const name of ["config", "command"]) {
    byId(`copy-${name}`).addEventListener("click", async () => {
      try {
        await navigator.clipboard.writeText(byId(name).textContent);
        byId("copied").textContent = `The ${name} is copied.`;
      } catch {
        getSelection().selectAllChildren(byId(name));
        byId("copied").textContent = `This page may not use the clipboard. The ${name} is selected for you to copy.`;
      }
    });
  }
}
