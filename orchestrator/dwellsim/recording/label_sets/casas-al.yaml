# The sample home of CASAS's activity learner, labelled like the HH homes.
leaving: crossing
other: Other_Activity
bridge: 10
snap: true
annotator: {}
classes:
  Sleep: [activities: [sleep, sleepless, nap]]
  Go_To_Sleep: [activities: [go_to_sleep]]
  Wake_Up: [activities: [wake_up]]
  Sleep_Out_Of_Bed: [activities: [sleep_out_of_bed]]
  Bed_Toilet_Transition: [activities: [bed_to_toilet]]
  Toilet: [activities: [toilet]]
  Bathe: [activities: [shower, bathe]]
  Personal_Hygiene:
    - {activities: [groom, brush_teeth, shave, wash_hands], rooms: [bathroom, toilet]}
  Dress: [activities: [dress]]
  Morning_Meds: [activities: [morning_medicine]]
  Evening_Meds: [activities: [evening_medicine]]
  Cook_Breakfast: [activities: [cook_breakfast, serve_breakfast]]
  Cook_Lunch:
    - activities: [cook_lunch, serve_lunch]
    - {activities: [prepare_food], hours: [10:30, 15:30]}
  Cook_Dinner: [activities: [cook_dinner, serve_dinner, prepare_food]]
  Eat_Breakfast: [activities: [eat_breakfast]]
  Eat_Lunch: [activities: [eat_lunch]]
  Eat_Dinner: [activities: [eat_dinner]]
  Wash_Breakfast_Dishes: [activities: [wash_breakfast_dishes]]
  Wash_Lunch_Dishes: [activities: [wash_lunch_dishes]]
  Wash_Dinner_Dishes: [activities: [wash_dinner_dishes]]
  Watch_TV: [activities: [watch_tv]]
  Relax: [activities: [relax, listen_to_music]]
  Read: [activities: [read]]
  Phone: [activities: [phone_call]]
  Exercise: [activities: [exercise]]
  Work_At_Table: [activities: [desk_work, use_computer, study, pay_bills]]
  Leave_Home: [activities: [leave_home]]
  Enter_Home: [activities: [enter_home]]
  Step_Out: [activities: [step_out]]
