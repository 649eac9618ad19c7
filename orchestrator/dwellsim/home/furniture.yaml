# What objects are, how they are grouped, and which groups each kind of room gets.
# Names and properties are VirtualHome's where it has them.

# size is [width, height, depth]. lift is the height at which it hangs on a wall.
kinds:
  armchair: {size: [0.8, 0.85, 0.8], is: [SITTABLE, SURFACES]}
  bathroomcabinet: {size: [0.6, 0.6, 0.15], lift: 1.3, is: [CAN_OPEN, CONTAINERS, SURFACES]}
  bathroomcounter: {size: [0.75, 0.85, 0.45], is: [SURFACES]}
  bathtub: {size: [1.65, 0.55, 0.72], is: [SITTABLE, LIEABLE]}
  bed: {size: [1.6, 0.55, 2.0], is: [SITTABLE, LIEABLE, SURFACES]}
  bench: {size: [1.2, 0.45, 0.4], is: [SITTABLE, SURFACES]}
  bookshelf: {size: [0.9, 1.9, 0.3], is: [SURFACES, CONTAINERS]}
  cabinet: {size: [0.9, 0.85, 0.4], is: [CAN_OPEN, CONTAINERS, SURFACES]}
  chair: {size: [0.44, 0.9, 0.44], is: [SITTABLE, SURFACES]}
  closet: {size: [1.2, 2.1, 0.58], is: [CAN_OPEN, CONTAINERS]}
  coatrack: {size: [0.7, 0.3, 0.14], lift: 1.5, is: [SURFACES]}
  coffeetable: {size: [1.0, 0.42, 0.5], is: [SURFACES]}
  desk: {size: [1.3, 0.75, 0.62], is: [SURFACES]}
  dishwasher: {size: [0.6, 0.9, 0.6], is: [CAN_OPEN, HAS_SWITCH, CONTAINERS]}
  fridge: {size: [0.65, 1.8, 0.62], is: [CAN_OPEN, CONTAINERS]}
  garbagecan: {size: [0.3, 0.6, 0.3], is: [CAN_OPEN, CONTAINERS]}
  kitchencabinet: {size: [0.8, 0.7, 0.35], lift: 1.45, is: [CAN_OPEN, CONTAINERS, SURFACES]}
  kitchencounter: {size: [0.9, 0.9, 0.6], is: [SURFACES]}
  kitchentable: {size: [1.3, 0.75, 0.8], is: [SURFACES]}
  lightswitch: {size: [0.08, 0.08, 0.08], lift: 1.1, is: [HAS_SWITCH]}
  nightstand: {size: [0.42, 0.5, 0.4], is: [CAN_OPEN, CONTAINERS, SURFACES]}
  plant: {size: [0.35, 1.0, 0.35]}
  sofa: {size: [2.0, 0.85, 0.88], is: [SITTABLE, LIEABLE, SURFACES]}
  stall: {size: [0.9, 2.1, 0.9], is: [CAN_OPEN]}
  stove: {size: [0.6, 0.9, 0.6], is: [CAN_OPEN, HAS_SWITCH, CONTAINERS, SURFACES]}
  toilet: {size: [0.42, 0.45, 0.66], is: [SITTABLE, HAS_SWITCH]}  # The switch is the flush.
  tvstand: {size: [1.2, 0.5, 0.38], is: [SURFACES]}
  washingmachine: {size: [0.6, 0.85, 0.6], is: [CAN_OPEN, HAS_SWITCH, CONTAINERS]}

  coffeemaker: {size: [0.2, 0.3, 0.2], is: [HAS_SWITCH, HAS_PLUG, CONTAINERS]}
  computer: {size: [0.5, 0.4, 0.2], is: [HAS_SWITCH, HAS_PLUG]}
  faucet: {size: [0.06, 0.2, 0.15], is: [HAS_SWITCH]}
  kettle: {size: [0.18, 0.22, 0.18], is: [HAS_SWITCH, HAS_PLUG]}
  microwave: {size: [0.45, 0.28, 0.35], is: [CAN_OPEN, HAS_SWITCH, HAS_PLUG, CONTAINERS]}
  radio: {size: [0.25, 0.15, 0.12], is: [HAS_SWITCH, HAS_PLUG]}
  shower: {size: [0.15, 0.15, 0.15], is: [HAS_SWITCH]}
  sink: {size: [0.5, 0.05, 0.38], is: [RECIPIENT, CONTAINERS]}
  tablelamp: {size: [0.2, 0.4, 0.2], is: [HAS_SWITCH, HAS_PLUG]}
  toaster: {size: [0.25, 0.2, 0.16], is: [HAS_SWITCH, HAS_PLUG, CONTAINERS]}
  tv: {size: [1.0, 0.6, 0.1], is: [HAS_SWITCH, HAS_PLUG]}

  apple: &food {size: [0.1, 0.1, 0.1], is: [GRABBABLE, EATABLE, CUTTABLE]}
  barsoap: &item {size: [0.1, 0.1, 0.1], is: [GRABBABLE]}
  breadslice: *food
  cereal: {size: [0.1, 0.1, 0.1], is: [GRABBABLE, EATABLE, POURABLE]}
  clothespants: &clothes {size: [0.1, 0.1, 0.1], is: [GRABBABLE, CLOTHES]}
  clothesshirt: *clothes
  cutleryfork: *item
  cutleryknife: *item
  keyboard: *item
  painkillers: *item
  pillow: *item
  salmon: *food
  toothbrush: *item
  toothpaste: *item
  towel: *item
  washingsponge: *item
  book: {size: [0.15, 0.03, 0.2], is: [GRABBABLE, CAN_OPEN, READABLE]}
  cellphone: &gadget {size: [0.07, 0.02, 0.15], is: [GRABBABLE, HAS_SWITCH]}
  remotecontrol: *gadget
  milk: &drink {size: [0.08, 0.2, 0.08], is: [GRABBABLE, DRINKABLE]}
  juice: *drink
  mug: &vessel {size: [0.1, 0.1, 0.1], is: [GRABBABLE, RECIPIENT]}
  dishbowl: *vessel
  waterglass: *vessel
  plate: &dish {size: [0.24, 0.03, 0.24], is: [GRABBABLE, RECIPIENT, SURFACES]}
  fryingpan: *dish

# Other words for kinds and groups.
also:
  basin: washbasin
  bath: bathtub
  bin: garbagecan
  bookcase: bookshelf
  coffemaker: coffeemaker  # As VirtualHome's programs spell it.
  cooker: stove
  couch: sofa
  counter: kitchencounter
  cupboard: cabinet
  diningtable: kitchentable
  dresser: cabinet
  filingcabinet: cabinet
  freezer: fridge
  hob: stove
  light: lightswitch
  novel: book
  oven: stove
  phone: cellphone
  recliner: armchair
  refrigerator: fridge
  shelf: bookshelf
  soap: barsoap
  sponge: washingsponge
  table: kitchentable
  television: tv
  trashcan: garbagecan
  wardrobe: closet
  washer: washingmachine
  wc: toilet

# A group stands with its back to a wall unless it is `free`. A piece is at [along the wall from
# the group's middle, out from the wall]; by default it is centred and touches the wall.
# `clear` metres in front stay empty. `near` and `facing` name a kind that is already placed.
# `looks_across` prefers a place with nothing ahead. `smaller` is tried where the group does not fit.
groups:
  bed:
    clear: 0.6
    width: 2.8
    smaller: cornerbed
    pieces:
      - {kind: bed, has: [pillow, pillow]}
      - {kind: nightstand, at: [-1.05, 0.2], has: [tablelamp, book]}
      - {kind: nightstand, at: [1.05, 0.2]}
  cornerbed:
    clear: 0.45
    corner: true
    smaller: singlebed
    pieces:
      - {kind: bed, size: [1.4, 0.55, 2.0], at: [-0.3, 1.0], has: [pillow, pillow]}
      - {kind: nightstand, at: [0.7, 0.2], has: [tablelamp, book]}
  singlebed:
    corner: true
    pieces: [{kind: bed, size: [0.9, 0.55, 2.0], at: [0, 0.45], turn: 90, has: [pillow]}]
  closet: {corner: true, smaller: cabinet, pieces: [{kind: closet, holds: [clothesshirt, clothespants]}]}
  desk:
    clear: 0.45
    pieces:
      - {kind: desk, has: [computer, keyboard]}
      - {kind: chair, at: [0, 0.86], turn: 180}
  sofa:
    clear: 0.5
    looks_across: true
    smaller: loveseat
    pieces:
      - {kind: sofa}
      - {kind: coffeetable, at: [0, 1.7], has: [remotecontrol, cellphone, book]}
  loveseat: {pieces: [{kind: sofa, size: [1.5, 0.85, 0.85], has: [cellphone]}]}
  tv: {facing: sofa, clear: 0.5, pieces: [{kind: tvstand, has: [tv]}]}
  armchair: {near: coffeetable, pieces: [{kind: armchair}]}
  bookshelf: {pieces: [{kind: bookshelf, has: [book, radio]}]}
  plant: {corner: true, clear: 0.45, pieces: [{kind: plant}]}
  kitchentable:
    free: true
    clear: 0.55
    smaller: walltable
    pieces:
      - {kind: kitchentable, at: [0, 0.85]}
      - {kind: chair, at: [-0.33, 0.22]}
      - {kind: chair, at: [0.33, 0.22]}
      - {kind: chair, at: [-0.33, 1.48], turn: 180}
      - {kind: chair, at: [0.33, 1.48], turn: 180}
  walltable:
    clear: 0.55
    pieces:
      - {kind: kitchentable, size: [0.75, 0.75, 0.7]}
      - {kind: chair, at: [-0.6, 0.35], turn: 90}
      - {kind: chair, at: [0.6, 0.35], turn: 270}
  sink:
    corner: true
    clear: 0.8
    smaller: smallsink
    pieces:
      - {kind: kitchencounter, at: [-0.45, 0.3], has: [sink, faucet, washingsponge]}
      - {kind: kitchencounter, at: [0.45, 0.3], has: [kettle, coffeemaker, cutleryknife]}
      - {kind: kitchencabinet, at: [0.45, 0.18], holds: [mug, waterglass, plate, dishbowl, cutleryfork]}
  smallsink:
    pieces:
      - {kind: kitchencounter, has: [sink, faucet, kettle]}
      - {kind: kitchencabinet, holds: [mug, waterglass, plate]}
  stove: {near: sink, clear: 0.7, pieces: [{kind: stove, has: [fryingpan]}]}
  fridge: {near: sink, clear: 0.7, pieces: [{kind: fridge, holds: [milk, juice, salmon, apple]}]}
  kitchencounter:
    near: stove
    clear: 0.7
    pieces:
      - {kind: kitchencounter, has: [microwave, toaster]}
      - {kind: kitchencabinet, holds: [cereal, breadslice, painkillers]}
  worktop: {near: fridge, clear: 0.9, pieces: [{kind: kitchencounter}]}
  cupboards:
    near: fridge
    clear: 0.7
    pieces: [{kind: kitchencounter}, {kind: kitchencabinet, holds: [plate, dishbowl, fryingpan, cereal]}]
  dishwasher: {near: sink, clear: 0.7, pieces: [{kind: dishwasher}]}
  garbagecan: {near: sink, clear: 0.45, pieces: [{kind: garbagecan}]}
  toilet: {width: 0.7, clear: 0.5, corner: true, pieces: [{kind: toilet}]}
  washbasin:
    clear: 0.5
    corner: true
    smaller: handbasin
    pieces:
      - {kind: bathroomcounter, has: [sink, faucet, toothbrush, toothpaste, barsoap, towel]}
      - {kind: bathroomcabinet, holds: [painkillers]}
  handbasin: {clear: 0.5, pieces: [{kind: bathroomcounter, size: [0.5, 0.85, 0.3], has: [sink, faucet]}]}
  bathtub: {corner: true, clear: 0.5, smaller: shower, pieces: [{kind: bathtub, has: [shower]}]}
  shower: {corner: true, clear: 0.45, pieces: [{kind: stall, has: [shower]}]}
  washingmachine: {corner: true, pieces: [{kind: washingmachine}]}

# `words` are what people call such a room. "a|b" picks one, and a number is a chance.
rooms:
  hall:
    words: [hall, hallway, corridor, landing, passage, walkway, aisle, gallery, flur, couloir, pasillo, gang]
    gets: [coatrack 0.7]
  entrance:
    words: [entrance, entry, entryway, foyer, vestibule, porch, mudroom, lobby, frontdoor, outsidedoor, door, exit]
    gets: [coatrack, cabinet 0.6]
  stairs:
    words: [stairs, stair, staircase, stairway, stairwell, steps]
    gets: []
  livingroom:
    words: [livingroom, living, lounge, sittingroom, familyroom, den, tvroom, tv, parlour, parlor, salon, sunroom, conservatory, sofa, couch, loungechair, chair, greatroom, frontroom, snug, wohnzimmer, séjour, sala, woonkamer]
    gets: [sofa, tv, armchair, bookshelf, armchair 0.3, cabinet 0.5, plant]
  diningroom:
    words: [diningroom, dining, dinette, diner, breakfastroom, nook, esszimmer, comedor]
    gets: [kitchentable, cabinet, plant 0.5]
  kitchen:
    words: [kitchen, kitchenette, galley, cooking, scullery, küche, kueche, cuisine, cocina, cucina, keuken]
    gets: [sink, stove, fridge, kitchencounter, dishwasher 0.5, garbagecan, worktop 0.7]
  bedroom:
    words: [bedroom, bed, master, guestroom, guest, spareroom, nursery, kids, sleeping, schlafzimmer, chambre, dormitorio, slaapkamer]
    gets: [bed, closet, desk 0.45, cabinet 0.4, armchair 0.2]
  studio:
    words: [studio, bedsit]
    gets: [bed, sofa, tv, closet, walltable, desk 0.6, bookshelf, plant]
  bathroom:
    words: [bathroom, bath, ensuite, shower, showerroom, washroom, restroom, wetroom, bad, badezimmer, salledebain, baño, bagno, badkamer]
    gets: [bathtub|shower, toilet, washbasin]
  toilet:
    words: [toilet, wc, lavatory, loo, powderroom, cloakroom, halfbath, watercloset]
    gets: [toilet, handbasin]
  office:
    words: [office, study, workarea, workspace, workroom, work, library, desk, computer, büro, bureau, arbeitszimmer]
    gets: [desk, bookshelf, armchair 0.6, cabinet 0.5, tv 0.35, plant 0.5]
  laundry:
    words: [laundry, laundryroom, utility, utilityroom]
    gets: [washingmachine, cabinet]
  storage:
    words: [storage, store, storeroom, dressingroom, closet, wardrobe, pantry, larder, cupboard, garage, basement, cellar, attic, shed, workshop]
    gets: [cabinet, cabinet 0.5]
  other:
    words: [other, balcony, terrace, patio, deck, garden, yard]
    gets: [cabinet 0.5, chair 0.5, plant 0.5]
