// One item of the list: its sentence, the gold words, our answers, and why they won.

const PROPER_NAME = "pn"; // what LS07's annotators wrote where the target is part of a name

const goldWords = (item) => item.gold.filter(([word]) => word !== PROPER_NAME);

class ItemView {
  constructor(run, item, search) {
    Object.assign(this, { run, item, search });
  }

  summary() {
    const { item, search } = this;
    const [left, target, right] = item.text.map((text) => search.highlighted(text));
    const gold = goldWords(item).map(([word, votes]) => span("word", ...search.highlighted(word.trim()), ` ${votes}`));
    return element(
      "summary",
      {},
      span("text", ...left, element("mark", {}, ...target), ...right),
      span("note", ...search.highlighted(` ${item.lemma}`), `, ${PARTS_OF_SPEECH[item.pos]}, id `, ...search.highlighted(item.id)),
      ...(gold.length ? [span("words gold", span("note", "gold"), ...gold)] : []),
      span("words ours", span("note", "ours"), ...item.top.map((at) => this.word(at))),
      ...this.quirks().map((text) => span("note quirk", text)),
    );
  }

  // Where the official scorer doesn't do what the gold words suggest.
  quirks() {
    const { gold, scored } = this.item;
    const notes = gold.flatMap(([word, votes]) => {
      if (word === PROPER_NAME) return [`${votes} of the votes said that the target is part of a proper name.`];
      if (word === word.trim()) return [];
      return [`The gold file has a space after “${word.trim()}”, so the official scorer gives that answer no credit for these votes.`];
    });
    return scored === false ? [...notes, "best and oot skip this item, as it has too few votes."] : notes;
  }

  word(at) {
    return span(this.run.isRight(at) ? "word right" : "word", ...this.search.highlighted(this.run.word(at)));
  }

  // The first five, and every right answer that they beat.
  table() {
    const { run, item } = this;
    const listed = run
      .ranked(item)
      .map((at, place) => ({ at, place }))
      .filter(({ at, place }) => place < (item.gold.length ? 5 : DEPTH) || run.isRight(at))
      .map((each) => ({ ...each, shares: run.shares(item, each.at) }));
    const largest = Math.max(...listed.flatMap(({ shares }) => shares.map(Math.abs))) || 1;
    const digits = Math.min(6, Math.max(2, 2 - Math.floor(Math.log10(largest))));
    const featureCell = (at, share, feature) => {
      const fill = `var(${share < 0 ? "--lowers" : "--raises"}) ${(100 * Math.abs(share)) / largest}%`;
      const style = `background: linear-gradient(to left, ${fill}, transparent 0)`;
      const part = element("small", {}, run.weights[feature] ? signed(share, digits) : "no weight");
      return element("td", { style }, run.terms[feature][at].toFixed(Math.max(3, digits)), part);
    };
    const rows = listed.map(({ at, place, shares }) =>
      row(span("", `${place + 1}. `, this.word(at)), [
        cell(run.scores[at].toFixed(digits)),
        ...shares.map((share, feature) => featureCell(at, share, feature)),
      ]),
    );
    const head = headRow(["candidate", "score", ...run.features]);
    return element("div", { className: "scroll" }, element("table", {}, head, element("tbody", {}, ...rows)));
  }
}
