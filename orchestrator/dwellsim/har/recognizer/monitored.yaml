# Changes to the built-in activities, for most of the households that the recogniser learns from.
# Diaries round times up and join what is brief. Homes with sensors show shorter meals and shorter
# stays at the basin, and people who differ more from each other. The figures are wide guesses that
# take in the three tuning homes of docs/validation.md.

shower: {minutes: 7.5, spread: 0.45, length_variety: 0.6, per_day: 0.2, variety: 1}
groom: {minutes: 2, spread: 0.8, length_variety: 0.6, per_day: 0.7}
brush_teeth: {minutes: 2.2}
shave: {per_day: 0.25}
toilet: {spread: 1, length_variety: 0.6}
clean: {rooms: {kitchen: 3, livingroom: 3, bathroom: 0.7, toilet: 0.3, bedroom: 2, any: 0.5}}
clean_bathtub: {housework: 0.05}

cook_breakfast: {minutes: 8}
cook_lunch: {minutes: 14}
cook_dinner: {minutes: 22}
eat_breakfast:
  minutes: 14
  ways: &away_from_the_table
    - {weight: 0.15, rooms: {livingroom: 1}, needs: {seat: sofa|armchair}}
    - {weight: 0.05, rooms: {any: 1}, needs: {seat: chair near desk}}
eat_lunch: {minutes: 19, ways: *away_from_the_table}
eat_dinner: {minutes: 21, ways: *away_from_the_table}

# The dining table is not only for meals.
study:
  pastime: 2
  ways: &at_the_table
    - rooms: {diningroom: 2, livingroom: 2, kitchen: 1}
      needs: {seat: chair|bench near kitchentable}
      begin: [sit seat]
      end: []
desk_work: {ways: *at_the_table}
conversation: {pastime: 0.5, ways: *at_the_table}
play_game: {pastime: 0.8}
