// The clock of the replay, and the controls that move it.

import { count, moment, typedMoment } from "viewer/words.js";

const SPEEDS = [1, 5, 20, 60, 300, 1800, 10800];
const DEFAULT_SPEED = 20;
const LONGEST_FRAME = 250; // Milliseconds. A tab that was hidden carries on from where it was.

export class Player {
  /** `on.time()` is called whenever the time changes or play stops, and `on.reveal()` when it should be in view. */
  constructor(on) {
    this.on = on;
    this.timer = null;
    this.button = d3.select("#play").on("click", () => this.toggle());
    this.scrub = d3.select("#scrub").on("input", ({ target }) => this.seek(target.valueAsNumber));
    this.clock = document.getElementById("clock");
    d3.select(this.clock)
      .on("focus", () => {
        this.pause();
        this.clock.select();
      })
      .on("input", () => this.clock.setCustomValidity(""))
      .on("blur", () => this.showClock())
      .on("keydown", ({ key }) => {
        if (key === "Enter") this.seekTyped();
        if (key === "Escape") this.clock.blur();
      });
    this.speeds = document.getElementById("speed");
    for (const speed of SPEEDS)
      this.speeds.add(new Option(`${count(speed)}×`, speed, false, speed === DEFAULT_SPEED));
  }

  get speed() {
    return Number(this.speeds.value);
  }

  changeSpeed(by) {
    this.speeds.selectedIndex = Math.min(
      Math.max(this.speeds.selectedIndex + by, 0),
      SPEEDS.length - 1,
    );
  }

  open(track, extent, time) {
    Object.assign(this, { track, extent });
    this.scrub.attr("min", extent[0]).attr("max", extent[1]);
    this.seek(time);
  }

  seek(time) {
    this.time = Math.min(Math.max(time, this.extent[0]), this.extent[1]);
    this.scrub.property("value", this.time);
    this.showClock();
    this.on.time();
  }

  showClock() {
    this.clock.value = moment(this.track, this.time);
    this.clock.setCustomValidity("");
    this.scrub.attr("aria-valuetext", this.clock.value);
  }

  seekTyped() {
    const time = typedMoment(this.track, this.clock.value, this.time);
    const [start, end] = this.extent;
    if (time >= start - (start % 1000) && time <= end) {
      this.seek(time);
      this.clock.blur();
      this.on.reveal();
      return;
    }
    const [first, last] = this.extent.map((limit) => moment(this.track, limit));
    const example = this.track.hasClock ? ", such as 07:30 or 2024-01-03 07:30" : "";
    this.clock.setCustomValidity(
      time === undefined ? `Type a time${example}.` : `This runs from ${first} to ${last}.`,
    );
    this.clock.reportValidity();
  }

  pause() {
    if (this.timer) this.toggle();
  }

  toggle() {
    this.timer?.stop();
    this.timer = this.timer ? null : this.startTimer();
    this.button.text(this.timer ? "Pause" : "Play");
    this.on.time();
    if (this.timer) this.on.reveal();
  }

  startTimer() {
    if (this.time >= this.extent[1]) this.seek(this.extent[0]);
    let before = 0;
    return d3.timer((elapsed) => {
      this.seek(this.time + Math.min(elapsed - before, LONGEST_FRAME) * this.speed);
      before = elapsed;
      if (this.time >= this.extent[1]) this.pause();
    });
  }
}
