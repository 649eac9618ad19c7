"""Each format of recording, read or written. `recording/reader.py` tells which a file has."""
