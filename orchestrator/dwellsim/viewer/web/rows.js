// The timeline's rows: which there are, how each is painted, and what lies under the pointer.

import { activityAt } from "viewer/track.js";
import { joined, spaced } from "viewer/words.js";

const HEIGHTS = { heading: 24, band: 24, anomaly: 17, room: 19, sensor: 13 };
const NAME_HEIGHT = 15; // On a narrow screen, a row's name has a line of its own above the row.
const [INCIDENT_COLOUR, FAULT_COLOUR] = ["#9e2230", "#3c414b"];
const LANE = 3; // Within a room's row, the height of each kind of sensor after the first.
const REACH = 6; // How many pixels a click may miss by.
export const SPURIOUS = { colour: "#000", outline: "M-9-8H9L0 9z" };
const SPURIOUS_MARK = new Path2D(SPURIOUS.outline);
const SPURIOUS_REACH = 4;

/** `isOpen(track, room)` says whether a room has a row for each sensor. */
export function layOut(tracks, isOpen, isNarrow) {
  const rows = [];
  for (const track of tracks) {
    if (tracks.length > 1) rows.push({ type: "heading", name: track.heading });
    for (const band of [...track.bands, ...track.anomalies])
      rows.push({ type: band.kind ? "anomaly" : "band", name: band.name, band });
    for (const [room, sensors] of d3.group(track.sensors, (sensor) => sensor.room)) {
      const switching = d3.sort(
        sensors.filter(({ range }) => !range),
        ({ kind }) => kind !== "motion",
      );
      const lanes = [...d3.group(switching, (sensor) => sensor.colour).values()];
      const open = isOpen(track, room);
      rows.push({ type: "room", name: room || "no room", track, room, open, lanes });
      for (const sensor of open ? sensors : []) {
        rows.push({ type: "sensor", name: joined(sensor.name, sensor.place), lanes: [[sensor]] });
      }
    }
  }
  let top = 0;
  for (const row of rows) {
    row.above = isNarrow && row.name && row.type !== "heading" ? NAME_HEIGHT : 0;
    top += row.above;
    row.top = top;
    row.height = HEIGHTS[row.type];
    const first = Math.max(row.height - 3 - LANE * ((row.lanes?.length ?? 1) - 1), LANE);
    row.lanes = (row.lanes ?? []).map((sensors, number) => ({
      sensors,
      top: top + 2 + (number && first + (number - 1) * LANE),
      height: number ? LANE : first,
    }));
    top += row.height;
  }
  return rows;
}

/** `view` maps time to pixels: x = (time - view.from) * view.scale. */
export function paintRow(context, row, view) {
  context.fillStyle = "#eceef1";
  if (row.type === "room" || row.above) context.fillRect(0, row.top - row.above, view.width, 1);
  if (row.band) paintBand(context, row, view);
  for (const paint of [paintEvents, paintSpurious]) {
    for (const lane of row.lanes) {
      for (const sensor of lane.sensors) paint(context, sensor, lane, view);
    }
  }
}

const pixel = (view, time) =>
  Math.min(Math.max((time - view.from) * view.scale, -2), view.width + 2);

function paintBand(context, { band, top, height }, view) {
  const { series, reach, track } = band;
  const last = series.at(view.to);
  for (let at = d3.bisectLeft(reach, view.from); at <= last; at++) {
    const left = pixel(view, series.times[at]);
    const width = pixel(view, series.number("end", at)) - left;
    const activity = series.text("activity", at);
    const colour = band.kind
      ? band.isIncident
        ? INCIDENT_COLOUR
        : FAULT_COLOUR
      : track.colours.get(activity);
    const drawn = width > 8 ? width - 0.7 : Math.max(width, band.kind ? 2 : 0.1);
    context.fillStyle = colour;
    context.fillRect(left, top + 2, drawn, height - 4);
    const room = Math.min(width, pixel(view, series.times[at + 1] ?? Infinity) - left);
    if (room <= 24 || height < 17) continue;
    const name = (band.kind && series.text("whose", at)) || spaced(activity);
    if (context.measureText(name).width < room - 7) {
      context.fillStyle = d3.lab(colour).l > 55 ? "#111" : "#fff";
      context.fillText(name, Math.max(left, 0) + 4, top + height / 2 + 4);
    }
  }
}

/** An OFF only ends the bar of its ON. Any other event has a bar of its own, maybe of no length. */
const beginsBar = (sensor, at) => sensor.isActive(at) || !sensor.isActive(at - 1);

function endOf({ series, track, isActive }, at) {
  return isActive(at) && track.hasClock ? (series.times[at + 1] ?? track.end) : series.times[at];
}

/** Visit the events in view. `paint` returns how far it painted, and events under that are skipped. */
function eachVisible(series, view, paint) {
  const last = series.at(view.to);
  for (let at = Math.max(series.at(view.from), 0); at <= last; ) {
    at = Math.max(at + 1, series.at(view.from + paint(at) / view.scale));
  }
}

function paintEvents(context, sensor, lane, view) {
  (sensor.range ? paintReadings : paintSwitching)(context, sensor, lane, view);
}

function paintSwitching(context, sensor, { top, height }, view) {
  const { series } = sensor;
  context.fillStyle = sensor.colour;
  eachVisible(series, view, (at) => {
    const left = pixel(view, series.times[at]);
    if (!beginsBar(sensor, at)) return left;
    const right = Math.max(pixel(view, endOf(sensor, at)), left + 1);
    context.fillRect(left, top, right - left, height);
    return right;
  });
}

function paintSpurious(context, { spuriousEvents, range }, { top }, view) {
  if (range) return;
  const marks = new Path2D();
  eachVisible(spuriousEvents, view, (at) => {
    const left = pixel(view, spuriousEvents.times[at]);
    if (left >= 0) marks.addPath(SPURIOUS_MARK, { a: 0.35, d: 0.35, e: left, f: top + 1 });
    return left + 2;
  });
  context.fillStyle = SPURIOUS.colour;
  context.fill(marks);
}

function paintReadings(context, sensor, { top, height }, view) {
  const { series } = sensor;
  const y = d3.scaleLinear(sensor.range, [top + height, top]);
  const last = series.at(view.to);
  context.beginPath();
  for (let at = Math.max(series.at(view.from), 0); at <= last; at++) {
    const level = y(sensor.reading(at));
    context.lineTo(pixel(view, series.times[at]), level);
    context.lineTo(pixel(view, series.times[at + 1] ?? sensor.track.end), level);
  }
  context.strokeStyle = sensor.colour;
  context.stroke();
}

/** The activity {band, at} or the event {sensor, at} at a point, if any, with the `time` to show. */
export function pickAt(rows, x, y, view) {
  const row = rows.findLast(({ top, above }) => top - above <= y);
  const time = view.from + x / view.scale;
  if (row?.band) return pickSpan(row.band, time, view);
  const sensors = (row?.lanes ?? []).flatMap((lane) =>
    lane.sensors.map((sensor) => [sensor, lane]),
  );
  // The black marks lie on top of the bars.
  for (const near of [spuriousNear, eventsNear]) {
    const items = sensors.flatMap(([sensor, lane]) => near(sensor, lane, time, y, view));
    if (items.length) return d3.least(items, ({ miss }) => miss);
  }
  return null;
}

function pickSpan(band, time, view) {
  const { series } = band;
  const at = activityAt(band, time);
  if (at >= 0) return { band, at, time };
  // A fault may last no time at all, so a click beside its mark counts.
  const nearest = (place) =>
    Math.min(Math.max(time, series.times[place]), series.number("end", place));
  const miss = (place) => Math.abs(nearest(place) - time) * view.scale;
  const before = series.at(time);
  const near = d3.least(
    [before, before + 1].filter((place) => miss(place) <= REACH),
    miss,
  );
  return near === undefined ? null : { band, at: near, time: nearest(near) };
}

function spuriousNear(sensor, { top }, time, y, view) {
  const { spuriousEvents: events, series, range } = sensor;
  if (range || Math.abs(y - (top + 1)) > SPURIOUS_REACH) return [];
  const before = events.at(time);
  return [before, before + 1]
    .map((place) => ({
      sensor,
      at: d3.bisectLeft(series.rows, events.rows[place]),
      time: events.times[place],
      miss: Math.abs(events.times[place] - time) * view.scale,
    }))
    .filter(({ miss }) => miss <= SPURIOUS_REACH);
}

function eventsNear(sensor, { top, height }, time, y, view) {
  const { series } = sensor;
  const offLane = Math.max(top - y, y - top - height, 0);
  const now = series.at(time);
  return (offLane < REACH ? [now - 1, now, now + 1] : [])
    .filter((at) => at >= 0 && at < series.times.length && beginsBar(sensor, at))
    .map((at) => {
      const start = series.times[at];
      const nearest = Math.min(Math.max(time, start), Math.max(endOf(sensor, at) - 1, start));
      const gap = Math.abs(nearest - time) * view.scale;
      // A click far along a long bar stays where it is, and does not go back to the bar's start.
      const isByStart = (nearest - start) * view.scale <= REACH;
      return { sensor, at, gap, time: isByStart ? start : nearest, miss: gap + offLane * REACH };
    })
    .filter(({ gap }) => gap <= REACH);
}
