#include "probes/advise/launch/search.hpp"

#include <fmt/format.h>

#include <set>

#include "probes/advise/launch/builder.hpp"
#include "probes/advise/launch/ranking.hpp"

namespace texprobe::advise::launches {
namespace {

/// The layout of the threads seldom changes a time by more than this factor.
constexpr double most_layout_gain = 2;

/// The kinds of reading that get every layout, beside the user's own.
constexpr std::size_t most_families = 3;

/// The last stage starts from this many of the best, and goes on while a round gains this much.
constexpr std::size_t refined_leaders = 2;
constexpr double least_round_gain = 1.01;
constexpr int most_rounds = 4;

/// With more images than this, they change only together.
constexpr std::size_t most_single_images = 8;

/// A first pass that takes this many times the best so far is timed only once more.
constexpr double patience = 1.5;

constexpr std::uint64_t least_block_threads = 32;
constexpr std::uint64_t most_blocks_along_y = 65535;

class Searcher {
 public:
  Searcher(Campaign& campaign, const KernelSearch& of)
      : campaign_{&campaign},
        search_{&of},
        survey_{&of.surveys.front()},
        builder_{of, campaign},
        own_{{}, {survey_->launch->block}} {
    for (const Image& image : survey_->images) own_.reads.push_back(own_read(image));
  }

  std::optional<Choice> run() {
    campaign_->measure(advise_sweep, builder_.baselines());
    const bool simulated = campaign_->source().kind == SourceKind::simulated;
    for (const Run& run : campaign_->recording().runs) {
      const auto& e = run.experiment.as<KernelVariant>();
      if (!simulated && e.untouched && !run.measurement.unanswered.empty())
        throw InputError(search_->surveys.at(e.launch - 1).launch->file + ": " +
                         run.measurement.unanswered);
    }
    if (leaders().empty() && !simulated) return std::nullopt;
    std::vector<Choice> first = other_reads(own_);
    // A simulation times nothing, but it shows that each kind of variant compiles.
    if (simulated) first.push_back({own_.reads, layouts().back()});
    time("ways to read", first);
    if (leaders().empty()) return std::nullopt;

    time("best ways together", {best_reads_together()});
    std::vector<Choice> arranged;
    for (const std::vector<Read>& reads : families())
      for (const ThreadLayout& layout : layouts()) arranged.push_back({reads, layout});
    time("arrangements of the threads", arranged);

    for (int round = 0; round < most_rounds; ++round) {
      const Choice before = leaders().front().choice;
      time("small changes to the best", refinements());
      const std::vector<Leader> after = leaders();
      if (std::ranges::find(after, before, &Leader::choice)->slowdown <
          least_round_gain * after.front().slowdown)
        break;
    }
    return leaders().front().choice;
  }

  /// Asks why the user's kernel and the `winner` take their time, on the launch that takes longest.
  void inquire(const Choice& winner) {
    const std::vector<Contender> ranking = rankings_in(campaign_->recording()).front();
    const Contender& baseline =
        *std::ranges::find_if(ranking, [](auto& c) { return c.experiment.untouched; });
    const auto launch = static_cast<std::size_t>(
        std::ranges::max_element(baseline.passes, {}, &Estimate::value) - baseline.passes.begin());
    std::vector variants{builder_.baselines()[launch]};
    if (winner != own_) variants.push_back(builder_.variants({winner}).front()[launch]);
    campaign_->log(Severity::progress, "finding what limits the kernel");
    for (auto& e : builder_.inquiries(variants, {own_, winner})) {
      e.instruments.pass_us =
          number_in((e.untouched ? baseline : ranking.front()).passes[launch].value);
      limits::inquire(*campaign_, e);
    }
  }

 private:
  struct Leader {
    Choice choice;
    double slowdown;
    std::vector<double> times_us{};
  };

  /// The variants that may win, from the best.
  [[nodiscard]] std::vector<Leader> leaders() const {
    std::vector<Leader> all;
    for (const std::vector<Contender>& ranking : rankings_in(campaign_->recording())) {
      for (const Contender& c : ranking) {
        const KernelVariant& e = c.experiment;
        if (!c.admitted) continue;
        const auto reads = reads_called_.find(e.reading);
        Leader& leader = all.emplace_back(
            Leader{{reads == reads_called_.end() ? own_.reads : reads->second, {e.block, e.order}},
                   c.slowdown});
        for (std::size_t i = 0; i < c.times.size(); ++i)
          leader.times_us.push_back(c.microseconds(i));
      }
    }
    return all;
  }

  void time(const char* stage, const std::vector<Choice>& wanted) {
    std::vector<Choice> choices;
    for (const Choice& choice : wanted) {
      const std::size_t known = tried_.size();
      if (choice != own_ && is_possible(choice) && find_or_add(tried_, choice) == known)
        choices.push_back(choice);
    }
    if (choices.empty()) return;
    campaign_->log(Severity::progress,
                   fmt::format("trying {}: {} more variants", stage, choices.size()));
    const std::vector<Leader> so_far = leaders();
    std::vector<std::vector<KernelVariant>> variants = builder_.variants(choices);
    for (std::size_t i = 0; i < choices.size(); ++i) {
      // One at a time, so that a variant that faults takes only its own measurement with it.
      for (KernelVariant& e : variants[i]) {
        reads_called_[e.reading] = choices[i].reads;
        if (!so_far.empty())
          e.builds.patience_us = patience * so_far.front().times_us[e.launch - 1];
        if (!campaign_->can_measure(e)) break;
        campaign_->measure(advise_sweep, std::vector{e});
        campaign_->settle();
        if (campaign_->recording().runs.back().measurement.failed_check) break;
      }
    }
  }

  [[nodiscard]] bool is_possible(const Choice& choice) const {
    if (search_->keeps_filter && builder_.interpolates_by_hand(choice)) return false;
    return std::ranges::all_of(search_->surveys, [&](const Survey& survey) {
      for (std::size_t i = 0; i < choice.reads.size(); ++i) {
        const Read& read = choice.reads[i];
        const bool wanted = search_->paths.empty() || read == own_.reads[i] ||
                            std::ranges::count(search_->paths, read.path) > 0;
        if (!wanted || std::ranges::count(reads_for(survey.images[i]), read) == 0) return false;
      }
      return suits(choice.layout, survey);
    });
  }

  static bool suits(const ThreadLayout& layout, const Survey& survey) {
    const KernelLaunch& launch = *survey.launch;
    const Coord& block = layout.block;
    if (block == launch.block)
      return layout.order == ThreadOrder::rows || survey.freedom != Freedom::none;
    if (survey.freedom != Freedom::blocks || volume(block) < least_block_threads ||
        volume(block) > max_block_threads)
      return false;
    for (std::size_t axis = 0; axis < block.size(); ++axis) {
      const std::uint64_t threads = std::uint64_t{launch.grid[axis]} * launch.block[axis];
      if (block[axis] > threads ||
          threads > (axis == 0 ? INT32_MAX : most_blocks_along_y * block[axis]))
        return false;
    }
    return true;
  }

  [[nodiscard]] std::vector<ThreadLayout> layouts() const {
    const KernelLaunch& launch = *survey_->launch;
    Coord threads{};
    for (std::size_t axis = 0; axis < threads.size(); ++axis)
      threads[axis] = std::min(launch.grid[axis], 1U << 16U) * launch.block[axis];
    std::vector blocks{launch.block};
    append(blocks, search_->blocks.empty() ? blocks_for(threads) : search_->blocks);
    std::vector<ThreadLayout> all = layouts_of(blocks);
    std::erase_if(all, [&](const ThreadLayout& layout) { return !suits(layout, *survey_); });
    return all;
  }

  /// `from`, with one image read in another way, or with every image that can be read in that way.
  [[nodiscard]] std::vector<Choice> other_reads(const Choice& from) const {
    const std::vector<Image>& images = survey_->images;
    std::vector<Choice> all;
    for (std::size_t i = 0; i < images.size(); ++i) {
      for (const Read& read : reads_for(images[i])) {
        Choice together = from;
        for (std::size_t j = 0; j < images.size(); ++j)
          if (std::ranges::count(reads_for(images[j]), read) > 0) together.reads[j] = read;
        all.push_back(together);
        if (images.size() <= most_single_images) all.emplace_back(from).reads[i] = read;
      }
    }
    return all;
  }

  /// For each image, the read that gains most when no other image changes.
  [[nodiscard]] Choice best_reads_together() const {
    const std::vector<Leader> all = leaders();
    Choice best = own_;
    for (std::size_t i = 0; i < own_.reads.size(); ++i) {
      const auto alone = std::ranges::find_if(all, [&](const Leader& leader) {
        Choice rest = leader.choice;
        rest.reads[i] = own_.reads[i];
        return rest == own_;
      });
      if (alone != all.end()) best.reads[i] = alone->choice.reads[i];
    }
    return best;
  }

  /// The user's reads, and the best of a few kinds. Each kind likes other layouts, so one that is
  /// behind may still win. The largest image decides the kind.
  [[nodiscard]] std::vector<std::vector<Read>> families() const {
    const std::vector<Image>& images = survey_->images;
    std::vector<std::vector<Read>> chosen{own_.reads};
    if (images.empty()) return chosen;
    const auto largest = static_cast<std::size_t>(
        std::ranges::max_element(images, {},
                                 [](const Image& i) { return volume(i.shape.extent); }) -
        images.begin());
    std::set<std::pair<bool, Read::How>> kinds;
    for (const Leader& leader : leaders()) {
      const Read& read = leader.choice.reads[largest];
      if (leader.slowdown < most_layout_gain && kinds.size() < most_families &&
          kinds.emplace(is_texture(read.path), read.how).second)
        chosen.push_back(leader.choice.reads);
    }
    return chosen;
  }

  /// The best variants with different reads, each with other reads, a side of its block halved or
  /// doubled, or another order.
  [[nodiscard]] std::vector<Choice> refinements() const {
    std::vector<Choice> all;
    std::vector<std::vector<Read>> seen;
    for (const Leader& leader : leaders()) {
      const Choice& choice = leader.choice;
      const std::size_t known = seen.size();
      if (known == refined_leaders) break;
      if (find_or_add(seen, choice.reads) < known) continue;
      if (known == 0) append(all, other_reads(choice));
      for (const ThreadLayout& layout : layouts_of(blocks_near(choice.layout.block)))
        if (layout.block == choice.layout.block || layout.order == choice.layout.order)
          all.push_back({choice.reads, layout});
    }
    return all;
  }

  [[nodiscard]] std::vector<Coord> blocks_near(const Coord& block) const {
    std::vector blocks{block};
    if (!search_->blocks.empty()) return blocks;
    const auto scaled = [](std::uint32_t side, int step) {
      return step < 0 ? side / 2 : side << step;
    };
    for (const auto& [x, y, z] : std::initializer_list<std::array<int, 3>>{{1, 0, 0},
                                                                           {-1, 0, 0},
                                                                           {0, 1, 0},
                                                                           {0, -1, 0},
                                                                           {1, -1, 0},
                                                                           {-1, 1, 0},
                                                                           {0, -1, 1},
                                                                           {0, 1, -1}}) {
      const Coord near{scaled(block[0], x), scaled(block[1], y), scaled(block[2], z)};
      if (volume(near) > 0) blocks.push_back(near);
    }
    return blocks;
  }

  Campaign* campaign_;
  const KernelSearch* search_;
  const Survey* survey_;
  Builder builder_;
  Choice own_;
  std::vector<Choice> tried_;
  std::map<std::string, std::vector<Read>> reads_called_;
};

}  // namespace

std::optional<Choice> search(Campaign& campaign, const KernelSearch& of) {
  for (const Survey& survey : of.surveys)
    for (const std::string& limit : survey.limits) campaign.note_limitation(limit);
  Searcher searcher{campaign, of};
  std::optional<Choice> winner = searcher.run();
  if (!winner || estimates_in(campaign.recording()).front().status != Status::ok)
    return std::nullopt;
  searcher.inquire(*winner);
  return winner;
}

}  // namespace texprobe::advise::launches
