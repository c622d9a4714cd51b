// What the reader typed into the search box.

const escaped = (text) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

class Search {
  constructor(query) {
    this.words = query.toLowerCase().split(/\s+/).filter(Boolean);
    this.wholeWords = this.words.map((word) => new RegExp(`(?<![\\p{L}\\d])${escaped(word)}(?![\\p{L}\\d])`, "u"));
    const longestFirst = [...this.words].sort((one, other) => other.length - one.length);
    this.anyWord = new RegExp(`(${longestFirst.map(escaped).join("|")})`, "iu");
  }

  // The items that hold every word: first those that a word names, then those that hold them whole.
  find(items, wordsOf) {
    if (!this.words.length) return items;
    const groups = [[], [], []];
    for (const item of items) {
      const names = [item.id, item.lemma, `${item.lemma}.${item.pos}`, item.text[1]].map((name) => name.toLowerCase());
      const text = [...names, item.text.join(""), ...wordsOf(item)].join(" ").toLowerCase();
      if (!this.words.every((word) => text.includes(word))) continue;
      const named = [...this.words, this.words.join(" ")].some((word) => names.includes(word));
      groups[named ? 0 : this.wholeWords.every((word) => word.test(text)) ? 1 : 2].push(item);
    }
    return groups.flat();
  }

  highlighted(text) {
    if (!this.words.length) return [text];
    return text.split(this.anyWord).map((part, at) => (at % 2 ? span("hit", part) : part));
  }
}
