add_library(texprobe_formats STATIC
  curve_reader.cpp
  files.cpp
  findings_writer.cpp
  load.cpp
  npy.cpp
  points_writer.cpp
  recording_reader.cpp
  recording_writer.cpp
  text_table.cpp
  trace_reader.cpp)
target_include_directories(texprobe_formats PUBLIC .)
target_link_libraries(texprobe_formats
  PUBLIC texprobe_vocabulary
  PRIVATE texprobe_analysis texprobe_logging Boost::headers nlohmann_json::nlohmann_json)

texprobe_embed(texprobe_formats recordings "${PROJECT_SOURCE_DIR}/data" h100.json labs.json)
