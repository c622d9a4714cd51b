// Ranks and adds up. What the scorer gives each candidate is in `marks`, worked out beforehand.

const DEPTH = 10;

function unpack(packed, ArrayType) {
  const text = atob(packed);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return new ArrayType(bytes.buffer);
}

class Run {
  constructor(data) {
    this.items = data.items;
    this.marks = data.marks;
    this.features = data.features;
    this.terms = data.terms.map((packed) => unpack(packed, Float64Array));
    const wordOfRow = unpack(data.wordOfRow, Uint32Array);
    this.word = (at) => data.words[wordOfRow[at]];
    this.scores = new Float64Array(wordOfRow.length);
    let first = 0;
    for (const item of this.items) {
      item.first = first;
      first += item.size;
    }
  }

  // Gives each item its `top` rows and its `tally`: a numerator and a denominator for each metric.
  weigh(weights) {
    this.weights = this.features.map((name) => weights[name]);
    const scores = this.scores.fill(0);
    this.terms.forEach((term, feature) => {
      const weight = this.weights[feature];
      for (let at = 0; at < scores.length; at++) scores[at] += weight * term[at];
    });
    for (const item of this.items) {
      item.top = this.ranked(item, DEPTH);
      item.tally = this.marks.lemma ? this.swordsTally(item) : this.semevalTally(item);
    }
  }

  // A tie goes to the earlier row.
  ranked(item, depth = Infinity) {
    const top = [];
    for (let at = item.first; at < item.first + item.size; at++) {
      let place = top.length;
      for (; place > 0 && this.scores[top[place - 1]] < this.scores[at]; place--) {
        if (place < depth) top[place] = top[place - 1];
      }
      if (place < depth) top[place] = at;
    }
    return top;
  }

  isRight(at) {
    return Boolean(this.marks.right[at] || this.marks.credit?.[at]);
  }

  // Each feature's part in how far a row's score lies from its item's mean.
  shares(item, at) {
    return this.terms.map((term, feature) => {
      const own = term.subarray(item.first, item.first + item.size);
      return this.weights[feature] * (term[at] - own.reduce((sum, each) => sum + each) / item.size);
    });
  }

  semevalTally(item) {
    if (item.golds === undefined) return {};
    const sum = (name, depth) => total(this.marks[name], item.top.slice(0, depth));
    const [scored, hasMode] = [Number(item.scored), Number(item.hasMode)];
    return {
      best: [sum("credit", 1), scored],
      best_mode: [sum("mode", 1), hasMode],
      oot: [sum("credit", DEPTH), scored],
      oot_mode: [Math.min(1, sum("mode", DEPTH)), hasMode],
      p_at_1: [sum("right", 1), 1],
      p_at_3: [sum("right", 3) / 3, 1],
      r_at_10: [sum("right", DEPTH) / Math.max(1, item.golds), 1],
    };
  }

  swordsTally(item) {
    if (item.c === undefined) return {};
    const { lemma, rated } = this.marks;
    const seen = new Set([0]);
    const strict = this.ranked(item).filter((at) => !seen.has(lemma[at]) && seen.add(lemma[at]));
    const tally = {};
    for (const [mode, rows] of Object.entries({ strict, lenient: strict.filter((at) => rated[at]) })) {
      const given = rows.slice(0, DEPTH);
      for (const level of "ac") {
        tally[`${mode}_${level}_f_at_10`] = [2 * total(this.marks[level], given), given.length + item[level]];
      }
    }
    return tally;
  }
}

function total(values, rows) {
  return rows.reduce((sum, at) => sum + values[at], 0);
}

function percent(items, metric) {
  let [reached, possible] = [0, 0];
  for (const { tally } of items) {
    reached += tally[metric]?.[0] ?? 0;
    possible += tally[metric]?.[1] ?? 0;
  }
  return possible ? roundedLikePython((100 * reached) / possible) : null;
}

// An exact half, such as 3.125, goes to the even digit there, and up in toFixed.
function roundedLikePython(value) {
  const eighths = Math.round(8 * value);
  const isHalf = Math.abs(8 * value - eighths) < 1e-10 && eighths % 2 === 1;
  return isHalf ? Math.round(50 * value) / 50 : Number(value.toFixed(2));
}
