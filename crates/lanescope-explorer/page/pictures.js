// Takes a picture from the user into the launch.

import { textOf } from "./api.js";
import { base64 } from "./files.js";
import { notify } from "./notices.js";
import { currentForm } from "./runner.js";
import { own, setLaunch, state } from "./store.js";

/** A request has room for more than one. */
const MOST_BYTES = 16 << 20;
/** An image of two dimensions, with its format and whatever data follows. */
const PLANE = /^(image:\w+):\d+x\d+(:.*)?$/;

/**
 * The grid and the blank images take on the picture's size, so that a filter runs over all of it.
 * @param {File} file
 * @param {string} [name] of the slot, by default the first that reads a plain image
 */
export async function givePicture(file, name) {
  try {
    const form = await currentForm();
    const slot = form.slots.find((it) => (name === undefined ? PLANE.exec(it.data)?.[2] : it.name === name));
    if (!slot) throw new Error("the kernel reads no 2D image that this picture could be");
    if (file.size > MOST_BYTES) throw new Error(`the explorer takes pictures of at most ${MOST_BYTES >> 20} MiB`);
    const { width, height } = await createImageBitmap(file).catch(() => Promise.reject("this is no picture"));
    const [bytes, data] = [await base64(file), { ...state.launch.data }];
    delete data[slot.name];
    const files = Object.entries(state.launch.files ?? {}).filter(([used]) =>
      Object.values(data).some((text) => text.endsWith(used)),
    );
    // A name with a colon might read as spelled-out data.
    let fileName = file.name.replace(/:/g, "_").replace(/(\.png)?$/i, (end) => end || ".png");
    while (files.some(([used, other]) => used === fileName && other !== bytes)) fileName = `_${fileName}`;
    data[slot.name] = fileName;
    const isPlane = PLANE.test(slot.data);
    for (const other of isPlane ? form.slots : []) {
      const [, format, contents] = PLANE.exec(own(data, other.name) ?? other.data) ?? [];
      if (format && !contents) data[other.name] = `${format}:${width}x${height}`;
    }
    /** @type {Triple} */
    const covering = [Math.ceil(width / form.local[0]), Math.ceil(height / form.local[1]), 1];
    const groups = isPlane ? covering : state.launch.groups;
    setLaunch({ data, groups, files: Object.fromEntries([...files, [fileName, bytes]]) });
  } catch (error) {
    notify("opening", `${file.name}: ${textOf(error)}`);
  }
}
