# CASAS Aruba. The bathroom has no class by day. Any use of the kitchen is Meal_Preparation, and
# Wash_Dishes is rare. Relax is sitting in the living room, whatever for.
leaving: crossing
snap: true
annotator: {}
classes:
  Bed_to_Toilet:
    - activities: [bed_to_toilet]
    - {activities: [wake_up, go_to_sleep], near: [bed_to_toilet]}
  Sleeping: [activities: [sleep, sleepless, nap, go_to_sleep]]
  Leave_Home: [activities: [leave_home]]
  Enter_Home: [activities: [enter_home]]
  Wash_Dishes: [activities: [wash_dinner_dishes]]
  Meal_Preparation:
    - activities: [cook_*, serve_*, prepare_food, snack, make_drink, pack_picnic, wash_*_dishes]
  Resperate: [activities: [breathing_exercise]]
  Relax:
    - activities: [watch_tv, relax, read, listen_to_music, sleep_out_of_bed, conversation, phone_call, eat_*]
      rooms: [livingroom]
  Eating: [activities: [eat_*]]
  Work: [activities: [desk_work, use_computer, study, pay_bills]]
  Housekeeping: [{activities: [clean, tidy, clean_bathtub, move_furniture], with_walks: true}]
