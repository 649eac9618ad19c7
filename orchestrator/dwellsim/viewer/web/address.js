// Keeps what is shown in the page's address, so that Back, reload and a mailed link return to it.

import { SECOND } from "viewer/words.js";

const PAUSE = 400; // Milliseconds. Browsers limit how often an address may change.
const writeTime = d3.utcFormat("%Y-%m-%dT%H:%M:%S");
const finite = (number) => (Number.isFinite(number) ? number : undefined);
let waiting = null;

/** {episode, time, length, tab}, each undefined where the address does not give it. */
export function readAddress() {
  const parts = new URLSearchParams(location.hash.slice(1));
  const number = (name) => finite(Number.parseFloat(parts.get(name)));
  return {
    episode: number("episode"),
    time: finite(Date.parse(`${parts.get("time")}Z`)) ?? finite(number("event") * SECOND),
    length: number("seconds") > 0 ? number("seconds") * SECOND : undefined,
    tab: parts.get("tab") ?? undefined,
  };
}

export function writeAddress({ track, time, length, tab }) {
  clearTimeout(waiting);
  waiting = null;
  if (location.protocol === "about:") return; // A notebook's frame has no address of its own.
  const when = track.hasClock ? `time=${writeTime(time)}` : `event=${Math.floor(time / SECOND)}`;
  const parts = [`episode=${track.number}`, when, `seconds=${Math.round(length / SECOND)}`];
  history.replaceState(null, "", `#${parts.join("&")}${tab === "replay" ? "" : `&tab=${tab}`}`);
}

/** For what changes in every frame. `state()` is asked only when the address is written. */
export function writeAddressSoon(state) {
  waiting ??= setTimeout(() => writeAddress(state()), PAUSE);
}
