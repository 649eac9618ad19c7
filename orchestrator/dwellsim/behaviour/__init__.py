"""What residents do, and when.

A planner gives each day as a schedule of activities, stages such as habits and rare events edit it,
and recipes turn it into steps. `life.py` joins these, and `settings.py` chooses them from a config.
"""
