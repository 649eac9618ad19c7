"""Rare events and slow change, worked into the built-in planner's days."""
