// The searchable list. Only the items in view are built, so its size doesn't slow the page.

const ITEMS_PER_PAGE = 20;

class ItemList {
  constructor(run) {
    this.run = run;
    this.shown = ITEMS_PER_PAGE;
    this.opened = new Set(run.items.slice(0, 1));
    for (const [value, name] of Object.entries(PARTS_OF_SPEECH)) {
      byId("pos").append(element("option", { value }, name));
    }
    for (const id of ["search", "pos", "outcome"]) {
      byId(id).addEventListener("input", () => this.show(ITEMS_PER_PAGE));
    }
    byId("more").addEventListener("click", () => this.show(this.shown + ITEMS_PER_PAGE));
  }

  show(shown = this.shown) {
    const [query, pos, outcome] = ["search", "pos", "outcome"].map((id) => byId(id).value);
    const words = query.toLowerCase().split(/\s+/).filter(Boolean);
    const found = this.run.items.filter(
      (item) =>
        (!pos || item.pos === pos) &&
        (!outcome || this.outcome(item) === outcome) &&
        (!words.length || this.holds(item, words)),
    );
    this.shown = shown;
    byId("found").textContent = `${count(found.length)} of ${count(this.run.items.length)} items.`;
    byId("items").replaceChildren(...found.slice(0, shown).map((item) => this.entry(item)));
    byId("more").hidden = found.length <= shown;
  }

  holds(item, words) {
    const own = [item.id, `${item.lemma}.${item.pos}`, item.text.join(""), ...item.gold.map(([word]) => word)];
    const text = [...own, ...item.top.map(this.run.word)].join(" ").toLowerCase();
    return words.every((word) => text.includes(word));
  }

  isRight(at) {
    return Boolean(this.run.marks.right[at] || this.run.marks.credit?.[at]);
  }

  outcome(item) {
    if (!item.gold.length) return null;
    if (this.isRight(item.top[0])) return "right";
    for (let at = item.first; at < item.first + item.size; at++) {
      if (this.isRight(at)) return "outranked";
    }
    return "missed";
  }

  entry(item) {
    const [left, target, right] = item.text;
    const gold = item.gold.map(([word, votes]) => span("word", `${word} ${votes}`));
    const summary = element(
      "summary",
      {},
      span("text", left, element("mark", {}, target), right),
      span("note", ` ${item.lemma}, ${PARTS_OF_SPEECH[item.pos]}, id ${item.id}`),
      ...(gold.length ? [span("words gold", span("note", "gold"), ...gold)] : []),
      span("words ours", span("note", "ours"), ...item.top.map((at) => this.word(at))),
    );
    const details = element("details", { open: this.opened.has(item) }, summary);
    const fill = () => details.children.length > 1 || details.append(this.sharesTable(item));
    if (details.open) fill();
    details.addEventListener("toggle", () => {
      this.opened[details.open ? "add" : "delete"](item);
      fill();
    });
    return details;
  }

  word(at) {
    return span(this.isRight(at) ? "word right" : "word", this.run.word(at));
  }

  // The first five, and every right answer that they beat.
  sharesTable(item) {
    const listed = this.run
      .ranked(item)
      .map((at, place) => ({ at, place }))
      .filter(({ at, place }) => place < (item.gold.length ? 5 : DEPTH) || this.isRight(at))
      .map((each) => ({ ...each, shares: this.run.shares(item, each.at) }));
    const largest = Math.max(...listed.flatMap(({ shares }) => shares.map(Math.abs))) || 1;
    const digits = Math.min(6, Math.max(2, 2 - Math.floor(Math.log10(largest))));
    const shareCell = (share) => {
      const fill = `var(${share < 0 ? "--lowers" : "--raises"}) ${(100 * Math.abs(share)) / largest}%`;
      const style = `background: linear-gradient(to left, ${fill}, transparent 0)`;
      return element("td", { style }, share ? signed(share, digits) : "0");
    };
    const rows = listed.map(({ at, place, shares }) =>
      row(span("", `${place + 1}. `, this.word(at)), [
        cell(this.run.scores[at].toFixed(digits)),
        ...shares.map(shareCell),
      ]),
    );
    const head = headRow(["candidate", "score", ...this.run.features]);
    return element("div", { className: "scroll" }, element("table", {}, head, element("tbody", {}, ...rows)));
  }
}
