#pragma once

#include <map>

#include "probes/advise/launch/search.hpp"
#include "probes/advise/launch/variant_code.hpp"
#include "probes/advise/limits/kernel.hpp"

namespace texprobe::advise::launches {

/// Makes the experiments of a search, and compiles each distinct program only once.
class Builder {
 public:
  Builder(const KernelSearch& search, Campaign& campaign)
      : search_{&search}, campaign_{&campaign} {}

  /// One for each launch.
  [[nodiscard]] std::vector<KernelVariant> baselines() const;

  /// The same for each of `choices`, compiled on all the cores; none for one that does not compile.
  std::vector<std::vector<KernelVariant>> variants(const std::vector<Choice>& choices);

  /// The start of every inquiry into each of `variants`, which `choices` made; none if their
  /// instruments do not compile.
  std::vector<limits::Inquiry<KernelVariant>> inquiries(const std::vector<KernelVariant>& variants,
                                                        const std::vector<Choice>& choices);

  /// Whether `choice` interpolates an image that the user's kernel leaves to the texture unit.
  [[nodiscard]] bool interpolates_by_hand(const Choice& choice) const;

 private:
  struct Job {
    Surrounding around;
    std::vector<std::string> names;

    auto operator<=>(const Job&) const = default;
  };

  [[nodiscard]] KernelVariant experiment(std::size_t launch) const;
  /// Its code is empty until `compile_pending` has been called.
  Build build_of(const Survey& survey, const Choice& choice, Purpose purpose = Purpose::variant);
  void compile_pending();

  const KernelSearch* search_;
  Campaign* campaign_;
  std::map<Job, std::shared_ptr<Compiled>> compiled_;
  std::vector<decltype(compiled_)::iterator> pending_;
};

}  // namespace texprobe::advise::launches
