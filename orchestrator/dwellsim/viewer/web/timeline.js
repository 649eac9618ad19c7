// The zoomable timeline: its axis, its rows and the playhead.

import { layOut, paintRow, pickAt } from "viewer/rows.js";
import { showTip } from "viewer/tip.js";
import { count, joined, SECOND, sensorText, spaced, tickLabel } from "viewer/words.js";

const SHORTEST_VIEW = 2 * SECOND;
const AXIS_HEIGHT = 24;
const NARROW = matchMedia("(max-width: 760px)"); // As in narrow.css.

export class Timeline {
  /** `on` has the callbacks seek(time), pick(item), hover(item) and look(). */
  constructor(on) {
    this.on = on;
    this.canvas = document.getElementById("rows");
    this.everySensor = document.getElementById("every-sensor");
    this.zoom = d3
      .zoom()
      // D3 would keep one finger from scrolling the page, so it is given only pinches.
      .filter((event) => (event.touches ? event.touches.length > 1 : !event.button))
      .clickDistance(4)
      .on("zoom", ({ transform }) => this.paint(transform));
    const itemUnder = (event) => pickAt(this.rows, ...d3.pointer(event, this.canvas), this.view);
    d3.select(this.canvas)
      .call(this.zoom)
      .on("click", (event) => {
        const item = itemUnder(event);
        on.seek(item?.time ?? this.timeUnder(event));
        on.pick(item);
      })
      .on("pointermove", (event) => {
        const item = event.buttons ? null : itemUnder(event);
        showTip(event, item && describe(item));
        on.hover(item);
      })
      .on("pointerleave", (event) => {
        showTip(event);
        on.hover(null);
      });
    this.panByOneFinger();
    d3.select("#axis").on("pointerdown pointermove", (event) => {
      if (event.buttons !== 1) return;
      event.currentTarget.setPointerCapture(event.pointerId);
      on.seek(this.timeUnder(event));
    });
    this.everySensor.addEventListener("change", () => {
      this.toggled.clear();
      this.arrange();
    });
    new ResizeObserver(() => {
      if (this.view && this.canvas.clientWidth && this.canvas.clientWidth !== this.view.width)
        this.arrange();
    }).observe(this.canvas);
  }

  /** The browser takes a finger that moves up or down, by `touch-action`, and leaves us the rest. */
  panByOneFinger() {
    const fingers = new Map(); // Where each one last was.
    d3.select(this.canvas)
      .on("pointerdown.finger", ({ pointerType, pointerId, clientX }) => {
        if (pointerType === "touch") fingers.set(pointerId, clientX);
      })
      .on("pointermove.finger", ({ pointerId, clientX }) => {
        if (!fingers.has(pointerId)) return;
        const moved = clientX - fingers.get(pointerId);
        fingers.set(pointerId, clientX);
        if (fingers.size === 1) this.look(this.view.from - moved / this.view.scale, this.length);
      })
      .on("pointerup.finger pointercancel.finger", ({ pointerId }) => fingers.delete(pointerId));
  }

  open(tracks, extent, from, length) {
    Object.assign(this, { tracks, extent, picked: null, toggled: new Set() });
    this.view = { from, to: from + length, width: 1 };
    this.arrange();
  }

  get length() {
    return this.view.to - this.view.from;
  }

  timeUnder(event) {
    const x = d3.pointer(event, this.canvas)[0];
    return this.view.from + Math.min(Math.max(x, 0), this.view.width) / this.view.scale;
  }

  arrange() {
    const key = (track, room) => `${this.tracks.indexOf(track)} ${room}`;
    // Sensors in no known room have nothing in common, so they start with a row each.
    const isOpen = (track, room) =>
      (this.everySensor.checked || !room) !== this.toggled.has(key(track, room));
    this.rows = layOut(this.tracks, isOpen, NARROW.matches);
    d3.select("#row-names")
      .selectAll(":scope > *")
      .data(this.rows, (row, number) => (row.type === "room" ? key(row.track, row.room) : number))
      .join((enter) =>
        enter.append((row) => document.createElement(row.type === "room" ? "button" : "div")),
      )
      .attr("class", (row) => row.type)
      .attr("title", (row) => row.name)
      .attr("aria-expanded", (row) => row.open)
      .style("height", (row) => `${row.above || row.height}px`)
      .style("line-height", (row) => `${row.above || row.height}px`)
      .style("margin-bottom", (row) => `${row.above && row.height}px`)
      .text((row) => row.name)
      .on("click", (_, { type, track, room }) => {
        if (type !== "room") return;
        if (!this.toggled.delete(key(track, room))) this.toggled.add(key(track, room));
        this.arrange();
      });
    this.height = d3.sum(this.rows, (row) => row.above + row.height);
    this.canvas.style.height = `${this.height}px`;
    const width = this.canvas.clientWidth || this.view.width; // It has none behind the overview.
    this.canvas.width = width * devicePixelRatio;
    this.canvas.height = this.height * devicePixelRatio;
    this.whole = d3.scaleUtc(this.extent, [0, width]);
    const box = [
      [0, 0],
      [width, this.height],
    ];
    const closest = Math.max((this.extent[1] - this.extent[0]) / SHORTEST_VIEW, 1);
    this.zoom.extent(box).translateExtent(box).scaleExtent([1, closest]);
    this.look(this.view.from, this.length);
  }

  look(from, wanted) {
    const [start, end] = this.extent;
    const length = Math.min(Math.max(wanted, SHORTEST_VIEW), end - start);
    const left = this.whole(Math.min(Math.max(from, start), end - length));
    this.zoom.transform(
      d3.select(this.canvas),
      d3.zoomIdentity.scale((end - start) / length).translate(-left, 0),
    );
  }

  /** Zoom so that the playhead stays where it is, or comes to the middle if it is out of view. */
  zoomTo(wanted) {
    const length = Math.max(Math.min(wanted, this.extent[1] - this.extent[0]), SHORTEST_VIEW);
    const share = (this.time - this.view.from) / this.length;
    this.look(this.time - (share >= 0 && share <= 1 ? share : 0.5) * length, length);
  }

  paint(transform) {
    const x = transform.rescaleX(this.whole);
    const [from, to] = x.domain().map(Number);
    const width = x.range()[1];
    this.view = { from, to, width, scale: width / (to - from) };
    const { hasClock } = this.tracks[0];
    const ticks = (hasClock ? x : d3.scaleLinear([from, to], [0, width])).ticks(
      Math.max(width / 120, 2),
    );
    const labelled = ticks.filter((tick) => x(tick) > 25 && x(tick) < width - 25);
    const axis = d3
      .axisTop(x)
      .tickValues(labelled)
      .tickSizeOuter(0)
      .tickSizeInner(4)
      .tickFormat(hasClock ? tickLabel : (tick) => count(tick / SECOND));
    d3.select("#axis")
      .selectAll(":scope > g")
      .data([0])
      .join("g")
      .attr("transform", `translate(0 ${AXIS_HEIGHT - 1})`)
      .call(axis)
      .attr("font-size", null);

    const context = this.canvas.getContext("2d");
    context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    context.clearRect(0, 0, width, this.height);
    context.font = `11px ${getComputedStyle(this.canvas).fontFamily}`;
    context.fillStyle = "#eceef1";
    for (const tick of ticks) context.fillRect(Math.round(x(tick)), 0, 1, this.height);
    for (const row of this.rows) paintRow(context, row, this.view);
    this.placeMarks();
    this.on.look();
  }

  isOutOfView(time) {
    return time < this.view.from - 1 || time > this.view.to + 1;
  }

  /** Move the playhead, and follow it unless the view had been panned away from it. */
  show(time) {
    const wasPannedAway =
      this.isOutOfView(this.time) && Math.abs(time - this.time) < this.length / 50;
    this.time = time;
    if (!wasPannedAway) this.reveal();
    this.placeMarks();
  }

  reveal() {
    if (this.isOutOfView(this.time)) this.look(this.time - this.length / 10, this.length);
  }

  mark(item) {
    this.picked = item;
    this.placeMarks();
  }

  placeMarks() {
    const place = (id, time, top) => {
      const x = (time - this.view.from) * this.view.scale;
      return d3
        .select(id)
        .property("hidden", !(x >= -1 && x <= this.view.width + 1))
        .style("transform", `translate(${x}px, ${top}px)`);
    };
    place("#playhead", this.time, 0);
    const { sensor, band, at } = this.picked ?? {};
    const row = this.rows.findLast(
      (each) =>
        (band?.kind && each.band === band) ||
        each.lanes.some(({ sensors }) => sensors.includes(sensor)),
    );
    if (row)
      place("#picked", (sensor ?? band).series.times[at], AXIS_HEIGHT + row.top).style(
        "height",
        `${row.height + 1}px`,
      );
    else d3.select("#picked").property("hidden", true);
  }
}

function describe({ band, sensor, at }) {
  if (band?.kind) return joined(spaced(band.kind), band.series.text("whose", at));
  if (band) return joined(band.name, spaced(band.series.text("activity", at)));
  return joined(sensorText(sensor), sensor.series.text("value", at));
}
