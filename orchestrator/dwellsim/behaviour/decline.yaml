# How a day changes at the worst of each kind of decline. At an earlier stage, every figure is less
# in proportion. The figures are guesses at the signs that clinicians list, and come from no study.
#
# `skips` has the chance that activities are left out for a whole day, `swaps` the chance that a
# simpler one is done in their place, and `by_day`, `by_evening` and `at_night` how many more
# times something is done.

frailty:
  skips:
    away: 0.85
    shower bathe: 0.6
    groom shave: 0.5
    clean clean_bathtub laundry garden odd_jobs exercise: 0.85
    cook_lunch serve_lunch eat_lunch wash_lunch_dishes: 0.35
  swaps: {cook_breakfast: serve_breakfast, cook_lunch: serve_lunch, cook_dinner: serve_dinner}
  by_day: {nap: 0.6, sleep_out_of_bed: 1.2}
  at_night: {bed_to_toilet: 2, sleepless: 0.8}

dementia:
  skips:
    away: 0.8
    shower bathe: 0.75
    groom shave brush_teeth: 0.65
    dress: 0.4
    morning_medicine: 0.5
    evening_medicine: 0.5
    clean clean_bathtub laundry garden pay_bills use_computer desk_work study: 0.85
    cook_breakfast serve_breakfast eat_breakfast wash_breakfast_dishes: 0.25
    cook_lunch serve_lunch eat_lunch wash_lunch_dishes: 0.35
    cook_dinner serve_dinner eat_dinner wash_dinner_dishes: 0.25
  swaps: {cook_breakfast: serve_breakfast, cook_lunch: serve_lunch, cook_dinner: serve_dinner}
  by_day: {sleep_out_of_bed: 1.5, answer_door: 2.5, snack: 1.5, pace_about: 2}
  by_evening: {pace_about: 5}  # Restlessness towards dusk.
  at_night: {bed_to_toilet: 1, sleepless: 1, pace_about: 1.5, snack: 0.3, step_out: 0.12}
