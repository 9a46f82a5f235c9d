#include "host/formats/encoding.hpp"

#include <gmock/gmock.h>

#include "model_runs.hpp"

namespace texprobe::formats {
namespace {

using namespace std::string_view_literals;

// A student's cache follows from the text of their ID, so these must stay as 0.2.0 read them.
TEST(encoding, every_file_keeps_its_text) {
  for (const auto& [bytes, text] :
       {std::pair{"\xEF\xBB\xBFZo\xC3\xAB"sv, "Zoë"},
        {"Zo\xEB \x80\x9F", "Zoë €Ÿ"},
        {"\xEF\xBB\xBFZo\xEB", "Zoë"},
        {"\x81\x8D\x8F\x90\x9D", "?????"},
        // Not UTF-8: overlong, a surrogate, beyond Unicode, and cut short.
        {"\xC0\xAF", "À¯"},
        {"\xED\xB0\x80", "í°€"},
        {"\xF4\xA1\x80\x80", "ô¡€€"},
        {"\xC3\xAB\xC3", "Ã«Ã"},
        {"\xFE\xFF\0x\x04\x16\x20\xAC\xD8\x3D\xDE\0"sv, "xЖ€\U0001F600"},
        // Broken UTF-16: an odd byte, a lone low surrogate, and a lone high one with what follows.
        {"\xFF\xFEx\0y"sv, "x"},
        {"\xFF\xFE\0\xDCx\0"sv, "x"},
        {"\xFF\xFE\0\xD8x\0y\0"sv, "y"}})
    EXPECT_EQ(as_utf8(bytes), text);
}

TEST(encoding, what_is_not_text_is_refused_by_its_kind) {
  for (const auto& refused : {std::pair{"PK\3\4"sv, "a workbook"},
                              {"\xD0\xCF\x11\xE0", "a workbook"},
                              {"\x1F\x8B", "gunzip"},
                              {"x\0y\0"sv, "not a text file"},
                              {"\xFF\xFE\0\0"sv, "not a text file"}}) {
    EXPECT_THAT(testing::refusal([&] { with_text(refused.first, [](std::string_view) {}); }),
                ::testing::HasSubstr(refused.second));
  }
}

}  // namespace
}  // namespace texprobe::formats
