find_package(GTest CONFIG REQUIRED)
include(GoogleTest)
set(fixtures "${CMAKE_CURRENT_SOURCE_DIR}/fixtures")

add_library(texprobe_test_support STATIC support/model_runs.cpp support/model_trials.cpp)
target_include_directories(texprobe_test_support PUBLIC support)
target_link_libraries(texprobe_test_support PUBLIC texprobe_library)

file(GLOB_RECURSE host_test_sources CONFIGURE_DEPENDS
     analysis/*.cpp host/*.cpp include/*.cpp probes/experiment/*.cpp probes/gpus/*.cpp probes/model/*.cpp
     probes/replay/*.cpp probes/twin/*.cpp)
add_executable(host_tests ${host_test_sources} fuzz/damage_test.cpp)
target_compile_definitions(host_tests PRIVATE TEXPROBE_FIXTURES="${fixtures}"
                           TEXPROBE_ROOT="${PROJECT_SOURCE_DIR}")
target_link_libraries(host_tests PRIVATE texprobe_page texprobe_cli texprobe_fuzz_targets texprobe_test_support Boost::headers GTest::gmock_main nlohmann_json::nlohmann_json)
gtest_discover_tests(host_tests DISCOVERY_TIMEOUT 60 PROPERTIES ENVIRONMENT TEXPROBE_DEVICE=)

add_executable(gpu_tests probes/cuda/gpu_test.cpp)
target_link_libraries(gpu_tests PRIVATE texprobe_test_support GTest::gtest_main)
gtest_discover_tests(gpu_tests DISCOVERY_TIMEOUT 60 PROPERTIES LABELS gpu RESOURCE_LOCK gpu)

if(TEXPROBE_HAS_CUDA)
  add_executable(refusal_tests probes/cuda/refusals_test.cpp probes/cuda/unusual_gpus_test.cpp)
  target_link_libraries(refusal_tests PRIVATE texprobe_library CUDA::cudart_static GTest::gmock_main)
  gtest_discover_tests(refusal_tests DISCOVERY_TIMEOUT 60)

  add_executable(slow_host_test probes/cuda/slow_host_test.cpp)
  target_link_libraries(slow_host_test PRIVATE texprobe_test_support CUDA::cudart_static GTest::gtest_main)
  target_link_options(slow_host_test PRIVATE LINKER:--wrap=cudaLaunchKernel)
  gtest_discover_tests(slow_host_test DISCOVERY_TIMEOUT 60 PROPERTIES LABELS gpu RESOURCE_LOCK gpu)

  add_executable(kernel_fault_test probes/cuda/kernel_fault_test.cpp probes/cuda/wreck.cu)
  target_link_libraries(kernel_fault_test PRIVATE texprobe_cli texprobe_test_support GTest::gmock_main)
  gtest_discover_tests(kernel_fault_test DISCOVERY_TIMEOUT 60 PROPERTIES LABELS gpu RESOURCE_LOCK gpu)

  # Like a user's program, it links only the CUDA runtime.
  add_executable(capture_test probes/cuda/capture_test.cu)
  target_include_directories(capture_test PRIVATE "${PROJECT_SOURCE_DIR}/include")
  add_test(NAME gpu.a_capture_holds_every_kind_of_argument COMMAND capture_test)
  set_tests_properties(gpu.a_capture_holds_every_kind_of_argument
                       PROPERTIES SKIP_RETURN_CODE 77 LABELS gpu RESOURCE_LOCK gpu)
endif()

add_executable(machine_code_tests probes/cuda/machine_code_test.cpp)
target_link_libraries(machine_code_tests PRIVATE Boost::headers GTest::gmock_main)
if(TEXPROBE_HAS_CUDA)
  find_program(TEXPROBE_CUOBJDUMP cuobjdump HINTS "${CUDAToolkit_BIN_DIR}")
  add_dependencies(machine_code_tests texprobe_library)
  target_compile_definitions(machine_code_tests PRIVATE
    TEXPROBE_CUOBJDUMP="${TEXPROBE_CUOBJDUMP}" TEXPROBE_KERNELS="$<TARGET_FILE:texprobe_library>")

  add_executable(plan_tests probes/cuda/plans_test.cpp)
  target_compile_definitions(plan_tests PRIVATE "$<TARGET_PROPERTY:machine_code_tests,COMPILE_DEFINITIONS>")
  target_link_libraries(plan_tests PRIVATE texprobe_test_support CUDA::cudart_static GTest::gmock_main)
  target_link_options(plan_tests PRIVATE LINKER:--wrap=__cudaRegisterFunction)
  gtest_discover_tests(plan_tests DISCOVERY_TIMEOUT 60 PROPERTIES COST 50)
else()
  target_compile_definitions(machine_code_tests PRIVATE
    TEXPROBE_CUOBJDUMP="NOTFOUND" TEXPROBE_KERNELS="")
endif()
# They are one process, since disassembling takes half a minute.
add_test(NAME machine_code.holds_what_the_method_says COMMAND machine_code_tests)
set_tests_properties(machine_code.holds_what_the_method_says PROPERTIES
  SKIP_REGULAR_EXPRESSION "  SKIPPED " COST 100)

# script_test(NAME INTERPRETER SCRIPT ARGUMENT...). Status 77 is a skip, and so is no interpreter.
function(script_test name interpreter script)
  if(interpreter)
    add_test(NAME ${name} COMMAND "${interpreter}" "${CMAKE_CURRENT_SOURCE_DIR}/${script}" ${ARGN})
  else()
    add_test(NAME ${name} COMMAND sh -c "exit 77")
  endif()
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77
    ENVIRONMENT "NODE_PATH=${PROJECT_SOURCE_DIR}/.deps/browser/node_modules")
endfunction()

find_program(TEXPROBE_NODE node)
if(TEXPROBE_NODE)
  execute_process(COMMAND "${TEXPROBE_NODE}" -p process.versions.node OUTPUT_VARIABLE node_version)
  if(node_version VERSION_LESS 18)
    set(TEXPROBE_NODE "")
  endif()
endif()
set(node_with_charts "")
if(TEXPROBE_CHART_FILES)
  set(node_with_charts "${TEXPROBE_NODE}")
endif()
set(program $<TARGET_FILE:texprobe>)
foreach(browser chromium firefox)
  script_test(report.works_in_${browser} "${node_with_charts}" host/report/browser_test.js ${program} ${browser})
endforeach()
script_test(schemas.describe_real_output "${TEXPROBE_NODE}" host/formats/schema_test.js ${program})
script_test(build.copes_with_an_unfit_toolkit_and_carries_ptx bash install/toolkit_test.sh "${CMAKE_COMMAND}"
            "${PROJECT_BINARY_DIR}" ${CMAKE_CUDA_COMPILER})
script_test(golden.results_are_unchanged bash golden/golden_test.sh ${program})
add_executable(print_setup_code setup_code/print_setup_code.cpp)
target_link_libraries(print_setup_code PRIVATE texprobe_front)
script_test(setup_code.compiles bash setup_code/setup_code_test.sh compile $<TARGET_FILE:print_setup_code>
            ${CMAKE_CUDA_COMPILER})
script_test(gpu.emitted_code_gives_the_right_samples bash setup_code/setup_code_test.sh run
            $<TARGET_FILE:print_setup_code> ${CMAKE_CUDA_COMPILER})
add_executable(print_kernel_code setup_code/print_kernel_code.cpp)
target_link_libraries(print_kernel_code PRIVATE texprobe_library)
script_test(setup_code.compiles_around_a_real_kernel bash setup_code/kernel_code_test.sh compile
            $<TARGET_FILE:print_kernel_code> ${CMAKE_CUDA_COMPILER})
script_test(gpu.emitted_code_gives_a_real_kernels_results bash setup_code/kernel_code_test.sh run
            $<TARGET_FILE:print_kernel_code> ${CMAKE_CUDA_COMPILER})
script_test(gpu.real_kernels_go_in_unchanged bash probes/cuda/launch_test.sh ${program} ${CMAKE_CUDA_COMPILER})
script_test(gpu.advice_keeps_the_results bash probes/cuda/advise_test.sh ${program})
set_tests_properties(gpu.emitted_code_gives_the_right_samples gpu.advice_keeps_the_results
                     gpu.emitted_code_gives_a_real_kernels_results gpu.real_kernels_go_in_unchanged
                     PROPERTIES LABELS gpu RESOURCE_LOCK gpu)
script_test(compiling.finds_the_right_nvrtc_off_the_loaders_path bash probes/source/nvrtc_test.sh ${program}
            "${CMAKE_CXX_COMPILER}" "${CUDAToolkit_LIBRARY_DIR}")
script_test(released.files_of_0_2_0_still_work bash released/released_test.sh ${program})
script_test(process.ends_cleanly_after_each_fault bash host/cli/process_test.sh ${program})
script_test(labs.every_command_runs_and_the_instructors_answers_hold bash labs/run_labs.sh
            $<TARGET_FILE_DIR:texprobe>)
set_property(TEST labs.every_command_runs_and_the_instructors_answers_hold
             APPEND PROPERTY ENVIRONMENT TEXPROBE_DEVICE=replay:builtin:labs)
foreach(way install TGZ DEB)
  script_test(packages.${way}_works_from_any_folder bash install/packages_test.sh
              "${PROJECT_BINARY_DIR}" ${way})
  set_property(TEST packages.${way}_works_from_any_folder APPEND PROPERTY ENVIRONMENT
               "CXX=${CMAKE_CXX_COMPILER}" "CXXFLAGS=${CMAKE_CXX_FLAGS}")
  set_tests_properties(packages.${way}_works_from_any_folder PROPERTIES RESOURCE_LOCK manifest)
endforeach()
# This only gives the linter its compile command. The tests above build it as a user would.
add_library(consumer OBJECT EXCLUDE_FROM_ALL install/consumer/cache_size.cpp install/consumer/capacities.cpp)
target_link_libraries(consumer PRIVATE texprobe_library)
set_target_properties(consumer PROPERTIES UNITY_BUILD OFF)

# Optimizing the tests' own code would double the time to build them, and gain nothing.
foreach(tests host_tests gpu_tests refusal_tests kernel_fault_test plan_tests slow_host_test)
  if(TARGET ${tests})
    target_compile_options(${tests} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:-O0>")
  endif()
endforeach()

add_subdirectory(bench)
add_subdirectory(fuzz)
