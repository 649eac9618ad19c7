// Day by day: a line of activities for each day, beside the daily summaries over time.

import { addKey } from "viewer/panels.js";
import { paintRow } from "viewer/rows.js";
import { showTip } from "viewer/tip.js";
import { activityAt, palette, Series } from "viewer/track.js";
import { DAY, HOUR, joined, MINUTE, spaced, textAt } from "viewer/words.js";

const whole = d3.format(".0f");
const hours = (minutes) => `${d3.format(".1~f")(minutes / 60)} h`;
// contents.py gives a time as the minutes from noon on the day before.
const timeOfDay = (minutes) => d3.utcFormat("%H:%M")(minutes * MINUTE - 12 * HOUR);
const MEASURES = [
  { column: "sleep_minutes", title: "Sleep", format: hours },
  { column: "bedtime", title: "Bedtime", format: timeOfDay, isTime: true },
  { column: "rising", title: "Getting up", format: timeOfDay, isTime: true },
  { column: "night_trips", title: "Night trips", format: whole },
  { column: "bathroom_visits", title: "Bathroom visits", format: whole },
  { column: "showers", title: "Showers", format: whole },
  { column: "meals", title: "Meals", format: whole },
  { column: "away_minutes", title: "Time outside", format: hours },
  { column: "coverage", title: "Share of the day with data", format: d3.format(".0%") },
];
const [USUAL, FLAGGED, UNKNOWN] = ["#0b5fa5", "#d1003f", "#e3e5e9"];
const DATE_WIDTH = 74;

/** `open(time)` shows a time in the replay. */
export function showDays(tracks, open) {
  const choices = tracks.flatMap((track) => [
    ...track.bands
      .filter(({ resident }) => !track.isVisitor(resident))
      .map((band) => ({ track, band, name: band.name })),
    { track, name: "Sensor events" },
  ]);
  const show = ({ track, band }) => {
    const days = d3.utcDay.range(d3.utcDay(track.start), track.end).map(Number);
    const date = (day) => d3.utcFormat("%a %-d %b")(day - track.shift);
    drawLines(track, band, days, date, open);
    drawSummaries(summaryOf(track, band), days, date, open);
  };
  d3.select("#whose-days")
    .on("change", ({ target }) => show(choices[target.selectedIndex]))
    .text("")
    .selectAll("option")
    .data(choices)
    .join("option")
    .text(({ track, name }) => joined(name, track.isBeside && "real home"));
  show(choices[0]);
}

function summaryOf({ tables: { days } }, band) {
  const isOwn = (row) =>
    textAt(days.resident, row) === band?.resident && textAt(days.source, row) === band?.source;
  return new Series(days, d3.range(days?.start.length ?? 0).filter(isOwn));
}

function drawLines(track, band, days, date, open) {
  const parent = d3.select("#day-lines").text("");
  const width = parent.node().clientWidth;
  const step = Math.min(Math.max(Math.floor(520 / days.length), 3), 22);
  const x = d3.scaleLinear([0, DAY], [DATE_WIDTH, width - 14]);
  const axis = d3.axisTop(x).tickValues(d3.range(0, DAY + 1, 6 * HOUR));
  parent
    .append("svg")
    .attr("viewBox", [0, -20, width, 21])
    .call(axis.tickFormat((time) => `${time / HOUR}:00`));
  const canvas = parent.append("canvas").style("width", "100%").node();
  [canvas.width, canvas.height] = [width, step * days.length + 4].map((n) => n * devicePixelRatio);
  const context = canvas.getContext("2d");
  context.scale(devicePixelRatio, devicePixelRatio);
  context.font = `11px ${getComputedStyle(canvas).fontFamily}`;
  context.fillStyle = "#5f6673";
  const every = step >= 13 ? 1 : 7;
  for (let n = 0; n < days.length; n += every)
    context.fillText(date(days[n]), 0, (n + 0.5) * step + 6);

  const view = { width: x(DAY) - x(0), scale: (x(DAY) - x(0)) / DAY };
  context.translate(x(0), 2);
  context.rect(0, 0, view.width, canvas.height);
  context.clip();
  const sensors = track.sensors.filter(({ range }) => !range).map(asTicks);
  for (const [number, day] of days.entries()) {
    const line = { top: number * step, height: step - (step > 5) };
    // The timeline's painter leaves a margin of 2 around a band, and names it where it fits.
    const row = band
      ? { band, top: line.top - 2, height: line.height + 4, lanes: [] }
      : { lanes: [{ ...line, sensors }] };
    paintRow(context, row, { ...view, from: day, to: day + DAY });
  }

  const timeUnder = (event) => {
    const [across, down] = d3.pointer(event);
    return (
      days[Math.min(Math.max(Math.floor((down - 2) / step), 0), days.length - 1)] +
      x.clamp(true).invert(across)
    );
  };
  d3.select(canvas)
    .on("click", (event) => open(timeUnder(event)))
    .on("pointerleave", (event) => showTip(event))
    .on("pointermove", (event) => {
      const time = timeUnder(event);
      const activity = band && spaced(band.series.text("activity", activityAt(band, time)));
      showTip(event, joined(date(time), d3.utcFormat("%H:%M")(time), activity));
    });
  const key = band
    ? Object.entries(palette.families)
    : d3.rollups(
        sensors,
        ([{ colour }]) => colour,
        ({ kind }) => kind,
      );
  addKey(
    parent.append("ul").attr("class", "key").node(),
    key.map(([name, colour]) => ({ name, colour })),
  );
}

/** All sensors share a day's line, so each event is a tick. A bar would hide the other sensors. */
const asTicks = (sensor) => ({ ...sensor, isActive: () => false, spuriousEvents: new Series() });

function drawSummaries(summary, days, date, open) {
  const parent = d3.select("#day-summaries").text("");
  if (!summary.rows.length) {
    parent
      .append("small")
      .text("Summaries need activities. Give a timeline from dwellsim recognize as --spans.");
    return;
  }
  const width = parent.node().clientWidth;
  const x = d3.scaleBand(days, [44, width]);
  const rows = d3.range(summary.rows.length).map((at) => ({
    at,
    day: summary.times[at],
    flags: summary.text("flags", at).split(", ").filter(Boolean),
  }));
  for (const measure of MEASURES) {
    const points = rows.map(({ at, day, flags }) => ({
      day,
      value: summary.number(measure.column, at),
      flags: flags.filter((flag) => flag.startsWith(measure.column)).map(flagText),
    }));
    drawMeasure(parent, measure, points, x, date, open);
  }
  const every = Math.ceil(days.length / Math.max(width / 90, 1));
  const ticks = days.filter((day, n) => n % every === 0 && x(day) + x.step() / 2 < width - 28);
  parent
    .append("svg")
    .attr("viewBox", [0, 0, width, 22])
    .call(d3.axisBottom(x).tickValues(ticks).tickFormat(date).tickSizeOuter(0));
  addKey(parent.append("ul").attr("class", "key").node(), [
    { name: "unlike this person's earlier weeks", colour: FLAGGED },
    { name: "not known", colour: UNKNOWN },
  ]);
  parent
    .append("div")
    .attr("id", "flagged")
    .selectAll("button")
    .data(rows.filter(({ flags }) => flags.length))
    .join("button")
    .text(({ day, flags }) => `${date(day)}: ${flags.map(flagText).join(", ")}`)
    .on("click", (_, { day }) => open(day + DAY / 2));
}

function flagText(flag) {
  const { column, title } = MEASURES.find((measure) => flag.startsWith(measure.column)) ?? {};
  return title ? title.toLowerCase() + flag.slice(column.length) : spaced(flag);
}

function drawMeasure(parent, { column, title, format, isTime }, points, x, date, open) {
  const isKnown = ({ value }) => value >= 0; // An unknown value is packed as -1.
  const known = points.filter(isKnown);
  const [low, high] = d3.extent(known, ({ value }) => value);
  const limits = known.length ? [isTime ? low : 0, Math.max(high, isTime ? low + 30 : 1)] : [];
  const y = d3.scaleLinear(limits, [40, 5]);
  const usual = known.length
    ? `median ${format(d3.median(known, ({ value }) => value))}`
    : "not known";
  const figure = parent.append("figure").attr("data-measure", column);
  figure.append("figcaption").text(`${title} `).append("small").text(usual);
  const svg = figure.append("svg").attr("viewBox", [0, 0, x.range()[1], 45]);
  svg
    .append("g")
    .attr("transform", "translate(44)")
    .call(d3.axisLeft(y).tickValues(limits).tickFormat(format).tickSizeOuter(0).tickSizeInner(3));
  const middle = ({ day }) => x(day) + x.step() / 2;
  const line = d3.line(middle, ({ value }) => y(value)).defined(isKnown);
  const marks = svg.append("g").selectAll("g").data(points).join("g");
  svg.append("path").attr("class", "trend").attr("d", line(points)).attr("stroke", USUAL);
  marks
    .on("click", (_, { day }) => open(day + DAY / 2))
    .append("title")
    .text((point) =>
      joined(date(point.day), isKnown(point) ? format(point.value) : "not known", ...point.flags),
    );
  marks
    .append("rect")
    .attr("x", ({ day }) => x(day))
    .attr("width", x.step() + 0.5)
    .attr("height", 45)
    .attr("fill", (point) => (isKnown(point) ? "transparent" : UNKNOWN));
  svg
    .append("g")
    .attr("pointer-events", "none")
    .selectAll("circle")
    .data(known)
    .join("circle")
    .attr("cx", middle)
    .attr("cy", ({ value }) => y(value))
    .attr("r", ({ flags }) => (flags.length ? 4 : 1.8))
    .attr("fill", ({ flags }) => (flags.length ? FLAGGED : USUAL));
}
