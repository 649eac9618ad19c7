// The list of an episode's incidents and faults, with a jump to each.

import { count, duration, joined, moment, spaced } from "viewer/words.js";

const AT_A_TIME = 60;

/** `jump({band, at})` shows one of them. */
export function listAnomalies(track, jump) {
  d3.select("#anomalies")
    .property("hidden", !track.anomalies.length)
    .select("div")
    .text("")
    .selectAll("details")
    .data(d3.groups(track.anomalies, ({ kind }) => kind))
    .join("details")
    .each(function ([kind, bands]) {
      const items = bands.flatMap((band) => band.series.rows.map((_, at) => ({ band, at })));
      items.sort((a, b) => a.band.series.times[a.at] - b.band.series.times[b.at]);
      const details = d3.select(this);
      details.append("summary").text(`${spaced(kind)} (${count(items.length)})`);
      const [list, more] = [details.append("div"), details.append("button")];
      const showFirst = (number) => {
        list
          .selectAll("button")
          .data(items.slice(0, number))
          .join("button")
          .text(describe)
          .on("click", (_, item) => jump(item));
        more
          .text("Show more")
          .property("hidden", number >= items.length)
          .on("click", () => showFirst(number * 2));
      };
      showFirst(AT_A_TIME);
    });
}

function describe({ band: { series, track }, at }) {
  const length = series.number("end", at) - series.times[at];
  return joined(
    moment(track, series.times[at]),
    length && duration(length),
    series.text("whose", at),
  );
}
