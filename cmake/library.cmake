# texprobe_add_objects(TARGET [HOT] SOURCE...): object files that see the project's headers.
#
# A release optimizes only HOT code for speed. The rest takes no time to run, and builds faster so.
function(texprobe_add_objects target)
  cmake_parse_arguments(PARSE_ARGV 1 is HOT "" "")
  add_library(${target} OBJECT ${is_UNPARSED_ARGUMENTS})
  target_link_libraries(${target} PUBLIC texprobe_headers)
  if(is_HOT)
    set_property(GLOBAL APPEND PROPERTY TEXPROBE_HOT_OBJECTS "$<TARGET_OBJECTS:${target}>")
    target_compile_options(${target} PRIVATE "$<$<CONFIG:Release>:-O2>")
  else()
    target_compile_options(${target} PRIVATE "$<$<CONFIG:Release>:$<IF:$<BOOL:${EMSCRIPTEN}>,-Os,-Og>>")
  endif()
endfunction()

# texprobe_add_folders(TARGET [HOT] FOLDER...): the same for every .cpp file in and below those
# folders, apart from main.cpp.
function(texprobe_add_folders target)
  cmake_parse_arguments(PARSE_ARGV 1 is HOT "" "")
  list(TRANSFORM is_UNPARSED_ARGUMENTS APPEND "/*.cpp" OUTPUT_VARIABLE patterns)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  if(is_HOT)
    list(PREPEND sources HOT)
  endif()
  texprobe_add_objects(${target} ${sources})
endfunction()

# texprobe_add_archive(TARGET OBJECTS...): a static library of those targets' object files.
function(texprobe_add_archive target)
  list(TRANSFORM ARGN REPLACE ".+" "$<TARGET_OBJECTS:\\0>" OUTPUT_VARIABLE objects)
  add_library(${target} STATIC ${objects})
  target_link_libraries(${target} PUBLIC "$<BUILD_INTERFACE:texprobe_headers>")
endfunction()
