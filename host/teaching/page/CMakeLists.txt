texprobe_add_folders(texprobe_page .)
target_link_libraries(texprobe_page PUBLIC texprobe_front)

if(NOT EMSCRIPTEN)
  # This only gives the linter its compile command.
  add_library(page_entry OBJECT EXCLUDE_FROM_ALL main.cpp)
  target_link_libraries(page_entry PRIVATE texprobe_page texprobe_logging)
  return()
endif()

add_executable(engine main.cpp)
target_link_libraries(engine PRIVATE texprobe_page texprobe_logging)
target_link_options(engine PRIVATE --no-entry -sMODULARIZE -sEXPORT_NAME=startEngine -sENVIRONMENT=worker
  -sEXPORTED_FUNCTIONS=_texprobe_answer -sEXPORTED_RUNTIME_METHODS=ccall -sALLOW_MEMORY_GROWTH -sSTACK_SIZE=4MB)

file(GLOB page_files CONFIGURE_DEPENDS web/* "${PROJECT_SOURCE_DIR}/labs/*.md")
set(page "${PROJECT_BINARY_DIR}/texprobe-labs.html")
add_custom_command(OUTPUT "${page}" DEPENDS engine bundle.js ${page_files} VERBATIM
  COMMAND node "${CMAKE_CURRENT_SOURCE_DIR}/bundle.js" $<TARGET_FILE:engine> "${TEXPROBE_CLASSROOM_TOOLS}"
          "${PROJECT_VERSION}" "${page}")
add_custom_target(classroom ALL DEPENDS "${page}")
