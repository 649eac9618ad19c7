// The clock of the replay, and the controls that move it.

import { count } from "viewer/words.js";

const SPEEDS = [1, 5, 20, 60, 300, 1800, 10800];
const DEFAULT_SPEED = 20;
const LONGEST_FRAME = 250; // Milliseconds. A tab that was hidden carries on from where it was.

export class Player {
  /** `onTime()` is called whenever the time changes or play stops. */
  constructor(onTime) {
    this.onTime = onTime;
    this.timer = null;
    this.button = d3.select("#play").on("click", () => this.toggle());
    this.scrub = d3.select("#scrub").on("input", ({ target }) => this.seek(target.valueAsNumber));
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

  open(extent, time) {
    this.extent = extent;
    this.scrub.attr("min", extent[0]).attr("max", extent[1]);
    this.seek(time);
  }

  seek(time) {
    this.time = Math.min(Math.max(time, this.extent[0]), this.extent[1]);
    this.scrub.property("value", this.time);
    this.onTime();
  }

  pause() {
    if (this.timer) this.toggle();
  }

  toggle() {
    this.timer?.stop();
    this.timer = this.timer ? null : this.startTimer();
    this.button.text(this.timer ? "Pause" : "Play");
    this.onTime();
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
