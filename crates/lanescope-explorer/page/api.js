// Requests to the server.

import { Signal } from "./signal.js";

/** Merely sending a larger program takes longer than a key does, so its jobs wait for a pause in the typing. */
const LARGE_PROGRAM = 1 << 18;
const PAUSE_MS = 300;

export const isConnected = new Signal(true);

/**
 * Throws an error that can be shown to the user.
 * @param {string} route
 * @param {unknown} [body]
 * @param {AbortSignal} [signal]
 */
export async function request(route, body, signal) {
  // Half of a surrogate pair has no spelling that the server takes.
  const json = JSON.stringify(body, (_, value) => (typeof value === "string" ? value.toWellFormed() : value));
  const posted = { method: "POST", headers: { "Content-Type": "application/json" }, body: json };
  let response, text;
  try {
    response = await fetch(`api/${route}`, { ...(body === undefined ? {} : posted), signal });
    text = await response.text();
  } catch (cause) {
    if (!signal?.aborted) isConnected.change(false);
    throw new Error("error: the server does not answer", { cause });
  }
  isConnected.change(true);
  if (!response.ok) throw new Error(`error: ${text.trim()}`);
  return JSON.parse(text);
}

/**
 * @template {keyof Jobs} K
 * @param {K} job
 * @param {Jobs[K][0]} given
 * @param {AbortSignal} [signal]
 * @returns {Promise<Jobs[K][1]>}
 */
export async function ask(job, given, signal) {
  const tabs = "program" in given ? given.program.tabs : [];
  if (tabs.reduce((size, { text }) => size + text.length, 0) > LARGE_PROGRAM) {
    await new Promise((resume) => setTimeout(resume, PAUSE_MS));
    signal?.throwIfAborted();
  }
  const answer = await request("job", { job, ...given }, signal);
  if ("error" in answer) throw new Error(answer.error);
  return answer;
}

/** @param {unknown} error */
export function textOf(error) {
  return error instanceof Error ? error.message : String(error);
}

/** Work of which only the latest counts. Starting more abandons the requests of the last, and the server kills their jobs. */
export class Latest {
  #controller = new AbortController();

  /**
   * @template T
   * @param {(signal: AbortSignal) => Promise<T>} work
   * @param {(result: T) => unknown} succeed
   * @param {(error: string) => unknown} fail
   */
  async start(work, succeed, fail) {
    this.cancel();
    const { signal } = this.#controller;
    let result;
    try {
      result = await work(signal);
    } catch (error) {
      if (!signal.aborted) fail(textOf(error));
      return;
    }
    if (!signal.aborted) succeed(result);
  }

  cancel() {
    this.#controller.abort();
    this.#controller = new AbortController();
  }
}
