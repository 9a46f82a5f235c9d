add_library(texprobe_analysis STATIC
  analyze.cpp
  capacity.cpp
  curve.cpp
  disturbance.cpp
  hierarchy.cpp
  latency.cpp
  level.cpp
  line.cpp
  modes.cpp
  occupancy.cpp
  plateaus.cpp
  ramp.cpp
  replacement.cpp
  reuse.cpp
  runs.cpp
  sector.cpp
  shapes.cpp
  sharing.cpp
  sparse_capacity.cpp
  statistics.cpp
  tabulate.cpp
  verdicts.cpp
  warnings.cpp
  window.cpp)
target_include_directories(texprobe_analysis PUBLIC .)
target_link_libraries(texprobe_analysis PUBLIC texprobe_vocabulary)
