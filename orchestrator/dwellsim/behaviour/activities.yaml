# What residents do. docs/activities.md explains the keys and how to add your own.

# --- Night and morning
sleep: &asleep
  needs: {bed: own_bed}
  minutes: 460
  exertion: 0.0035
  flexible: true
  dark: true
  includes_walk: true
  begin: [lie bed, stay 30s @0.2]  # People settle down, and stir before they wake.
  every: 1500
  end: [stay 25s @0.2]
go_to_sleep:
  needs: {bed: own_bed}
  minutes: 0.1
  exertion: 0.4
  dark: true
  behind_door: true
  includes_walk: true
  begin: [lie bed]
wake_up:
  needs: {bed: own_bed}
  minutes: 0.1
  exertion: 0.4
  dark: true
  includes_walk: true
  includes_walk_away: true
  end: [standup]
nap:
  <<: *asleep
  includes_walk: false
  minutes: 45
  exertion: 0.008
  per_day: 0.25
  share: 0.6
  hours: [13:00, 16:30]
  suits: [homebody]
sleep_out_of_bed:
  rooms: {livingroom: 1}
  needs: {seat: sofa|armchair}
  minutes: 35
  exertion: 0.005
  flexible: true
  per_day: 0.1
  share: 0.5
  hours: [13:30, 22:00]
  begin: [sit seat]
  every: 900
bed_to_toilet:
  rooms: {bathroom: 1, toilet: 1}
  nearby: true
  needs: {toilet: toilet}
  minutes: 3
  exertion: 0.1
  includes_walk: true
  begin: [stay toilet 5s @0.6, sit toilet]
  every: 40
  end: [standup, use toilet 3s, stay 3s @0.6, "75%: use faucet 12s"]
night_wandering:
  rooms: {kitchen: 3, livingroom: 2, hall: 1, office: 1}
  minutes: 4
  exertion: 0.15
  includes_walk: true
  during: {stay furniture: 4, "open fridge, stay 6s, close fridge": 1, use faucet 6s: 1}
  every: 45

# --- Washing and dressing
toilet:
  rooms: {bathroom: 1, toilet: 1}
  nearby: true
  needs: {toilet: toilet}
  minutes: 1.6
  spread: 0.6
  exertion: 0.12
  interrupts: 1
  begin: [stay toilet 5s @0.6, sit toilet]
  every: 40
  end: [standup, use toilet 3s, stay 5s @0.6, "90%: use faucet 16s"]
wash_hands:
  rooms: {bathroom: 2, toilet: 1, kitchen: 2}
  nearby: true
  needs: {sink: sink}
  minutes: 0.4
  exertion: 0.4
  per_day: 0.6
  begin: [use faucet 15s]
shower:
  rooms: {bathroom: 1}
  nearby: true
  needs: {place: stall|bathtub}
  minutes: 9
  exertion: 0.14
  begin: [stay 35s @0.4, open stall, close stall, switchon shower]
  during: {stay place: 1}
  every: 60
  end: [switchoff shower, open stall, close stall, stay 60s @0.4, "50%: stay sink 70s @0.35"]
bathe:
  rooms: {bathroom: 1}
  needs: {tub: bathtub}
  minutes: 17
  exertion: 0.06
  begin: [use shower 60s, stay sink 40s @0.4, sit tub]
  every: 120
  end: [standup, stay 50s @0.45, stay sink 70s @0.35]
groom: &at_the_basin
  rooms: {bathroom: 1, toilet: 0.05}
  nearby: true
  needs: {sink: sink}
  minutes: 4.5
  spread: 0.6
  exertion: 0.24
  per_day: 0.9
  during:
    stay sink: 7
    use faucet 10s: 2
    open bathroomcabinet, stay 4s, close bathroomcabinet: 0.7
    stay furniture: 1
  every: 35
brush_teeth:
  <<: *at_the_basin
  minutes: 2.5
  spread: 0.3
  per_day: 0
  begin: [use faucet 5s]
  during: {stay sink: 1}
  end: [use faucet 12s]
shave: {<<: *at_the_basin, minutes: 6, spread: 0.3, per_day: 0.4, share: 0.45, hours: [6:30, 10:00]}
dress:
  rooms: {bedroom: 1, storage: 1}
  needs: {place: closet|bed|sofa}
  minutes: 4
  exertion: 0.05
  begin: ["60%: open closet, stay 10s @0.3, close closet"]
  during: {stay closet: 3, stay bed: 3, "open cabinet, stay 5s, close cabinet": 0.5}
  every: 110

# --- Medicine
morning_medicine: &medicine
  rooms: {kitchen: 6, bathroom: 1, bedroom: 0.5}
  steady: true
  minutes: 0.7
  exertion: 0.35
  begin: [fetch painkillers, "70%: use faucet 4s"]
  end: [return painkillers]
evening_medicine:
  <<: *medicine
  rooms: {kitchen: 4, bathroom: 3, bedroom: 0.5}
  minutes: 1.1
  exertion: 0.1
  begin: [stay painkillers 5s @0.4, "50%: use faucet 4s"]
  end: ["60%: fetch painkillers, return painkillers"]
fill_pill_box: {<<: *medicine, minutes: 5, per_day: 0.07, share: 0.4, during: {stay kitchencounter: 1}}

# --- Food
cook_breakfast: &cooking
  rooms: {kitchen: 1}
  needs: {worktop: kitchencounter|stove|kitchentable}
  minutes: 8
  exertion: 0.45
  begin: ["open fridge, stay 6s, close fridge", "60%: use kettle|coffeemaker 20s"]
  during:
    stay kitchencounter: 7
    stay stove: 1
    open fridge, stay 6s, close fridge: 1.2
    open kitchencabinet, stay 4s, close kitchencabinet: 1.2
    use faucet 8s: 1.2
    use toaster 25s: 0.3
    open microwave, close microwave, use microwave 30s: 0.25
    stay furniture: 0.7
  every: 25
cook_lunch:
  <<: *cooking
  minutes: 11
  begin: ["open fridge, stay 8s, close fridge", "45%: switchon stove"]
  during: &at_the_stove
    stay kitchencounter: 6
    stay stove: 4
    open fridge, stay 7s, close fridge: 1
    open kitchencabinet, stay 4s, close kitchencabinet: 1
    use faucet 10s: 1.5
    open microwave, close microwave, use microwave 40s: 0.15
    open garbagecan, close garbagecan: 0.2
    stay furniture: 0.7
  end: [switchoff stove]
cook_dinner:
  <<: *cooking
  minutes: 16
  exertion: 0.4
  begin: ["open fridge, stay 10s, close fridge", stay kitchencounter 30s, "85%: switchon stove"]
  during: *at_the_stove
  end: [switchoff stove]
prepare_food:
  <<: *cooking
  minutes: 4
  begin: [fetch cutleryknife]
  during: {stay kitchencounter: 6, "open fridge, stay 7s, close fridge": 1, use faucet 8s: 1}
  end: [return cutleryknife]
set_table:
  rooms: {diningroom: 4, kitchen: 2, livingroom: 1}
  steady: true
  needs: {table: kitchentable}
  minutes: 1
  exertion: 0.45
  during: {stay table: 1, stay chair: 2}
  every: 12
eat_breakfast: &eating
  rooms: {diningroom: 4, kitchen: 3, livingroom: 2}
  needs: {seat: chair|bench near kitchentable or sofa|armchair or chair near desk}
  minutes: 13
  exertion: 0.04
  begin: [stay seat 3s @0.6, sit seat]
  during: {sit seat: 9, "stay furniture 10s @0.4, sit seat": 0.5}
  every: 200
  end: [standup, stay 4s @0.6]
eat_lunch: {<<: *eating, minutes: 18}
eat_dinner: {<<: *eating, minutes: 25}
wash_breakfast_dishes: &dishes
  rooms: {kitchen: 1}
  needs: {sink: sink}
  minutes: 1.4
  exertion: 0.48
  during:
    use faucet 15s: 5
    stay sink: 3
    stay kitchencounter: 2
    open kitchencabinet, stay 4s, close kitchencabinet: 0.7
    open dishwasher, stay 10s, close dishwasher: 1
  every: 25
wash_lunch_dishes: {<<: *dishes, minutes: 3}
wash_dinner_dishes: {<<: *dishes, minutes: 3.5, end: ["40%: use dishwasher 5s"]}
snack:
  <<: *cooking
  minutes: 1.8
  per_day: 0.8
  interrupts: 1
  begin: ["70%: fetch milk|juice|apple, stay kitchencounter 8s, return milk|juice|apple"]
make_drink:
  <<: *cooking
  minutes: 1.2
  per_day: 1
  interrupts: 1.5
  begin: ["fetch mug|waterglass, use faucet 5s, drink mug|waterglass, return mug|waterglass", "50%: open fridge, stay 5s, close fridge", "40%: use kettle|coffeemaker 30s"]
  during: {stay kitchencounter: 1}
pack_picnic: {<<: *cooking, minutes: 7, per_day: 0.03, hours: [8:00, 12:00], begin: []}

# --- Leisure
watch_tv:
  rooms: {livingroom: 10, office: 0.7, bedroom: 0.5, kitchen: 0.2, spare_bedroom: 0.3}
  needs: {tv: tv, seat: sofa|armchair|bed|bench|chair}
  minutes: 50
  exertion: 0.018
  flexible: true
  pastime: 7
  suits: [homebody]
  begin: [switchon tv, sit seat]
  during: &seated {sit seat: 12, "stay furniture 12s @0.35, sit seat": 0.7}
  every: 500
  end: [switchoff tv]
relax: &resting
  rooms: {livingroom: 10, bedroom: 0.7, office: 0.3}
  needs: {seat: sofa|armchair|bed|bench|chair}
  minutes: 22
  exertion: 0.014
  flexible: true
  pastime: 5
  begin: [sit seat]
  during: *seated
  every: 400
read:
  <<: *resting
  needs: {seat: armchair|sofa|bed|chair}
  minutes: 28
  exertion: 0.013
  pastime: 3
  begin: ["40%: stay bookshelf 12s @0.3", sit seat]
listen_to_music:
  <<: *resting
  pastime: 0.6
  share: 0.6
  begin: [switchon radio, sit seat]
  end: [switchoff radio]
phone_call:
  <<: *resting
  rooms: {livingroom: 4, kitchen: 1, bedroom: 1, office: 1}
  minutes: 6
  exertion: 0.06
  flexible: false
  pastime: 0
  per_day: 0.7
  interrupts: 0.3
  suits: [sociable]
  during: {sit seat: 3, stay furniture: 1}
  every: 90
conversation: {<<: *resting, minutes: 14, exertion: 0.05, pastime: 0, every: 200}
have_guest:
  <<: *resting
  rooms: {livingroom: 1}
  minutes: 75
  exertion: 0.08
  pastime: 0
  per_day: 0.08
  hours: [10:00, 19:30]
  suits: [sociable]
  begin: [open front_door, stay 25s @0.5, close front_door, sit seat]
  end: [open front_door, stay 35s @0.5, close front_door]
play_game: {<<: *eating, minutes: 25, exertion: 0.07, flexible: true, pastime: 0.3, share: 0.4}
exercise:
  rooms: {livingroom: 3, bedroom: 1, spare_bedroom: 2}
  steady: true
  minutes: 18
  exertion: 0.25
  per_day: 0.3
  share: 0.5
  hours: [7:00, 19:00]
  suits: [active]
  begin: [walk room]
  every: 60
meditate: &still
  rooms: {spare_bedroom: 4, bedroom: 1, livingroom: 1, office: 1}
  steady: true
  needs: {seat: armchair|bed|sofa|chair}
  minutes: 18
  exertion: 0.012
  per_day: 0.3
  share: 0.5
  begin: [sit seat]
  every: 400
breathing_exercise: {<<: *still, rooms: {office: 2, livingroom: 1}, minutes: 12, per_day: 0.1}

# --- At a desk
desk_work: &at_a_desk
  rooms: {office: 8, bedroom: 2, spare_bedroom: 2, livingroom: 0.6, diningroom: 0.4, kitchen: 0.1}
  steady: true
  needs: {desk: desk|kitchentable, seat: chair|bench near desk}
  minutes: 35
  exertion: 0.05
  flexible: true
  pastime: 1.5
  begin: [switchon computer, sit seat]
  during: *seated
  every: 300
  end: [switchoff computer]
use_computer: {<<: *at_a_desk, minutes: 28, exertion: 0.035, pastime: 2, share: 0.8}
study: {<<: *at_a_desk, minutes: 45, pastime: 0.3, share: 0.3, begin: [sit seat], end: []}
pay_bills: {<<: *at_a_desk, minutes: 12, pastime: 0, per_day: 0.1, hours: [9:00, 20:00]}

# --- Housework
clean:
  rooms: {kitchen: 3, livingroom: 3, bathroom: 2, toilet: 1, bedroom: 2, any: 1}
  minutes: 5
  exertion: 0.5
  per_day: 0.3
  repeats: 3
  hours: [8:30, 19:00]
  suits: [tidy]
  during: {stay furniture: 5, walk room: 1}
  every: 18
clean_bathtub:
  rooms: {bathroom: 1}
  needs: {tub: bathtub|stall}
  minutes: 8
  exertion: 0.45
  per_day: 0.05
  hours: [9:00, 19:00]
  suits: [tidy]
  during: {stay tub: 5, use shower 15s: 1, stay sink: 1}
laundry:
  rooms: {laundry: 20, bathroom: 1, toilet: 1, any: 1}
  steady: true
  needs: {machine: washingmachine}
  minutes: 4
  exertion: 0.4
  per_day: 0.35
  hours: [8:00, 20:00]
  suits: [tidy]
  begin: ["open machine, stay 40s, close machine, switchon machine"]
  during: {stay machine: 3, stay furniture: 1}
  end: [switchoff machine]
hang_up_clothes:
  rooms: {bedroom: 3, entrance: 1, hall: 0.5}
  needs: {place: closet|coatrack}
  minutes: 2.5
  exertion: 0.4
  per_day: 0.25
  begin: [open closet]
  during: {stay place: 3, stay furniture: 1}
  every: 20
  end: [close closet]
water_plants:
  rooms: {any: 1}
  needs: {plant: plant|orchid}
  minutes: 0.8
  exertion: 0.35
  per_day: 0.2
  share: 0.7
  repeats: 2
  during: {stay plant: 1}
move_furniture:
  rooms: {livingroom: 1}
  minutes: 4
  exertion: 0.7
  per_day: 0.015
  during: {stay furniture: 1}
  every: 20
potter:
  rooms: {kitchen: 5, livingroom: 3, bedroom: 3.5, entrance: 0.7, office: 0.8, diningroom: 0.8, any: 0.35}
  minutes: 0.9
  spread: 0.95
  exertion: 0.2
  interrupts: 3
  includes_walk: true
  during:
    stay furniture: 12
    walk room: 2
    open cabinet|closet|kitchencabinet, stay 4s, close cabinet|closet|kitchencabinet: 0.7
  every: 25

# --- Coming and going
leave_home:
  at_front_door: true
  minutes: 0
  exertion: 0.5
  dark: true
  begin: [stay front_door 1s, open front_door, stay 6s, walk outside, stay 2s, close front_door]
away:
  outside: true
  minutes: 80
  flexible: true
  dark: true
  includes_walk: true
  every: 100000
enter_home:
  at_front_door: true
  minutes: 0
  exertion: 0.5
  dark: true
  includes_walk: true
  begin: [open front_door, stay 4s, cross front_door, stay 4s, close front_door]
step_out:
  at_front_door: true
  minutes: 0.8
  spread: 0.8
  exertion: 0.5
  dark: true
  per_day: 1
  hours: [7:00, 19:00]
  begin: [open front_door, stay 8s, walk outside, stay 4s, close front_door]
  end: [open front_door, stay 6s, cross front_door, stay 6s, close front_door]

# --- Only in rare events
fall:
  rooms: {bedroom: 3, livingroom: 3, bathroom: 2.5, kitchen: 2, hall: 1, any: 0.2}
  exertion: 0.001
  begin: [walk room, fall 5s @0.3]
  every: 100000
  end: [standup]
wander:
  rooms: {kitchen: 3, livingroom: 3, hall: 3, entrance: 3, any: 1}
  exertion: 0.25
  dark: true
  includes_walk: true
  during:
    stay furniture: 5
    walk room: 5
    open cabinet|closet|kitchencabinet|fridge, stay 4s, close cabinet|closet|kitchencabinet|fridge: 1
  every: 20

# The planner puts these between other activities, as the route requires.
move_between_rooms: {}
go_upstairs: {}
go_downstairs: {}
# The engine gives this label to someone who queues for a room, or finds no seat free.
wait: {}
