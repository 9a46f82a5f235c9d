#pragma once

#include <string>
#include <string_view>

/// A class's secret. A student can test guesses against their own cache as fast as a computer
/// allows, and the right one gives everybody's.
namespace texprobe::lab {

/// 122 random bits from the operating system.
std::string new_secret();

/// Whether it is short, or mostly repeats, runs such as 1234, years, and usual words or phrases.
bool is_guessable(std::string_view secret);

}  // namespace texprobe::lab
