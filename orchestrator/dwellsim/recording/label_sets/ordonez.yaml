# Ordonez A and B. A meal includes its cooking, and all time on the sofa is one class.
leaving: absence
classes:
  Leaving: [activities: [leave_home]]
  Sleeping: [activities: [sleep, sleepless, nap, go_to_sleep, wake_up]]
  Toileting: [activities: [toilet, bed_to_toilet]]
  Showering: [activities: [shower, bathe]]
  Grooming: [{activities: [groom, brush_teeth, shave, wash_hands], rooms: [bathroom, toilet]}]
  Breakfast: [activities: [cook_breakfast, serve_breakfast, eat_breakfast, wash_breakfast_dishes]]
  Lunch:
    - activities: [cook_lunch, serve_lunch, eat_lunch, wash_lunch_dishes]
    - {activities: [prepare_food, set_table], hours: [10:30, 16:00]}
  Dinner: [activities: [cook_dinner, serve_dinner, eat_dinner, wash_dinner_dishes, prepare_food, set_table]]
  Snack: [activities: [snack, make_drink]]
  Spare_Time/TV:
    - activities: [watch_tv, relax, read, listen_to_music, sleep_out_of_bed]
    - {activities: [phone_call, conversation, have_guest, use_computer, meditate], rooms: [livingroom]}
