# The coarser classes of Liciotti et al. (2020). A class that is not listed becomes Other.
based_on: milan
merge:
  Bathing: [Master_Bathroom, Guest_Bathroom]
  Bed_to_toilet: [Bed_to_Toilet]
  Cook: [Kitchen_Activity]
  Eat: [Dining_Rm_Activity]
  Leave_Home: [Leave_Home]
  Relax: [Read, Watch_TV]
  Sleep: [Sleep]
  Take_medicine: [Morning_Meds, Eve_Meds]
  Work: [Chores, Desk_Activity]
