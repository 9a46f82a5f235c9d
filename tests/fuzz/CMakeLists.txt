add_library(texprobe_fuzz_targets STATIC targets.cpp)
target_include_directories(texprobe_fuzz_targets PUBLIC .)
target_compile_definitions(texprobe_fuzz_targets PRIVATE TEXPROBE_FIXTURES="${fixtures}")
target_link_libraries(texprobe_fuzz_targets PUBLIC texprobe_cli Boost::headers)

# Only clang can link this, and `make -f Makefile.local fuzz` does.
add_executable(fuzzer EXCLUDE_FROM_ALL fuzzer.cpp)
target_link_libraries(fuzzer PRIVATE texprobe_fuzz_targets)
target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
