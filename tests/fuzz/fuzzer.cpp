// The entry points for libFuzzer. TEXPROBE_FUZZ names the target, and the last argument is the
// folder of its corpus, which gets the target's seeds.

#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <stdexcept>

#include "host/formats/files.hpp"
#include "targets.hpp"

namespace {

const texprobe::fuzz::Target& chosen_target() {
  static const texprobe::fuzz::Target target = [] {
    const char* const name = std::getenv("TEXPROBE_FUZZ");  // NOLINT(concurrency-mt-unsafe)
    for (const texprobe::fuzz::Target& one : texprobe::fuzz::all_targets())
      if (name != nullptr && one.name == name) return one;
    throw std::invalid_argument("set TEXPROBE_FUZZ to one of the targets in targets.cpp");
  }();
  return target;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming,readability-non-const-parameter): libFuzzer's own.
extern "C" int LLVMFuzzerInitialize(int* argc, char*** argv) {
  const std::filesystem::path corpus = (*argv)[*argc - 1];
  const std::vector<std::string>& seeds = chosen_target().seeds;
  for (std::size_t i = 0; std::filesystem::is_directory(corpus) && i < seeds.size(); ++i)
    texprobe::formats::write_file(corpus / ("seed-" + std::to_string(i)), seeds[i]);
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static_cast<void>(chosen_target().accepts({data, data + size}));
  return 0;
}
// NOLINTEND(readability-identifier-naming,readability-non-const-parameter)
