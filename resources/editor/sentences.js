// The server is asked about one sentence at a time, so an edit leaves the others' answers valid.
const segmenter = new Intl.Segmenter("en", { granularity: "sentence" });
const STRETCH = /.{1,600}(?:\s|$)|.{1,600}/gsu; // for text without full stops
const AFTER_TITLE = /\b(?:Mrs?|Ms|Dr|Prof|St)\. $/;
let split = new Map();

// Each line with its start, and its sentences with theirs.
export function linesOf(text) {
  const earlier = split;
  split = new Map();
  let start = 0;
  return text.split("\n").map((line) => {
    split.set(line, earlier.get(line) ?? partsOf(line));
    const sentences = split.get(line).map((each) => ({ text: each.text, start: start + each.start }));
    const found = { text: line, start, sentences };
    start += line.length + 1;
    return found;
  });
}

function partsOf(line) {
  const whole = [];
  for (const { segment, index } of segmenter.segment(line)) {
    if (AFTER_TITLE.test(whole.at(-1)?.text ?? "")) whole.at(-1).text += segment;
    else whole.push({ text: segment, start: index });
  }
  const stretches = ({ text, start }) =>
    [...text.matchAll(STRETCH)].map((each) => ({ text: each[0].trimEnd(), start: start + each.index }));
  return whole.flatMap(stretches).filter((each) => each.text);
}

// The server counts an emoji as one character, and a browser as two.
export const toServer = (text, offset) => [...text.slice(0, offset)].length;
const fromServer = (text, offset) => [...text].slice(0, offset).join("").length;

// One of the server's targets, with its place in the whole text.
export function placed(sentence, { start, end, pos }) {
  const [from, to] = [start, end].map((offset) => sentence.start + fromServer(sentence.text, offset));
  return { sentence, from, to, pos };
}
