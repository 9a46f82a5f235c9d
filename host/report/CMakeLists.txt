add_library(texprobe_report STATIC
  advice_text.cpp
  classic_text.cpp
  comparison_text.cpp
  estimates_text.cpp
  figure_text.cpp
  raw_text.cpp
  sheets.cpp
  summary_text.cpp
  text.cpp)
target_include_directories(texprobe_report PUBLIC .)
target_link_libraries(texprobe_report
  PUBLIC texprobe_vocabulary
  PRIVATE texprobe_analysis texprobe_logging Boost::headers)

add_subdirectory(document)
