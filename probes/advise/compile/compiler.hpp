#pragma once

#include <atomic>
#include <future>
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

  Compiler(const Compiler&) = delete;
  Compiler& operator=(const Compiler&) = delete;
  /// Drops what has not begun to compile.
  ~Compiler() { abandoned_ = true; }

  /// Has the other cores compile for `variants`, in their order, and returns at once.
  void start(std::span<const Variant> variants);

  /// Gives each of `variants` its machine code, and waits for that if need be. Throws as `compile`
  /// and `require_checkable` do.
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

  using Code = std::shared_ptr<const std::string>;
  /// Whoever waits for it first does the work.
  using Job = std::shared_future<Code>;

  /// Gives `e` what `take` makes of the job for each of its programs.
  void fill_program(Variant& e, const std::function<Code(const Job&)>& take);
  [[nodiscard]] Code code_from(const Recipe& recipe, Format format) const;
  static Recipe recipe_for(const Variant& e, Part part, const std::string& defines,
                           const Coord& grid);
  [[nodiscard]] std::string compile_with(const Recipe& recipe) const;

  std::string file_;
  std::string unit_;
  std::string compute_capability_;
  std::map<Recipe, Job> jobs_;
  /// The jobs that no core has been given yet.
  std::vector<Job> new_jobs_;
  std::atomic<bool> abandoned_ = false;
  /// These end first, since they use all the rest.
  std::vector<std::future<void>> workers_;
};

}  // namespace texprobe::advise
