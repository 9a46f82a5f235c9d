cmake_minimum_required(VERSION 3.22)
project(texprobe VERSION 0.4.0 LANGUAGES CXX
        DESCRIPTION "Shows what a GPU's texture cache really does")

if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 11)
  message(FATAL_ERROR "texprobe needs g++ 11 or newer, and this is ${CMAKE_CXX_COMPILER_VERSION}; name another in CXX")
endif()

set(TEXPROBE_CUDA AUTO CACHE STRING "Build the CUDA device: ON, OFF, or AUTO if nvcc is found")
option(TEXPROBE_LOCAL_GPUS "Build device code only for the GPUs in this machine, if any" OFF)
option(TEXPROBE_PORTABLE "Link everything but glibc statically" OFF)
option(TEXPROBE_WERROR "Treat warnings as errors" OFF)
option(TEXPROBE_TESTS "Build the tests and benchmarks" ON)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# Most of a file's time goes into the headers that it shares with its neighbours.
option(CMAKE_UNITY_BUILD "Compile each target's C++ files as one unit" ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)

if(EMSCRIPTEN)
  include(cmake/emscripten.cmake)
else()
  include(cmake/charts.cmake)
  include(cmake/cuda.cmake)
  include(cmake/dependencies.cmake)
endif()
include(cmake/embed.cmake)
include(cmake/library.cmake)

add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wpedantic>"
  # WebAssembly's size_t has 32 bits, so there every count of bytes would warn.
  "$<$<AND:$<COMPILE_LANGUAGE:CXX>,$<NOT:$<BOOL:${EMSCRIPTEN}>>>:-Wshadow;-Wconversion>"
  # Error messages name source files, and should not name the folder that they were built in.
  "$<$<COMPILE_LANGUAGE:CXX>:-ffile-prefix-map=${PROJECT_SOURCE_DIR}/=>")
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  # g++ 12 reports overlaps that do not exist when a literal is added to a string (its bug 105329).
  add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Wno-restrict>")
endif()
if(TEXPROBE_WERROR)
  add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Werror>"
                      "$<$<COMPILE_LANGUAGE:CUDA>:--Werror=all-warnings>")
endif()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS analysis/* host/* include/* probes/*)
add_custom_command(OUTPUT rooms_checked DEPENDS ${sources} cmake/check_rooms.cmake VERBATIM
  COMMAND "${CMAKE_COMMAND}" -D "ROOT=${PROJECT_SOURCE_DIR}" -P "${PROJECT_SOURCE_DIR}/cmake/check_rooms.cmake"
  COMMAND "${CMAKE_COMMAND}" -E touch rooms_checked
  COMMENT "Checking that no file includes from a room above its own")
add_custom_target(texprobe_rooms DEPENDS rooms_checked)

# What every source file sees. Headers are named from the root, and the public ones as texprobe/NAME.
add_library(texprobe_headers INTERFACE)
add_dependencies(texprobe_headers texprobe_rooms)
target_include_directories(texprobe_headers INTERFACE . include "${PROJECT_BINARY_DIR}/generated")
target_compile_definitions(texprobe_headers INTERFACE TEXPROBE_VERSION="${PROJECT_VERSION}"
                           $<$<BOOL:${TEXPROBE_HAS_CUDA}>:TEXPROBE_HAS_CUDA>)
target_link_libraries(texprobe_headers INTERFACE ${TEXPROBE_FMT} Boost::headers nlohmann_json::nlohmann_json)

add_subdirectory(analysis)
add_subdirectory(probes)
add_subdirectory(host)
if(EMSCRIPTEN)
  return()
endif()

include(cmake/install.cmake)

if(TEXPROBE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
