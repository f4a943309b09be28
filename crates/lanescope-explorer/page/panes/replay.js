// The values of a recording's variables at any of its steps.

/** @typedef {{ value: string, element: string | null, step: number }} Cell */

export class Replay {
  /** @type {{ step: number, write: Write }[][]} for each variable */
  #writes;
  /** @type {Map<number | null, number[]>} the variables of each call */
  #byCall;

  /** @param {Recording} recording */
  constructor(recording) {
    this.recording = recording;
    this.#writes = recording.variables.map(() => []);
    recording.steps.forEach(({ writes }, step) =>
      writes.forEach((write) => this.#writes[write.variable].push({ step, write })),
    );
    this.#byCall = Map.groupBy(recording.variables.keys(), (variable) => recording.variables[variable].call);
  }

  /**
   * Those of a call and then those of none, as far as they have been written by the end of a step.
   * @param {number} call
   * @param {number} step
   */
  variables(call, step) {
    // The built-in inputs come first in time, and say least.
    const isInput = (/** @type {number} */ variable) => Number(this.#writes[variable].at(-1)?.step === 0);
    const others = (this.#byCall.get(null) ?? []).toSorted((a, b) => isInput(a) - isInput(b));
    const all = [...(this.#byCall.get(call) ?? []), ...others];
    const written = all.filter((variable) => this.#writes[variable][0]?.step <= step);
    return written.map((variable) => ({ ...this.recording.variables[variable], cells: this.#cells(variable, step) }));
  }

  /**
   * The calls that are under way, the innermost first, each with the line that it is at.
   * @param {number} step
   */
  stack(step) {
    const { steps, calls } = this.recording;
    const frames = [];
    /** @type {{ call: number | null, place: Place | null }} */
    let { call, place } = steps[step];
    while (call !== null) {
      frames.push({ call, name: calls[call].function, place });
      ({ caller: call, place } = calls[call]);
    }
    return frames;
  }

  /**
   * The next step in a direction that is not within a call which this one makes.
   * @param {number} step
   * @param {number} direction
   */
  over(step, direction) {
    const { steps } = this.recording;
    const underWay = new Set(this.stack(step).map(({ call }) => call));
    let next = step + direction;
    while (steps[next] && !underWay.has(steps[next].call)) next += direction;
    return next;
  }

  /**
   * @param {number} variable
   * @param {number} last
   * @returns {(Cell | undefined)[]} by lane
   */
  #cells(variable, last) {
    /** @type {(Cell | undefined)[]} */
    const cells = this.recording.invocations.map(() => undefined);
    const writes = this.#writes[variable];
    for (
      let index = writes.findLastIndex(({ step }) => step <= last);
      index >= 0 && cells.includes(undefined);
      index--
    ) {
      const { step, write } = writes[index];
      // A step may write one lane more than once, and then the last counts.
      for (let at = write.lanes.length - 1; at >= 0; at--) {
        cells[write.lanes[at]] ??= { value: write.values[at], element: write.elements?.[at] ?? null, step };
      }
    }
    return cells;
  }
}
