if(TEXPROBE_HAS_CUDA)
  # A unity build must test the same machine code as any other.
  file(GLOB_RECURSE kernels *.cu)
  set_source_files_properties(${kernels} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

  add_library(texprobe_nvcc_options INTERFACE)
  target_compile_options(texprobe_nvcc_options INTERFACE
    "$<$<COMPILE_LANGUAGE:CUDA>:--expt-relaxed-constexpr;--threads=0>")
  target_link_libraries(texprobe_nvcc_options INTERFACE texprobe_gpus CUDA::cudart_static)

  # 32 registers a thread are what an SM has for its full number of warps.
  add_library(texprobe_kernel_options INTERFACE)
  target_compile_options(texprobe_kernel_options INTERFACE
    "$<$<COMPILE_LANGUAGE:CUDA>:--maxrregcount=32>")
  target_link_libraries(texprobe_kernel_options INTERFACE texprobe_nvcc_options)

  # These are compiled as a user's kernels would be, with the registers that they ask for.
  add_library(texprobe_workloads OBJECT
    workloads/bench.cpp
    workloads/broadcast.cu
    workloads/content.cu
    workloads/difference.cu
    workloads/handles.cu
    workloads/link.cpp
    workloads/opengl.cpp
    workloads/rate.cu
    workloads/staging.cu
    workloads/store.cu
    workloads/stream.cu
    workloads/variant.cpp
    workloads/watchdog.cu
    workloads/workloads.cpp)
  target_include_directories(texprobe_workloads PRIVATE .)
  target_link_libraries(texprobe_workloads PRIVATE texprobe_nvcc_options texprobe_source)

  add_library(texprobe_cuda STATIC
    calibration.cpp
    chase.cu
    clock.cpp
    cuda_device.cpp
    driver.cpp
    images.cpp
    launch.cpp
    launch_plan.cpp
    launcher.cpp
    list.cu
    prepare.cu
    properties.cpp
    refusals.cpp
    results.cpp
    table.cu
    $<TARGET_OBJECTS:texprobe_workloads>)
  target_include_directories(texprobe_cuda PRIVATE .)
  target_link_libraries(texprobe_cuda PRIVATE texprobe_kernel_options)
else()
  add_library(texprobe_cuda STATIC without_cuda.cpp)
endif()
target_include_directories(texprobe_cuda PUBLIC public)
target_link_libraries(texprobe_cuda PUBLIC texprobe_vocabulary)
