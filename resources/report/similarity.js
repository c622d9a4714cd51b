// The report of word similarity: two plots for one method, and a table of them all.

const data = JSON.parse(byId("data").textContent);
const { metrics, intervals, unavailable, signature } = data.result;
const SUBTASKS = { subtask1: "Subtask 1, the change", subtask2: "Subtask 2, the rating" };

const correlation = (value) => (value == null ? "–" : value.toFixed(3));
const both = (values) => values.map(correlation).join(" / ");
const option = (value, text = value) => element("option", { value }, text);

function describe(method, code, subtask) {
  const range = intervals[method][code][subtask];
  const value = correlation(metrics[method][code][subtask]);
  return `${SUBTASKS[subtask]}: ${value}` + (range ? ` (${range.map(figure).join(" to ")})` : "");
}

function showTable() {
  const codes = Object.keys(data.languages);
  const scored = (method, code) => {
    const found = metrics[method]?.[code];
    if (!found) return element("td", { title: unavailable[method][code], className: "note" }, "unavailable");
    const title = Object.keys(SUBTASKS).map((subtask) => describe(method, code, subtask)).join("\n");
    return element("td", { title }, both(Object.keys(SUBTASKS).map((subtask) => found[subtask])));
  };
  const ours = (methods) => methods.map((method) => row(method, codes.map((code) => scored(method, code))));
  const usesSimlex = (method) => data.with_simlex.includes(method);
  const groups = {
    "Without SimLex": ours(Object.keys(metrics).filter((method) => !usesSimlex(method))),
    "With SimLex, which has only these pairs": ours(Object.keys(metrics).filter(usesSimlex)),
    "Published by Gómez-Adorno et al. 2020; A1 uses SimLex": Object.entries(data.published).map(
      ([method, figures]) => row(method, codes.map((code) => cell(both(figures[code])))),
    ),
    "Not run": ours(Object.keys(unavailable).filter((method) => !metrics[method])),
  };
  const bodies = Object.entries(groups)
    .filter(([, rows]) => rows.length)
    .map(([name, rows]) => {
      const head = element("th", { colSpan: codes.length + 1 }, element("h3", {}, name));
      return element("tbody", {}, element("tr", {}, head), ...rows);
    });
  const headings = Object.values(data.languages).map(({ name, pairs }) => `${name}, ${pairs.length} pairs`);
  byId("metrics").replaceChildren(headRow(["method", ...headings]), ...bodies);
}

function showPair({ pairs, human }, predicted, pair) {
  const contexts = pairs[pair].contexts.flatMap((parts, side) => {
    const [rated, ours] = [human, predicted].map((values) => figure(values[2 * pair + side]));
    return [
      element("p", { className: "note" }, `Context ${side + 1}: human ${rated}, predicted ${ours}`),
      element("p", {}, ...parts.map((part, at) => (at % 2 ? element("mark", {}, part) : part))),
    ];
  });
  const hint = element("p", { className: "note" }, "Point at a dot to read its pair.");
  byId("pair").replaceChildren(element("h3", {}, pairs[pair].words.join(", ")), ...contexts, hint);
  for (const dot of document.querySelectorAll("circle")) {
    dot.classList.toggle("chosen", Number(dot.dataset.pair) === pair);
  }
}

function showPlots() {
  const method = byId("method").value;
  for (const each of byId("language").options) each.disabled = !metrics[method][each.value];
  if (!metrics[method][byId("language").value]) byId("language").value = Object.keys(metrics[method])[0];
  const code = byId("language").value;
  const language = data.languages[code];
  const { human } = language;
  const predicted = language.scores[method];
  const change = (values, pair) => values[2 * pair + 1] - values[2 * pair];
  const points = {
    subtask1: language.pairs.map((_, pair) => ({ pair, human: change(human, pair), predicted: change(predicted, pair) })),
    subtask2: human.map((rating, at) => ({ pair: at >> 1, human: rating, predicted: predicted[at] })),
  };
  for (const subtask of Object.keys(SUBTASKS)) {
    byId(`${subtask}-title`).textContent = describe(method, code, subtask);
    byId(subtask).replaceChildren(scatter(points[subtask], (pair) => showPair(language, predicted, pair)));
  }
  showPair(language, predicted, 0);
}

document.title = byId("title").textContent = `lexsubcon on ${data.result.dataset}: word similarity`;
const models = [...new Set(Object.values(signature.models).map(({ name }) => name.split("/").pop()))];
byId("scope").textContent =
  `${count(data.result.instances)} pairs. ${data.credit}` +
  (models.length ? ` Models, ${signature.precision} on ${signature.device}: ${models.join("; ")}.` : "");
byId("method").append(...Object.keys(metrics).map((method) => option(method)));
byId("language").append(...Object.entries(data.languages).map(([code, { name }]) => option(code, name)));
for (const id of ["method", "language"]) byId(id).addEventListener("input", showPlots);
showTable();
showPlots();
