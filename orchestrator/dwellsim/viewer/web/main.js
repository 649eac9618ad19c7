// Opens an episode and joins the parts of the page.

import { readAddress, writeAddress, writeAddressSoon } from "viewer/address.js";
import { listAnomalies } from "viewer/anomalies.js";
import { FALLEN, PET } from "viewer/figures.js";
import { openNow } from "viewer/now.js";
import { showCards, showOverview } from "viewer/overview.js";
import { addKey, explain } from "viewer/panels.js";
import { enlargePlan, Plan } from "viewer/plan.js";
import { Player } from "viewer/player.js";
import { SPURIOUS } from "viewer/rows.js";
import { nextActivity, nextEvent } from "viewer/skip.js";
import { Timeline } from "viewer/timeline.js";
import { index, isSpuriousCause, markOf, openTrack, palette, readData } from "viewer/track.js";
import { capitalised, DAY, HOUR, MINUTE, SECOND, textAt, WEEK } from "viewer/words.js";

const ZOOMS = { All: Infinity, Week: WEEK, Day: DAY, Hour: HOUR, Minute: MINUTE };
const FIRST_VIEW = 4 * HOUR;
const GLOW = 120; // Milliseconds on the watcher's clock, as is the next.
const TRAIL = 1200;

let shown = null; // The open episode: {place, tracks, plan, showNow, picked}.
let wanted = null; // The latest request to open one.
let tab = "replay";
const player = new Player({ time: showTime, reveal: () => timeline.reveal() });
const timeline = new Timeline({
  seek: (time) => player.seek(time),
  pick,
  hover: (item) => shown.plan.highlight(onPlan(item)),
  look: () => writeAddressSoon(state),
});

const state = () => ({ track: shown.tracks[0], time: player.time, length: timeline.length, tab });
const onPlan = (item) => (item?.sensor?.track === shown.tracks[0] ? item.sensor.name : undefined);

function showTime() {
  const { time, speed, timer } = player;
  shown.plan.show(time, timer ? GLOW * speed : 0, Math.max(TRAIL * speed, 10 * SECOND));
  shown.showNow(time);
  timeline.show(time);
  writeAddressSoon(state);
}

function pick(item) {
  shown.picked = item;
  explain(item);
  timeline.mark(item);
  shown.plan.picked = onPlan(item);
  shown.plan.highlight();
}

function goTo(item) {
  if (!item) return;
  player.seek(item.time);
  timeline.reveal();
  pick(item);
}

const skipActivity = (way) => goTo(nextActivity(shown.tracks, player.time, way));
const skipEvent = (way) => goTo(nextEvent(shown.tracks, player.time, way, shown.picked));

function jumpToAnomaly({ band, at }) {
  const time = band.series.times[at];
  const length = Math.max((band.series.number("end", at) - time) * 2, 10 * MINUTE);
  scrollTo(0, 0);
  timeline.look(time - length / 4, length);
  // Just after its start, so that the plan shows it under way.
  goTo({ band, at, time: Math.min(time + 5 * SECOND, band.series.number("end", at)) });
}

/** Nothing moves at midnight, so open where someone first gets busy in the kitchen. */
function openingTime(track) {
  const { activities } = track.tables;
  const isLively = (row) =>
    track.colours.get(textAt(activities.activity, row)) === palette.families.cooking &&
    activities.start[row] >= track.start &&
    activities.start[row] < track.start + DAY;
  const row = activities.start.findIndex((_, row) => isLively(row));
  return row < 0 || track.end - track.start < DAY / 2 ? track.start : activities.start[row];
}

/** The real recording, moved by whole weeks so that it overlaps the track with the same weekdays. */
async function openBeside(track) {
  const packed = readData("beside");
  if (!packed) return [];
  let shift = Math.floor((d3.utcDay(track.start) - d3.utcDay(packed.start)) / WEEK) * WEEK;
  if (packed.end + shift <= track.start) shift += WEEK;
  const real = Object.assign(await openTrack(packed, shift), { isBeside: true });
  track.heading = `Synthetic: ${track.title}`;
  real.heading = `Real: ${real.title}${shift ? ", moved so that the weekdays line up" : ""}`;
  return [real];
}

function showKeys(tracks) {
  const [{ tables, petEvents }] = tracks;
  const kinds = new Set(tracks.flatMap(({ sensors }) => sensors.map(({ kind }) => kind)));
  addKey("#sensor-key", [
    ...[...kinds].map((name) => ({ name, ...markOf(name) })),
    tables.positions?.posture.names.includes("fallen") && { name: "fallen", ...FALLEN },
    petEvents.rows.length && { name: "pet, where last noticed", ...PET },
  ]);
  const causes = (tables.events.cause?.names ?? []).filter(isSpuriousCause);
  addKey("#family-key", [
    ...Object.entries(palette.families).map(([name, colour]) => ({ name, colour })),
    causes.length && { name: `caused by: ${causes.join(", ")}`, ...SPURIOUS },
  ]);
}

/** `place` counts the episodes in this page. `time` and `length` say what to show, if given. */
async function openEpisode(place, { time, length } = {}) {
  const request = Symbol();
  wanted = request;
  const track = await openTrack(readData(`episode-${place}`));
  const tracks = [track, ...(await openBeside(track))];
  if (wanted !== request) return;
  shown = { place, tracks, plan: new Plan(track, pick), showNow: openNow(tracks) };
  d3.select("#episode").property("selectedIndex", place);
  d3.select("#notes").text([...index.notes, ...tracks.flatMap(({ notes }) => notes)].join(" "));
  d3.select("#stage").classed("planless", !track.plan);
  d3.select("#heat").property("disabled", !track.walks.size);
  showKeys(tracks);
  listAnomalies(track, jumpToAnomaly);
  // Without times there are no weeks or hours to zoom to.
  d3.select("#zooms").style("display", track.hasClock ? null : "none");
  if (!track.plan) d3.select("#every-sensor").property("checked", true);
  const extent = [d3.min(tracks, ({ start }) => start), d3.max(tracks, ({ end }) => end)];
  time ??= openingTime(track);
  length ??= track.plan || !track.hasClock ? FIRST_VIEW : DAY;
  timeline.open(tracks, extent, time - length / 3, length);
  player.open(track, extent, time);
  pick(null);
  showTab(tab);
  document.body.dataset.episode = track.number;
}

function openAddress() {
  const address = readAddress();
  const place = index.episodes.findIndex(({ number }) => number === address.episode);
  tab = address.tab === "overview" ? "overview" : "replay";
  return openEpisode(Math.max(place, 0), address);
}

function showTab(name) {
  tab = name;
  for (const each of ["replay", "overview"]) {
    document.getElementById(each).hidden = each !== name;
    d3.select(`#show-${each}`).attr("aria-pressed", each === name);
  }
  if (name === "overview") {
    player.pause();
    showOverview(shown.tracks, shown.place, showInReplay);
  }
  writeAddress(state());
}

function showInReplay(time) {
  showTab("replay");
  scrollTo(0, 0);
  timeline.look(time - DAY / 2, DAY);
  player.seek(time);
}

const KEYS = {
  " ": () => player.toggle(),
  arrowleft: (event) => player.seek(player.time - timeline.length / (event.shiftKey ? 10 : 100)),
  arrowright: (event) => player.seek(player.time + timeline.length / (event.shiftKey ? 10 : 100)),
  home: () => player.seek(-Infinity),
  end: () => player.seek(Infinity),
  a: (event) => skipActivity(event.shiftKey ? -1 : 1),
  e: (event) => skipEvent(event.shiftKey ? -1 : 1),
  "+": () => timeline.zoomTo(timeline.length / 2),
  "=": () => timeline.zoomTo(timeline.length / 2),
  "-": () => timeline.zoomTo(timeline.length * 2),
  ",": () => player.changeSpeed(-1),
  ".": () => player.changeSpeed(1),
  escape: () => pick(null),
};

function onKey(event) {
  const action = KEYS[event.key.toLowerCase()];
  // Enter works a focused button, and Up and Down a menu, which leaves these keys free.
  const isTaken = event.target.matches(event.key === " " ? "#clock, [type=checkbox]" : "#clock");
  const isBrowsers = event.ctrlKey || event.metaKey || event.altKey;
  if (!action || isTaken || isBrowsers || tab !== "replay") return;
  event.preventDefault();
  if (event.target.matches("select")) event.target.blur();
  action(event);
}

d3.select("#episode")
  .property("hidden", index.episodes.length < 2 && index.episodes[0].title === index.title)
  .on("change", ({ target }) => openEpisode(target.selectedIndex))
  .selectAll("option")
  .data(index.episodes)
  .join("option")
  .text(({ title }) => capitalised(title));
d3.select("#zooms")
  .selectAll("button")
  .data(Object.keys(ZOOMS))
  .join("button")
  .text(String)
  .on("click", (_, name) => timeline.zoomTo(ZOOMS[name]));
showCards(openEpisode);
await openAddress();

for (const [id, action] of Object.entries({
  "show-replay": () => showTab("replay"),
  "show-overview": () => showTab("overview"),
  "previous-activity": () => skipActivity(-1),
  "next-activity": () => skipActivity(1),
  "previous-event": () => skipEvent(-1),
  "next-event": () => skipEvent(1),
  "enlarge-plan": () => enlargePlan(1),
  "shrink-plan": () => enlargePlan(-1),
  "close-why": () => pick(null),
  coverage: ({ target }) => d3.select("#plan").classed("covered", target.checked),
  heat: ({ target }) => d3.select("#plan").classed("heated", target.checked),
})) {
  d3.select(`#${id}`).on("click", action);
}
addEventListener("keydown", onKey);
addEventListener("hashchange", openAddress);
let drawnWidth = innerWidth; // A phone also resizes as its address bar comes and goes.
addEventListener("resize", () => {
  if (innerWidth !== drawnWidth) showTab(tab);
  drawnWidth = innerWidth;
});
