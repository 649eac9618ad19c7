"""Who lives in a home and what they do: personas, schedules and scripts."""
