# The benchmarks go beside the program, where their scripts look for them.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")

add_executable(model_recovery model_recovery.cpp)
target_link_libraries(model_recovery PRIVATE texprobe_logging texprobe_test_support)

add_executable(curve_recovery curve_recovery.cpp)
target_link_libraries(curve_recovery PRIVATE texprobe_logging texprobe_test_support)

add_executable(counter_walks counter_walks.cpp)
target_link_libraries(counter_walks PRIVATE texprobe_library texprobe_logging)

add_executable(twin_check twin_check.cpp)
target_link_libraries(twin_check PRIVATE texprobe_library)

add_executable(warp_check warp_check.cpp)
target_link_libraries(warp_check PRIVATE texprobe_library)

add_executable(stopwatch stopwatch.cpp)
target_link_libraries(stopwatch PRIVATE texprobe_library texprobe_logging)

if(TEXPROBE_HAS_CUDA)
  add_executable(busy_neighbour busy_neighbour.cu)
  add_executable(empty_process empty_process.cu)
  add_executable(hand_variants hand_variants.cu)
  target_include_directories(hand_variants PRIVATE "${PROJECT_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}/include")
  add_executable(limit_kernels limit_kernels.cu)
  target_include_directories(limit_kernels PRIVATE "${PROJECT_SOURCE_DIR}/include")
  add_executable(plain_examples plain_examples.cu)
  add_executable(plain_kernels plain_kernels.cu)
  add_executable(plain_memory plain_memory.cu)
  target_compile_options(plain_memory PRIVATE --expt-relaxed-constexpr)
endif()
