// Draws the highlights that lie under the text. Only the lines that changed are drawn again.
const drawn = new WeakMap();

// `marks` have `from`, `to` and `kind`.
export function drawMarks(layer, lines, marks) {
  const waiting = marks.toSorted((a, b) => b.from - a.from);
  const unused = Map.groupBy(layer.children, (row) => drawn.get(row));
  const rows = lines.map((line) => {
    const own = [];
    while (waiting.at(-1)?.from < line.start + line.text.length) {
      const { from, to, kind } = waiting.pop();
      own.push([from - line.start, to - line.start, kind]);
    }
    const content = JSON.stringify(own) + line.text;
    return unused.get(content)?.shift() ?? rowOf(line.text, own, content);
  });
  for (const row of [...unused.values()].flat()) row.remove();
  let next = layer.firstChild;
  for (const row of rows) {
    if (row === next) next = next.nextSibling;
    else layer.insertBefore(row, next);
  }
}

function rowOf(text, marks, content) {
  const row = document.createElement("div");
  let done = 0;
  for (const [from, to, kind] of marks) {
    row.append(text.slice(done, from), element("mark", kind, text.slice(from, to)));
    done = to;
  }
  row.append(text.slice(done));
  drawn.set(row, content);
  return row;
}

export function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}
