// Reading a kernel's launch, and the NumPy arrays beside it.

#include <gmock/gmock.h>

#include "host/formats/launch_reader.hpp"
#include "host/formats/npy.hpp"

namespace texprobe::formats {
namespace {

using namespace std::string_literals;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

std::string saved(const std::string& type, const std::string& shape, const std::string& data,
                  const std::string& by_column = "False") {
  const std::string header =
      "{'descr': '" + type + "', 'fortran_order': " + by_column + ", 'shape': " + shape + ", }\n";
  return "\x93NUMPY\1\0"s + static_cast<char>(header.size()) + '\0' + header + data;
}

KernelLaunch launch_with(const std::string& arguments, const std::string& more = "") {
  static const std::map<std::string, std::string> files{
      {"bytes.npy", saved("|u1", "(2, 3)", "abcdef")},
      {"rgb.npy", saved("|u1", "(1, 2, 3)", "abcdef")},
      {"doubles.npy", saved("<f8", "(1,)", "12345678")},
      {"text.npy", "1,2,3"},
      {"struct.bin", std::string(16, 'x')}};
  return launch_from(
      R"({"schema": "texprobe.launch/1", "grid": 4, "block": [8, 8], "arguments": [)" + arguments +
          "]" + more + "}",
      [](const std::string& name) {
        demand(files.contains(name), "cannot read " + name);
        return FileView{files.at(name), {}};
      });
}

TEST(launch, of_version_1_opens_whole) {
  const KernelLaunch launch = load_launch(TEXPROBE_FIXTURES "/launch-1");
  EXPECT_EQ(launch.grid, (Coord{5, 3, 1}));
  EXPECT_EQ(launch.block, (Coord{16, 16, 1}));
  ASSERT_EQ(launch.memories.size(), 3);
  const LaunchImage& image = launch.memories[0].image;
  EXPECT_EQ(image.extent, (Coord{40, 24, 1}));
  EXPECT_EQ(image.pitch_bytes, 512);
  EXPECT_TRUE(image.interpolates);
  EXPECT_FLOAT_EQ(static_cast<float>(number_at(launch.memories[0].numbers, 2)), 14.F / 23);
  EXPECT_EQ(launch.memories[1].name, "byte 8 of argument 1 (colours.npy)");
  EXPECT_EQ(launch.memories[1].image.texel_bytes(), 16);
  EXPECT_EQ(launch.memories[2].numbers.size_bytes(), 48 * 80 * 16);
  EXPECT_EQ(launch.arguments[1].links[1].at_byte, 16);
  EXPECT_EQ(launch.arguments[2].bytes, "P\0\0\0"s);
  EXPECT_EQ(launch.constants.at(0).bytes, "\0\0\0\x3F\0\0\0\x40"s);
}

TEST(launch, gives_each_value_the_bytes_that_a_kernel_takes) {
  const KernelLaunch launch = launch_with(
      R"({"value": -2, "type": "int16"}, {"value": [1, -2.5], "type": "float32"},
         {"value": true, "type": "bool"}, {"value": 18446744073709551615, "type": "uint64"})");
  EXPECT_EQ(launch.arguments[0].bytes, "\xFE\xFF");
  EXPECT_EQ(launch.arguments[1].bytes, "\0\0\x80\x3F\0\0\x20\xC0"s);
  EXPECT_EQ(launch.arguments[2].bytes, "\1");
  EXPECT_EQ(launch.arguments[3].bytes, std::string(8, '\xFF'));
}

TEST(launch, shares_memory_only_between_pointers_that_name_one_buffer) {
  const KernelLaunch launch = launch_with(
      R"({"array": "bytes.npy", "buffer": "a"}, {"array": "bytes.npy"},
         {"array": "bytes.npy", "buffer": "a", "offset_bytes": 3})");
  EXPECT_EQ(launch.memories.size(), 2);
  EXPECT_EQ(launch.arguments[2].links.front().memory, 0);
  EXPECT_EQ(launch.arguments[2].links.front().offset_bytes, 3);
}

TEST(launch, that_is_wrong_is_refused_with_the_argument_and_what_was_expected) {
  for (const auto& [argument, message] : std::vector<std::pair<std::string, std::string>>{
           {R"({"array": "absent.npy"})", "argument 0: array: cannot read absent.npy"},
           {R"({"array": "text.npy"})", "text.npy: it is not a NumPy array"},
           {R"({"texture": "doubles.npy"})", "doubles.npy: its texels are float64"},
           {R"({"texture": "rgb.npy", "channels": 3})", "pad three to four"},
           {R"({"texture": "rgb.npy", "channels": 4})",
            "(1, 2, 3), and the last axis must be its 4"},
           {R"({"texture": "bytes.npy", "filter": "linear"})", R"(need "read": "normalized")"},
           {R"({"texture": "bytes.npy", "filtre": "linear"})", R"(no use for "filtre")"},
           {R"({"texture": "bytes.npy", "address": "repeat"})", "choose from clamp, border"},
           {R"({"texture": "bytes.npy", "memory": "linear"})", "linear memory has one axis"},
           {R"({"value": 256, "type": "uint8"})", "fits uint8, found 256"},
           {R"({"value": -129, "type": "int8"})", "fits int8, found -129"},
           {R"({"value": 1.5, "type": "int32"})", "fits int32, found 1.5"},
           {R"({"value": 1e39, "type": "float32"})", "fits float32"},
           {R"({"value": 1})", R"(it lacks "type")"},
           {R"({"zeros": [1e3], "type": "float32"})", "a whole number"},
           {R"({"zeros": [99999999, 99999999], "type": "int8"})", "too large for any memory"},
           {R"({"bytes": "struct.bin", "fields": [{"at_byte": 12, "array": "bytes.npy"}]})",
            "a multiple of 8 within its 16 bytes"},
           {"128", "argument 0: expected an object"},
           {"{}", "it must have one of"}}) {
    const std::string& given = argument;
    EXPECT_THAT([&] { launch_with(given); }, ThrowsMessage<InputError>(HasSubstr(message)));
  }
  EXPECT_THAT([] { launch_with("", R"(, "constants": {"a); b(": "bytes.npy"})"); },
              ThrowsMessage<InputError>(HasSubstr("is not the name of a variable")));
  EXPECT_THAT([] { launch_from(R"({"schema": "texprobe.launch/2"})", {}); },
              ThrowsMessage<InputError>(HasSubstr("update texprobe")));
}

TEST(numpy, arrays_give_the_same_numbers_however_they_were_saved) {
  // np.arange(12).reshape(2, 3, 2), as np.asfortranarray stores it.
  const std::string by_column = saved("|u1", "(2, 3, 2)", "\0\6\2\10\4\12\1\7\3\11\5\13"s, "True");
  EXPECT_EQ(array_from_npy(by_column).bytes, "\0\1\2\3\4\5\6\7\10\11\12\13"s);
  const std::string big_endian = saved(">u2", "(2,)", "\1\2\3\4");
  EXPECT_EQ(array_from_npy(big_endian).bytes, "\2\1\4\3");
  const std::string halves = saved("<f2", "(3,)", "\0\x3C\0\xC1\1\0"s);
  EXPECT_EQ(number_at(array_from_npy(halves), 0), 1);
  EXPECT_EQ(number_at(array_from_npy(halves), 1), -2.5);
  EXPECT_EQ(number_at(array_from_npy(halves), 2), 0x1p-24);
  const std::string complex = saved("<c8", "(1,)", "12345678");
  EXPECT_THAT(array_from_npy(complex).shape, ElementsAre(1, 2));
}

}  // namespace
}  // namespace texprobe::formats
