#include "host/teaching/labs/mystery.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/trim.hpp>
#include <boost/uuid/name_generator_sha1.hpp>
#include <boost/uuid/uuid_io.hpp>
#include <cctype>
#include <nlohmann/json.hpp>

#include "analysis/random.hpp"
#include "host/formats/encoding.hpp"
#include "probes/core/experiment/checks.hpp"
#include "probes/core/experiment/listing.hpp"

namespace texprobe::lab {
namespace {

constexpr std::string_view schema = "texprobe.mystery/1";

/// A release that cannot seal a cache must not open this kind.
constexpr std::string_view sealed_schema = "texprobe.mystery/2";

/// A UUID of version 5, which RFC 4122 defines by SHA-1.
boost::uuids::uuid digest(const boost::uuids::uuid& space, std::string_view text) {
  return boost::uuids::name_generator_sha1{space}(text.data(), text.size());
}

boost::uuids::uuid digest(std::string_view text) {
  return digest(digest(boost::uuids::uuid{}, schema), text);
}

Random random_for(const std::string& text) {
  std::uint64_t seed = 0;
  for (const std::uint8_t byte : digest(text)) seed = scramble(seed) + byte;
  return Random{seed};
}

/// A checksum of the file. Any token gives some cache, so a damaged one would go unnoticed.
std::string check_of(const Mystery& m) {
  return to_string(digest((m.sealed ? "seal " : "check ") + m.student + " " + m.token))
      .substr(0, 8);
}

class MysteryDevice final : public Device {
 public:
  explicit MysteryDevice(const Mystery& mystery)
      : model_{open_model(mystery.cache())}, source_{model_->source()} {
    source_.device =
        fmt::format("the {}mystery cache of {}", mystery.sealed ? "sealed " : "", mystery.student);
    source_.sealed = mystery.sealed;
    // The model's other carve-outs are fractions of its capacity, and would give that away.
    source_.carveouts = {0};
  }

  [[nodiscard]] const Source& source() const override { return source_; }
  [[nodiscard]] bool allows_searches() const override { return !source_.sealed; }
  [[nodiscard]] Coord max_extent(Path path, std::uint32_t texel_bytes) const override {
    return model_->max_extent(path, texel_bytes);
  }
  std::vector<Measurement> run(std::span<const Experiment> batch) override {
    const auto lists = [](const Experiment& e) {
      return e.is<Chase>() && is_listed(e.as<Chase>());
    };
    demand(!source_.sealed || std::ranges::none_of(batch, lists),
           "a sealed cache runs no list of fetches, as `trace`, `sets` and `replacement` need; "
           "measure it with `probe latency`, `size`, `sector` and `line`");
    return model_->run(batch);
  }

 private:
  std::unique_ptr<Device> model_;
  Source source_;
};

}  // namespace

std::string key_of(std::string_view id) {
  std::string key = boost::algorithm::trim_copy(std::string{id});
  if (key.starts_with('\'')) key.erase(0, 1);
  for (char& letter : key)
    letter = letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
  if (!key.empty() && key.find_first_not_of("0123456789") == std::string::npos)
    key.erase(0, std::min(key.find_first_not_of('0'), key.size() - 1));
  return key;
}

std::string file_stem(std::string id) {
  for (std::size_t i = 0; i < id.size(); ++i) {
    const auto byte = static_cast<unsigned char>(id[i]);
    const bool safe =
        byte >= 0x80 || std::isalnum(byte) != 0 || (i > 0 && (byte == '-' || byte == '.'));
    if (!safe) id[i] = '_';
  }
  return id;
}

ModelParameters Mystery::cache() const {
  Random random = random_for(sealed ? "sealed " + token : token);
  const auto draw = [&](std::uint32_t count) {
    return static_cast<std::uint32_t>(random.below(count));
  };
  ModelParameters cache;
  cache.line_bytes = 64U << draw(3);
  cache.sector_bytes = 32U << draw(cache.line_bytes == 64 ? 2 : 3);
  cache.ways = 2U << draw(3);
  // From 16 to 256 KiB, as often in each octave, in steps of 2 KiB: a whole number of sets.
  const std::uint32_t octave = 8U << draw(4);
  cache.capacity_bytes = (octave + draw(octave)) * 2 * static_cast<std::uint32_t>(kib);
  cache.tile = {8, cache.line_bytes / 32, 1};
  cache.hit_cycles = 30 + draw(100);
  cache.miss_cycles = cache.hit_cycles + 120 + draw(200);
  cache.dram_cycles = cache.miss_cycles + 250 + draw(200);
  cache.seed = draw(UINT32_MAX);
  return cache;
}

double ShuttleWalk::misses(double capacity_bytes, double sector_bytes) const {
  // After each turn, what was read last is still there, and is read before anything is evicted.
  const double missed_bytes = footprint_bytes + ((passes - 1) * (footprint_bytes - capacity_bytes));
  return missed_bytes / std::max<double>(sector_bytes, stride_bytes);
}

ShuttleWalk Mystery::walk() const {
  Random random = random_for("walk " + token);
  // From 1.25 to 2.5 times the capacity: near enough for the turns to matter, and too vague to give
  // the capacity away.
  const std::uint64_t least_kib = cache().capacity_bytes / kib * 5 / 4;
  return {static_cast<std::uint32_t>((least_kib + random.below(least_kib)) * kib),
          8U << random.below(4), static_cast<std::uint32_t>(3 + random.below(3))};
}

std::string Mystery::stamp() const {
  // The letter keeps a spreadsheet from taking it for a number.
  return (sealed ? "s" : "k") + token.substr(0, 6);
}

Sheet Mystery::sheet() const {
  Sheet sheet{"", student, stamp(), mystery_sheet_questions(sealed)};
  if (!sealed) return sheet;
  const auto [footprint_bytes, stride_bytes, passes] = walk();
  sheet.questions.back().ask += fmt::format(
      ". The cache starts empty. One lane reads a texel every {} bytes of a {} KiB array from its "
      "start to its end. It then reads the same texels from the end to the start. It goes on "
      "turning round until it has made {} passes in all",
      stride_bytes, footprint_bytes / kib, passes);
  return sheet;
}

Mystery mystery_for(std::string_view secret, const std::string& id, bool sealed) {
  const std::string token = to_string(digest(digest(secret), key_of(id)));
  if (!sealed) return {id, token};
  return {id, to_string(digest(digest(secret), "\nsealed " + token)), true};
}

std::string mystery_file(const Mystery& mystery) {
  const nlohmann::ordered_json file{{"schema", mystery.sealed ? sealed_schema : schema},
                                    {"student", mystery.student},
                                    {"token", mystery.token},
                                    {"check", check_of(mystery)}};
  return file.dump(1) + "\n";
}

Mystery mystery_from(std::string_view bytes) {
  // Such a file is some 200 bytes.
  const auto json =
      nlohmann::json::parse(formats::as_utf8(bytes).substr(0, 4 * kib), nullptr, false);
  const auto text = [&](const char* name) {
    return json.contains(name) && json[name].is_string() ? json[name].get<std::string>() : "";
  };
  Mystery mystery{text("student"), text("token"), text("schema") == sealed_schema};
  demand(mystery.sealed || text("schema") == schema,
         text("schema").starts_with("texprobe.mystery/")
             ? "it is from a newer release; update texprobe"
             : "it is not a mystery cache; use the .cache file that you were given");
  demand(text("check") == check_of(mystery), "it was changed; ask for it again");
  return mystery;
}

std::unique_ptr<Device> open_mystery(const Mystery& mystery) {
  return std::make_unique<MysteryDevice>(mystery);
}

std::vector<Question> mystery_questions(bool sealed) {
  std::vector<Question> questions{
      {"capacity", "the largest footprint with no misses - such as 48 KiB", "bytes"},
      {"line", "the size of a line - the bytes that are evicted together", "bytes"},
      {"sector", "the size of a sector - the bytes that one miss brings in", "bytes"},
      {"hit", "the cycles of a hit", "cycles"},
      {"miss", "the cycles of a miss that L2 serves", "cycles"}};
  if (sealed) questions.push_back({walk_key, "the number of misses in this walk", "misses"});
  return questions;
}

std::vector<Question> mystery_sheet_questions(bool sealed) {
  std::vector<Question> questions = mystery_questions(sealed);
  std::iter_swap(std::ranges::find(questions, "line", &Question::key),
                 std::ranges::find(questions, "sector", &Question::key));
  return questions;
}

}  // namespace texprobe::lab
