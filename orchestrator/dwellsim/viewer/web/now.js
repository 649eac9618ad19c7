// The panel beside the plan that says what everyone is doing now.

import { PET, petAt } from "viewer/figures.js";
import { activityAt } from "viewer/track.js";
import { joined, spaced, stepText } from "viewer/words.js";

/** Returns the function that shows a time. */
export function openNow(tracks) {
  const entries = tracks.flatMap(entriesOf);
  const people = d3.select("#now").text("").selectAll("div").data(entries).join("div");
  people
    .attr("class", "person")
    .append("span")
    .attr("class", "badge")
    .style("background", ({ colour }) => colour)
    .text(({ initials }) => initials);
  const lines = people.append("div");
  lines.append("b");
  lines.append("small");
  return (time) =>
    people.each(function ({ describe }) {
      const texts = describe(time);
      this.hidden = !texts;
      for (const [number, text] of (texts ?? []).entries()) {
        const line = this.lastChild.children[number];
        if (line.textContent !== text) line.textContent = text;
      }
    });
}

/** `describe(time)` gives an entry's two lines, or null while it is hidden. */
function entriesOf(track) {
  const isOn = (time) => time >= track.start && time <= track.end;
  const person = (name, band) => ({
    colour: track.colourOf(name),
    initials: track.initials.get(name),
    describe: (time) => {
      const walk = band?.source ? undefined : track.walks.get(name);
      const isIndoors = isOn(time) && walk?.number("at_home", walk.at(time));
      if (walk && track.isVisitor(name) && !isIndoors) return null;
      const origin = joined(track.isBeside && "real home", band?.source);
      if (!isOn(time)) return [name, joined(origin, time < track.start ? "not begun" : "ended")];
      const doing = band ? band.series.text("activity", activityAt(band, time)) : "in the home";
      const detail = walk ? placeAndStep(walk, track.scripts.get(name), time) : origin;
      return [`${name}: ${spaced(doing) || "no label"}`, detail];
    },
  });
  const unlabelled = [...track.walks.keys()].filter((name) =>
    track.bands.every((band) => band.source || band.resident !== name),
  );
  const pet = {
    colour: PET.colour,
    initials: "pet",
    describe: (time) => {
      const { sensor, isRoaming } = petAt(track, time);
      const place = sensor ? `last noticed by ${joined(sensor.name, sensor.room)}` : "";
      return isOn(time) ? [`Pet: ${isRoaming ? "roaming" : "resting"}`, place] : null;
    },
  };
  return [
    ...track.bands.map((band) => person(band.resident, band)),
    ...unlabelled.map((name) => person(name)),
    ...(track.petEvents.rows.length ? [pet] : []),
  ];
}

function placeAndStep(walk, script, time) {
  const [at, step] = [walk.at(time), script?.rows[script.at(time)]];
  const posture = walk.number("at_home", at) && walk.text("posture", at);
  return joined(walk.text("room", at), posture, step !== undefined && stepText(script.table, step));
}
