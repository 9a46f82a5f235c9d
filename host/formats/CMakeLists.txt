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

# A compiler cache cannot see that the assembler reads the recording, so its hash goes into the
# command.
set(builtin "${PROJECT_SOURCE_DIR}/data/h100.json")
file(SHA1 "${builtin}" builtin_hash)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${builtin}")
set_property(SOURCE load.cpp PROPERTY COMPILE_DEFINITIONS
  "TEXPROBE_BUILTIN_H100=\"${builtin}\"" "TEXPROBE_BUILTIN_HASH=\"${builtin_hash}\"")
