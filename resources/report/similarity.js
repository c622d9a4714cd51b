// The report of word similarity: two plots for one method, and a table of them all.

const data = JSON.parse(byId("data").textContent);
const { metrics, intervals, unavailable, signature } = data.result;
const SUBTASKS = { subtask1: "Subtask 1, the change", subtask2: "Subtask 2, the rating" };

const correlation = (value) => (value == null ? "–" : value.toFixed(3));
const both = (values) => values.map(correlation).join(" / ");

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

function showPair(ratings, pair) {
  const { words, contexts } = ratings.pairs[pair];
  const texts = contexts.flatMap((parts, side) => {
    const { gold, predicted } = ratings.points.subtask2[2 * pair + side];
    return [
      note(`Context ${side + 1}: gold ${figure(gold)}, predicted ${figure(predicted)}`),
      element("p", {}, ...parts.map((part, at) => (at % 2 ? element("mark", {}, part) : part))),
    ];
  });
  byId("pair").replaceChildren(element("h3", {}, words.join(", ")), ...texts);
  for (const dot of document.querySelectorAll("circle")) {
    dot.classList.toggle("chosen", Number(dot.dataset.pair) === pair);
  }
}

function showErrors(ratings) {
  const buttons = ratings.largestErrors().map(({ pair, gold, predicted }) => {
    const text = `${ratings.pairs[pair].words.join(", ")}: ${signed(predicted - gold, 1)}`;
    return element("button", { type: "button", onclick: () => pin(pair) }, text);
  });
  byId("errors").replaceChildren(...buttons);
}

const pinned = () => Number(byId("pinned").value);
const pin = (pair) => choose(byId("pinned"), pair);
let ratings = null;

function showPlots() {
  const method = byId("method").value;
  for (const each of byId("language").options) each.disabled = !metrics[method][each.value];
  if (!metrics[method][byId("language").value]) byId("language").value = Object.keys(metrics[method])[0];
  const code = byId("language").value;
  const language = data.languages[code];
  if (ratings?.pairs !== language.pairs) {
    byId("pinned").replaceChildren(...language.pairs.map(({ words }, pair) => option(pair, words.join(", "))));
  }
  const onGoldScale = method in data.result.fitted || data.with_simlex.includes(method);
  byId("rescaled").hidden = onGoldScale;
  ratings = new Ratings(language, method, onGoldScale);
  for (const subtask of Object.keys(SUBTASKS)) {
    byId(`${subtask}-title`).textContent = describe(method, code, subtask);
    byId(subtask).replaceChildren(scatter(ratings.points[subtask]));
  }
  showErrors(ratings);
  showPair(ratings, pinned());
}

function listenToPlot(subtask) {
  const plot = byId(subtask);
  const pairAt = (event) => Number(event.target.dataset?.pair ?? pinned());
  plot.addEventListener("pointerover", (event) => showPair(ratings, pairAt(event)));
  plot.addEventListener("pointerleave", () => showPair(ratings, pinned()));
  plot.addEventListener("click", (event) => pin(pairAt(event)));
  plot.addEventListener("keydown", (event) => {
    const step = { ArrowRight: 1, ArrowUp: 1, ArrowLeft: -1, ArrowDown: -1 }[event.key];
    if (!step || event.altKey) return;
    event.preventDefault();
    pin(ratings.beside(pinned(), subtask, step));
  });
}

document.title = byId("title").textContent = `lexsubcon on ${data.result.dataset}: word similarity`;
const models = [...new Set(Object.values(signature.models).map(({ name }) => name.split("/").pop()))];
byId("scope").textContent =
  `${count(data.result.instances)} pairs.` +
  (models.length ? ` Models, ${signature.precision} on ${signature.device}: ${models.join("; ")}.` : "");
byId("credit").textContent = `The data: ${data.credit}`;
byId("method").append(...Object.keys(metrics).map((method) => option(method)));
byId("language").append(...Object.entries(data.languages).map(([code, { name }]) => option(code, name)));
for (const id of ["method", "language"]) byId(id).addEventListener("input", showPlots);
byId("pinned").addEventListener("input", () => showPair(ratings, pinned()));
Object.keys(SUBTASKS).forEach(listenToPlot);
showTable();
showPlots();
rememberChoices();
