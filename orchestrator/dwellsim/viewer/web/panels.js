// The answer to a click, and the lists of facts and keys that other panels share.

import { duration, joined, moment, sensorText, spaced, stepText, textAt } from "viewer/words.js";

const card = document.getElementById("why-card");
const SCROLLED_ON = 80; // Pixels, after which the reader has left the answer behind.
let pointerY = 0;
let answeredAt = null; // How far the page had scrolled.
addEventListener(
  "pointerdown",
  ({ clientY }) => {
    pointerY = clientY;
  },
  true,
);
for (const name of ["scroll", "resize"]) addEventListener(name, placeCard);

/** Append a list of [term, text]. Those without text are left out. */
export function addFacts(parent, facts) {
  const list = parent.append("dl");
  for (const [term, text] of facts.filter(([, text]) => text)) {
    list.append("dt").text(term);
    list.append("dd").text(text);
  }
  return list;
}

/** Entries are {name, colour, outline}. Any that is false is left out. */
export function addKey(selector, entries) {
  const items = d3
    .select(selector)
    .text("")
    .selectAll("li")
    .data(entries.filter(Boolean))
    .join("li");
  items
    .append("svg")
    .attr("viewBox", "-11 -11 22 22")
    .append("path")
    .attr("d", ({ outline }) => outline ?? "M-10-10h20v20h-20z")
    .attr("fill", ({ colour }) => colour);
  items.append("span").text(({ name }) => name);
}

/** An answer whose place has scrolled out of sight floats, clear of the pointer and the controls. */
function placeCard() {
  const place = card.parentNode.getBoundingClientRect();
  const controls = document.getElementById("transport").getBoundingClientRect();
  const top = controls.top < 1 ? Math.max(controls.bottom, 0) : 0;
  const bottom =
    controls.bottom > innerHeight - 1 ? Math.min(controls.top, innerHeight) : innerHeight;
  if (Math.abs(scrollY - answeredAt) > SCROLLED_ON) answeredAt = null;
  const floats = answeredAt !== null && (place.top < top || place.bottom > bottom);
  const isAbove = pointerY > (top + bottom) / 2;
  card.classList.toggle("floating", floats);
  card.style.top = floats && isAbove ? `${top + 8}px` : "";
  card.style.bottom = floats && !isAbove ? `${innerHeight - bottom + 8}px` : "";
}

/** Explain an activity {band, at} or an event {sensor, at}. */
export function explain(item) {
  const panel = d3.select("#why").text("");
  if (item?.band) explainActivity(panel, item);
  else if (item?.sensor) explainEvent(panel, item);
  else
    panel
      .append("small")
      .text("Click an event or an activity in the timeline to see what lies behind it.");
  answeredAt = item ? scrollY : null;
  placeCard();
}

function explainActivity(panel, { band, at }) {
  const { series, track } = band;
  const [start, end] = [series.times[at], series.number("end", at)];
  panel.append("h3").text(spaced(series.text("activity", at)));
  addFacts(panel, [
    ["Who", band.kind ? band.isIncident && series.text("whose", at) : band.name],
    ["Sensor", !band.isIncident && series.text("whose", at)],
    ["Where", joined(track.isBeside && "the real home", band.kind && series.text("room", at))],
    [end > start ? "From" : "When", moment(track, start)],
    ["To", end > start && moment(track, end)],
    ["Lasts", end > start && track.hasClock && duration(end - start)],
  ]);
}

function explainEvent(panel, { sensor, at }) {
  const { series, track } = sensor;
  if (at < 0) {
    panel.append("h3").text(sensorText(sensor));
    panel.append("p").text("It has reported nothing yet.");
    return;
  }
  const { events } = track.tables;
  const [cause, resident, activity, value] = ["cause", "resident", "activity", "value"].map(
    (column) => series.text(column, at),
  );
  const held = sensor.isActive(at) && track.hasClock && series.times[at + 1] - series.times[at];
  panel.append("h3").text(`${sensor.name} ${value}${held ? ` for ${duration(held)}` : ""}`);
  const facts = addFacts(panel, [
    ["Sensor", joined(sensor.kind, sensor.room, sensor.place, track.isBeside && "real home")],
    ["When", moment(track, series.times[at], true)],
    ["Cause", cause !== "resident" && spaced(cause)],
    ["Who", resident],
    [events.cause ? "Doing" : "Label", spaced(activity)],
  ]);
  const script = track.scripts.get(resident);
  const step = events.step?.[series.rows[at]];
  const place = script?.rows.findIndex((row) => script.table.step[row] === step) ?? -1;
  if (place < 0) return;
  const steps = script.table;
  facts.append("dt").text("Step");
  facts
    .append("dd")
    .append("ol")
    .selectAll("li")
    .data(script.rows.slice(Math.max(place - 1, 0), place + 2))
    .join("li")
    .attr("aria-current", (row) => row === script.rows[place])
    .text((row) =>
      joined(
        `${steps.step[row]} ${stepText(steps, row)}`,
        steps.line[row] > 0 && `line ${steps.line[row]}`,
        textAt(steps.reason, row),
      ),
    );
}
