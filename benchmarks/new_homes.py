"""How varied invented homes are, and what a new home and its first day cost in CPU time."""

import tempfile
import time

import dwellsim

HOMES = 300


def milliseconds_each(work):
    started = time.process_time()
    result = work()
    return 1000 * (time.process_time() - started) / HOMES, result


if __name__ == "__main__":
    dwellsim.simulate(days=1)  # Loads the kernels.
    inventing, homes = milliseconds_each(lambda: [dwellsim.generate_home(n) for n in range(HOMES)])
    with tempfile.TemporaryDirectory() as out:
        whole, _ = milliseconds_each(lambda: dwellsim.generate(out, homes=HOMES, days=1, workers=1))
    plans = {frozenset(frozenset(way.rooms) for way in home.doorways) for home in homes}
    halls = [room.bounds for home in homes for room in home.rooms if room.kind == "hall"]
    print(f"Different ways in which rooms are joined, in {HOMES} homes: {len(plans)}")
    print(f"Homes with a second outer door: {sum(len(home.outer_doors) > 1 for home in homes)}")
    print(f"The longest hall: {max(max(hall.width, hall.depth) for hall in halls):.1f} m")
    print(f"Inventing and furnishing a home: {inventing:.1f} ms")
    print(f"A new home and its first day, written to disk: {whole:.1f} ms")
