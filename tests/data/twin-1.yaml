# A twin of a real home. Its plan is inferred; correct whatever you know better.
rooms:
  entrance: {at: [7.9, 3.4], size: [2.0, 2.6], type: entrance, furniture: [coatrack]}
  bathroom: {at: [9.9, 3.0], size: [2.4, 3.0], type: bathroom, furniture: [shower, toilet, washbasin, washingmachine]}
  living room: {at: [2.2, 0.0], size: [5.7, 4.8], type: livingroom, furniture: [sofa, tv, bookshelf, armchair, armchair, kitchentable]}
  kitchen: {at: [4.6, 4.8], size: [3.3, 3.7], type: kitchen, furniture: [sink, stove, fridge, kitchencounter, kitchencabinet, kitchencabinet]}
  bedroom: {at: [0.0, 4.8], size: [4.5, 4.1], type: bedroom, furniture: [bed, closet]}

doors:
  - {between: [entrance, outside]}
  - {between: [entrance, bathroom]}
  - {between: [entrance, living room], width: 1.0, open_plan: true}
  - {between: [living room, kitchen], width: 1.0, open_plan: true}
  - {between: [living room, bedroom]}

sensors:
  - {kind: motion, name: M001, room: entrance, at: [8.9, 4.7], range: 0.3, holds: [1.1, 1.1, 1.1, 1.1, 1.1, 1.1, 1.23, 1.35, 1.63, 1.76, 1.86, 1.94, 2.05, 2.15, 2.18, 2.22, 2.26, 2.32, 2.38, 2.42, 2.45, 2.5, 2.55, 2.6, 2.64, 2.71, 2.77, 2.87, 2.94, 3.96, 10.04], recoveries: [0.55, 0.6, 0.73, 0.94, 2.14, 3.07, 3.77, 5.52, 6.29], walking_sensitivity: 5.556, sees: {room: 0.063, seated: 0.04, into bathroom: 0.011}}
  - {kind: motion, name: M002, room: living room, at: [6.8, 2.78], range: 0.95, holds: [1.1, 1.1, 1.1, 1.1, 1.1, 1.1, 1.1, 1.1, 1.1, 1.1, 1.1, 1.1, 1.24, 1.33, 1.4, 1.47, 1.55, 1.73, 1.83, 1.93, 2.03, 2.19, 2.47, 2.74, 3.03, 3.32, 3.72, 4.25, 4.78, 6.04, 10.37], recoveries: [0.55, 0.79, 1.06, 1.36, 1.8, 2.48, 3.55, 5.68, 10.0], walking_sensitivity: 0.056, sees: {room: 0.018, sofa: 0.165, seated: 0.0}, patchiness: 1.0}
  - {kind: motion, name: M003, room: living room, at: [6.13, 1.33], range: 0.95, holds: [1.1, 1.1, 1.1, 1.1, 1.1, 1.1, 1.1, 1.1, 1.15, 1.26, 1.32, 1.38, 1.45, 1.5, 1.57, 1.62, 1.74, 1.91, 1.99, 2.08, 2.15, 2.21, 2.36, 2.58, 2.7, 2.96, 3.3, 3.77, 4.38, 5.55, 10.93], recoveries: [0.55, 0.67, 0.97, 1.25, 1.59, 2.3, 3.41, 6.1, 9.76], walking_sensitivity: 0.067, sees: {room: 0.009, sofa: 0.005, armchair 1: 0.021, armchair 2: 0.334, seated: 0.0}, patchiness: 1.0}
  - {kind: motion, name: M004, room: living room, at: [6.9, 2.02], range: 0.95, holds: [1.1, 1.1, 1.1, 1.1, 1.1, 1.1, 1.1, 1.1, 1.1, 1.11, 1.17, 1.23, 1.34, 1.43, 1.51, 1.61, 1.73, 1.8, 1.83, 1.89, 1.96, 2.05, 2.21, 2.39, 2.58, 2.83, 3.24, 3.9, 4.63, 5.94, 9.34], recoveries: [0.55, 0.88, 1.18, 1.6, 2.08, 2.95, 3.57, 5.27, 8.39], walking_sensitivity: 0.137, sees: {room: 0.008, sofa: 0.005, armchair 1: 0.678, seated: 0.0}, patchiness: 1.0}
  - {kind: motion, name: M005, room: living room, at: [6.15, 3.02], range: 0.95, holds: [1.1, 1.1, 1.1, 1.1, 1.1, 1.1, 1.1, 1.1, 1.1, 1.1, 1.1, 1.1, 1.14, 1.26, 1.32, 1.35, 1.39, 1.43, 1.52, 1.68, 1.77, 1.84, 2.06, 2.19, 2.5, 2.65, 2.89, 3.22, 3.56, 5.17, 7.3], recoveries: [0.55, 0.66, 1.09, 1.27, 1.97, 3.11, 3.52, 5.17, 6.62], walking_sensitivity: 0.062, sees: {room: 0.002, armchair 2: 0.007, seated: 0.0}, patchiness: 1.0}
  - {kind: motion, name: M006, room: living room, at: [5.88, 3.66], range: 0.95, holds: [1.1, 1.1, 1.1, 1.1, 1.1, 1.1, 1.1, 1.2, 1.28, 1.34, 1.4, 1.48, 1.55, 1.64, 1.74, 1.9, 2.13, 2.42, 2.67, 2.92, 3.22, 3.48, 3.77, 4.0, 4.26, 4.48, 4.77, 5.23, 5.78, 6.67, 10.36], recoveries: [0.55, 0.55, 0.86, 1.22, 1.62, 2.68, 4.2, 6.03, 8.77], walking_sensitivity: 0.722, sees: {room: 0.201, sofa: 0.156, armchair 1: 0.52, armchair 2: 0.239, seated: 0.0, into entrance: 0.034, into kitchen: 0.111, into bedroom: 0.039}, patchiness: 1.0}
  - {kind: motion, name: M007, room: kitchen, at: [6.51, 7.32], range: 0.95, holds: [1.1, 1.1, 1.1, 1.1, 1.1, 1.1, 1.1, 1.1, 1.13, 1.22, 1.26, 1.3, 1.34, 1.4, 1.46, 1.52, 1.59, 1.64, 1.68, 1.73, 1.78, 1.82, 1.88, 1.99, 2.15, 2.34, 2.74, 3.28, 4.46, 5.86, 10.19], recoveries: [0.55, 0.57, 0.91, 1.25, 1.91, 3.1, 3.9, 5.33, 6.67], walking_sensitivity: 0.333, sees: {room: 0.097, stove: 0.191, kitchencounter: 0.191, sink: 0.14, fridge: 0.191, seated: 0.0}, patchiness: 1.0}
  - {kind: motion, name: M008, room: kitchen, at: [6.38, 7.04], range: 0.95, holds: [1.1, 1.1, 1.1, 1.1, 1.1, 1.17, 1.23, 1.27, 1.31, 1.37, 1.48, 1.61, 1.71, 1.79, 1.87, 1.95, 2.02, 2.13, 2.23, 2.31, 2.38, 2.46, 2.56, 2.69, 2.89, 3.11, 3.42, 3.89, 4.96, 6.34, 10.55], recoveries: [0.55, 0.64, 1.1, 1.74, 2.64, 3.71, 5.01, 6.28, 8.15], walking_sensitivity: 0.129, sees: {room: 0.28, stove: 0.266, kitchencounter: 0.266, sink: 0.407, fridge: 0.266, seated: 0.0, into living room: 0.038}, patchiness: 1.0}
  - {kind: motion, name: M009, room: bathroom, at: [11.37, 4.22], range: 0.95, holds: [1.1, 1.1, 1.1, 1.1, 1.1, 1.1, 1.15, 1.22, 1.24, 1.27, 1.3, 1.33, 1.36, 1.43, 1.47, 1.5, 1.54, 1.57, 1.61, 1.69, 1.77, 1.83, 1.89, 1.99, 2.12, 2.36, 2.58, 3.02, 3.58, 4.46, 9.62], recoveries: [0.55, 0.89, 1.42, 2.36, 3.08, 3.9, 4.98, 6.11, 10.0], walking_sensitivity: 0.01, sees: {room: 0.08, toilet: 0.202, sink: 0.077, stall: 0.13, seated: 0.0}, patchiness: 1.0}
  - {kind: motion, name: M010, room: bathroom, at: [10.82, 4.64], range: 0.95, holds: [1.1, 1.1, 1.1, 1.1, 1.1, 1.1, 1.1, 1.2, 1.23, 1.25, 1.3, 1.34, 1.39, 1.48, 1.56, 1.62, 1.71, 1.78, 1.84, 1.9, 1.97, 2.08, 2.21, 2.32, 2.47, 2.67, 2.99, 3.7, 4.41, 5.6, 11.03], recoveries: [0.55, 0.55, 0.77, 1.28, 2.1, 3.23, 4.57, 6.5, 9.72], walking_sensitivity: 0.01, sees: {room: 0.201, toilet: 0.144, sink: 0.269, stall: 0.244, seated: 0.0, into entrance: 0.063}, patchiness: 1.0}
  - {kind: motion, name: M011, room: bedroom, at: [1.63, 6.41], range: 0.95, holds: [1.1, 1.1, 1.1, 1.1, 1.1, 1.1, 1.1, 1.1, 1.1, 1.1, 1.1, 1.1, 1.1, 1.1, 1.1, 1.11, 1.33, 1.48, 1.61, 1.76, 2.02, 2.17, 2.42, 2.69, 2.87, 3.38, 3.68, 4.53, 5.32, 6.87, 11.44], recoveries: [0.55, 0.89, 1.07, 1.33, 1.64, 1.99, 2.69, 4.44, 10.0], walking_sensitivity: 0.153, sees: {room: 0.041, bed: 0.075, closet: 0.033, seated: 0.0}, patchiness: 1.0}
  - {kind: motion, name: M012, room: bedroom, at: [3.01, 5.65], range: 0.95, holds: [1.1, 1.1, 1.1, 1.1, 1.1, 1.13, 1.21, 1.23, 1.26, 1.29, 1.36, 1.4, 1.43, 1.47, 1.52, 1.55, 1.6, 1.65, 1.72, 1.77, 1.86, 1.95, 2.02, 2.15, 2.28, 2.38, 2.58, 2.74, 3.47, 3.99, 6.19], recoveries: [0.55, 0.55, 0.66, 0.85, 1.02, 1.56, 2.35, 4.04, 5.03], walking_sensitivity: 0.407, sees: {room: 0.012, closet: 0.133, seated: 0.0}, patchiness: 1.0}
  - {kind: motion, name: M013, room: bedroom, at: [2.73, 5.68], range: 0.95, holds: [1.1, 1.1, 1.1, 1.1, 1.1, 1.1, 1.13, 1.23, 1.34, 1.42, 1.52, 1.65, 1.74, 1.84, 1.94, 2.02, 2.11, 2.22, 2.32, 2.45, 2.57, 2.73, 2.94, 3.25, 3.45, 3.67, 4.05, 4.43, 5.14, 6.04, 8.6], recoveries: [0.55, 0.55, 0.77, 1.13, 1.58, 2.46, 3.73, 5.61, 8.36], walking_sensitivity: 3.0, sees: {room: 0.213, bed: 0.057, closet: 0.226, seated: 0.0, into living room: 0.025}, patchiness: 1.0}
  - {kind: door, name: D001, room: entrance, object: front door, sensitivity: 1.0}
  - {kind: door, name: D002, room: entrance, object: front door, sensitivity: 0.012}
  - {kind: door, name: D003, room: living room, object: door, number: 3, sensitivity: 0.034}
  - {kind: door, name: D004, room: living room, object: door, number: 3, sensitivity: 0.979}
  - {kind: door, name: D005, room: kitchen, object: kitchencabinet, number: 2, sensitivity: 1.0}
  - {kind: door, name: D006, room: kitchen, object: microwave, number: 1, sensitivity: 0.021}
  - {kind: door, name: D007, room: kitchen, object: fridge, number: 1, sensitivity: 1.0}
  - {kind: door, name: D008, room: kitchen, object: kitchencabinet, number: 3, sensitivity: 0.739}
  - {kind: door, name: D009, room: kitchen, object: kitchencabinet, number: 1, sensitivity: 1.0}
  - {kind: door, name: D010, room: kitchen, object: kitchencabinet, number: 4, sensitivity: 0.316}
  - {kind: door, name: D011, room: bathroom, object: door, number: 1, sensitivity: 0.447}
  - {kind: door, name: D012, room: bedroom, object: nightstand, number: 2, sensitivity: 1.0}
  - {kind: door, name: D013, room: bedroom, object: closet, number: 1, sensitivity: 0.018}
  - {kind: door, name: D014, room: bedroom, object: closet, number: 1, sensitivity: 0.583}
  - {kind: door, name: D015, room: bedroom, object: nightstand, number: 1, sensitivity: 1.0}

residents:
  - {age: 50, health: good, works: 'no', wakes: '08:29', bedtime: '21:13', lunch: '11:58', dinner: '18:46', weekend_lie_in: 20.0, irregularity: 55.108, outings: 1.295, outing_minutes: 154.518, night_trips: 0.39, takes_medicine: true, pace: 1.0, liveliness: 1.485, restlessness: 2.2, fidgeting: 2.356, patience: 0.5, shuts_doors: true, typical: true, bedroom: bedroom, haunts: {bathroom: 0.74, living room: 1.107, kitchen: 1.173, bedroom: 0.983, entrance: 4.07}, seats: {living room: 1.0, kitchen: 1.0, bedroom: 1.0}, lingers: {bathroom: 2.213, living room: 2.5, kitchen: 0.948, bedroom: 1.855}, places: {eat_breakfast: living room, eat_lunch: living room, eat_dinner: living room}}
