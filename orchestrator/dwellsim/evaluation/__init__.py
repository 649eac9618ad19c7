"""Measuring what synthetic data is worth on a real recording, as the papers do.

`evaluate.py`, `compare.py` and `apply.py` hold the public calls. A new model goes in `models/`,
and a new kind of synthetic data in `sources.py`.
"""
