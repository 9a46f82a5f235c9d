if(TEXPROBE_HAS_CUDA)
  # 32 registers a thread are what an SM has for its full number of warps.
  add_library(texprobe_kernel_options INTERFACE)
  target_compile_options(texprobe_kernel_options INTERFACE
    "$<$<COMPILE_LANGUAGE:CUDA>:--expt-relaxed-constexpr;--maxrregcount=32;--threads=0>")

  add_library(texprobe_cuda STATIC
    chase.cu
    cuda_device.cpp
    images.cpp
    launch_plan.cpp
    launcher.cpp
    prepare.cu
    properties.cpp
    results.cpp)
  target_link_libraries(texprobe_cuda PRIVATE texprobe_kernel_options CUDA::cudart_static)
else()
  add_library(texprobe_cuda STATIC without_cuda.cpp)
endif()
target_include_directories(texprobe_cuda PUBLIC public)
target_link_libraries(texprobe_cuda PUBLIC texprobe_vocabulary)
