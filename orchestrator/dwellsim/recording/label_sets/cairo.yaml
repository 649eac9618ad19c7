# CASAS Cairo. "Sleep" is going to bed and "wake" is getting up; the night between has no label.
# A meal includes its cooking. Sensors cannot tell who works or takes medicine, so anyone may.
leaving: crossing
annotator: {}
classes:
  Night wandering:
    - {activities: [night_wandering], with_walks: true}
    - {activities: [go_to_sleep], near: [night_wandering]}
  Bed to toilet:
    - activities: [bed_to_toilet]
    - {activities: [wake_up, go_to_sleep], near: [bed_to_toilet]}
  R1 sleep:
    - &retiring
      activities: &in_the_bedroom [go_to_sleep, wake_up, dress, toilet, groom, brush_teeth, shave, shower, potter, move_between_rooms]
      rooms: [bedroom, bathroom, toilet]
      near: [go_to_sleep]
      within: 10
      hours: [19:00, 2:00]
      resident: 1
  R2 sleep: [{<<: *retiring, resident: 2}]
  R1 wake:
    - &rising {<<: *retiring, near: [wake_up], hours: [4:00, 12:00]}
  R2 wake: [{<<: *rising, resident: 2}]
  Leave home: [{activities: [leave_home], with_walks: true}]
  Breakfast: [activities: [cook_breakfast, serve_breakfast, eat_breakfast]]
  Lunch:
    - activities: [cook_lunch, serve_lunch, eat_lunch]
    - {activities: [prepare_food, set_table], hours: [10:30, 15:30]}
  Dinner: [activities: [cook_dinner, serve_dinner, eat_dinner, prepare_food, set_table]]
  R2 take medicine: [activities: [morning_medicine, evening_medicine]]
  R1 work in office: [activities: [desk_work, use_computer, study, pay_bills]]
  Laundry: [{activities: [laundry], with_walks: true}]
