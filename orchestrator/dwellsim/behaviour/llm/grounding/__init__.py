"""Turning a language model's loosely written day into a script that executes."""
