# Orange4Home. A class is a room and a deed. The bed is for naps, since nobody stayed the night.
leaving: crossing
classes:
  Entrance|Entering: [activities: [enter_home]]
  Entrance|Leaving: [activities: [leave_home]]
  Staircase|Going_up: [activities: [go_upstairs]]
  Staircase|Going_down: [activities: [go_downstairs]]
  Toilet|Using_the_toilet: [{activities: [toilet, bed_to_toilet], rooms: [toilet]}]
  Bathroom|Using_the_toilet: [activities: [toilet, bed_to_toilet]]
  Bathroom|Showering: [activities: [shower, bathe]]
  Bathroom|Using_the_sink:
    - {activities: [wash_hands, groom, brush_teeth, shave], rooms: [bathroom]}
  Bathroom|Cleaning: [{activities: [clean, tidy, clean_bathtub], rooms: [bathroom]}]
  Bedroom|Cleaning: [{activities: [clean], rooms: [bedroom]}]
  Bedroom|Dressing: [{activities: [dress, hang_up_clothes], rooms: [bedroom]}]
  Bedroom|Napping: [activities: [nap, sleep]]
  Bedroom|Reading: [{activities: [read, relax], rooms: [bedroom]}]
  Kitchen|Cleaning: [{activities: [clean], rooms: [kitchen]}]
  Kitchen|Cooking: [activities: [cook_lunch, cook_dinner]]
  Kitchen|Preparing: [activities: [prepare_food, cook_breakfast, serve_*, snack, pack_picnic]]
  Kitchen|Washing_the_dishes: [activities: [wash_*_dishes]]
  Office|Cleaning: [{activities: [clean], rooms: [office]}]
  Office|Computing: [{activities: &computing [desk_work, use_computer, study, pay_bills], rooms: [office]}]
  Office|Watching_TV: [{activities: [watch_tv], rooms: [office]}]
  Living_room|Cleaning: [{activities: [clean], rooms: &living [livingroom, diningroom]}]
  Living_room|Computing: [{activities: *computing, rooms: *living}]
  Living_room|Eating: [activities: [eat_*]]
  Living_room|Watching_TV: [{activities: [watch_tv], rooms: *living}]
