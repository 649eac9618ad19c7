# CASAS Milan. Many classes name a room, not a deed. Leave_Home lasts until the return.
leaving: absence
snap: true
annotator: {}
classes:
  Bed_to_Toilet:
    - activities: [bed_to_toilet]
    - {activities: [wake_up], near: [bed_to_toilet]}
  Sleep: [activities: [sleep, sleepless, nap, go_to_sleep, wake_up]]
  Leave_Home: [activities: [leave_home]]
  Morning_Meds: [activities: [morning_medicine]]
  Eve_Meds: [activities: [evening_medicine]]
  Chores:
    - {activities: [clean, tidy, clean_bathtub, laundry, water_plants, move_furniture], with_walks: true}
  Meditate: [activities: [meditate, breathing_exercise]]
  Watch_TV: [activities: [watch_tv]]
  Desk_Activity: [activities: [desk_work, use_computer, study, pay_bills]]
  Master_Bathroom:
    - &washing
      activities: [toilet, wash_hands, shower, bathe, groom, brush_teeth, shave]
      rooms: [bathroom, toilet]
      main_room: true
  Guest_Bathroom: [{<<: *washing, main_room: false}]
  Kitchen_Activity:
    - activities: [cook_*, serve_*, prepare_food, snack, make_drink, pack_picnic, wash_*_dishes, fill_pill_box]
    - {activities: [potter], rooms: [kitchen], longer_than: 1.5}
  Dining_Rm_Activity: [{activities: [eat_*, play_game, set_table], rooms: [diningroom]}]
  Master_Bedroom_Activity:
    - {activities: [dress, hang_up_clothes, read, relax], rooms: [bedroom]}
  Read:
    - {activities: [read, relax, listen_to_music, sleep_out_of_bed], rooms: [livingroom, office]}
