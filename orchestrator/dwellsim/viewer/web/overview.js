// The overview: the episodes to choose from, and the chosen one in figures.

import { showDays } from "viewer/days.js";
import { addFacts, addKey } from "viewer/panels.js";
import { drawStoreys } from "viewer/plan.js";
import { index, palette } from "viewer/track.js";
import { capitalised, count, DAY, duration, HOUR, joined, spaced } from "viewer/words.js";

const MAX_ACTIVITIES = 36;
const LEAST_HOURS = 0.25; // A rate from less time than this is left out.

export function showCards(choose) {
  const cards = d3
    .select("#cards")
    .selectAll("button")
    .data(index.episodes)
    .join("button")
    .on("click", (_, card) => choose(index.episodes.indexOf(card)));
  cards
    .filter(({ outline }) => outline.length)
    .append("svg")
    .each(function ({ outline }) {
      const plan = d3.select(this);
      const [west, east] = d3.extent(outline.flatMap(([x0, , x1]) => [x0, x1]));
      const [south, north] = d3.extent(outline.flatMap(([, z0, , z1]) => [z0, z1]));
      plan.attr("viewBox", [west - 0.2, -north - 0.2, east - west + 0.4, north - south + 0.4]);
      plan
        .selectAll("path")
        .data(outline)
        .join("path")
        .attr("d", ([x0, z0, x1, z1]) => `M${x0} ${-z0}H${x1}V${-z1}H${x0}z`);
    });
  const words = cards.append("span");
  words.append("b").text(({ title }) => capitalised(title));
  words
    .append("small")
    .text(({ days, events }) => joined(days && duration(days * DAY), `${count(events)} events`));
  words.append("small").text(({ people }) => people.join("; "));
}

/** `open(time)` shows a time in the replay. */
export function showOverview(tracks, chosen, open) {
  const [track] = tracks;
  const section = (id, isShown) => {
    document.getElementById(id).closest("section").hidden = !isShown;
    return d3.select(`#${id}`).text("");
  };
  d3.selectAll("#cards button").attr("aria-pressed", (_, number) => number === chosen);
  showPersonas(section("personas", track.people.length), track);
  section("day-lines", track.hasClock);
  if (track.hasClock) showDays(tracks, open);
  const activities = section(
    "by-activity",
    tracks.some(({ bands }) => bands.length),
  );
  for (const each of tracks.filter(({ bands }) => bands.length))
    showActivities(activities, each, tracks.length > 1);
  const hours = section("by-hour", track.hasClock);
  if (track.hasClock) showHours(hours, tracks);
  drawStoreys(section("occupancy", track.walks.size).node(), track.plan);
  const { colours, shares } = palette.heat;
  addKey(
    "#heat-key",
    [2, 4, 6].map((shade, number) => ({
      colour: colours[shade],
      name:
        d3.format(".1~p")(shares[shade - 1]) +
        (number === 2 ? " of the time at home, in a 25 cm square" : ""),
    })),
  );
}

function showPersonas(parent, track) {
  for (const person of track.people) {
    const card = parent.append("div");
    card
      .append("h3")
      .style("color", track.colourOf(person.name))
      .text(`${person.name}, ${person.age}`);
    card.append("p").text(person.description);
    addFacts(card, [
      [
        "Occupation",
        joined(
          person.occupation,
          person.works !== "no" &&
            `${person.work_hours.join(" to ")}, ${person.works === "home" ? "at home" : "away"}`,
        ),
      ],
      ["Lifestyle", person.lifestyle],
      ["Health", joined(person.health, person.takes_medicine && "takes medicine")],
      ["Awake", `${person.wakes} to ${person.bedtime}`],
    ]);
  }
}

function showActivities(parent, track, isNamed) {
  const isDaily = track.hasClock && track.end - track.start >= DAY;
  // A part of a day would count some hours of the day more often than others.
  const days = isDaily ? Math.floor((track.end - track.start) / DAY) : 1;
  const until = isDaily ? track.start + days * DAY : track.end;
  const totals = track.bands.map(({ series }) =>
    d3.rollup(
      d3.range(series.rows.length),
      (places) =>
        d3.sum(places, (at) =>
          Math.max(
            Math.min(series.number("end", at), until) - Math.max(series.times[at], track.start),
            0,
          ),
        ) / days,
      (at) => series.text("activity", at),
    ),
  );
  const names = d3.sort(
    track.colours.keys(),
    (name) => -d3.sum(totals, (total) => total.get(name)),
  );
  const longest = d3.max(totals, (total) => d3.max(total.values()));
  const rest = names.length - MAX_ACTIVITIES;
  const unit = track.hasClock
    ? isDaily
      ? `Mean time a day, over ${count(days)} whole ${days > 1 ? "days" : "day"}`
      : "Total time"
    : "Events";
  parent
    .append("p")
    .append("small")
    .text(
      joined(
        isNamed && track.heading,
        unit,
        rest > 0 && `${rest} shorter activities are not listed`,
      ),
    );
  const table = parent.append("table");
  table
    .append("thead")
    .append("tr")
    .selectAll("th")
    .data(["", ...track.bands.map(({ name }) => name)])
    .join("th")
    .text(String);
  const rows = table
    .append("tbody")
    .selectAll("tr")
    .data(names.slice(0, MAX_ACTIVITIES))
    .join("tr");
  rows.append("th").text(spaced);
  const cells = rows
    .selectAll("td")
    .data((name) => totals.map((total) => [name, total.get(name)]))
    .join("td")
    .filter(([, time]) => time > 0);
  cells
    .append("span")
    .style("width", ([, time]) => `max(1px, (100% - 48px) * ${time / longest})`)
    .style("background", ([name]) => track.colours.get(name));
  cells.append("small").text(([, time]) => (track.hasClock ? duration(time) : count(time / 1000)));
}

function eventsByHour(track) {
  const counts = new Array(24).fill(0);
  for (const time of track.tables.events.time) {
    if (time >= track.start && time < track.end) counts[new Date(time).getUTCHours()]++;
  }
  const hours = new Array(24).fill(0); // How much of each hour of the day the track covers.
  for (let from = +d3.utcHour(track.start); from < track.end; from += HOUR) {
    const covered = Math.min(from + HOUR, track.end) - Math.max(from, track.start);
    hours[new Date(from).getUTCHours()] += covered / HOUR;
  }
  return counts.map((total, hour) => (hours[hour] >= LEAST_HOURS ? total / hours[hour] : null));
}

function showHours(parent, tracks) {
  const colours = [palette.marks.motion.colour, palette.marks.door.colour];
  const [width, height] = [parent.node().clientWidth, 190];
  const series = tracks.map(eventsByHour);
  const x = d3.scaleBand(d3.range(24), [44, width]).padding(0.15);
  const y = d3.scaleLinear([0, d3.max(series.flat()) || 1], [height - 22, 8]).nice();
  const barWidth = x.bandwidth() / series.length;
  parent.append("small").text("Mean events an hour");
  const svg = parent.append("svg").attr("viewBox", [0, 0, width, height]).attr("display", "block");
  series.forEach((means, number) => {
    svg
      .append("g")
      .attr("fill", colours[number])
      .selectAll("rect")
      .data(means)
      .join("rect")
      .attr("x", (_, hour) => x(hour) + number * barWidth)
      .attr("width", barWidth)
      .attr("y", (mean) => y(mean ?? 0))
      .attr("height", (mean) => y(0) - y(mean ?? 0))
      .append("title")
      .text((mean, hour) => `${hour}:00 to ${hour + 1}:00: ${mean?.toFixed(1) ?? "not covered"}`);
  });
  svg
    .append("g")
    .attr("transform", `translate(0 ${y(0)})`)
    .call(
      d3
        .axisBottom(x)
        .tickValues(d3.range(0, 24, 3))
        .tickFormat((hour) => `${hour}:00`)
        .tickSizeOuter(0),
    );
  svg.append("g").attr("transform", "translate(44)").call(d3.axisLeft(y).ticks(4));
  if (tracks.length > 1) {
    addKey(
      parent.append("ul").attr("class", "key").node(),
      tracks.map(({ title }, number) => ({ name: title, colour: colours[number] })),
    );
  }
}
