# The coarser classes of Liciotti et al. (2020). A class that is not listed becomes Other.
based_on: kyoto7
merge:
  Bed_to_toilet: [R1_Bed_to_Toilet, R2_Bed_to_Toilet]
  Cook: [Meal_Preparation]
  Personal_hygiene: [R1_Personal_Hygiene, R2_Personal_Hygiene]
  Relax: [Watch_TV]
  Sleep: [R1_Sleep, R2_Sleep]
  Work: [Clean, R1_Work, R2_Work]
