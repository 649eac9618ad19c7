# The coarser classes of Liciotti et al. (2020). A class that is not listed becomes Other.
based_on: cairo
merge:
  Bed_to_toilet: [Bed to toilet]
  Eat: [Breakfast, Lunch, Dinner]
  Leave_Home: [Leave home]
  Sleep: [R1 sleep, R2 sleep]
  Take_medicine: [R2 take medicine]
  Work: [R1 work in office, Laundry]
