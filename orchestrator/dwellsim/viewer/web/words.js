// Times and names as the page writes them. Times have no zone, so they are handled as UTC.

export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;
export const WEEK = 7 * DAY;

/** A cell of a text column, or "" where the cell or the column is missing. */
export const textAt = (column, row) => column?.names?.[column[row]] ?? "";

export const count = d3.format(",");
export const spaced = (name) => name.replaceAll("_", " ");
export const joined = (...parts) => parts.filter(Boolean).join(" · ");
export const capitalised = (text) => text.replace(/^./, (letter) => letter.toUpperCase());

const toSecond = d3.utcFormat("%a %-d %b %Y, %H:%M:%S");
const toMillisecond = d3.utcFormat("%a %-d %b %Y, %H:%M:%S.%L");

/** As the track's own data has it, whatever shift lines it up with another. */
export function moment(track, time, exact = false) {
  if (!track.hasClock) return `Event ${count(Math.floor(time / SECOND))}`;
  return (exact ? toMillisecond : toSecond)(time - track.shift);
}

const DATES = ["%Y-%m-%d", "%a %d %b %Y", "%d %b %Y", "%d %B %Y", "%a %d %b", "%d %b", "%d %B", ""];
const TIMES = ["%H:%M:%S", "%H:%M", "%I:%M %p", "%I %p", ""];

/** A time that someone typed, or undefined. A year or date that it leaves out is that of `now`. */
export function typedMoment(track, text, now) {
  if (!track.hasClock) {
    const number = text.match(/^\s*(?:event\s*)?([\d,]+)\s*$/i)?.[1];
    return number && number.replaceAll(",", "") * SECOND;
  }
  const plain = text
    .replace(/,|(?<=\d)T(?=\d)|(?<=\d)(?=[ap]m)/gi, " ")
    .replace(/\s+/g, " ")
    .trim();
  for (const [date, time] of d3.cross(DATES, TIMES)) {
    const form = `${date} ${time}`.trim();
    const known = date.includes("%Y") ? "" : date ? "%Y|" : "%Y-%m-%d|";
    const full = d3.utcFormat(known)(now) + plain;
    const found = form && d3.utcParse(known + form)(full);
    // The parser carries 25:00 or 31 February over, and takes the hour of "3 Jan 07" for a year.
    const numbers = (written) => written.match(/\d+/g).map(Number).join();
    const isExact = found && numbers(d3.utcFormat(known + form)(found)) === numbers(full);
    if (isExact && found.getUTCFullYear() > 1000) return +found;
  }
}

export function tickLabel(date) {
  if (d3.utcSecond(date) < date) return d3.utcFormat(":%S.%L")(date);
  if (d3.utcMinute(date) < date) return d3.utcFormat("%H:%M:%S")(date);
  return d3.utcFormat(d3.utcDay(date) < date ? "%H:%M" : "%a %-d %b")(date);
}

export function duration(length) {
  const units = [
    [2 * DAY, DAY, "days"],
    [HOUR, HOUR, "h"],
    [MINUTE, MINUTE, "min"],
  ];
  const [, unit, name] = units.find(([least]) => length >= least) ?? [0, SECOND, "s"];
  return `${d3.format(length < 10 * unit ? ".2~r" : ",.0f")(length / unit)} ${name}`;
}

/** Two letters for each name. Names that would share theirs are numbered instead. */
export function initialsOf(names) {
  const short = names.map((name) => {
    const [first, second = ""] = name;
    return first + (name.match(/(?<=.)\d$|(?<= )\S/u)?.[0] ?? second);
  });
  const isShared = (text) => short.indexOf(text) !== short.lastIndexOf(text);
  return new Map(
    names.map((name, n) => [name, isShared(short[n]) ? [...name][0] + (n + 1) : short[n]]),
  );
}

export function stepText(steps, row) {
  const [verb, object, onto, outcome] = ["verb", "object", "onto", "outcome"].map((column) =>
    textAt(steps[column], row),
  );
  const things = [object, onto].filter(Boolean).map((thing) => ` <${thing}>`);
  return `[${verb}]${things.join("")}${outcome === "done" ? "" : ` (${spaced(outcome)})`}`;
}

export const sensorText = (sensor) => joined(sensor.name, sensor.kind, sensor.room, sensor.place);
