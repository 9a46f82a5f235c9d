// Checks and times one variant of `advise`, from the machine code that its experiment carries.

#include <bit>

#include "probes/advise/difference.cuh"
#include "probes/advise/loaded_pattern.cuh"
#include "probes/advise/patterns.hpp"
#include "probes/advise/watchdog.cuh"

namespace texprobe::advise {

using namespace gpu;

namespace {

constexpr Coord helper_block{128, 1, 1};

/// The random places at which a variant's samples are checked.
constexpr Coord checked_places{16384, 1, 1};

/// These fill any GPU, and are few enough for each to add its count to one sum.
constexpr Coord plain_threads{1U << 19U, 1, 1};

/// `advised::table` of image_code.cpp, as the driver knows it.
constexpr auto constant_table = "_ZN7advised5tableE";

/// What the baseline gave, which is kept for all the variants that are held to it.
struct BaselineResults {
  /// What one of the two images gave, and how much of that is rounding.
  struct OnImage {
    Buffer room;
    GridResults results{};
    double rounding_error = 0;
    /// A checksum of where it read.
    std::uint32_t places = 0;
  };

  /// The program that gave them.
  std::shared_ptr<const std::string> code;
  OnImage noise;
  /// On the user's image, or on a smooth one.
  OnImage timed;
  bool depends_on_image = false;
};

/// What the variants of a search reuse.
struct Checker {
  BaselineResults baseline;
  /// The samples in a pass of each plain program that has run.
  std::map<std::shared_ptr<const std::string>, std::uint64_t> samples_of;
  /// How each program that has run on noise differed from the baseline there.
  std::map<std::shared_ptr<const std::string>, double> noise_errors;
  std::uint32_t last_clock_mhz = 0;
  /// The user's image, and its copy on the GPU.
  std::shared_ptr<const NumberArray> data;
  Buffer data_room;
  /// The program for which `LoadedPattern` filled the image that the GPU now holds, and where.
  std::shared_ptr<const std::string> loaded;
  VariantArguments loaded_arguments{};
  Buffer verdict;
  Watchdog watchdog;
};

const std::shared_ptr<const std::string>& code_of(const Variant& e) {
  demand(e.program.code != nullptr,
         "the experiment lacks its machine code, which a recording does not keep");
  return e.program.code;
}

/// In the result of each thread.
std::uint32_t result_floats_of(const Module& module) {
  return download(module.variable<unsigned>("texprobe_result_floats"), 1).front();
}

void queue(CUfunction kernel, const Coord& threads, const Coord& block, VariantArguments a) {
  void* first = &a;
  queue_kernel(kernel, blocks_covering(threads, block), block, 0, &first);
}

/// The coordinates of `w` in device memory, or null if it has none.
const std::uint32_t* upload_list(LaunchTimer& timer, const Variant& w) {
  if (w.list_threads == 0) return nullptr;
  const std::uint64_t words = std::uint64_t{w.list_threads} * w.reads * axes_in(with_layers(w));
  demand(w.program.list && w.program.list->size() == words,
         "the experiment lacks its list of coordinates, which a recording does not keep");
  auto* const list = timer.inputs.hold<std::uint32_t>(words);
  copy(list, w.program.list->data(), words);
  return list;
}

/// The user's image in device memory, or null if `e` has none.
const void* upload_data(Checker& checker, const Variant& e) {
  if (e.data_digest == 0) return nullptr;
  demand(e.program.data != nullptr,
         "the experiment lacks its image, which a recording does not keep");
  const std::string_view bytes = e.program.data->bytes;
  char* const room = checker.data_room.hold<char>(bytes.size());
  if (checker.data != e.program.data) copy(room, bytes.data(), bytes.size());
  checker.data = e.program.data;
  return room;
}

ImageShape shape_of(const Variant& e) {
  ImageShape shape{goes_through_l1(e.path) ? e.path : Path::global,
                   e.texel_bytes,
                   extent_on_path(e),
                   e.filter == Filter::linear ? Sampling::filtered : Sampling::nearest,
                   e.format,
                   is_image_texture(e.path) ? e.address : Address::clamp,
                   e.filter == Filter::gather};
  // Linear memory may hold more texels than one side can count.
  if (axes_of(e.path) == 1)
    shape.extent = {static_cast<std::uint32_t>(pitch_texels(e)), slice_rows(e), with_layers(e)[2]};
  else
    shape.padding_bytes = e.padding * e.texel_bytes;
  return shape;
}

void fill_table(const Variant& e, const Module& module, const VariantArguments& a) {
  if (has_own_caches(e.path))
    copy(module.variable<char>(constant_table), static_cast<char*>(a.memory), shape_of(e).bytes());
}

/// Makes the image of `e`, fills it as `a` says, and enters it in `a` for `module` to read.
void make_image(LaunchTimer& timer, const Variant& e, const Module& module, VariantArguments& a) {
  timer.kept<Checker>().loaded.reset();
  const ImageShape shape = shape_of(e);
  const ImageView image = timer.images->get(shape);
  a.object = is_texture(e.path) ? image.texture : image.surface;
  a.memory = image.is_array()
                 ? timer.second_images->get({Path::global, e.texel_bytes, with_layers(e)}).memory
                 : image.memory;
  a.pitch = static_cast<unsigned>(pitch_texels(e));
  a.slice = slice_rows(e);
  if (image.kind == Memory::pitched && e.layers > 0)
    check(cudaMemsetAsync(a.memory, 0, shape.bytes()), "cudaMemsetAsync");
  const Module filler{*e.program.fill};
  queue(filler.kernel("texprobe_fill"), plain_threads, helper_block, a);
  if (image.is_array()) upload(a.memory, image.array, shape);
  fill_table(e, module, a);
}

std::string kernel_name(const Variant& e, const std::string& defines) {
  return "the kernel, on " + name_of(e.path) + " with " + name_of(e.format) +
         (defines.empty() ? "" : " and " + defines) + ",";
}

struct PlainPass {
  GridResults results;
  Tally tally;
};

/// Runs `program`, which has `defines`, on the image of `e` in the baseline's precision. It leaves
/// the results in `room`.
PlainPass run_plain(LaunchTimer& timer, const Variant& variant, const PlainProgram& program,
                    const std::string& defines, VariantArguments a, Buffer& room) {
  const Variant e = as_plain(variant);
  const Module module{*program.code};
  CUfunction pattern = module.kernel("texprobe_pattern");
  const std::uint32_t floats = result_floats_of(module);
  make_image(timer, e, module, a);
  a.results = room.hold<float>(volume(program.grid) * floats);
  a.tally = zeroed<Tally>(timer.kept<Checker>().verdict, 1);
  timer.kept<Checker>().watchdog.run(kernel_name(e, defines),
                                     [&] { queue(pattern, plain_threads, helper_block, a); });
  return {{a.results, program.grid, program.items, floats}, download(a.tally, 1).front()};
}

/// Has `timer` keep what the baseline of `e` gives.
void run_baseline(LaunchTimer& timer, const Variant& e, VariantArguments a) {
  BaselineResults& kept = timer.kept<Checker>().baseline;
  if (kept.code == e.program.baseline.code) return;
  kept.code.reset();
  timer.kept<Checker>().noise_errors.clear();
  for (BaselineResults::OnImage* const image : {&kept.noise, &kept.timed}) {
    a.noisy = image == &kept.noise;
    a.nudged = false;
    const auto [results, tally] =
        run_plain(timer, e, e.program.baseline, e.baseline_defines, a, image->room);
    image->results = results;
    image->places = tally.places;
    timer.kept<Checker>().samples_of.try_emplace(e.program.baseline.code, tally.samples);
    a.nudged = true;
    image->rounding_error = largest_difference(
        run_plain(timer, e, e.program.baseline, e.baseline_defines, a, timer.results).results,
        results, timer.kept<Checker>().verdict);
  }
  kept.depends_on_image =
      largest_difference(kept.timed.results, kept.noise.results, timer.kept<Checker>().verdict) > 0;
  kept.code = e.program.baseline.code;
}

/// What rounding, a narrower format and the hardware's 8-bit weights can add to a sample.
double most_sample_error(const Variant& w) {
  if (has_full_precision(w)) return 1e-6;
  const double rounding = channel_bytes_of(w.format) == 1 ? 1.0 / 255 : 1.0 / 2048;
  // A normalized coordinate is a float, and so a coarse one in a long image.
  const double weight = (1.0 / 128) + (std::ranges::max(with_layers(w)) * 0x1p-22);
  return rounding + (w.filter == Filter::linear ? 3 * weight : 0);
}

/// The largest error of a sample from the noise in `a`. Throws RunError if texprobe's own reading
/// of the image must be at fault.
double checked_sample_error(LaunchTimer& timer, const Variant& e, const Module& variant,
                            VariantArguments a) {
  a.tally = zeroed<Tally>(timer.kept<Checker>().verdict, 1);
  queue(variant.kernel("texprobe_check_samples"), checked_places, helper_block, a);
  const double error = error_from(download(a.tally, 1).front().sample_error);
  if (error <= most_sample_error(e)) return error;
  throw RunError("a sample on " + name_of(e.path) + " with " + name_of(e.format) +
                 " and the filter " + name_of(e.filter) + " is off by " + std::to_string(error));
}

/// The passes that check a variant time it too, if they are long and agree, and the watchdog saw no
/// other process and a steady clock.
std::optional<Measurement> times_of_checks(std::span<const WatchedPass> checked, const Variant& e,
                                           std::uint64_t samples, LaunchTimer& timer) {
  // The watchdog takes the place of one block, and a launch from an idle GPU starts a little late.
  constexpr std::uint64_t least_waves = 16;
  constexpr double least_us = 3000;
  constexpr double same = 1.01;
  const auto [fast, slow] = std::ranges::minmax(checked, {}, &WatchedPass::microseconds);
  const std::uint32_t before_mhz =
      std::exchange(timer.kept<Checker>().last_clock_mhz, checked.back().clock.mhz);
  const std::uint32_t other_mhz = checked.size() == 1 ? before_mhz : checked.front().clock.mhz;
  const auto [low_mhz, high_mhz] = std::minmax(other_mhz, checked.back().clock.mhz);
  if (volume(e.grid) < least_waves * timer.gpu.sm_count * timer.gpu.sm.threads ||
      fast.microseconds < least_us || slow.microseconds > same * fast.microseconds ||
      low_mhz == 0 || high_mhz > same * low_mhz || fast.clock.was_interrupted() ||
      slow.clock.was_interrupted())
    return std::nullopt;
  Measurement m;
  m.stall_cycles = std::max(fast.clock.longest_gap_cycles, slow.clock.longest_gap_cycles);
  for (const WatchedPass& pass : checked)
    m.launch_ns.push_back(static_cast<std::uint32_t>(1000 * pass.microseconds));
  m.launch_us = static_cast<std::uint32_t>(slow.microseconds);
  m.clock_mhz = m.clock_before_mhz = high_mhz;
  m.passes = 1;
  m.operations = samples;
  return m;
}

}  // namespace

LoadedPattern::LoadedPattern(LaunchTimer& timer, const Variant& e) : timer_{&timer}, variant_{&e} {
  auto& checker = timer.kept<Checker>();
  if (checker.loaded != code_of(e)) {
    const Module module{*e.program.code};
    VariantArguments& a = checker.loaded_arguments = {};
    a.list = upload_list(timer, e);
    a.data = upload_data(checker, e);
    a.results = timer.results.hold<float>(volume(e.grid) * result_floats_of(module));
    make_image(timer, e, module, a);
    checker.loaded = e.program.code;
  }
  arguments_ = checker.loaded_arguments;
}

ReadyKernel LoadedPattern::prepare(const Build& build) const {
  ReadyKernel ready{Module{build.compiled->code}, nullptr, build.grid, build.block};
  ready.function = ready.module.kernel(build.compiled->symbols.front().c_str());
  check_block(ready.function, build.block);
  ready.arguments = {argument_from(arguments_)};
  fill_table(*variant_, ready.module, arguments_);
  return ready;
}

double LoadedPattern::run(ReadyKernel& ready, const std::string& what) const {
  return timer_->kept<Checker>().watchdog.run(what, [&] { ready.queue(); }).microseconds;
}

Measurement time_on_gpu(LaunchTimer& timer, const Variant& e) {
  const Module variant{*code_of(e)};
  CUfunction pattern = variant.kernel("texprobe_pattern");
  check_block(pattern, e.block);

  VariantArguments a{};
  a.list = upload_list(timer, e);
  a.data = upload_data(timer.kept<Checker>(), e);
  const std::uint32_t floats = result_floats_of(variant);
  const auto time = [&](std::uint64_t samples) {
    return timer.time_calls(samples, [&] { queue(pattern, e.grid, e.block, a); }, Repeats::few);
  };
  if (e.kind == Pattern::coordinates) {
    a.results = timer.results.hold<float>(volume(e.grid) * floats);
    return time(samples_in_pass(e));
  }

  run_baseline(timer, e, a);
  if (!timer.kept<Checker>().samples_of.contains(e.program.plain.code)) {
    const PlainPass pass = run_plain(timer, e, e.program.plain, e.defines, a, timer.results);
    timer.kept<Checker>().samples_of[e.program.plain.code] = pass.tally.samples;
  }
  const std::uint64_t samples = timer.kept<Checker>().samples_of.at(e.program.plain.code);
  const BaselineResults& baseline = timer.kept<Checker>().baseline;
  if (samples == 0 || !baseline.depends_on_image)
    throw CannotRun(std::string{"the kernel gives the same results for "} +
                    (a.data == nullptr ? "different images with values from 0 to 1"
                                       : "your data as for noise") +
                    ", so its variants cannot be checked");

  a.results = timer.results.hold<float>(volume(e.grid) * floats);
  std::vector<WatchedPass> checked;
  const auto fill_with = [&](const BaselineResults::OnImage& image) {
    a.noisy = &image == &baseline.noise;
    make_image(timer, e, variant, a);
  };
  const auto error_from_pass = [&](const BaselineResults::OnImage& image) {
    checked.push_back(timer.kept<Checker>().watchdog.run(
        kernel_name(e, e.defines), [&] { queue(pattern, e.grid, e.block, a); }));
    return largest_difference({a.results, e.grid, e.program.plain.items, floats}, image.results,
                              timer.kept<Checker>().verdict);
  };
  fill_with(baseline.noise);
  // Threads do not work together, so a program gives the same results in any block.
  auto& noise_errors = timer.kept<Checker>().noise_errors;
  if (!noise_errors.contains(e.program.code))
    noise_errors.emplace(e.program.code, error_from_pass(baseline.noise));
  const double noise_error = noise_errors.at(e.program.code);
  const double sample_error = checked_sample_error(timer, e, variant, a);
  const bool data_may_decide = a.data == nullptr && baseline.timed.places != baseline.noise.places;
  const Measurement on_noise = data_may_decide ? time(samples) : Measurement{};
  fill_with(baseline.timed);
  const double smooth_error = error_from_pass(baseline.timed);

  const std::optional<Measurement> known = times_of_checks(checked, e, samples, timer);
  Measurement m = known ? *known : time(samples);
  m.readings = {{reading::error.name, noise_error},
                {reading::smooth_error.name, smooth_error},
                {reading::sample_error.name, sample_error},
                {reading::rounding_error.name, baseline.noise.rounding_error},
                {reading::smooth_rounding_error.name, baseline.timed.rounding_error}};
  if (on_noise.passes > 0)
    m.readings[reading::noise_pass_us.name] =
        std::ranges::min(on_noise.launch_ns) / 1000.0 / on_noise.passes;
  return m;
}

Measurement time_on_gpu(LaunchTimer& timer, const Upload& e) {
  const ImageShape shape{e.path, e.texel_bytes, e.extent, Sampling::nearest};
  const ImageView from = timer.second_images->get({Path::global, e.texel_bytes, e.extent});
  const ImageView to = timer.images->get(shape);
  return timer.time_calls(
      volume(e.extent), [&] { upload(from.memory, to.array, shape); }, Repeats::until_they_agree);
}

}  // namespace texprobe::advise
