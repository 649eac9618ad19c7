// The people and the pet on the floor plan, in centimetres with north up.

const BODIES = {
  upright: "M-17-20L0-44L17-20z",
  lying: "M-22 0v-72a22 22 0 0 1 44 0v72z",
};
// Limbs all around the head. The trace has only a point, and a body laid out from it as on a bed
// would often cover the furniture that the person was facing.
const SPRAWL = "M-36-36L36 36M36-36L-36 36";
export const FALLEN = {
  colour: "#d1003f",
  outline: "M-10-6l4-4L0-4l6-6 4 4L4 0l6 6-4 4L0 4l-6 6-4-4L-4 0z",
};
export const PET = {
  colour: "#7a4a12",
  outline: "M-9-10l6 5h6l6-5V2A9 8 0 0 1-9 2z", // A cat's head.
};
const LONGEST_TRAIL = 60; // Waypoints.

const onPlan = ({ x, z }) => `${(x * 100).toFixed(1)},${(-z * 100).toFixed(1)}`;
const addCaption = (group, y) => group.append("text").attr("class", "caption").attr("y", y);

/** Returns the function that moves the figure to a time. */
export function addPerson(svg, track, name, walk) {
  const colour = track.colourOf(name);
  const trail = d3.select(svg).append("polyline").attr("class", "trail").attr("stroke", colour);
  const group = d3.select(svg).append("g").attr("class", "resident").attr("data-name", name);
  group.attr("fill", colour).attr("color", colour);
  group.append("circle").attr("class", "alarm").attr("r", 62);
  group.append("path").attr("class", "sprawl").attr("d", SPRAWL);
  const body = group.append("path").attr("class", "body");
  group.append("circle").attr("r", 27);
  group.append("text").attr("class", "initials").attr("y", 9).text(track.initials.get(name));
  const caption = addCaption(group, 0);
  const isOnStorey = ({ y }) => Math.round(y / track.plan.storeyHeight) === +svg.dataset.storey;

  return (time, trailLength) => {
    const at = walk.at(time);
    const now = positionAt(walk, time);
    const isHere = at >= 0 && walk.number("at_home", at) && isOnStorey(now) && time <= track.end;
    for (const part of [group, trail]) part.attr("display", isHere ? null : "none");
    if (!isHere) return;
    const posture = walk.text("posture", at);
    const hasFallen = posture === "fallen";
    group.attr("transform", `translate(${onPlan(now)})`).classed("fallen", hasFallen);
    body
      .attr("d", BODIES[posture] ?? BODIES.upright)
      .attr("transform", `rotate(${walk.number("heading", at)})`);
    caption
      .text(hasFallen ? "on the floor" : track.isVisitor(name) ? name : "")
      .attr("y", hasFallen ? 90 : 58);
    const from = Math.max(time - trailLength, walk.times[Math.max(at - LONGEST_TRAIL, 0)]);
    const passed = [from, ...walk.times.subarray(walk.at(from) + 1, at + 1), time].map((then) =>
      positionAt(walk, then),
    );
    const sinceArriving = passed.slice(passed.findLastIndex((point) => !isOnStorey(point)) + 1);
    trail.attr("points", sinceArriving.map(onPlan).join(" "));
  };
}

/** A dataset does not store a pet's path, so it is drawn at the last sensor that noticed it. */
export function addPet(svg, track) {
  const group = d3.select(svg).append("g").attr("class", "pet").attr("fill", PET.colour);
  group.append("path").attr("d", PET.outline).attr("transform", "translate(0 -6) scale(2.4)");
  addCaption(group, 40).text("pet");
  const marks = new Map(
    track.plan.sensors.map(({ name }, n) => [
      name,
      svg.querySelector(`.sensor[data-sensor="${n}"]`),
    ]),
  );
  return (time) => {
    const { sensor, isRoaming } = petAt(track, time);
    const mark = time <= track.end && marks.get(sensor?.name);
    group.attr("display", mark ? null : "none").attr("opacity", isRoaming ? 1 : 0.45);
    if (mark) group.attr("transform", mark.getAttribute("transform"));
  };
}

export function petAt(track, time) {
  const roams = track.anomalies.find(({ kind }) => kind === "pet")?.series;
  const sensor = track.sensorNamed.get(track.petEvents.text("sensor", track.petEvents.at(time)));
  return { sensor, isRoaming: roams?.number("end", roams.at(time)) > time };
}

function positionAt(walk, time) {
  const from = Math.max(walk.at(time), 0);
  const to = Math.min(from + 1, walk.times.length - 1);
  const share =
    Math.max(time - walk.times[from], 0) / (walk.times[to] - walk.times[from] || Infinity);
  const [x, y, z] = ["x", "y", "z"].map((axis) =>
    d3.interpolateNumber(walk.number(axis, from), walk.number(axis, to))(share),
  );
  return { x, y, z };
}
