// Follows the files on the disk. The same question tells when the server has gone, and when it is back.

import { ask, isConnected, request, textOf } from "./api.js";
import { compiled } from "./compiler.js";
import { dismiss, notify } from "./notices.js";
import { changed, links, tabNamed } from "./store.js";

const INTERVAL_MS = 400;
const INTERVAL_WHEN_LOST_MS = 1500;

export function keepWatching() {
  isConnected.listen((isThere) => {
    if (!isThere) {
      notify("server", "The server does not answer. Your text is kept. Start `lanescope explore` again to go on.");
      return;
    }
    dismiss("server");
    changed.set("program");
  });
  const look = async () => {
    // A lost server has been reported, and is asked again.
    await lookOnce().catch(() => {});
    setTimeout(look, isConnected.value ? INTERVAL_MS : INTERVAL_WHEN_LOST_MS);
  };
  look();
}

async function lookOnce() {
  const [named, included] = [[...links], compiled.value?.watched ?? []];
  /** @type {string[]} */
  const stamps = await request(
    "stamps",
    [...named, ...included].map(([name]) => name),
  );
  for (const [index, [name, link]] of named.entries()) {
    // An editor that saves by renaming leaves a moment with no file.
    if (stamps[index] && stamps[index] !== link.stamp) await reload(name, link, stamps[index]);
  }
  const stale = included.filter((file, index) => file[1] !== stamps[named.length + index]);
  stale.forEach((file) => (file[1] = stamps[named.length + included.indexOf(file)]));
  if (stale.length) changed.set("program");
}

/**
 * @param {string} name
 * @param {import("./store.js").Link} link
 * @param {string} stamp
 */
async function reload(name, link, stamp) {
  let file;
  try {
    file = await ask("read", { name });
  } catch (error) {
    if (isConnected.value) link.stamp = stamp;
    notify(`file ${name}`, textOf(error));
    return;
  }
  const { tab } = file;
  const take = () => {
    if (links.get(name) !== link) return;
    Object.assign(tabNamed(name) ?? {}, tab);
    link.isEdited = false;
    dismiss(`file ${name}`);
    changed.set("program");
  };
  link.stamp = file.stamp;
  if (!link.isEdited || tabNamed(name)?.text === tab.text) take();
  else notify(`file ${name}`, `\`${name}\` was saved elsewhere, and you have edited it here.`, { "Load it": take });
}
