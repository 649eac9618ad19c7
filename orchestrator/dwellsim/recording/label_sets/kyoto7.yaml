# CASAS Kyoto7 (twor.2009). Two students, who work at desks. Eating has no class of its own.
leaving: crossing
snap: true
bridge: 600  # Activities were marked coarsely, over short breaks.
annotator: {}
classes:
  R1_Bed_to_Toilet:
    - &trip {activities: [bed_to_toilet], resident: 1}
    - &to_and_fro {activities: [wake_up, go_to_sleep], near: [bed_to_toilet], resident: 1}
  R2_Bed_to_Toilet: [{<<: *trip, resident: 2}, {<<: *to_and_fro, resident: 2}]
  R1_Sleep: [&sleep {activities: [sleep, sleepless, nap, go_to_sleep], resident: 1}]
  R2_Sleep: [{<<: *sleep, resident: 2}]
  R1_Personal_Hygiene:
    - &washing {activities: [shower, bathe, groom, brush_teeth, shave], resident: 1}
    - &toilet {activities: [toilet], near: [shower, bathe, groom, brush_teeth, shave], resident: 1}
  R2_Personal_Hygiene: [{<<: *washing, resident: 2}, {<<: *toilet, resident: 2}]
  R1_Work: [&work {activities: [desk_work, use_computer, pay_bills], resident: 1}]
  R2_Work: [{<<: *work, resident: 2}]
  Meal_Preparation: [activities: [cook_*, serve_*, prepare_food, set_table, pack_picnic]]
  Watch_TV: [{activities: [watch_tv], rooms: [livingroom]}]
  Study: [activities: [study]]
  Clean: [{activities: [clean], with_walks: true}]
  Wash_Bathtub: [activities: [clean_bathtub]]
