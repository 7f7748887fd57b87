// `adagrad.run_passes` for Python in a browser, where numba does not run. It follows exact.py line by line.

const [ACCUMULATING, RELEASED, STANFORD] = [0, 1, 2];
const RULE_CODES = { accumulating: ACCUMULATING, released: RELEASED, stanford: STANFORD };

/** Subtract the step from values[at], and add the squared gradient to sums[at]. */
function step(values, sums, at, gradient, rate, rule, isBias, epsilon, clip) {
  if (rule === STANFORD) {
    if (!isBias) gradient = rate * Math.min(Math.max(gradient, -clip), clip);
    values[at] -= gradient / Math.sqrt(sums[at]);
  } else {
    const total = rule === ACCUMULATING ? sums[at] + gradient * gradient : sums[at];
    values[at] -= (rate * gradient) / (Math.sqrt(total) + epsilon);
  }
  sums[at] += gradient * gradient;
}

/** The arrays are typed and flat. The losses, the parameters and their sums are changed in place. */
export function runPasses(arrays, ruleName, rate, decay, biases, epsilon, clip) {
  const rule = RULE_CODES[ruleName];
  const [losses, orders, rows, columns, logCounts, weights, ...state] = arrays;
  const [word, context, wordBias, contextBias, wordSums, contextSums, wordBiasSums, contextBiasSums] = state;
  const width = (word.length / wordBias.length) | 0, updates = (orders.length / losses.length) | 0;
  for (let number = 0; number < losses.length; number++) {
    for (let update = 0; update < updates; update++) {
      const cell = orders[number * updates + update];
      const i = rows[cell], j = columns[cell];

      let error = wordBias[i] + contextBias[j] - logCounts[cell];
      for (let k = 0; k < width; k++) error += word[i * width + k] * context[j * width + k];
      losses[number] += weights[cell] * error * error;

      const factor = rule === STANFORD ? weights[cell] : 2 * weights[cell];
      const biasGradient = factor * error, penalty = factor * decay;

      for (let k = 0; k < width; k++) {
        const w = word[i * width + k], c = context[j * width + k];
        step(word, wordSums, i * width + k, biasGradient * c + penalty * w, rate, rule, false, epsilon, clip);
        step(context, contextSums, j * width + k, biasGradient * w + penalty * c, rate, rule, false, epsilon, clip);
      }

      if (biases) {
        step(wordBias, wordBiasSums, i, biasGradient, rate, rule, true, epsilon, clip);
        step(contextBias, contextBiasSums, j, biasGradient, rate, rule, true, epsilon, clip);
      }
    }
  }
}

/** Take the passes on a Python list of contiguous numpy arrays, which are changed where they lie. */
export function runOnNumpyArrays(list, ...settings) {
  const arrays = list.toJs({ depth: 1 });
  const buffers = arrays.map((array) => array.getBuffer());
  try {
    // If Python's memory grew while the buffers were taken, the earlier views were emptied.
    if (buffers.some(({ data, nbytes }) => data.byteLength < nbytes)) return runOnNumpyArrays(list, ...settings);
    runPasses(buffers.map(({ data }) => data), ...settings);
  } finally {
    buffers.forEach((buffer) => buffer.release());
    arrays.forEach((array) => array.destroy());
  }
}
