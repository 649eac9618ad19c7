// Brings to life the floor plan that plan.py drew. Its units are centimetres, with north up.

import { addPerson, addPet } from "viewer/figures.js";
import { showTip } from "viewer/tip.js";
import { joined, sensorText, spaced } from "viewer/words.js";

const STATE_CLASSES = {
  OPEN: ["open", true],
  CLOSED: ["open", false],
  CLOSE: ["open", false],
  ON: ["on", true],
  OFF: ["on", false],
};
const SIZES = [1, 1.6, 2.5, 4]; // How large the plan can be drawn.
let size = 0;

export function drawStoreys(container, plan) {
  const parse = (text) => new DOMParser().parseFromString(text, "image/svg+xml").documentElement;
  container.replaceChildren(...(plan?.storeys ?? []).map(parse));
  for (const svg of container.children) {
    svg.style.setProperty("--aspect", svg.getAttribute("width") / svg.getAttribute("height"));
  }
}

/** Make the plan a step larger or smaller, about the middle of what is in view. */
export function enlargePlan(by) {
  const frame = document.getElementById("plan-frame");
  const middle = (scroll, client, whole) => (frame[scroll] + frame[client] / 2) / frame[whole];
  const x = middle("scrollLeft", "clientWidth", "scrollWidth");
  const y = middle("scrollTop", "clientHeight", "scrollHeight");
  size += by;
  d3.select("#stage")
    .style("--size", SIZES[size])
    .classed("enlarged", size > 0);
  d3.select("#shrink-plan").property("disabled", size === 0);
  d3.select("#enlarge-plan").property("disabled", size === SIZES.length - 1);
  frame.scrollTo(
    x * frame.scrollWidth - frame.clientWidth / 2,
    y * frame.scrollHeight - frame.clientHeight / 2,
  );
}

export class Plan {
  constructor(track, onPick) {
    this.track = track;
    this.root = d3.select("#plan");
    drawStoreys(this.root.node(), track.plan);
    this.sensors = (track.plan?.sensors ?? []).map(({ name, object }, number) => ({
      name,
      object,
      sensor: track.sensorNamed.get(name),
      elements: this.root.selectAll(`[data-sensor="${number}"]`),
    }));
    // A recording has no states, but its sensors tell those of the objects that they are on.
    const sensed = d3.rollup(
      this.sensors.filter(({ sensor }) => ["door", "device"].includes(sensor?.kind)),
      ([first]) => first.sensor.series,
      ({ object }) => object,
    );
    this.objects = this.root
      .selectAll("[data-object]")
      .nodes()
      .map((element) => {
        const id = Number(element.dataset.object);
        const changes = (track.tables.states ? track.states : sensed).get(id);
        return { element, changes, initial: track.plan.initialStates[id] ?? [], at: null };
      });
    this.wedges = this.root
      .selectAll("[data-doors]")
      .nodes()
      .map((element) => ({
        element,
        doors: element.dataset.doors
          .split(" ")
          .map((id) => this.root.select(`.door[data-object="${id}"]`)),
      }));
    this.figures = this.root
      .selectAll("svg")
      .nodes()
      .flatMap((svg) => [
        ...(track.petEvents.rows.length ? [addPet(svg, track)] : []),
        ...[...track.walks].map(([name, walk]) => addPerson(svg, track, name, walk)),
      ]);

    const entryUnder = (event) => this.sensors[markUnder(event)?.dataset.sensor];
    this.root
      .on("pointermove", (event) => {
        this.highlight(entryUnder(event)?.name);
        showTip(event, this.describe(entryUnder(event), event.target.closest(".thing, .door")));
      })
      .on("pointerleave", (event) => {
        this.highlight();
        showTip(event);
      })
      .on("click", (event) => {
        const sensor = entryUnder(event)?.sensor;
        if (sensor) onPick({ sensor, at: sensor.series.at(this.time) });
      });
  }

  describe(entry, thing) {
    if (entry?.sensor) {
      const { series } = entry.sensor;
      return joined(sensorText(entry.sensor), series.text("value", series.at(this.time)));
    }
    if (entry) return joined(entry.name, "not in the recording");
    return (
      thing && joined(spaced(thing.getAttribute("aria-label")), ...[...thing.classList].slice(1))
    );
  }

  /** Show the coverage of the sensor under the pointer, or else of the one that was picked. */
  highlight(name = this.picked) {
    for (const entry of this.sensors) entry.elements.classed("shown", entry.name === name);
  }

  /** `glow` is how long a sensor stays lit after firing, so that fast play skips no flash. */
  show(time, glow, trailLength) {
    this.time = time;
    for (const entry of this.sensors.filter(({ sensor }) => sensor)) {
      const { series, isActive } = entry.sensor;
      const at = series.at(time);
      const isGlowing = isActive(at - 1) && time - series.times[at - 1] < glow;
      const isLit = time <= this.track.end && (isActive(at) || isGlowing);
      if (isLit !== entry.isLit) entry.elements.classed("lit", isLit);
      entry.isLit = isLit;
    }
    for (const object of this.objects) showState(object, time);
    for (const { element, doors } of this.wedges) {
      element.classList.toggle(
        "shut-off",
        doors.some((door) => !door.classed("open")),
      );
    }
    for (const move of this.figures) move(time, trailLength);
  }
}

/** The halos of sensors that stand close together overlap, so take the nearest. */
function markUnder(event) {
  const marks = document
    .elementsFromPoint(event.clientX, event.clientY)
    .map((element) => element.closest(".sensor"));
  return d3.least(marks.filter(Boolean), (mark) => Math.hypot(...d3.pointer(event, mark)));
}

function showState(object, time) {
  const { element, changes, initial } = object;
  const at = changes?.at(time) ?? -1;
  if (at === object.at) return;
  object.at = at;
  // An oven is both open or shut and on or off, so look back for the last word on each.
  const found = new Map();
  for (let back = at; back >= 0 && found.size < 2; back--) {
    const state = STATE_CLASSES[changes.text(changes.table.state ? "state" : "value", back)];
    if (state && !found.has(state[0])) found.set(...state);
  }
  for (const name of ["open", "on"]) {
    element.classList.toggle(name, found.get(name) ?? initial.includes(name.toUpperCase()));
  }
}
