// Keeps the session in the browser, so that a reload or a lost server loses nothing.

import { notify } from "./notices.js";
import { changed, previous, session } from "./store.js";

/** @typedef {import("./store.js").Session} Session */
/** @typedef {{ started: string, session: Session, previous: Session | null }} Saved */

const KEY = "lanescope-session-1";
/** Stands for a session that is too large for these stores, and is in the database. */
const ELSEWHERE = "elsewhere";
const DELAY_MS = 250;

/**
 * @returns {Promise<{ saved: Saved, isOwn: boolean } | null>} that of this browser tab, or else the latest of any
 */
export async function loadSaved() {
  try {
    const own = sessionStorage.getItem(KEY);
    const stored = own ?? localStorage.getItem(KEY);
    const text = stored === ELSEWHERE ? await inDatabase((store) => store.get(KEY)) : stored;
    /** @type {Saved} */
    const saved = JSON.parse(text ?? "");
    return saved.session.state.program.tabs.length ? { saved, isOwn: own !== null } : null;
  } catch {
    // Nothing is stored, or nothing that can be read.
    return null;
  }
}

/** @param {string} started tells this command line from another */
export function keepSaving(started) {
  let timer = 0;
  const save = () => {
    if (!timer) return;
    clearTimeout(timer);
    timer = 0;
    store(JSON.stringify({ started, session: session(), previous: previous.session })).catch(() =>
      notify("saved", "The browser cannot keep this text, so a reload would lose your edits. Ctrl+S downloads a tab."),
    );
  };
  changed.listen(() => {
    clearTimeout(timer);
    timer = setTimeout(save, DELAY_MS);
  });
  addEventListener("pagehide", save);
  document.addEventListener("visibilitychange", save);
}

/** @param {string} text */
async function store(text) {
  const put = (/** @type {string} */ value) => [sessionStorage, localStorage].forEach((it) => it.setItem(KEY, value));
  try {
    put(text);
  } catch {
    await inDatabase((store) => store.put(text, KEY));
    put(ELSEWHERE);
  }
}

/**
 * @param {(store: IDBObjectStore) => IDBRequest} access
 * @returns {Promise<string>}
 */
function inDatabase(access) {
  return new Promise((resolve, reject) => {
    const opening = indexedDB.open(KEY);
    opening.onupgradeneeded = () => opening.result.createObjectStore(KEY);
    opening.onerror = reject;
    opening.onsuccess = () => {
      const transaction = opening.result.transaction(KEY, "readwrite");
      const request = access(transaction.objectStore(KEY));
      transaction.oncomplete = () => resolve(request.result);
      transaction.onabort = reject;
      opening.result.close();
    };
  });
}
