# What residents do only in rare events. A user's file of activities can replace these.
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
