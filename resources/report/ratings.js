// One method's ratings in one language, as the points of each subtask's plot.

const ERRORS_LISTED = 8;

function spread(values) {
  const mean = values.reduce((sum, each) => sum + each) / values.length;
  return { mean, deviation: Math.sqrt(values.reduce((sum, each) => sum + (each - mean) ** 2, 0) / values.length) };
}

function onScaleOf(gold, scores) {
  const [wanted, own] = [gold, scores].map(spread);
  const factor = own.deviation > 1e-9 ? wanted.deviation / own.deviation : 0;
  return scores.map((score) => wanted.mean + (score - own.mean) * factor);
}

class Ratings {
  constructor({ pairs, gold, scores }, method, onGoldScale) {
    const predicted = onGoldScale ? scores[method] : onScaleOf(gold, scores[method]);
    const change = (values, pair) => values[2 * pair + 1] - values[2 * pair];
    this.pairs = pairs;
    this.points = {
      subtask1: pairs.map((_, pair) => ({ pair, gold: change(gold, pair), predicted: change(predicted, pair) })),
      subtask2: gold.map((rating, at) => ({ pair: at >> 1, gold: rating, predicted: predicted[at] })),
    };
  }

  largestErrors() {
    const error = ({ gold, predicted }) => Math.abs(predicted - gold);
    return [...this.points.subtask2].sort((one, other) => error(other) - error(one)).slice(0, ERRORS_LISTED);
  }

  // The next pair to the right in a plot, or to the left with a step of -1.
  beside(pair, subtask, step) {
    const sorted = [...this.points[subtask]].sort((one, other) => one.gold - other.gold);
    const order = [...new Set(sorted.map((point) => point.pair))];
    return order[order.indexOf(pair) + step] ?? pair;
  }
}
