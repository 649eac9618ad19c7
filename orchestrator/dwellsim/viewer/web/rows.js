// The timeline's rows: which there are, how each is painted, and what lies under the pointer.

import { activityAt } from "viewer/track.js";
import { joined, spaced } from "viewer/words.js";

const HEIGHTS = { heading: 24, band: 24, room: 19, sensor: 13 };
const ANOMALY_COLOUR = "#111";
const LANE = 3; // Within a room's row, the height of each kind of sensor after the first.
const REACH = 6; // How many pixels a click may miss by.
export const SPURIOUS = { colour: "#000", outline: "M-9-8H9L0 9z" };
const SPURIOUS_MARK = new Path2D(SPURIOUS.outline);

/** `isOpen(track, room)` says whether a room has a row for each sensor. */
export function layOut(tracks, isOpen) {
  const rows = [];
  for (const track of tracks) {
    if (tracks.length > 1) rows.push({ type: "heading", name: track.heading });
    rows.push(
      ...[...track.bands, ...track.anomalies].map((band) => ({
        type: "band",
        name: band.name,
        band,
      })),
    );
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
  if (row.type === "room") context.fillRect(0, row.top, view.width, 1);
  if (row.band) paintBand(context, row, view);
  for (const lane of row.lanes) {
    for (const sensor of lane.sensors)
      (sensor.range ? paintReadings : paintSwitching)(context, sensor, lane, view);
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
    const name = series.text("activity", at);
    const colour = track.colours.get(name) ?? ANOMALY_COLOUR;
    context.fillStyle = colour;
    context.fillRect(
      left,
      top + 2,
      width > 8 ? width - 0.7 : Math.max(width, track.colours.has(name) ? 0.1 : 2),
      height - 4,
    );
    const room = Math.min(width, pixel(view, series.times[at + 1] ?? Infinity) - left);
    if (room > 24 && context.measureText(spaced(name)).width < room - 7) {
      context.fillStyle = d3.lab(colour).l > 55 ? "#111" : "#fff";
      context.fillText(spaced(name), Math.max(left, 0) + 4, top + height / 2 + 4);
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

function paintSwitching(context, sensor, { top, height }, view) {
  const { series, spuriousEvents } = sensor;
  context.fillStyle = sensor.colour;
  eachVisible(series, view, (at) => {
    const left = pixel(view, series.times[at]);
    if (!beginsBar(sensor, at)) return left;
    const right = Math.max(pixel(view, endOf(sensor, at)), left + 1);
    context.fillRect(left, top, right - left, height);
    return right;
  });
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

/** The activity {band, at} or the event {sensor, at} at a point, if any. */
export function pickAt(rows, x, y, view) {
  const row = rows.findLast(({ top }) => top <= y);
  const time = view.from + x / view.scale;
  if (row?.band) {
    const at = activityAt(row.band, time);
    return at < 0 ? null : { band: row.band, at };
  }
  const candidates = (row?.lanes ?? []).flatMap(({ sensors, top, height }) =>
    sensors.flatMap((sensor) => {
      const { series } = sensor;
      const now = series.at(time);
      const offLane = Math.max(top - y, y - top - height, 0);
      const gap = (at) =>
        Math.max(series.times[at] - time, time - endOf(sensor, at), 0) * view.scale;
      return [now - 1, now, now + 1]
        .filter(
          (at) => at >= 0 && at < series.times.length && beginsBar(sensor, at) && gap(at) <= REACH,
        )
        .map((at) => ({ sensor, at, miss: gap(at) + offLane * REACH }));
    }),
  );
  return d3.least(candidates, ({ miss }) => miss) ?? null;
}
