// The list of one word's substitutes.
import { element } from "./marks.js";

const KINDS = { n: "noun", v: "verb", a: "adjective", r: "adverb" };
const DOUBTFUL = 0.5;
const PREVIEWED = 70; // characters on each side
const [word, kind, note, list, preview] = ["word", "kind", "note", "substitutes", "preview"].map((id) =>
  document.getElementById(id));
let shown;

// `found` is the server's suggestion, if there is one yet.
export function showPanel({ title, message, found }, take) {
  word.textContent = title;
  if (note.textContent !== message) note.textContent = message;
  list.onclick = (event) => {
    const chosen = event.target.closest("button");
    if (chosen) take(found.substitutes[chosen.value], found);
  };
  if (found === shown) return; // which keeps the keyboard's place
  shown = found;
  kind.textContent = KINDS[found?.pos] ?? "";
  preview.replaceChildren();
  list.replaceChildren(...(found?.substitutes ?? []).map((each, place) => rowOf(found, each, place)));
}

function rowOf(found, substitute, place) {
  const { confidence } = substitute;
  const isDoubtful = confidence !== null && confidence < DOUBTFUL;
  const button = element("button", isDoubtful ? "doubtful" : "", element("span", "word", substitute.word));
  if (confidence !== null) {
    const share = `${Math.round(100 * confidence)}%`;
    button.append(element("span", "bar"), element("span", "share", share));
    button.style.setProperty("--share", share);
    button.setAttribute("aria-label", `${substitute.word}, confidence ${share}`);
  }
  Object.assign(button, { value: place, tabIndex: place ? -1 : 0 });
  button.onfocus = button.onpointerenter = () => showPreview(found, substitute);
  return element("li", "", button);
}

function showPreview(found, substitute) {
  // The article before it may have lost or gained a letter.
  const start = [...found.text].slice(0, found.start).join("").length;
  const at = [start, start + 1, start - 1].find((each) => substitute.text.startsWith(substitute.word, each));
  const [before, after] = [substitute.text.slice(0, at), substitute.text.slice(at + substitute.word.length)];
  preview.replaceChildren(
    before.length > PREVIEWED ? before.slice(-PREVIEWED).replace(/^\S*/, "…") : before,
    element("b", "", substitute.word),
    after.length > PREVIEWED ? after.slice(0, PREVIEWED).replace(/\S*$/, "…") : after,
  );
}

list.addEventListener("keydown", (event) => {
  const step = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 }[event.key];
  if (!step) return;
  event.preventDefault();
  const buttons = [...list.querySelectorAll("button")];
  buttons.at((Number(event.target.value) + step) % buttons.length).focus();
});
