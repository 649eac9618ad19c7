# What a class name means, for label files that only list names. A name takes the first cue that
# is found in its words. Where classes compete for an activity, the earlier cue wins; a class gets
# those under `spare` only if no other class wants them.

- {cue: bed.*toilet|toilet.*night|night.*toilet, means: [bed_to_toilet]}
- {cue: wander, means: [night_wandering]}
- {cue: sleep.* out of bed|doz, means: [sleep_out_of_bed]}
- {cue: '\bnap', means: [nap], spare: [sleep_out_of_bed]}
- {cue: (go|going|get).* (bed|sleep)|retir|bedtime, means: [go_to_sleep], spare: [sleep, sleepless, nap, wake_up]}
- {cue: wak(e|ing)|get(ting)? up, means: [wake_up]}
- {cue: sleep|\bbed\b, means: [sleep], spare: [sleepless, nap, go_to_sleep, wake_up]}

- {cue: step.* out, means: [step_out]}
- {cue: enter(?!t)|arriv|return|com(e|ing) home, means: [enter_home]}
- {cue: leav|go(ing)? out|outdoor|outside|outing|away|absent|not (at )?home|out of ho, means: [leave_home]}
- {cue: (go|going|climb\w*) up|^upstairs$, means: [go_upstairs]}
- {cue: (go|going) down|^downstairs$, means: [go_downstairs]}

- {cue: (wash|clean).*(tub|bath\b), means: [clean_bathtub]}
- {cue: laundry|washing ?machine|wash.* clothes|\bdryer|\biron, means: [laundry]}
- {cue: breakfast dish, means: [wash_breakfast_dishes]}
- {cue: lunch dish, means: [wash_lunch_dishes]}
- {cue: dinner dish, means: [wash_dinner_dishes]}
- {cue: (unload|empt).* dish, means: [wash_breakfast_dishes]}
- {cue: dish|wash(ing)? up, means: [wash_*_dishes]}
- {cue: clean|chore|housekeep|housework|tidy|vacuum|sweep|\bdust, means: [clean], spare: [tidy, clean_bathtub, move_furniture, laundry, water_plants]}
- {cue: \bplant, means: [water_plants]}

- {cue: teeth|tooth, means: [brush_teeth]}
- {cue: shav, means: [shave]}
- {cue: hands|hand ?wash, means: [wash_hands]}
- {cue: shower, means: [shower], spare: [bathe]}
- {cue: \bbath(e|ing)?\b, means: [bathe], spare: [shower]}
- {cue: toilet|\bwc\b|lavatory|restroom, means: [toilet], spare: [bed_to_toilet]}
- {cue: groom|hygien|sink|basin|wash|personal care, means: [groom], spare: [brush_teeth, shave, wash_hands, shower, bathe]}
- {cue: dress|clothes, means: [dress], spare: [hang_up_clothes]}

- {cue: morning (med|pill), means: [morning_medicine]}
- {cue: (eve\w*|night) (med(?!it)|pill), means: [evening_medicine]}
- {cue: \bmed(s|ic)|pill|tablet, means: [morning_medicine, evening_medicine, fill_pill_box]}

- {cue: (prep|cook|mak).* (breakfast|brunch)|breakfast prep, means: [cook_breakfast], spare: [serve_breakfast]}
- {cue: (prep|cook|mak).* lunch|lunch prep, means: [cook_lunch], spare: [serve_lunch]}
- {cue: (prep|cook|mak).* (dinner|supper)|dinner prep, means: [cook_dinner], spare: [serve_dinner, prepare_food]}
- {cue: (eat|hav).* (breakfast|brunch), means: [eat_breakfast]}
- {cue: (eat|hav).* lunch, means: [eat_lunch]}
- {cue: (eat|hav).* (dinner|supper), means: [eat_dinner]}
- {cue: breakfast|brunch, means: [cook_breakfast, eat_breakfast], spare: [serve_breakfast]}
- {cue: lunch, means: [cook_lunch, eat_lunch], spare: [serve_lunch]}
- {cue: dinner|supper, means: [cook_dinner, eat_dinner], spare: [serve_dinner, prepare_food, set_table]}
- {cue: snack, means: [snack], spare: [make_drink]}
- {cue: drink|coffee|\btea\b|beverage, means: [make_drink], spare: [snack]}
- {cue: grocer|shopping, means: [pack_picnic]}
- {cue: (set|lay).* table, means: [set_table]}
- {cue: cook|meal prep|prep.* (meal|food), means: [cook_*], spare: [serve_*, prepare_food, snack, make_drink, set_table]}
- {cue: prepar, means: [prepare_food], spare: [cook_*]}
- {cue: \beat|\bdin(e|ing)\b(?! r)|meal, means: [eat_*]}

- {cue: \btv\b|televis|movie, means: [watch_tv]}
- {cue: \bread(?!y)|\bbook, means: [read]}
- {cue: music|radio|piano, means: [listen_to_music]}
- {cue: phone|\bcall, means: [phone_call]}
- {cue: guest(?! (bath|bed|room))|visit|entertain, means: [have_guest]}
- {cue: convers|talk|\bchat, means: [conversation]}
- {cue: game|\bplay, means: [play_game]}
- {cue: meditat|yoga|pray, means: [meditate], spare: [breathing_exercise]}
- {cue: resperate|breath, means: [breathing_exercise]}
- {cue: exercis|work ?out|sport|fitness, means: [exercise]}
- {cue: \bstud(y|ying)\b|homework, means: [study], spare: [desk_work]}
- {cue: comput|internet|laptop|\bpc\b|e ?mail, means: [use_computer], spare: [desk_work, study, pay_bills]}
- {cue: \bbills?\b, means: [pay_bills]}
- {cue: work|desk|office, means: [desk_work], spare: [use_computer, study, pay_bills]}
- {cue: relax|\brest|leisure|spare time|free time|\bsit, means: [relax], spare: [watch_tv, read, listen_to_music, sleep_out_of_bed]}

# Classes that name only a room.
- {cue: bathroom, means: [toilet, shower, bathe, groom, brush_teeth, shave, wash_hands]}
- {cue: kitchen, means: [cook_*, prepare_food, snack, make_drink, wash_*_dishes], spare: [serve_*]}
- {cue: dining, means: [eat_*]}
- {cue: bedroom, means: [dress, hang_up_clothes]}
- {cue: living|lounge, means: [relax, watch_tv, read, listen_to_music]}
