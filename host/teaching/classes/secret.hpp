#pragma once

#include <optional>
#include <string>
#include <string_view>

/// A class's secret. A student can test guesses against their own cache as fast as a computer
/// allows, and the right guess gives everybody's cache.
namespace texprobe::lab {

/// What `--secret` and `--secret-file` say.
struct SecretSource {
  std::optional<std::string> text;
  /// Holds the secret if there is no `text`.
  std::string file;

  [[nodiscard]] std::string read() const;

  /// For a new class, this makes the file if it is not there, and refuses a guessable secret. For
  /// any class, it lets only the file's owner read it.
  [[nodiscard]] std::string for_assigning(bool is_new_class) const;
};

/// Whether it is short, or mostly repeats, runs such as 1234, years, and usual words or phrases.
bool is_guessable(std::string_view secret);

}  // namespace texprobe::lab
