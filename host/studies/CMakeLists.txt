add_library(texprobe_studies STATIC
  advise_study.cpp
  axes.cpp
  bandwidth_study.cpp
  broadcast_study.cpp
  campaign.cpp
  coordinate_lists.cpp
  handles_study.cpp
  hierarchy_study.cpp
  latency_study.cpp
  line_study.cpp
  occupancy_study.cpp
  rate_study.cpp
  replacement_study.cpp
  reuse_study.cpp
  search.cpp
  sector_study.cpp
  selftest.cpp
  sharing_study.cpp
  size_study.cpp
  spread_study.cpp
  store_study.cpp
  studies.cpp
  warp_reach.cpp
  warp_wide.cpp
  whole_gpu.cpp)
target_include_directories(texprobe_studies PUBLIC .)
target_link_libraries(texprobe_studies PUBLIC texprobe_analysis PRIVATE texprobe_logging)
