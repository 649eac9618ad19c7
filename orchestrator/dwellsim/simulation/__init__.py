"""Joining the stages: from a config to a simulated household, or a whole dataset."""
