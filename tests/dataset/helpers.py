from dwellsim import Dataset


def in_small_chunks(dataset, rows=333):
    """The same dataset in memory, with its events in many batches."""
    events = dataset.arrow("events")
    chunks = [{"events": events[first : first + rows]} for first in range(0, len(events), rows)]
    others = {name: dataset.arrow(name) for name in dataset.tables if name != "events"}
    return Dataset.from_tables([*chunks, others], {}, 0)
