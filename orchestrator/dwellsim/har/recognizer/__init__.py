"""The recogniser that is pretrained on simulated homes. docs/recognize.md describes it."""
