#pragma once

#include <gmock/gmock.h>

#include "altered_device.hpp"
#include "host/devices/model/model_device.hpp"
#include "host/formats/files.hpp"
#include "host/formats/trace_reader.hpp"
#include "probes/advise/launch/ranking.hpp"
#include "program_runs.hpp"
#include "texprobe/formats.hpp"

namespace texprobe::cli {

using advise::launches::KernelVariant;
using Inquiry = advise::limits::Inquiry<KernelVariant>;
using ::testing::HasSubstr;
using ::testing::Not;
namespace taken = advise::launches::measured;

/// Works in a copy of the fixture's launch, and skips its tests on a machine without NVRTC.
class compiling_a_kernel : public program {
 protected:
  void SetUp() override {
    program::SetUp();
    std::filesystem::copy(TEXPROBE_FIXTURES "/launch-1", ".");
    try {
      advise::compile("", {}, {});
    } catch (const InputError& error) {
      GTEST_SKIP() << error.what();
    }
  }

  static void edit(const std::string& file, const std::string& old, const std::string& fresh) {
    std::string text = formats::read_file(file);
    ASSERT_THAT(text, HasSubstr(old));
    std::ofstream{file} << text.replace(text.find(old), old.size(), fresh);
  }

  /// All that the model says. Few paths keep it quick.
  static std::string said(const std::string& more = "--kernel tint") {
    const Outcome outcome = texprobe(
        "advise --source tint.cu --launch launch.json --path shared --device model " + more);
    return std::to_string(outcome.status) + " " + unwrapped(outcome.log + outcome.out);
  }

  /// Searches on a GPU whose variants take `microseconds`, and which may set their readings.
  Findings searched(const std::function<double(const KernelVariant&, Measurement&)>& microseconds,
                    OptionValues values = {}) {
    values.options.insert({{"source", {"tint.cu"}},
                           {"kernel", {"tint"}},
                           {"launch", {"launch.json"}},
                           {"path", {"shared"}},
                           {"block", {"8x16"}}});
    const Request request{values, "advise"};
    texprobe::testing::AlteredDevice device{
        open_model({}), [&](const Experiment& e, Measurement& m) {
          m = {};
          m.operations = m.passes = m.clock_mhz = 1;
          const double us = e.is<KernelVariant>() ? microseconds(e.as<KernelVariant>(), m)
                                                  : inquired(e.as<Inquiry>(), m);
          m.launch_ns.assign(3, static_cast<std::uint32_t>(1000 * us));
        }};
    Inputs inputs = formats::users_files();
    inputs.emit = [&](std::string text) { emitted = std::move(text); };
    recording.requests = {request};
    recording.options = options_from(request);
    run_campaign(device, recording, find_probe("advise")->plan_for(request, inputs));
    return analyze(formats::recording_from_json(formats::recording_to_json(recording)));
  }

  static bool has(const KernelVariant& e, const char* reading) {
    return e.reading.find(reading) != std::string::npos;
  }

  static std::string winner_of(const Findings& findings) {
    return value_text(findings.estimates.front().value);
  }

  std::function<double(const Inquiry&, Measurement&)> inquired = [](auto&, auto&) { return 1; };
  Recording recording;
  std::string emitted;
};

}  // namespace texprobe::cli
