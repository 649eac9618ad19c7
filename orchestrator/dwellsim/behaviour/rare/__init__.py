"""Rare events and slow change, as a stage that works with every planner."""
