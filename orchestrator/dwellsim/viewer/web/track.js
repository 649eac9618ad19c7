// A track unpacked from the page (see packing.py), and looking things up in it by time.

import { initialsOf, spaced, textAt } from "viewer/words.js";

const ARRAYS = { Int8: Int8Array, Int16: Int16Array, Int32: Int32Array, Float64: Float64Array };

export function readData(name) {
  const block = document.getElementById(`data-${name}`);
  return block && JSON.parse(block.textContent);
}

export const index = readData("index");
export const palette = index.palette;
export const markOf = (kind) =>
  Object.hasOwn(palette.marks, kind) ? palette.marks[kind] : palette.marks.other;

/** A pet, a visitor or a fault: what a model would wrongly put down to a resident. */
export const isSpuriousCause = (cause) => !["resident", "environment"].includes(cause);

async function unpackColumn({ data, type, names, scale, rising, first }) {
  const text = atob(data);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  const stream = new Response(bytes).body.pipeThrough(new DecompressionStream("deflate"));
  const stored = new ARRAYS[type](await new Response(stream).arrayBuffer());
  if (names) return Object.assign(stored, { names });
  const numbers = new Float64Array(stored);
  let sum = first;
  for (let i = 0; i < numbers.length; i++) {
    sum += numbers[i];
    numbers[i] = rising ? sum : numbers[i] / scale;
  }
  return numbers;
}

async function unpackTable(packed, shift) {
  const table = {};
  for (const [name, column] of Object.entries(packed)) {
    const isTime = ["time", "start", "end"].includes(name);
    table[name] = await unpackColumn(isTime ? { ...column, first: column.first + shift } : column);
  }
  return table;
}

/** Some rows of a table, in time order. */
export class Series {
  constructor(table, rows = []) {
    this.table = table;
    this.rows = rows;
    this.times = Float64Array.from(rows.map((row) => (table.time ?? table.start)[row]));
  }

  /** The place in `rows` of the last one at or before the time, or -1. */
  at(time) {
    return d3.bisectRight(this.times, time) - 1;
  }

  text(column, place) {
    return textAt(this.table[column], this.rows[place]);
  }

  number(column, place) {
    return this.table[column][this.rows[place]];
  }
}

/** A series for each value of a column. */
function splitBy(table, column) {
  const keys = table?.[column] ?? [];
  const groups = new Map();
  for (let row = 0; row < keys.length; row++) {
    if (!groups.get(keys[row])?.push(row)) groups.set(keys[row], [row]);
  }
  return new Map(
    [...groups].map(([key, rows]) => [keys.names?.[key] ?? key, new Series(table, rows)]),
  );
}

function buildSensors(track, described) {
  const { events } = track.tables;
  const bySensor = splitBy(events, "sensor");
  const isActive = events.value.names.map((value) => index.activeValues.includes(value));
  const isSpurious = (events.cause?.names ?? []).map(isSpuriousCause);
  const readings = events.value.names.map(Number);
  return described.map(({ sensor: name, kind, room, place }) => {
    const series = bySensor.get(name) ?? new Series(events);
    const code = (at) => series.number("value", at);
    const range = d3.extent(series.rows, (row) => readings[events.value[row]]);
    return {
      name,
      kind,
      room,
      place,
      track,
      series,
      // The OFF that ends a spurious ON is not marked again.
      spuriousEvents: new Series(
        events,
        series.rows.filter(
          (row, at) =>
            isSpurious[events.cause?.[row]] && (isActive[code(at)] || !isActive[code(at - 1)]),
        ),
      ),
      colour: markOf(kind).colour,
      isActive: (at) => at >= 0 && isActive[code(at)],
      reading: (at) => readings[code(at)],
      range: range[0] === undefined ? null : range, // Only for a sensor that reports numbers.
    };
  });
}

function buildBands(track, spans, source) {
  const order = track.people.map((person) => person.name);
  const residents = d3.sort(
    splitBy(spans, "resident"),
    ([name]) => (order.includes(name) ? order.indexOf(name) : order.length),
    ([name]) => name,
  );
  return residents.map(([resident, series]) => ({
    ...bandOf(track, series),
    resident,
    source,
    name: source ? `${resident} · ${source}` : resident,
  }));
}

/** A band for each lane that anomalies.py laid out. The first lane of a kind has its name. */
function buildAnomalies(track) {
  const lanes = d3.sort(splitBy(track.tables.anomalies, "lane"), ([lane]) => lane);
  return lanes.map(([, series], number) => {
    const kind = series.text("activity", 0);
    const isFirst = lanes[number - 1]?.[1].text("activity", 0) !== kind;
    const isIncident = series.text("table", 0) === "incidents";
    return { ...bandOf(track, series), kind, isIncident, name: isFirst ? spaced(kind) : "" };
  });
}

function bandOf(track, series) {
  // Labels in real recordings overlap, so a search needs the latest end so far.
  let latest = -Infinity;
  const reach = series.rows.map((row) => {
    latest = Math.max(latest, series.table.end[row]);
    return latest;
  });
  return { track, series, reach };
}

/** The place in a band of the latest activity to begin of those going on, or -1. */
export function activityAt({ series, reach }, time) {
  for (let at = series.at(time); at >= 0 && reach[at] > time; at--) {
    if (series.number("end", at) > time) return at;
  }
  return -1;
}

/** `shift` moves all its times, to line it up with another track. */
export async function openTrack(packed, shift = 0) {
  const tables = {};
  for (const [name, table] of Object.entries(packed.tables))
    tables[name] = await unpackTable(table, shift);
  const track = { ...packed, tables, shift, start: packed.start + shift, end: packed.end + shift };
  track.colours = new Map(
    packed.families.map(([name, family]) => [name, palette.families[family]]),
  );
  if (track.colours.has("no_data")) track.colours.set("no_data", "#fff"); // It is no activity.
  track.sensors = buildSensors(track, packed.sensors);
  track.sensorNamed = d3.index(track.sensors, (sensor) => sensor.name);
  track.bands = buildBands(track, tables.activities, "");
  for (const [source, spans] of packed.timelines) {
    track.bands.push(...buildBands(track, await unpackTable(spans, shift), source));
  }
  track.anomalies = buildAnomalies(track);
  const { cause, value } = tables.events;
  const isPets = (row) =>
    textAt(cause, row) === "pet" && index.activeValues.includes(textAt(value, row));
  const petRows = cause?.names.includes("pet") ? d3.range(cause.length).filter(isPets) : [];
  track.petEvents = new Series(tables.events, petRows);
  track.walks = splitBy(tables.positions, "resident");
  track.scripts = splitBy(tables.steps, "resident");
  track.states = splitBy(tables.states, "object_id");
  const names = new Set([
    ...track.people.map((person) => person.name),
    ...track.bands.map((band) => band.resident),
    ...track.walks.keys(),
  ]);
  track.colourOf = d3.scaleOrdinal([...names], palette.residents);
  track.isVisitor = (name) =>
    track.walks.has(name) && track.people.every((person) => person.name !== name);
  track.initials = initialsOf([...names]);
  return track;
}
