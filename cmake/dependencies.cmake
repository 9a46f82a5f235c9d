# Finds the libraries. The target texprobe_logging stands for spdlog and fmt, and TEXPROBE_FMT for
# fmt as an installed library links it.

if(TEXPROBE_PORTABLE)
  set(utf8proc_archive libutf8proc.a)
  add_link_options(-static-libstdc++ -static-libgcc)
endif()
find_package(Boost 1.74 CONFIG REQUIRED)
find_package(cxxopts 3.1 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json 3.10 REQUIRED)
find_package(spdlog REQUIRED)
find_package(Threads REQUIRED)
# The packages of RapidJSON differ in what they give CMake.
find_path(TEXPROBE_RAPIDJSON rapidjson/reader.h REQUIRED)
include_directories(SYSTEM "${TEXPROBE_RAPIDJSON}")
# Debian's utf8proc has no CMake package, and the portable build's compiler does not know its folder.
find_library(TEXPROBE_UTF8PROC NAMES ${utf8proc_archive} utf8proc REQUIRED
             PATH_SUFFIXES "${CMAKE_SYSTEM_PROCESSOR}-linux-gnu")

add_library(texprobe_logging INTERFACE)
if(TEXPROBE_PORTABLE)
  # A distribution's header-only spdlog still links the shared fmt.
  set_property(TARGET spdlog::spdlog_header_only PROPERTY INTERFACE_LINK_LIBRARIES Threads::Threads)
  target_link_libraries(texprobe_logging INTERFACE spdlog::spdlog_header_only fmt::fmt-header-only)
  set(TEXPROBE_FMT "$<BUILD_INTERFACE:fmt::fmt-header-only>")
else()
  target_link_libraries(texprobe_logging INTERFACE spdlog::spdlog fmt::fmt)
  set(TEXPROBE_FMT fmt::fmt)
endif()
