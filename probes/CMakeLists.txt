# Every probe, in the order of the findings, the help and the report. Each has a folder of its name.
set(probes
    size
    carveout
    latency
    hierarchy
    l2
    tlb
    sector
    line
    sets
    replacement
    trace
    warp
    spread
    occupancy
    classic
    reuse
    sharing
    bandwidth
    rate
    broadcast
    store
    handles
    staging
    link
    advise
    constant
    shared
    curve
)

set(declarations "")
set(entries "")
foreach(name IN LISTS probes)
  string(APPEND declarations "namespace ${name} {\nStudy study();\nEstimator estimator();\nView view();\n}\n")
  string(APPEND entries "  probes.push_back({\"${name}\", ${name}::study(), ${name}::estimator(), ${name}::view()});\n")
endforeach()
configure_file(listed_probes.hpp.in "${PROJECT_BINARY_DIR}/generated/listed_probes.hpp" @ONLY)

function(files_of result pattern)
  list(TRANSFORM ARGN APPEND "/${pattern}" OUTPUT_VARIABLE patterns)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${patterns})
  set(${result} ${files} PARENT_SCOPE)
endfunction()

files_of(charts *.vl.json ${probes})
set(TEXPROBE_PROBE_CHARTS ${charts} PARENT_SCOPE)

# Only what goes through many fetches or texels is optimized for speed. Planning, describing and the
# other estimates take no time to run.
files_of(hot *.cpp core/estimate core/experiment line replacement sets size spread trace warp)
list(FILTER hot EXCLUDE REGEX "/(study|view)[^/]*$")
foreach(name accuracy coordinate_lists image_data locality thread_layout warp_reach)
  list(APPEND hot "${CMAKE_CURRENT_SOURCE_DIR}/advise/${name}.cpp")
endforeach()
files_of(of_advise *.cpp advise)
files_of(others *.cpp core characterize ${probes})
list(REMOVE_ITEM others ${hot} ${of_advise})
list(REMOVE_ITEM of_advise ${hot})
texprobe_add_objects(texprobe_estimates HOT ${hot})
texprobe_add_objects(texprobe_advise ${of_advise})
texprobe_add_objects(texprobe_probes ${others})
# Where NVRTC and headers such as cuda_fp16.h are looked for after the usual places.
target_compile_definitions(texprobe_advise PRIVATE TEXPROBE_TOOLKIT_LIBRARIES="${CUDAToolkit_LIBRARY_DIR}"
                           TEXPROBE_TOOLKIT_HEADERS="${CUDAToolkit_LIBRARY_DIR}/../include"
                           TEXPROBE_TOOLKIT_MAJOR="${CUDAToolkit_VERSION_MAJOR}")
file(GLOB device_headers CONFIGURE_DEPENDS advise/device/*)
texprobe_embed(texprobe_advise device_headers "${CMAKE_CURRENT_SOURCE_DIR}/advise/device" ${device_headers})

if(NOT TEXPROBE_HAS_CUDA)
  texprobe_add_objects(texprobe_cuda cuda/without_cuda.cpp)
  return()
endif()
files_of(kernels *.cu cuda ${probes})
files_of(runtime *.cpp cuda)
list(FILTER runtime EXCLUDE REGEX "/without_cuda\\.cpp$")
add_library(texprobe_cuda OBJECT ${kernels} ${runtime})
target_link_libraries(texprobe_cuda PRIVATE texprobe_headers CUDA::cudart_static)
target_compile_options(texprobe_cuda PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:--expt-relaxed-constexpr;--threads=0>")
# A unity build must test the same machine code as any other.
set_source_files_properties(${kernels} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
# 32 registers a thread are what an SM has for its full number of warps. The kernels that are no
# chases are compiled as a user's would be, with the registers that they ask for.
set_source_files_properties(cuda/chase.cu cuda/list.cu cuda/prepare.cu cuda/table.cu
                            PROPERTIES COMPILE_OPTIONS --maxrregcount=32)
