from dwellsim import Dataset


def in_small_chunks(dataset, rows=333):
    """The same dataset in memory, with its tables in many batches."""
    tables = {name: dataset.arrow(name) for name in dataset.tables}
    chunks = [{n: t[row : row + rows]} for n, t in tables.items() for row in range(0, len(t), rows)]
    return Dataset.from_tables(chunks, {}, 0)
