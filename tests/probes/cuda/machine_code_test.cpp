// Disassembles the built kernels. Only the machine code shows what lies between two clock reads.

#include <gmock/gmock.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string.hpp>
#include <boost/core/demangle.hpp>
#include <cstdio>
#include <memory>
#include <set>
#include <span>
#include <string>
#include <vector>

namespace {

using boost::algorithm::contains;

struct Instruction {
  std::string opcode;
  std::vector<std::string> operands;
};

struct Kernel {
  std::string architecture;
  /// The whole name, and from it "Tex2d<uint2>", say.
  std::string name;
  std::string fetch;
  std::vector<Instruction> code;
};

/// From "/*0c40*/ @P0 TLD.LZ RZ, R3, R3, UR6 ; /* 0x... */".
Instruction instruction_in(const std::string& line) {
  const std::size_t start = line.find("*/") + 2;
  const std::string text = boost::trim_copy(line.substr(start, line.find(';') - start));
  std::vector<std::string> words;
  boost::split(words, text, boost::is_any_of(" ,"), boost::token_compress_on);
  if (words.front().starts_with('@')) words.erase(words.begin());
  return {words.front(), {words.begin() + 1, words.end()}};
}

/// The kernels in `binary`, apart from those that calibrate.
std::vector<Kernel> kernels_in(const std::string& binary) {
  const std::string tool = TEXPROBE_CUOBJDUMP;
  // cuobjdump looks for nvdisasm on the PATH.
  const std::string command =
      "PATH=\"" + tool.substr(0, tool.rfind('/')) + ":$PATH\" cuobjdump -sass \"" + binary + "\"";
  // NOLINTNEXTLINE(bugprone-command-processor,cert-env33-c)
  const std::unique_ptr<FILE, int (*)(FILE*)> pipe{popen(command.c_str(), "r"), pclose};
  std::vector<Kernel> kernels;
  std::string architecture;
  bool wanted = false;
  for (std::array<char, 1024> buffer{};
       pipe && fgets(buffer.data(), buffer.size(), pipe.get()) != nullptr;) {
    const std::string line = boost::trim_copy(std::string{buffer.data()});
    if (line.starts_with("code for ")) architecture = line.substr(line.rfind(' ') + 1);
    if (line.starts_with("Function : ")) {
      std::string name = boost::erase_all_copy(
          boost::core::demangle(line.substr(line.rfind(' ') + 1).c_str()), "texprobe::gpu::");
      boost::erase_all(name, "texprobe::bandwidth::");
      boost::erase_all(name, "(anonymous namespace)::");
      const std::size_t start = name.find('<') + 1;
      wanted = !contains(name, "NoFetch");
      if (wanted)
        kernels.push_back({architecture, name, name.substr(start, name.find('>') + 1 - start), {}});
    } else if (wanted && line.starts_with("/*") && contains(line, ";")) {
      kernels.back().code.push_back(instruction_in(line));
    }
  }
  return kernels;
}

std::vector<Kernel> kernels_named(const char* family) {
  static const std::vector<Kernel> all = kernels_in(TEXPROBE_KERNELS);
  std::vector<Kernel> kernels;
  std::ranges::copy_if(all, std::back_inserter(kernels),
                       [&](const Kernel& kernel) { return contains(kernel.name, family); });
  return kernels;
}

bool has_operand(const Instruction& instruction, const char* operand) {
  return std::ranges::count(instruction.operands, operand) > 0;
}

bool is_own_fetch(const Instruction& i, const std::string& fetch) {
  const bool read_only = contains(i.opcode, ".CONSTANT") || contains(i.opcode, ".CI");
  if (fetch.starts_with("Global")) return i.opcode.starts_with("LDG") && !read_only;
  if (fetch.starts_with("Ldg")) return i.opcode.starts_with("LDG") && read_only;
  if (fetch.starts_with("Shared")) return i.opcode.starts_with("LDS");
  // The kernel's parameters are in bank 0.
  if (fetch.starts_with("Constant"))
    return i.opcode.starts_with("LDC") && i.operands.back().starts_with("c[0x3]");
  if (fetch.starts_with("Surface")) return i.opcode.starts_with("SULD");
  if (fetch.starts_with("Tex1d")) return i.opcode.starts_with("TLD") && has_operand(i, "1D");
  if (!i.opcode.starts_with("TEX")) return false;
  if (fetch.starts_with("Layered")) return has_operand(i, "ARRAY_2D");
  return has_operand(i, fetch.starts_with("Tex2d") ? "2D" : "3D");
}

/// A texture instruction names two pairs of result registers, and a load one run of them.
std::set<std::string> results_of(const Instruction& fetch, const std::string& type) {
  const bool texture = fetch.opcode.starts_with('T');
  const int words = 1 + (contains(type, "uint2") ? 1 : 0) + (contains(type, "uint4") ? 3 : 0);
  std::set<std::string> registers;
  for (const std::string& operand : std::span{fetch.operands}.first(texture ? 2 : 1)) {
    if (!operand.starts_with('R') || operand == "RZ") continue;
    for (int i = 0; i < (texture ? std::min(words, 2) : words); ++i)
      registers.insert("R" + std::to_string(std::stoi(operand.substr(1)) + i));
  }
  return registers;
}

bool uses_any(std::span<const Instruction> code, const std::set<std::string>& registers) {
  return std::ranges::any_of(code, [&](const Instruction& i) {
    return i.operands.size() > 1 &&
           std::any_of(i.operands.begin() + 1, i.operands.end(), [&](const std::string& source) {
             return registers.contains(source.substr(0, source.find('.')));
           });
  });
}

/// Whether `between` holds the fetch and then a use of it, and no other access or jump.
bool times_one_fetch(std::span<const Instruction> between, const std::string& type) {
  const auto fetch =
      std::ranges::find_if(between, [&](const Instruction& i) { return is_own_fetch(i, type); });
  const auto slow = std::ranges::count_if(between, [&](const Instruction& i) {
    return is_own_fetch(i, type) ||
           std::ranges::any_of(std::array{"LDG", "LD.", "ST", "TEX", "TLD", "SULD", "ATOM", "BRA"},
                               [&](const char* start) { return i.opcode.starts_with(start); });
  });
  if (fetch == between.end() || slow != 1) return false;
  return uses_any({fetch + 1, between.end()}, results_of(*fetch, type));
}

/// The other loops read the clock once in each turn, so a jump parts any two of their reads.
bool is_timed_properly(const Kernel& kernel) {
  std::vector<std::size_t> reads;
  for (std::size_t i = 0; i < kernel.code.size(); ++i)
    if (has_operand(kernel.code[i], "SR_CLOCKLO")) reads.push_back(i);
  for (std::size_t i = 1; i < reads.size(); ++i)
    if (times_one_fetch(
            std::span{kernel.code}.subspan(reads[i - 1] + 1, reads[i] - reads[i - 1] - 1),
            kernel.fetch))
      return true;
  return false;
}

class machine_code : public ::testing::Test {
 protected:
  void SetUp() override {
    if (std::string{TEXPROBE_CUOBJDUMP}.ends_with("NOTFOUND"))
      GTEST_SKIP() << "nvcc or cuobjdump was not found";
  }
};

TEST_F(machine_code, each_fetch_and_its_use_lie_between_the_clock_reads_and_nothing_spills) {
  std::set<std::string> architectures;
  std::set<std::pair<std::string, std::string>> seen;
  std::vector<Kernel> kernels = kernels_named("chase_kernel<");
  const std::vector<Kernel> lists = kernels_named("list_kernel<");
  ASSERT_GE(lists.size(), 7 * 5);
  kernels.insert(kernels.end(), lists.begin(), lists.end());
  std::ranges::copy(kernels_named("table_kernel<"), std::back_inserter(kernels));
  for (const Kernel& kernel : kernels) {
    if (contains(kernel.name, "BrokenTimer")) continue;
    SCOPED_TRACE(kernel.architecture + " " + kernel.fetch);
    EXPECT_TRUE(is_timed_properly(kernel));
    // Local memory passes through the cache under test.
    EXPECT_FALSE(std::ranges::any_of(
        kernel.code, [](const Instruction& i) { return i.opcode.starts_with("LDL"); }));
    architectures.insert(kernel.architecture);
    seen.emplace(kernel.architecture, kernel.fetch);
  }
  ASSERT_FALSE(architectures.empty());
  EXPECT_EQ(seen.size(),
            architectures.size() * ((7 * 5) + 2));  // Fetch types, texel sizes, tables.
}

TEST_F(machine_code, a_stream_makes_its_eight_fetches_by_its_own_path) {
  const std::vector<Kernel> kernels = kernels_named(" read_kernel<");
  ASSERT_GE(kernels.size(), 8 * 5);  // Fetch types and the mixture, texel sizes.
  for (const Kernel& kernel : kernels) {
    const bool mixed = kernel.fetch.starts_with("Tex1d") && contains(kernel.name, "Global");
    EXPECT_EQ(std::ranges::count_if(
                  kernel.code, [&](const Instruction& i) { return is_own_fetch(i, kernel.fetch); }),
              mixed ? 4 : 8)
        << kernel.architecture << " " << kernel.name;
  }
}

TEST_F(machine_code, a_warps_window_ends_only_after_its_count_has_come_from_behind_the_barrier) {
  const std::vector<Kernel> kernels = kernels_named("placings_kernel<");
  ASSERT_GE(kernels.size(), 8 * 2);  // Fetch types, levels.
  for (const Kernel& kernel : kernels) {
    SCOPED_TRACE(kernel.architecture + " " + kernel.name);
    const auto next = [&](auto from, const char* opcode) {
      return std::find_if(from, kernel.code.end(),
                          [&](const Instruction& i) { return i.opcode.starts_with(opcode); });
    };
    const auto added = next(kernel.code.begin(), "ATOMS");
    const auto count = next(next(added, "BAR"), "LDS");
    const auto clock = std::find_if(added, kernel.code.end(), [](const Instruction& i) {
      return has_operand(i, "SR_CLOCKLO");
    });
    ASSERT_TRUE(count < clock && clock != kernel.code.end());
    EXPECT_TRUE(uses_any({count + 1, clock}, {count->operands.front()}));
  }
}

TEST_F(machine_code, the_check_fails_when_the_use_is_removed) {
  std::vector<Kernel> kernels = kernels_named("chase_kernel<BrokenTimer<");
  for (Kernel& kernel : kernels) boost::erase_first(kernel.fetch, "BrokenTimer<");
  ASSERT_GE(kernels.size(), 7);
  for (const Kernel& kernel : kernels) EXPECT_FALSE(is_timed_properly(kernel)) << kernel.fetch;
}

}  // namespace
