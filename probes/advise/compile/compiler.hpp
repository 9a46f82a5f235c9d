#pragma once

#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "probes/advise/limits/kernel.hpp"

namespace texprobe::advise {

/// Compiles a source for the variants of `advise`, and each distinct one only once.
class Compiler {
 public:
  /// `file` is what messages call `text`. The GPU's `compute_capability` may be empty.
  Compiler(const std::string& file, const std::string& text, std::string compute_capability);

  /// Gives each of `variants` its machine code, on all the cores. Throws as `compile` and
  /// `require_checkable` do.
  void add_code(std::span<Variant> variants);

  /// The same for the instruments of `inquiries`, whose variants have their code.
  void add_instruments(std::span<limits::Inquiry<Variant>> inquiries) const;

 private:
  /// The programs of device/kernels.cuh.
  enum class Part : std::uint8_t { variant, plain, survey, fill, rivals, watching };

  /// All that decides a program. Many variants share their plain ones, and their fills.
  struct Recipe {
    Part part;
    std::vector<std::string> options;
    std::string defines;
    /// The variant's own reads and thread order.
    std::string code;

    auto operator<=>(const Recipe&) const = default;
  };

  static Recipe recipe_for(const Variant& e, Part part, const std::string& defines,
                           const Coord& grid);
  [[nodiscard]] std::string compile_with(const Recipe& recipe) const;

  std::string file_;
  std::string unit_;
  std::string compute_capability_;
  std::map<Recipe, std::shared_ptr<std::string>> compiled_;
};

}  // namespace texprobe::advise
