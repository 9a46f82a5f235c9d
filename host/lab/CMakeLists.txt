texprobe_add_library(texprobe_lab)
target_link_libraries(texprobe_lab
  PUBLIC texprobe_formats texprobe_model
  PRIVATE texprobe_experiment texprobe_logging Boost::headers nlohmann_json::nlohmann_json)

if(EMSCRIPTEN)
  # The labs' page reads no roster and grades nobody.
  get_target_property(sources texprobe_lab SOURCES)
  list(FILTER sources EXCLUDE REGEX
       "/(assignment|directory|exercise|grade[a-z_]*|roster[a-z_]*|secret|stamps|unicode_forms|uploaders)\\.cpp$")
  set_property(TARGET texprobe_lab PROPERTY SOURCES ${sources})
else()
  target_link_libraries(texprobe_lab PRIVATE "${TEXPROBE_UTF8PROC}")
endif()

# The instructor's notes stay out of the program, which students have.
file(GLOB handouts CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/labs/*.md")
texprobe_embed(texprobe_lab lab_files "${PROJECT_SOURCE_DIR}/labs" ${handouts} questions.json)
