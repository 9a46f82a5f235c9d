texprobe_add_library(texprobe_source)
target_link_libraries(texprobe_source PUBLIC texprobe_experiment PRIVATE texprobe_logging Boost::headers Threads::Threads
                      ${CMAKE_DL_LIBS})
# Where NVRTC and headers such as cuda_fp16.h are looked for after the usual places.
target_compile_definitions(texprobe_source PRIVATE TEXPROBE_TOOLKIT_LIBRARIES="${CUDAToolkit_LIBRARY_DIR}"
                           TEXPROBE_TOOLKIT_HEADERS="${CUDAToolkit_LIBRARY_DIR}/../include"
                           TEXPROBE_TOOLKIT_MAJOR="${CUDAToolkit_VERSION_MAJOR}")
texprobe_embed(texprobe_source source_headers "${CMAKE_CURRENT_SOURCE_DIR}/device"
               arguments.hpp built_in.cuh image.cuh kernels.cuh texels.cuh
               "${PROJECT_SOURCE_DIR}/probes/experiment/pattern_threads.hpp")
