/**
 * A value that tells its listeners whenever it is set.
 * @template T
 */
export class Signal {
  /** @type {((value: T) => unknown)[]} */
  #listeners = [];

  /** @param {T} value */
  constructor(value) {
    this.value = value;
  }

  /** @param {T} value */
  set(value) {
    this.value = value;
    for (const listener of this.#listeners) listener(value);
  }

  /** @param {T} value */
  change(value) {
    if (value !== this.value) this.set(value);
  }

  /** @param {(value: T) => unknown} listener */
  listen(listener) {
    this.#listeners.push(listener);
  }
}
