# What residents do. docs/activities.md explains the keys and how to add your own.
# time_use.yaml gives the lengths of cooking, meals and naps, and how often people nap. The other
# lengths and the `ways` are wide guesses, chosen to take in what three real homes show: ARAS
# House A, the CASAS sample and Kasteren House A.

# --- Night and morning
sleep: &asleep
  needs: {bed: own_bed}
  ages: [0, 110]
  minutes: 460
  exertion: 0.0035
  flexible: true
  dark: true
  includes_walk: true
  begin: [lie bed, stay 30s @0.2]  # People settle down, and stir before they wake.
  every: 1500
  end: [stay 25s @0.2]
sleepless:
  <<: *asleep
  minutes: 13
  spread: 0.8
  variety: 1.2
  exertion: 0.025
  begin: [lie bed]
  during: {lie bed: 1}
  every: 400
  end: []
go_to_sleep: &into_bed
  needs: {bed: own_bed}
  ages: [0, 110]
  minutes: 0.1
  exertion: 0.4
  dark: true
  behind_door: true
  includes_walk: true
  begin: [lie bed]
wake_up: {<<: *into_bed, ages: [1, 110], behind_door: false, includes_walk_away: true, begin: [], end: [standup]}
nap:
  <<: *asleep
  ages: [1, 110]
  includes_walk: false
  exertion: 0.008
  variety: 0.9
  hours: [12:30, 18:00]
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
bed_to_toilet: &on_the_toilet
  rooms: {bathroom: 1, toilet: 1}
  nearby: true
  needs: {toilet: toilet}
  ages: [3, 110]
  minutes: 2.6
  exertion: 0.08
  includes_walk: true
  begin: [stay toilet 5s @0.6, sit toilet]
  every: 60
  end: [standup, "85%: use toilet 3s", stay 3s @0.6, "70%: use faucet 12s"]
  ways: [{exertion: 0.015}, {behind_door: false, dark: true, weight: 0.7}]
night_wandering:
  rooms: {kitchen: 3, livingroom: 2, hall: 1, office: 1}
  ages: [12, 110]
  minutes: 4
  exertion: 0.15
  includes_walk: true
  during: {stay furniture: 4, "open fridge, stay 6s, close fridge": 1, use faucet 6s: 1}
  every: 45

# --- Washing and dressing
toilet:
  <<: *on_the_toilet
  minutes: 1.9
  spread: 0.85
  length_variety: 0.5
  exertion: 0.1
  interrupts: 0.5
  not_within: 20
  includes_walk: false
  end: [standup, use toilet 3s, stay 5s @0.6, "90%: use faucet 16s"]
  ways: [{exertion: 0.015}]
wash_hands:
  rooms: {bathroom: 2, toilet: 1, kitchen: 2}
  nearby: true
  needs: {sink: sink}
  ages: [3, 110]
  minutes: 0.4
  exertion: 0.4
  per_day: 0.6
  variety: 0.9
  behind_door: false
  begin: [use faucet 15s]
shower:
  rooms: {bathroom: 1}
  nearby: true
  needs: {place: stall|bathtub}
  ages: [6, 110]
  minutes: 8  # Under the water. Undressing and drying come on top.
  spread: 0.5
  length_variety: 0.42
  variety: 1.4
  not_within: 500
  exertion: 0.14
  bright: true
  begin: [stay 35s @0.4, "open stall, stay place, close stall", switchon shower]
  during: {stay place: 1}
  every: 90
  end: [switchoff shower, "open stall, close stall", stay 60s @0.4, "50%: stay sink 70s @0.35"]
  mixing: 0.3
  ways:
    # Glass or a curtain hides them from a motion sensor.
    - {exertion: 0.002, weight: 1.2}
    - exertion: 0.002
      begin: ["open stall 20s @0.4", stay sink 50s @0.4, "stay place, close stall", switchon shower]
      end: [switchoff shower, open stall 70s @0.4, stay sink 150s @0.4, "60%: stay furniture 120s @0.35", close stall]
    - exertion: 0.01
      weight: 0.6
      begin: [stay sink 20s @0.4, "stay place, close stall", switchon shower]
      end: [switchoff shower, open stall, stay sink 120s @0.45]
bathe:
  rooms: {bathroom: 1}
  needs: {tub: bathtub}
  minutes: 19
  variety: 1.5
  not_within: 700
  exertion: 0.04
  bright: true
  begin: [use shower 60s, stay sink 40s @0.4, sit tub]
  every: 120
  end: [standup, stay 50s @0.45, stay sink 70s @0.35]
groom: &at_the_basin
  rooms: {bathroom: 1, toilet: 0.05}
  nearby: true
  needs: {sink: sink}
  ages: [9, 110]
  minutes: 6
  spread: 0.95
  length_variety: 0.7
  not_within: 45
  variety: 1.1
  exertion: 0.24
  per_day: 0.45
  during:
    stay sink: 7
    use faucet 10s: 2
    open bathroomcabinet, stay 4s, close bathroomcabinet: 0.7
    stay furniture: 1
  every: 40
  mixing: 0.4
  ways: [{behind_door: false}]
brush_teeth:
  <<: *at_the_basin
  ages: [2, 110]
  minutes: 2.6
  spread: 0.45
  length_variety: 0.35
  per_day: 0
  begin: [use faucet 5s]
  during: {stay sink: 1}
  end: [use faucet 12s]
  ways: [{behind_door: false, weight: 2}]
shave:
  <<: *at_the_basin
  ages: [16, 110]
  minutes: 6
  spread: 0.35
  length_variety: 0.25
  variety: 0.5
  per_day: 0.4
  share: 0.45
  hours: [6:30, 10:00]
dress:
  rooms: {bedroom: 1, storage: 1}
  needs: {place: closet|bed|sofa}
  ages: [3, 110]
  minutes: 4.5
  spread: 0.75
  length_variety: 0.55
  not_within: 45
  exertion: 0.05
  begin: ["60%: open closet, stay 10s @0.3, close closet"]
  during: {stay closet: 3, stay bed: 3, "open cabinet, stay 5s, close cabinet": 0.5}
  every: 110
  ways: [{exertion: 0.3, every: 60}]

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
fill_pill_box:
  {<<: *medicine, ages: [18, 110], minutes: 5, per_day: 0.07, share: 0.4, during: {stay kitchencounter: 1}}

# --- Food
prepare_food: &cooking
  rooms: {kitchen: 1}
  needs: {worktop: kitchencounter|stove|kitchentable}
  ages: [14, 110]
  minutes: 4
  exertion: 0.4
  begin: [fetch cutleryknife]
  during: {stay kitchencounter: 6, "open fridge, stay 7s, close fridge": 1, use faucet 8s: 1}
  every: 40
  end: [return cutleryknife]
cook_breakfast:
  <<: *cooking
  begin: ["open fridge, stay 6s, close fridge", "60%: use kettle|coffeemaker 20s", "35%: switchon stove"]
  during: &at_the_worktop
    stay kitchencounter: 7
    stay stove: 1
    open fridge, stay 6s, close fridge: 1.2
    open kitchencabinet, stay 4s, close kitchencabinet: 1.2
    use faucet 8s: 1.2
    use toaster 25s: 0.3
    open microwave, close microwave, use microwave 30s: 0.2
    stay furniture: 0.7
  end: [switchoff stove]
  ways: &slowly [{exertion: 0.15, every: 100}]
cook_lunch: &hot_meal
  <<: *cooking
  begin: ["open fridge, stay 8s, close fridge", "60%: switchon stove"]
  during:
    stay kitchencounter: 6
    stay stove: 4
    open fridge, stay 7s, close fridge: 0.8
    open kitchencabinet, stay 4s, close kitchencabinet: 0.8
    open kitchencabinet, stay 3s, close kitchencabinet, open fridge, stay 5s, close fridge: 0.4
    use faucet 10s: 1.5
    open microwave, close microwave, use microwave 40s: 0.15
    open garbagecan, close garbagecan: 0.2
    stay furniture: 0.7
  end: [switchoff stove]
  ways: *slowly
cook_dinner:
  <<: *hot_meal
  begin:
    - open fridge, stay 10s, close fridge
    - "70%: open kitchencabinet, stay 5s, close kitchencabinet"
    - stay kitchencounter 30s
    - "85%: switchon stove"
# A meal that takes no cooking: cereal, bread, or something ready-made.
serve_breakfast: &serving
  <<: *cooking
  ages: [8, 110]
  minutes: 2.5
  spread: 0.6
  exertion: 0.45
  begin:
    - "80%: open kitchencabinet, stay 4s, close kitchencabinet"
    - "90%: open fridge, stay 6s, close fridge"
    - "50%: use kettle|coffeemaker 20s"
  during: *at_the_worktop
  every: 30
  end: []
serve_lunch:
  <<: *serving
  minutes: 3.5
  begin:
    - open fridge, stay 8s, close fridge
    - "75%: open kitchencabinet, stay 4s, close kitchencabinet"
    - "35%: open microwave, close microwave, use microwave 70s"
serve_dinner:
  <<: *serving
  minutes: 4
  begin:
    - open fridge, stay 8s, close fridge
    - "70%: open microwave, close microwave, use microwave 120s"
    - "75%: open kitchencabinet, stay 4s, close kitchencabinet"
set_table:
  rooms: {diningroom: 4, kitchen: 2, livingroom: 1}
  steady: true
  needs: {table: kitchentable}
  ages: [7, 110]
  minutes: 1
  exertion: 0.45
  during: {stay table: 1, stay chair: 2}
  every: 12
play_game: &at_the_table
  rooms: {diningroom: 4, kitchen: 3, livingroom: 2}
  needs: {seat: chair|bench near kitchentable or sofa|armchair or chair near desk}
  ages: [5, 110]
  minutes: 25
  exertion: 0.07
  flexible: true
  pastime: 0.3
  share: 0.4
  begin: [stay seat 3s @0.6, sit seat]
  during: {sit seat: 9, "stay furniture 10s @0.4, sit seat": 0.5}
  every: 200
  end: [standup, stay 4s @0.6]
eat_lunch: &eating
  <<: *at_the_table
  ages: [1, 110]
  exertion: 0.04
  flexible: false
  pastime: 0
  share: 1
  variety: 0.9
  length_variety: 0.42
  ways:
    - &on_the_sofa {weight: 0.35, rooms: {livingroom: 1}, needs: {seat: sofa|armchair}}
    - &with_television
      weight: 0.25
      rooms: {livingroom: 1}
      needs: {tv: tv, seat: sofa|armchair}
      begin: [switchon tv, sit seat]
      end: [switchoff tv]
    - &at_the_desk {weight: 0.08, rooms: {any: 1}, needs: {seat: chair near desk}}
    - &standing
      weight: 0.08
      rooms: {kitchen: 1}
      needs: {worktop: kitchencounter}
      exertion: 0.12
      begin: []
      during: {stay worktop: 5, stay furniture: 1}
      end: []
eat_breakfast:
  <<: *eating
  variety: 1.6
  ways: [*on_the_sofa, {<<: *with_television, weight: 0.1}, *at_the_desk, {<<: *standing, weight: 0.25}]
eat_dinner: {<<: *eating, ways: [*on_the_sofa, {<<: *with_television, weight: 0.45}, *at_the_desk]}
wash_breakfast_dishes: &dishes
  rooms: {kitchen: 1}
  needs: {sink: sink}
  ages: [11, 110]
  minutes: 2
  spread: 0.65
  length_variety: 0.5
  variety: 1.2
  exertion: 0.48
  during:
    use faucet 15s: 5
    stay sink: 3
    stay kitchencounter: 2
    open kitchencabinet, stay 4s, close kitchencabinet: 0.7
    open dishwasher, stay 10s, close dishwasher: 1
  every: 30
wash_lunch_dishes: {<<: *dishes, minutes: 3.5}
wash_dinner_dishes: {<<: *dishes, minutes: 6, end: ["40%: use dishwasher 5s"]}
snack:
  <<: *serving
  minutes: 1.8
  spread: 0.8
  variety: 0.8
  per_day: 0.7
  interrupts: 0.8
  begin: ["70%: fetch milk|juice|apple, stay kitchencounter 8s, return milk|juice|apple"]
make_drink:
  <<: *serving
  minutes: 0.9
  variety: 0.8
  per_day: 0.8
  interrupts: 1.5
  begin:
    - fetch mug|waterglass, use faucet 5s, drink mug|waterglass, return mug|waterglass
    - "50%: open fridge, stay 5s, close fridge"
    - "40%: use kettle|coffeemaker 30s"
  during: {stay kitchencounter: 1}
  ways: [{weight: 0.5, begin: ["70%: open kitchencabinet, close kitchencabinet", "open fridge, stay 4s, close fridge"]}]
pack_picnic: {<<: *cooking, minutes: 7, per_day: 0.03, hours: [8:00, 12:00], begin: [], during: *at_the_worktop, end: []}

# --- Leisure
watch_tv:
  rooms: {livingroom: 10, office: 0.7, bedroom: 0.5, kitchen: 0.2, spare_bedroom: 0.3}
  needs: {tv: tv, seat: sofa|armchair|bed|bench|chair}
  ages: [2, 110]
  minutes: 50
  exertion: 0.018
  flexible: true
  pastime: 7
  variety: 0.9
  suits: [homebody]
  begin: [switchon tv, sit seat]
  during: &seated {sit seat: 12, "stay furniture 12s @0.35, sit seat": 0.7}
  every: 500
  end: [switchoff tv]
  ways: [{weight: 0.3, needs: {tv: tv, seat: sofa}, begin: [switchon tv, lie seat], during: {lie seat: 1}}]
conversation: &resting
  rooms: {livingroom: 10, bedroom: 0.7, office: 0.3}
  needs: {seat: sofa|armchair|bed|bench|chair}
  ages: [3, 110]
  minutes: 14
  exertion: 0.05
  flexible: true
  begin: [sit seat]
  during: *seated
  every: 200
relax:
  <<: *resting
  minutes: 22
  exertion: 0.014
  pastime: 4
  variety: 0.8
  every: 400
  ways:
    - &in_bed {weight: 0.12, needs: {seat: own_bed}, begin: [lie seat], during: {lie seat: 1}, end: []}
    - &on_a_chair {weight: 0.15, rooms: {diningroom: 1, kitchen: 1, livingroom: 1}, needs: {seat: chair near kitchentable}}
read:
  <<: *resting
  needs: {seat: armchair|sofa|bed|chair}
  ages: [6, 110]
  minutes: 28
  exertion: 0.013
  pastime: 2.5
  variety: 1
  begin: ["40%: stay bookshelf 12s @0.3", sit seat]
  every: 400
  ways: [{<<: *in_bed, weight: 0.2}, *on_a_chair]
listen_to_music:
  <<: *resting
  ages: [8, 110]
  minutes: 22
  exertion: 0.014
  pastime: 0.6
  share: 0.6
  begin: [switchon radio, sit seat]
  every: 400
  end: [switchoff radio]
phone_call:
  <<: *resting
  rooms: {livingroom: 4, kitchen: 1, bedroom: 1, office: 1}
  ages: [11, 110]
  minutes: 6
  spread: 0.8
  exertion: 0.06
  flexible: false
  per_day: 0.7
  variety: 0.9
  interrupts: 0.3
  suits: [sociable]
  during: {sit seat: 3, stay furniture: 1}
  every: 90
  ways: [{<<: *in_bed, weight: 0.2}]
have_guest:
  <<: *resting
  rooms: {livingroom: 1}
  ages: [14, 110]
  minutes: 75
  exertion: 0.08
  per_day: 0.08
  hours: [10:00, 19:30]
  suits: [sociable]
  begin: [open front_door, stay 25s @0.5, close front_door, sit seat]
  every: 400
  end: [open front_door, stay 35s @0.5, close front_door]
exercise:
  rooms: {livingroom: 3, bedroom: 1, spare_bedroom: 2}
  steady: true
  ages: [14, 110]
  minutes: 18
  exertion: 0.25
  per_day: 0.25
  share: 0.5
  hours: [7:00, 19:00]
  suits: [active]
  begin: [walk room]
  every: 60
meditate: &still
  rooms: {spare_bedroom: 4, bedroom: 1, livingroom: 1, office: 1}
  steady: true
  needs: {seat: armchair|bed|sofa|chair}
  ages: [18, 110]
  minutes: 18
  exertion: 0.012
  per_day: 0.3
  share: 0.3
  begin: [sit seat]
  every: 400
breathing_exercise: {<<: *still, rooms: {office: 2, livingroom: 1}, minutes: 12, per_day: 0.1}

# --- At a desk
desk_work: &at_a_desk
  rooms: {office: 8, bedroom: 2, spare_bedroom: 2, livingroom: 0.6, diningroom: 0.4, kitchen: 0.1}
  steady: true
  needs: {desk: desk|kitchentable, seat: chair|bench near desk}
  ages: [18, 110]
  minutes: 35
  exertion: 0.05
  flexible: true
  pastime: 1.5
  variety: 1
  begin: [switchon computer, sit seat]
  during: *seated
  every: 300
  end: [switchoff computer]
  ways:
    - &with_a_laptop {weight: 0.35, rooms: {diningroom: 2, livingroom: 2, kitchen: 1}, needs: {seat: chair|bench near kitchentable}, begin: [sit seat], end: []}
use_computer:
  <<: *at_a_desk
  ages: [8, 110]
  minutes: 28
  exertion: 0.035
  pastime: 2
  share: 0.8
  ways: [*with_a_laptop, {<<: *on_the_sofa, steady: false, begin: [sit seat], end: []}, *in_bed]
study: {<<: *at_a_desk, ages: [7, 110], minutes: 45, pastime: 0.3, share: 0.3, begin: [sit seat], end: []}
pay_bills: {<<: *at_a_desk, minutes: 15, pastime: 0, housework: 1}

# --- Housework
clean:
  rooms: {kitchen: 3, livingroom: 3, bathroom: 2, toilet: 1, bedroom: 2, any: 1}
  ages: [12, 110]
  minutes: 6
  exertion: 0.45
  housework: 3
  suits: [tidy]
  behind_door: false
  during: {stay furniture: 5, walk room: 1}
  every: 35
clean_bathtub:
  rooms: {bathroom: 1}
  needs: {tub: bathtub|stall}
  ages: [16, 110]
  minutes: 8
  exertion: 0.45
  housework: 0.2
  suits: [tidy]
  behind_door: false
  during: {stay tub: 5, use shower 15s: 1, stay sink: 1}
tidy:
  rooms: {bedroom: 4, livingroom: 3, kitchen: 1.5, office: 1.5, storage: 1.5, laundry: 1.5, any: 0.8}
  ages: [6, 110]
  minutes: 9
  spread: 0.7
  exertion: 0.12
  housework: 3
  during:
    stay furniture: 8
    open cabinet|closet, stay 10s, close cabinet|closet: 1
  every: 100
odd_jobs:  # Mending, ironing, sorting papers: a long time in one spot.
  rooms: {office: 3, spare_bedroom: 3, laundry: 2, storage: 2, diningroom: 2, livingroom: 2, bedroom: 1.5, kitchen: 0.6}
  ages: [14, 110]
  minutes: 25
  exertion: 0.06
  flexible: true
  housework: 2
  variety: 0.9
  during: {stay furniture: 1}
  every: 400
laundry:
  rooms: {laundry: 20, bathroom: 1, toilet: 1, any: 1}
  steady: true
  needs: {machine: washingmachine}
  ages: [14, 110]
  minutes: 4
  exertion: 0.4
  per_day: 0.35
  hours: [8:00, 20:00]
  suits: [tidy]
  behind_door: false
  begin: ["open machine, stay 40s, close machine, switchon machine"]
  during: {stay machine: 3, stay furniture: 1}
  end: [switchoff machine]
hang_up_clothes:
  rooms: {bedroom: 3, entrance: 1, hall: 0.5}
  needs: {place: closet|coatrack}
  ages: [10, 110]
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
  ages: [12, 110]
  minutes: 0.8
  exertion: 0.35
  per_day: 0.2
  share: 0.7
  repeats: 2
  during: {stay plant: 1}
move_furniture:
  rooms: {livingroom: 1}
  ages: [16, 80]
  minutes: 4
  exertion: 0.7
  per_day: 0.015
  during: {stay furniture: 1}
  every: 20
potter:
  rooms: {kitchen: 5, livingroom: 3, bedroom: 3.5, entrance: 0.7, office: 0.8, diningroom: 0.8, any: 0.35}
  minutes: 1
  spread: 1
  length_variety: 0.5
  variety: 0.9
  exertion: 0.2
  interrupts: 3
  includes_walk: true
  during:
    stay furniture: 12
    walk room: 2
    open cabinet|closet|kitchencabinet, stay 4s, close cabinet|closet|kitchencabinet: 0.7
  every: 30

# --- Children
lie_in_cot: &in_the_cot
  {needs: {bed: own_bed}, ages: [0, 0], minutes: 70, exertion: 0.05, flexible: true, pastime: 2, variety: 0.1, begin: [lie bed], during: {lie bed: 1}, every: 900}
sleep_in_cot: {<<: *in_the_cot, minutes: 60, exertion: 0.005, pastime: 1}
play:
  rooms: {livingroom: 5, bedroom: 4, any: 0.3}
  ages: [1, 11]
  minutes: 25
  exertion: 0.35
  flexible: true
  pastime: 16
  variety: 0.2
  during: {stay furniture: 3, walk room: 1}
  every: 120
care_for_child:
  rooms: {bedroom: 1, any: 0.1}
  ages: [12, 110]
  minutes: 14
  exertion: 0.2
  begin: [walk room]
  during: {stay bed: 4, stay furniture: 1}
  every: 120

# --- Visits
visiting: {<<: *resting, minutes: 22, exertion: 0.06}
give_care:
  rooms: {any: 1}
  minutes: 14
  exertion: 0.3
  begin: [walk room]
  during: {stay sofa|armchair|bed|chair: 4, stay furniture: 1}
  every: 70
receive_care: {<<: *resting, rooms: {bedroom: 1, livingroom: 1}, exertion: 0.08, during: {sit seat: 1}}

# --- Coming and going
leave_home:
  at_front_door: true
  ages: [0, 110]
  minutes: 0
  exertion: 0.5
  dark: true
  begin: [stay front_door 1s, open front_door, stay 6s, walk outside, stay 2s, close front_door]
  ways:
    - {begin: [stay front_door 1s, open front_door, walk outside, close front_door], weight: 0.6}
    - {begin: [stay front_door 25s, open front_door, stay 12s, walk outside, stay 4s, close front_door], weight: 0.6}
away:
  outside: true
  ages: [0, 110]
  minutes: 80
  flexible: true
  dark: true
  includes_walk: true
  every: 10000000
enter_home:
  at_front_door: true
  ages: [0, 110]
  minutes: 0
  exertion: 0.5
  dark: true
  includes_walk: true
  begin: [open front_door, stay 4s, cross front_door, stay 4s, close front_door]
  ways: [{begin: [open front_door, cross front_door, close front_door], weight: 0.6}]
step_out: &on_the_doorstep
  at_front_door: true
  ages: [12, 110]
  minutes: 1
  spread: 1
  exertion: 0.5
  dark: true
  per_day: 0.8
  variety: 0.9
  hours: [7:00, 20:00]
  begin: [open front_door, stay 8s, walk outside, stay 4s, close front_door]
  every: 600
  end: [open front_door, stay 6s, cross front_door, stay 6s, close front_door]
  # Some leave the door open until they are back.
  ways: [{begin: [open front_door, stay 3s, walk outside], end: [cross front_door, stay 3s, close front_door], weight: 0.4}]
garden:
  <<: *on_the_doorstep
  needs: {door: back_door}
  minutes: 25
  spread: 0.7
  per_day: 0.1
  housework: 1
  hours: [9:00, 19:00]
  begin: [open door, stay 4s, walk outside, stay 2s, close door]
  end: [open door, stay 3s, cross door, stay 4s, close door]
  ways: []
answer_door:
  at_front_door: true
  ages: [12, 110]
  minutes: 0
  exertion: 0.4
  per_day: 0.4
  variety: 0.9
  hours: [8:00, 20:00]
  begin: [stay front_door 2s, open front_door, stay 20s, close front_door]
  ways: [{begin: [open front_door, stay 4s, close front_door]}]
take_air:
  rooms: {balcony: 1}
  needs: {door: balcony_door}
  ages: [8, 110]
  minutes: 6
  spread: 0.9
  exertion: 0.08
  per_day: 1
  variety: 0.8
  hours: [8:00, 21:00]
  begin: [walk room]
  every: 200

# --- Only in rare events and decline
fall:
  rooms: {bedroom: 3, livingroom: 3, bathroom: 3, kitchen: 2, toilet: 1, hall: 1, any: 0.2}
  exertion: 0.001
  begin: [walk room, fall 5s @0.3]
  every: 100000
  end: [standup]
wander: &from_room_to_room
  rooms: {kitchen: 3, livingroom: 3, hall: 3, entrance: 3, any: 1}
  exertion: 0.25
  dark: true
  includes_walk: true
  during:
    stay furniture: 5
    walk room: 5
    open cabinet|closet|kitchencabinet|fridge, stay 4s, close cabinet|closet|kitchencabinet|fridge: 1
  every: 20
pace_about: {<<: *from_room_to_room, minutes: 3, dark: false}

# The planner puts these between other activities, as the route requires.
move_between_rooms: {}
go_upstairs: {}
go_downstairs: {}
# The engine gives this label to someone who queues for a room, or finds no seat free.
wait: {}
