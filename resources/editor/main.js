// The page is drawn from the text, the caret and the answers that have come, and from nothing else.
import { Answers } from "./answers.js";
import { loadDraft, saveDraft, whenAnotherTabSaves } from "./draft.js";
import { drawMarks } from "./marks.js";
import { showPanel } from "./panel.js";
import { linesOf, placed, toServer } from "./sentences.js";

const PAUSE_MS = 350; // nothing is asked until the typing has stopped for this long
const SHOWN = 8;
const LONGEST_TARGET = 100;
const [box, layer, simpler, warning, count, done] = ["text", "marks", "simpler", "warning", "count", "done"].map((id) =>
  document.getElementById(id));
const answers = new Answers(draw);
let lines = [];
let sentences = [];
let typing = null; // the timer of that pause
let seeking = 0; // 1 or -1 while the next or the previous word is looked for
let isSaved = true;

function draw() {
  const hard = simpler.checked ? hardWords() : { targets: [] };
  if (seeking) seek(hard);
  const target = targetAtCaret();
  const marks = hard.targets.map((each) => ({ ...each, kind: "hard" }));
  const apart = marks.filter((each) => !target || each.to <= target.from || each.from >= target.to);
  const chosen = target ? [{ ...target, kind: apart.length < marks.length ? "chosen hard" : "chosen" }] : [];
  drawMarks(layer, lines, [...apart, ...chosen]);
  box.scrollTop = 0; // it scrolls by itself when a new line comes before the sheet has grown
  showPanel(panelFor(target), (substitute, found) => take(target, substitute, found));
  showStatus(hard);
  answers.tidy();
}

// One sentence is asked about at a time, from the caret on.
function hardWords() {
  const first = Math.max(0, sentences.findLastIndex((each) => each.start <= box.selectionStart));
  const hard = { targets: [], unread: 0 };
  for (const sentence of [...sentences.slice(first), ...sentences.slice(0, first)]) {
    const body = { text: sentence.text, prefer: "simpler", top: 1 };
    const answer = answers.get("suggest-all", body, !typing && !hard.unread);
    hard.unread += !answer;
    hard.targets.push(...(answer?.value?.suggestions ?? []).map((each) => placed(sentence, each)));
  }
  hard.targets.sort((a, b) => a.from - b.from);
  return hard;
}

// Undefined until the server has said.
function targetsOf(sentence) {
  const answer = answers.get("editor/targets", { text: sentence.text }, !typing);
  return answer && (answer.value ?? []).map((each) => placed(sentence, each));
}

// Null if there is none, and undefined while that is not known.
function targetAtCaret() {
  const selected = box.value.slice(box.selectionStart, box.selectionEnd);
  const from = box.selectionStart + selected.length - selected.trimStart().length;
  const to = from + selected.trim().length;
  const sentence = sentences.findLast((each) => each.start <= from);
  if (!sentence || to > sentence.start + sentence.text.length || to - from > LONGEST_TARGET) return null;
  const targets = targetsOf(sentence);
  if (!targets) return undefined;
  if (from < to) return targets.find((each) => each.from === from && each.to === to) ?? { sentence, from, to };
  return targets.find((each) => each.from <= from && to <= each.to) ?? null;
}

function seek(hard) {
  const caret = box.selectionStart;
  const isAhead = (each) => (seeking > 0 ? each.from > caret : each.to < caret);
  const inOrder = (list) => (seeking > 0 ? list : list.toReversed());
  let next = inOrder(hard.targets).find(isAhead);
  for (const sentence of simpler.checked ? [] : inOrder(sentences)) {
    if (!isAhead({ from: sentence.start + sentence.text.length, to: sentence.start })) continue;
    const targets = targetsOf(sentence);
    if (!targets) return; // it goes on when they come
    if ((next = inOrder(targets).find(isAhead))) break;
  }
  seeking = 0;
  done.textContent = next ? "" : "There is no further word.";
  if (!next) return;
  box.setSelectionRange(next.to, next.to);
  requestAnimationFrame(() => layer.querySelector(".chosen")?.scrollIntoView({ block: "nearest" }));
}

function panelFor(target) {
  if (!target) {
    const hint = "Click a word to see its substitutes. For a phrase, a name or a small word, select it.";
    return { title: "Substitutes", message: hint };
  }
  const { sentence, from, to, pos } = target;
  const [start, end] = [from, to].map((offset) => toServer(sentence.text, offset - sentence.start));
  const body = { text: sentence.text, start, end, pos, top: SHOWN, prefer: simpler.checked ? "simpler" : null };
  const answer = answers.get("suggest", body, !typing);
  const title = box.value.slice(from, to);
  if (!answer) return { title, message: answers.isLost ? "Waiting for the server." : "Looking…" };
  if (answer.error) return { title, message: "Select a whole word or a short phrase." };
  const none = simpler.checked ? "No simpler word keeps the meaning here." : "Nothing else fits here.";
  const { target_warning: why, substitutes } = answer.value;
  return { title, message: why ? `Take care: ${why}.` : substitutes.length ? "" : none, found: answer.value };
}

function showStatus(hard) {
  const counted = (number, what) => `${number.toLocaleString("en")} ${what}${number === 1 ? "" : "s"}`;
  const parts = [counted(box.value.match(/\S+/g)?.length ?? 0, "word")];
  if (simpler.checked) parts.push(`${hard.targets.length} could be simpler`);
  if (hard.unread) parts.push(`${counted(hard.unread, "sentence")} still to read`);
  count.textContent = parts.join(" · ");
  const lost = answers.isLost ? "The server doesn't answer. You can go on writing, and it will be asked again." : "";
  const message = isSaved ? lost : "This browser can't keep the text, so copy it before you leave.";
  if (warning.textContent !== message) warning.textContent = message;
  warning.hidden = !message;
}

// The substitute's text is the whole sentence, in which an article or a possessive may have changed too.
function take({ sentence, from }, { text, word }, found) {
  const old = box.value.slice(sentence.start, sentence.start + sentence.text.length);
  const end = [...old].slice(0, found.end).join("").length;
  let same = 0;
  while (same < from - sentence.start && old[same] === text[same]) same++;
  let kept = 0;
  while (kept < old.length - end && old.at(-kept - 1) === text.at(-kept - 1)) kept++;
  box.focus({ preventScroll: true });
  box.setSelectionRange(sentence.start + same, sentence.start + old.length - kept);
  // Unlike setRangeText, this joins the browser's own undo history.
  document.execCommand("insertText", false, text.slice(same, text.length - kept));
  done.textContent = `“${old.slice(from - sentence.start, end)}” is now “${word}”.`;
}

function read() {
  lines = linesOf(box.value);
  sentences = lines.flatMap((line) => line.sentences);
  draw();
}

function load() {
  ({ text: box.value, simpler: simpler.checked } = loadDraft());
  read();
}

function edited() {
  isSaved = saveDraft(box.value, simpler.checked);
  done.textContent = "";
  seeking = 0;
  clearTimeout(typing);
  typing = setTimeout(() => ((typing = null), draw()), PAUSE_MS);
  read();
}

function undo() {
  box.focus({ preventScroll: true });
  if (!document.execCommand("undo")) done.textContent = "There is nothing to undo.";
}

// This works on plain HTTP too, where browsers have no navigator.clipboard.
function copy() {
  const { selectionStart, selectionEnd } = box;
  box.focus({ preventScroll: true });
  box.select();
  done.textContent = document.execCommand("copy") ? "The text is copied." : "The browser would not copy it.";
  box.setSelectionRange(selectionStart, selectionEnd);
}

box.addEventListener("input", edited);
simpler.addEventListener("change", edited);
document.addEventListener("selectionchange", draw);
document.getElementById("undo").addEventListener("click", undo);
document.getElementById("copy").addEventListener("click", copy);
document.addEventListener("keydown", (event) => {
  const direction = event.ctrlKey && { ".": 1, ",": -1 }[event.key];
  if (!direction && event.key !== "Escape") return;
  box.focus({ preventScroll: true });
  if (!direction) return;
  event.preventDefault();
  seeking = direction;
  draw();
});
whenAnotherTabSaves(load);
load();
