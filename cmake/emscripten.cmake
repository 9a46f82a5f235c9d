# What differs when Emscripten builds the labs' page. It takes the place of charts.cmake, cuda.cmake
# and dependencies.cmake: the page draws no report, and uses only the headers of its libraries.

set(TEXPROBE_CLASSROOM_TOOLS "${PROJECT_SOURCE_DIR}/.deps/classroom" CACHE PATH
    "The prefix with Boost, cxxopts, fast_float, fmt, nlohmann_json, RapidJSON, spdlog and node_modules/marked")

foreach(library Boost::headers cxxopts::cxxopts nlohmann_json::nlohmann_json Threads::Threads)
  add_library(${library} INTERFACE IMPORTED GLOBAL)
endforeach()
add_library(texprobe_logging INTERFACE)
add_compile_definitions(FMT_HEADER_ONLY SPDLOG_FMT_EXTERNAL)
# The prefix also has a host's iconv.h, so it is searched last.
add_compile_options(-fwasm-exceptions "SHELL:-idirafter ${TEXPROBE_CLASSROOM_TOOLS}/include"
                    "SHELL:-include ${PROJECT_SOURCE_DIR}/host/teaching/page/from_chars.hpp")
# Only the compiler optimizes. Above -O1 the link calls a wasm-opt newer than conda-forge's.
set(CMAKE_CXX_FLAGS_RELEASE -DNDEBUG)
add_link_options(-fwasm-exceptions -O1 -Wl,--strip-all -Wno-version-check)
