// Finding the next or the previous activity or event. `way` is 1 or -1.

import { textAt } from "viewer/words.js";

const nextPlace = (times, time, way) =>
  way > 0 ? d3.bisectRight(times, time) : d3.bisectLeft(times, time) - 1;

const nearest = (items, way) =>
  d3.least(
    items.filter(({ track, time }) => time >= track.start && time <= track.end),
    ({ time }) => way * time,
  );

/** Returns {band, at, time}, or undefined if there is none. */
export function nextActivity(tracks, time, way) {
  const starts = tracks.flatMap(({ bands }) =>
    bands.map((band) => {
      const at = nextPlace(band.series.times, time, way);
      return { track: band.track, band, at, time: band.series.times[at] };
    }),
  );
  return nearest(starts, way);
}

/** Returns {sensor, at, time}. Going on from `picked` visits each of several events at one time. */
export function nextEvent(tracks, time, way, picked) {
  const pickedTrack = picked?.sensor?.series.times[picked.at] === time && picked.sensor.track;
  const events = tracks.map((track, number) => {
    const { time: times, sensor: names } = track.tables.events;
    let row = nextPlace(times, time, way);
    if (track === pickedTrack) row = picked.sensor.series.rows[picked.at] + way;
    else if (pickedTrack && (number - tracks.indexOf(pickedTrack)) * way > 0)
      row = nextPlace(times, time - way / 2, way); // This track's turn at this time is to come.
    const sensor = track.sensorNamed.get(textAt(names, row));
    return {
      track,
      sensor,
      at: sensor && d3.bisectLeft(sensor.series.rows, row),
      time: times[row],
    };
  });
  return nearest(way > 0 ? events : events.reverse(), way);
}
