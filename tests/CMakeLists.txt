find_package(GTest CONFIG REQUIRED)
include(GoogleTest)

add_library(texprobe_test_support STATIC support/model_runs.cpp support/model_trials.cpp)
target_include_directories(texprobe_test_support PUBLIC support)
target_link_libraries(texprobe_test_support PUBLIC texprobe_model texprobe_studies)

add_executable(host_tests
  analysis/comparison_test.cpp
  analysis/curve_test.cpp
  analysis/doubt_test.cpp
  analysis/h100_test.cpp
  analysis/ramp_test.cpp
  analysis/statistics_test.cpp
  analysis/timing_test.cpp
  host/cli/program_test.cpp
  host/formats/formats_test.cpp
  host/formats/trace_test.cpp
  host/lab/class_test.cpp
  host/lab/sheets_test.cpp
  host/report/document_test.cpp
  host/studies/patterns_test.cpp
  host/studies/studies_test.cpp
  include/route_test.cpp
  include/vocabulary_test.cpp
  probes/model/model_test.cpp
  probes/replay/replay_test.cpp)
target_compile_definitions(host_tests PRIVATE
  TEXPROBE_FIXTURES="${CMAKE_CURRENT_SOURCE_DIR}/fixtures")
target_link_libraries(host_tests PRIVATE
  texprobe_cli texprobe_cuda texprobe_document texprobe_formats texprobe_lab texprobe_replay
  texprobe_test_support GTest::gmock_main nlohmann_json::nlohmann_json)
gtest_discover_tests(host_tests DISCOVERY_TIMEOUT 60 PROPERTIES ENVIRONMENT TEXPROBE_DEVICE=)

add_executable(gpu_tests probes/cuda/gpu_test.cpp)
target_link_libraries(gpu_tests PRIVATE texprobe_cuda texprobe_test_support GTest::gtest_main)
gtest_discover_tests(gpu_tests DISCOVERY_TIMEOUT 60 PROPERTIES LABELS gpu RESOURCE_LOCK gpu)

add_executable(machine_code_tests probes/cuda/machine_code_test.cpp)
target_link_libraries(machine_code_tests PRIVATE Boost::headers GTest::gmock_main)
if(TEXPROBE_HAS_CUDA)
  find_program(TEXPROBE_CUOBJDUMP cuobjdump HINTS "${CUDAToolkit_BIN_DIR}")
  add_dependencies(machine_code_tests texprobe_cuda)
  target_compile_definitions(machine_code_tests PRIVATE
    TEXPROBE_CUOBJDUMP="${TEXPROBE_CUOBJDUMP}" TEXPROBE_KERNELS="$<TARGET_FILE:texprobe_cuda>")
else()
  target_compile_definitions(machine_code_tests PRIVATE
    TEXPROBE_CUOBJDUMP="NOTFOUND" TEXPROBE_KERNELS="")
endif()
gtest_discover_tests(machine_code_tests DISCOVERY_TIMEOUT 60)

find_program(TEXPROBE_NODE node)
if(TEXPROBE_NODE AND TEXPROBE_CHART_FILES)
  add_test(NAME report.works_in_a_browser COMMAND
    "${TEXPROBE_NODE}" "${CMAKE_CURRENT_SOURCE_DIR}/host/report/browser_test.js" $<TARGET_FILE:texprobe>)
else()
  add_test(NAME report.works_in_a_browser COMMAND sh -c "exit 77")
endif()
set_tests_properties(report.works_in_a_browser PROPERTIES
  SKIP_RETURN_CODE 77 ENVIRONMENT "NODE_PATH=${PROJECT_SOURCE_DIR}/.deps/browser/node_modules")

add_test(NAME labs.every_command_runs_and_the_instructors_answers_hold
         COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/labs/run_labs.sh" $<TARGET_FILE_DIR:texprobe>)
set_tests_properties(labs.every_command_runs_and_the_instructors_answers_hold PROPERTIES
  ENVIRONMENT TEXPROBE_DEVICE=replay:builtin:labs)

# Optimizing the tests' own code would double the time to build them, and gain nothing.
foreach(tests host_tests gpu_tests)
  target_compile_options(${tests} PRIVATE -O0)
endforeach()

add_subdirectory(bench)
