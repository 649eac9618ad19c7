# Seven activities of daily living that most labelled homes have in common.
leaving: absence
other: other
classes:
  sleeping: [activities: [sleep, sleepless, sleep_in_cot, nap, go_to_sleep]]
  away: [activities: [leave_home]]
  bathing: [activities: [shower, bathe]]
  toileting:
    - activities: [toilet, bed_to_toilet, brush_teeth, shave]
    - {activities: [groom, wash_hands], rooms: [bathroom, toilet]}
  cooking: [activities: [cook_*, serve_*, prepare_food, set_table, make_drink, pack_picnic, wash_*_dishes]]
  eating: [activities: [eat_*]]
  leisure:
    - activities: [watch_tv, relax, read, listen_to_music, sleep_out_of_bed, play_game, meditate, breathing_exercise]
    - activities: [phone_call, conversation, have_guest, desk_work, use_computer, study, pay_bills]
  # A minute on the doorstep is not time away.
  other: [activities: [step_out, garden]]
