texprobe_add_folders(texprobe_formats HOT formats)
texprobe_embed(texprobe_formats recordings "${PROJECT_SOURCE_DIR}/data" h100.json h200.json labs.json raymarch.json)
texprobe_add_folders(texprobe_devices HOT devices library)

# The installed library has all that measures and analyzes.
set(library_parts texprobe_analysis texprobe_estimates texprobe_formats texprobe_devices texprobe_advise
                  texprobe_probes texprobe_cuda)
set_target_properties(${library_parts} PROPERTIES POSITION_INDEPENDENT_CODE ON)
texprobe_add_archive(texprobe_library ${library_parts})
# Of several copies of a template the linker keeps the first, which must be the optimized one.
get_property(hot_objects GLOBAL PROPERTY TEXPROBE_HOT_OBJECTS)
target_link_options(texprobe_library INTERFACE "$<BUILD_INTERFACE:${hot_objects}>")
target_link_libraries(texprobe_library PRIVATE ${TEXPROBE_FMT} Threads::Threads ${CMAKE_DL_LIBS})
if(TEXPROBE_HAS_CUDA)
  target_link_libraries(texprobe_library PRIVATE "$<BUILD_INTERFACE:CUDA::cudart_static>")
endif()

# What the program and the labs' page add to the library.
texprobe_add_folders(texprobe_front_objects options report teaching/labs)
file(GLOB assets CONFIGURE_DEPENDS report/document/assets/*)
texprobe_embed(texprobe_front_objects report_assets "${CMAKE_CURRENT_SOURCE_DIR}/report/document/assets"
               ${assets} ${TEXPROBE_PROBE_CHARTS} ${TEXPROBE_CHART_FILES})
target_link_libraries(texprobe_front_objects PRIVATE cxxopts::cxxopts texprobe_logging)
# Its regular expressions are slow to compile, and would overflow the stack on a long argument.
target_compile_definitions(texprobe_front_objects PRIVATE CXXOPTS_NO_REGEX)
# The instructor's notes stay out of the program, which students have.
file(GLOB handouts CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/labs/*.md")
texprobe_embed(texprobe_front_objects lab_files "${PROJECT_SOURCE_DIR}/labs" ${handouts} questions.json)

texprobe_add_archive(texprobe_front texprobe_front_objects)
target_link_libraries(texprobe_front PUBLIC texprobe_library texprobe_logging)
add_subdirectory(teaching/page)
if(EMSCRIPTEN)
  return()
endif()

texprobe_add_folders(texprobe_commands cli teaching/classes)
target_link_libraries(texprobe_commands PRIVATE texprobe_logging)
texprobe_add_archive(texprobe_cli texprobe_commands)
target_link_libraries(texprobe_cli PUBLIC texprobe_front PRIVATE "${TEXPROBE_UTF8PROC}")

add_executable(texprobe cli/main.cpp)
target_link_libraries(texprobe PRIVATE texprobe_cli)
set_target_properties(texprobe PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")

set(man_page_script "${PROJECT_SOURCE_DIR}/packaging/man_page.sh")
set_property(TARGET texprobe APPEND PROPERTY LINK_DEPENDS "${man_page_script}")
add_custom_command(TARGET texprobe POST_BUILD BYPRODUCTS "${PROJECT_BINARY_DIR}/texprobe.1" VERBATIM
  COMMAND bash "${man_page_script}" $<TARGET_FILE:texprobe> "${PROJECT_BINARY_DIR}/texprobe.1")
