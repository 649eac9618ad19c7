// Opens an episode and joins the parts of the page.

import { showCards, showOverview } from "viewer/overview.js";
import { addKey, explain, openNow } from "viewer/panels.js";
import { Plan } from "viewer/plan.js";
import { Player } from "viewer/player.js";
import { SPURIOUS } from "viewer/rows.js";
import { Timeline } from "viewer/timeline.js";
import {
  index,
  isSpuriousCause,
  markOf,
  openTrack,
  palette,
  readData,
  textAt,
} from "viewer/track.js";
import { capitalised, count, DAY, HOUR, MINUTE, moment, SECOND } from "viewer/words.js";

const ZOOMS = { All: Infinity, Week: 7 * DAY, Day: DAY, Hour: HOUR, Minute: MINUTE };
const FIRST_VIEW = 4 * HOUR;
const GLOW = 120; // Milliseconds on the watcher's clock, as is the next.
const TRAIL = 1200;

let shown = null; // The open episode: {number, tracks, plan, showNow, picked}.
const player = new Player(showTime);
const timeline = new Timeline({
  seek: (time) => player.seek(time),
  pick,
  hover: (item) => shown.plan.highlight(onPlan(item)),
});

function showTime() {
  const { time, speed, timer } = player;
  const text = moment(shown.tracks[0], time);
  shown.plan.show(time, timer ? GLOW * speed : 0, Math.max(TRAIL * speed, 10 * SECOND));
  shown.showNow(time);
  timeline.show(time);
  d3.select("#clock").text(text);
  d3.select("#scrub").attr("aria-valuetext", text);
}

const onPlan = (item) => (item?.sensor?.track === shown.tracks[0] ? item.sensor.name : undefined);

function pick(item) {
  shown.picked = item;
  explain(item);
  timeline.mark(item);
  shown.plan.picked = onPlan(item);
  shown.plan.highlight();
}

/** `way` is 1 for the next and -1 for the previous. */
function skipActivity(way) {
  const starts = shown.tracks[0].bands.map((band) => {
    const { times } = band.series;
    const at = way > 0 ? d3.bisectRight(times, player.time) : d3.bisectLeft(times, player.time) - 1;
    return { band, at, time: times[at] };
  });
  const nearest = d3.least(
    starts.filter(({ time }) => time !== undefined),
    ({ time }) => way * time,
  );
  if (!nearest) return;
  player.seek(nearest.time);
  pick(nearest);
}

function skipEvent(way) {
  const [track] = shown.tracks;
  const { time, sensor: names } = track.tables.events;
  // Going by row from the picked event visits each of several that share a time.
  const picked = onPlan(shown.picked) && shown.picked.sensor.series.rows[shown.picked.at];
  const byTime = way > 0 ? d3.bisectRight(time, player.time) : d3.bisectLeft(time, player.time) - 1;
  const row = time[picked] === player.time ? picked + way : byTime;
  const sensor = track.sensorNamed.get(textAt(names, row));
  if (!sensor) return;
  player.seek(time[row]);
  pick({ sensor, at: d3.bisectLeft(sensor.series.rows, row) });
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

async function openBeside(track) {
  const packed = readData("beside");
  if (!packed) return [];
  const shift = d3.utcDay(track.start) - d3.utcDay(packed.start);
  const real = await openTrack(packed, shift);
  track.heading = `Synthetic: ${track.title}`;
  real.heading = `Real: ${real.title}, moved ${count(Math.abs(shift) / DAY)} days to start on the same day`;
  return [real];
}

function showKeys(tracks) {
  const kinds = new Set(tracks.flatMap(({ sensors }) => sensors.map(({ kind }) => kind)));
  addKey(
    "#sensor-key",
    [...kinds].map((name) => ({ name, ...markOf(name) })),
  );
  const causes = (tracks[0].tables.events.cause?.names ?? []).filter(isSpuriousCause);
  addKey("#family-key", [
    ...Object.entries(palette.families).map(([name, colour]) => ({ name, colour })),
    ...(causes.length ? [{ name: `caused by: ${causes.join(", ")}`, ...SPURIOUS }] : []),
  ]);
}

async function openEpisode(number) {
  const menu = document.getElementById("episode");
  menu.selectedIndex = number;
  const track = await openTrack(readData(`episode-${number}`));
  const tracks = [track, ...(await openBeside(track))];
  if (menu.selectedIndex !== number) return; // Another was chosen meanwhile.
  shown = { number, tracks, plan: new Plan(track, pick), showNow: openNow(track) };
  d3.select("#notes").text([...index.notes, ...tracks.flatMap(({ notes }) => notes)].join(" "));
  d3.select("#stage").classed("planless", !track.plan);
  d3.select("#heat").property("disabled", !track.walks.size);
  showKeys(tracks);
  // Without times there are no weeks or hours to zoom to.
  d3.select("#zooms").style("display", track.hasClock ? null : "none");
  if (!track.plan) d3.select("#every-sensor").property("checked", true);
  const extent = [d3.min(tracks, ({ start }) => start), d3.max(tracks, ({ end }) => end)];
  const time = openingTime(track);
  const length = track.plan || !track.hasClock ? FIRST_VIEW : DAY;
  timeline.open(tracks, extent, time - length / 3, length);
  player.open(extent, time);
  pick(null);
  if (!document.getElementById("overview").hidden) showOverview(tracks, number);
  document.body.dataset.episode = number;
}

function showTab(name) {
  for (const tab of ["replay", "overview"]) {
    document.getElementById(tab).hidden = tab !== name;
    d3.select(`#show-${tab}`).attr("aria-pressed", tab === name);
  }
  if (name === "overview") {
    player.pause();
    showOverview(shown.tracks, shown.number);
  }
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
};

function onKey(event) {
  const action = KEYS[event.key.toLowerCase()];
  // Enter works a focused button, which leaves Space free to play after a click on one.
  const isTaken = event.target.matches(event.key === " " ? "select, [type=checkbox]" : "select");
  const isBrowsers = event.ctrlKey || event.metaKey || event.altKey;
  if (!action || isTaken || isBrowsers || document.getElementById("replay").hidden) return;
  event.preventDefault();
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
await openEpisode(0);

for (const [id, action] of Object.entries({
  "show-replay": () => showTab("replay"),
  "show-overview": () => showTab("overview"),
  "previous-activity": () => skipActivity(-1),
  "next-activity": () => skipActivity(1),
  "previous-event": () => skipEvent(-1),
  "next-event": () => skipEvent(1),
  coverage: ({ target }) => d3.select("#plan").classed("covered", target.checked),
  heat: ({ target }) => d3.select("#plan").classed("heated", target.checked),
})) {
  d3.select(`#${id}`).on("click", action);
}
addEventListener("keydown", onKey);
