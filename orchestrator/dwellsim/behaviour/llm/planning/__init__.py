"""The LLM planner: personas, then each day's schedule, then each activity's steps."""
