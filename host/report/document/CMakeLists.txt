add_library(texprobe_document STATIC
  answers.cpp
  cache_figures.cpp
  comparison_document.cpp
  contents.cpp
  mustache.cpp
  phrases.cpp
  recommendations.cpp
  render.cpp
  throughput_figures.cpp
  warp_figures.cpp)
target_include_directories(texprobe_document PUBLIC .)
target_link_libraries(texprobe_document
  PUBLIC texprobe_report nlohmann_json::nlohmann_json
  PRIVATE texprobe_analysis texprobe_logging Boost::headers)

file(GLOB_RECURSE assets CONFIGURE_DEPENDS assets/*)
texprobe_embed(texprobe_document report_assets "${CMAKE_CURRENT_SOURCE_DIR}/assets"
               ${assets} ${TEXPROBE_CHART_FILES})
