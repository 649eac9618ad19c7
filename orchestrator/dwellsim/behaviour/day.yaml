# The shape of a day. A config's `day:` replaces any of these lists: see docs/residents.md.
#
# An item is an activity. "55%: shower" is done with that chance, which each resident's likes then
# raise or lower. Of "a | b", the first that comes up is done. Without a chance of their own, eat_*
# and cook_* take theirs from time_use.yaml. An item that a resident cannot do is left out.

waking: [toilet]
# Some people wash before breakfast and some after it.
washing: ["5%: bathe | 50%: shower", "70%: groom", "80%: brush_teeth", "93%: dress", "60%: potter"]

# A meal takes place with the chance of its eat_*. If it is shared, one person does what comes
# before that, and another what comes after.
breakfast: [cook_breakfast | serve_breakfast, eat_breakfast, "55%: wash_breakfast_dishes"]
lunch: [cook_lunch | serve_lunch, eat_lunch, "55%: wash_lunch_dishes"]
dinner: ["cook_dinner | 20%: answer_door | serve_dinner", eat_dinner, "65%: wash_dinner_dishes"]
morning: ["96%: morning_medicine", "45%: make_drink"]

before_leaving: ["12%: dress", "12%: groom", "40%: toilet", "70%: potter", "5%: step_out"]
after_returning: ["75%: potter", "45%: toilet", "12%: dress", "5%: shower", "20%: make_drink"]
evening:
  - "96%: evening_medicine"
  - "55%: potter"
  - "55%: dress"
  - "3%: bathe | 16%: shower"
  - "92%: toilet"
  - "82%: brush_teeth"
  - "40%: groom"
  - "30%: potter"

# In bed: before the night's sleep, and after it.
falling_asleep: ["30%: sleepless"]
lying_in: ["25%: sleepless"]
night_trip: [bed_to_toilet, "10%: night_wandering"]
bad_night: ["60%: night_wandering", "40%: toilet", "25%: snack", "25%: watch_tv | 25%: read"]
# Someone who is ill stays at home, does no chores, and does this a few times in the day.
ill: ["70%: nap | sleep_out_of_bed", "60%: sleepless", "50%: toilet", "50%: make_drink"]

# What visitors do, over and over until it is time to go.
carer: [give_care, "50%: make_drink | prepare_food", "12%: fill_pill_box", "60%: tidy | clean", "12%: laundry"]
cleaner: [clean, clean, clean, "25%: clean_bathtub", "25%: laundry", "40%: tidy", "10%: toilet"]
family: [visiting, "50%: make_drink", visiting, "30%: tidy | 30%: wash_lunch_dishes", "25%: toilet"]
