// Strings only ever become text nodes here, so nothing in the data is read as markup.

const byId = (id) => document.getElementById(id);

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

const span = (className, ...children) => element("span", { className }, ...children);
const cell = (...children) => element("td", {}, ...children);
const row = (head, cells, properties = {}) =>
  element("tr", properties, element("th", { scope: "row" }, head), ...cells);
const headRow = (headings) =>
  element("thead", {}, element("tr", {}, ...headings.map((text) => element("th", {}, text))));
const option = (value, text = value) => element("option", { value }, text);
const note = (...children) => element("p", { className: "note" }, ...children);

// Sets a control as the reader would.
function choose(control, value) {
  control.value = value;
  control.dispatchEvent(new Event("input", { bubbles: true }));
}

const figure = (value) => (value == null ? "–" : value.toFixed(2));
const signed = (value, digits) => (value < 0 ? "−" : "+") + Math.abs(value).toFixed(digits);
const count = (number) => number.toLocaleString("en");

const PARTS_OF_SPEECH = { n: "noun", v: "verb", a: "adjective", r: "adverb" };
