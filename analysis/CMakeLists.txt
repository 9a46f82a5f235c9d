add_library(texprobe_analysis STATIC
  advice.cpp
  advice_reasons.cpp
  analyze.cpp
  bandwidth.cpp
  broadcast.cpp
  capacity.cpp
  comparison.cpp
  curve.cpp
  disturbance.cpp
  fetch_rate.cpp
  handles.cpp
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
  stores.cpp
  tabulate.cpp
  timing.cpp
  verdicts.cpp
  warnings.cpp
  window.cpp)
target_include_directories(texprobe_analysis PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>")
target_link_libraries(texprobe_analysis PUBLIC texprobe_vocabulary)
