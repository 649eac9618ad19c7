"""LAHAR: recognising activities with a language model."""
