# What `cmake --install` and CPack ship: the program, the library, and the files that go with them.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

install(TARGETS texprobe)
# Libraries that scripts/setup.sh took from conda-forge stay where they are.
if(EXISTS "${PROJECT_SOURCE_DIR}/.deps/host/lib")
  set_property(TARGET texprobe APPEND PROPERTY INSTALL_RPATH "${PROJECT_SOURCE_DIR}/.deps/host/lib")
endif()

set_target_properties(texprobe_library PROPERTIES EXPORT_NAME texprobe OUTPUT_NAME texprobe)
target_compile_features(texprobe_library INTERFACE "$<INSTALL_INTERFACE:cxx_std_20>")
install(TARGETS texprobe_library EXPORT texprobe-targets INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
file(GLOB public_headers CONFIGURE_DEPENDS include/texprobe/*.hpp include/texprobe/*.cuh)
install(FILES ${public_headers} DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}/texprobe")
file(GLOB capture_headers CONFIGURE_DEPENDS include/texprobe/detail/capture_*.cuh)
install(FILES include/texprobe/detail/names.hpp include/texprobe/detail/path.hpp ${capture_headers}
        DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}/texprobe/detail")
# CUDA's runtime comes along, so that a program which links the library needs no toolkit.
if(TEXPROBE_HAS_CUDA)
  install(FILES "${CUDA_cudart_static_LIBRARY}" DESTINATION "${CMAKE_INSTALL_LIBDIR}/texprobe")
endif()

set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/texprobe")
install(EXPORT texprobe-targets NAMESPACE texprobe:: DESTINATION "${package_dir}")
configure_file(packaging/texprobe-config.cmake.in texprobe-config.cmake @ONLY)
write_basic_package_version_file(texprobe-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES "${PROJECT_BINARY_DIR}/texprobe-config.cmake"
              "${PROJECT_BINARY_DIR}/texprobe-config-version.cmake" DESTINATION "${package_dir}")

# The instructor's notes stay out, since students use the same machines.
install(DIRECTORY data docs examples labs schemas DESTINATION "${CMAKE_INSTALL_DATADIR}/texprobe"
        PATTERN instructor EXCLUDE)
install(FILES CHANGELOG.md README.md DESTINATION "${CMAKE_INSTALL_DATADIR}/texprobe")
install(DIRECTORY tests/install/consumer/ DESTINATION "${CMAKE_INSTALL_DATADIR}/texprobe/example")
set(licenses ${TEXPROBE_CHART_FILES})
list(FILTER licenses INCLUDE REGEX "license$")
install(FILES LICENSE ${licenses} TYPE DOC)
if(TEXPROBE_PORTABLE)
  install(FILES /usr/share/doc/libutf8proc-dev/copyright RENAME utf8proc.license TYPE DOC OPTIONAL)
  install(FILES /usr/share/doc/rapidjson-dev/copyright RENAME rapidjson.license TYPE DOC OPTIONAL)
endif()
install(FILES packaging/completion.bash RENAME texprobe
        DESTINATION "${CMAKE_INSTALL_DATADIR}/bash-completion/completions")

install(FILES "${PROJECT_BINARY_DIR}/texprobe.1" DESTINATION "${CMAKE_INSTALL_MANDIR}/man1")

set(CPACK_GENERATOR TGZ DEB)
set(CPACK_PACKAGE_CONTACT "The texprobe project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "${PROJECT_DESCRIPTION}")
set(CPACK_PACKAGE_DESCRIPTION
    "It times single fetches on an NVIDIA GPU, and estimates the size, sector, line
and latencies of the cache, and the throughput of each path to memory.")
set(CPACK_PACKAGE_FILE_NAME "texprobe-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR}")
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
# `advise` loads NVRTC, by NVIDIA's name for its package or by Debian's.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "cuda-nvrtc-13-0 | libnvrtc13 | libnvrtc12")
# dpkg-shlibdeps would name this machine's glibc, whatever the program was linked with.
if(CMAKE_CXX_COMPILER MATCHES "/\\.deps/portable/")
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "libc6 (>= 2.28)")
else()
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
endif()
include(CPack)
