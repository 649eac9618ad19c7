"""Choosing where a few sensors should go."""
