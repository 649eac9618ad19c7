# The hours that an occupation suggests, from leaving home to being back. An occupation takes the
# first entry that has one of its words. The first word also names invented residents' jobs, unless
# the entry is `rare`. With several `shifts`, each is worked for a week in turn.

- {works: "no", words: [retired, retiree, pensioner]}
- {works: "no", words: [unemployed, homemaker, housewife, househusband, stay at home, infant, baby, toddler, jobless, disabled, on leave, none]}
- {rare: true, shifts: [["21:30", "6:30"]], words: [night, graveyard]}
- {rare: true, shifts: [["5:30", "14:30"], ["13:30", "22:30"], ["21:30", "6:30"]],
   words: [shift worker, shift, shifts, rotating, police, policeman, policewoman, firefighter, paramedic, security, guard, miner]}
- {works: home, shifts: [["9:12", "17:12"]], words: [programmer, developer, remote, from home, freelance, freelancer]}
- {works: home, shifts: [["9:00", "15:30"]], words: [translator, writer, author, editor]}
- {works: home, shifts: [["10:00", "17:30"]], words: [designer, artist, illustrator]}
- {rare: true, shifts: [["7:54", "15:24"]], words: [pupil, schoolchild, schoolboy, schoolgirl, child]}
- {rare: true, shifts: [["9:30", "15:00"]], words: [student]}
- {shifts: [["8:42", "13:30"]], words: [part-time clerk, part time, volunteer, tutor]}
- {shifts: [["3:30", "12:00"]], words: [baker, milkman, fisherman]}
- {shifts: [["5:30", "14:30"]], words: [factory worker, factory, warehouse, cleaner, janitor, postman, postwoman, postal, barista, machinist]}
- {shifts: [["5:45", "18:00"]], words: [farmer, trucker, surgeon]}
- {shifts: [["6:36", "15:36"]], words: [nurse, midwife, carer, caregiver, care]}
- {shifts: [["7:00", "16:18"]], words: [builder, carpenter, plumber, electrician, mechanic, painter, roofer, welder, gardener, construction, labourer, laborer, technician, driver, courier, soldier]}
- {shifts: [["7:30", "16:12"]], words: [teacher, lecturer, professor, instructor, nanny]}
- {shifts: [["7:30", "18:30"]], words: [doctor, physician, dentist, vet, veterinarian, pharmacist, lawyer, solicitor, attorney, executive, director]}
- {shifts: [["10:00", "17:00"]], words: [shop assistant, shop, shopkeeper, retail, cashier, sales, salesman, saleswoman, salesperson, hairdresser, barber, florist, butcher]}
- {shifts: [["13:00", "21:18"]], words: [cook, chef]}
- {shifts: [["16:30", "0:30"]], words: [bartender, barman, barmaid, waiter, waitress, evening, musician, actor, actress]}
- {shifts: [["8:12", "17:30"]],
   words: [office worker, office, clerk, secretary, receptionist, accountant, manager, engineer, analyst, consultant, architect, scientist, researcher, librarian, banker, administrator, civil servant, social worker, journalist, therapist, physiotherapist, psychologist, agent, officer]}
