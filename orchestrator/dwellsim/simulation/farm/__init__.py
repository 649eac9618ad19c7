"""Running many episodes into one dataset."""
