// Checks and times one variant of `advise`, from the machine code that its experiment carries.

#include <bit>

#include "checks.hpp"
#include "device/arguments.hpp"
#include "difference.hpp"
#include "driver.hpp"
#include "patterns.hpp"
#include "workloads.hpp"

namespace texprobe::gpu {
namespace {

constexpr Coord helper_block{128, 1, 1};

/// The random places at which a variant's samples are checked.
constexpr Coord checked_places{16384, 1, 1};

/// These fill any GPU, and are few enough for each to add its count to one sum.
constexpr Coord plain_threads{1U << 19U, 1, 1};

void unload(CUmodule module) {
  // After a fault there is nothing left to unload.
  if (cudaDeviceSynchronize() == cudaSuccess)
    call_driver<decltype(cuModuleUnload)>("cuModuleUnload", module);
}

/// The runtime can load machine code only from CUDA 12.8 on, so the driver is called instead.
class Module {
 public:
  explicit Module(const std::string& code) {
    call_driver<decltype(cuModuleLoadData)>("cuModuleLoadData", module_.put(), code.data());
  }

  [[nodiscard]] CUfunction kernel(const char* name) const {
    CUfunction function = nullptr;
    call_driver<decltype(cuModuleGetFunction)>("cuModuleGetFunction", &function, module_.get(),
                                               name);
    return function;
  }

  /// In the result of each thread.
  [[nodiscard]] std::uint32_t result_floats() const {
    CUdeviceptr address = 0;
    call_driver<decltype(cuModuleGetGlobal)>("cuModuleGetGlobal_v2", &address, nullptr,
                                             module_.get(), "texprobe_result_floats");
    return download(std::bit_cast<const unsigned*>(address), 1).front();
  }

 private:
  Owner<CUmodule, unload> module_;
};

void queue(CUfunction kernel, const Coord& threads, const Coord& block, SourceArguments a) {
  const auto blocks = [&](std::size_t axis) {
    return (threads[axis] + block[axis] - 1) / block[axis];
  };
  void* first = &a;
  call_driver<decltype(cuLaunchKernel)>("cuLaunchKernel", kernel, blocks(0), blocks(1), blocks(2),
                                        block[0], block[1], block[2], 0U, nullptr, &first, nullptr);
}

/// The coordinates of `w` in device memory, or null if it has none.
const std::uint32_t* upload_list(Bench& bench, const Workload& w) {
  if (w.list.threads == 0) return nullptr;
  const std::uint64_t words = std::uint64_t{w.list.threads} * w.reads * axes_in(with_layers(w));
  demand(w.list.words && w.list.words->size() == words,
         "the experiment lacks its list of coordinates, which a recording does not keep");
  auto* const list = bench.inputs.hold<std::uint32_t>(words);
  copy(list, w.list.words->data(), words);
  return list;
}

/// Makes the image of `e`, fills it as `a` says, and enters it in `a`.
void make_image(Bench& bench, const WholeGpu& e, const Module& module, SourceArguments& a) {
  const Workload& w = e.workload;
  const Coord sides = with_layers(w);
  const ImageShape shape{e.path,
                         e.texel_bytes,
                         extent_on_path(e),
                         w.filter == Filter::linear ? Sampling::filtered : Sampling::nearest,
                         w.format,
                         is_image_texture(e.path) ? w.address : Address::clamp};
  const ImageView image = bench.images->get(shape);
  const auto texels = static_cast<std::uint32_t>(volume(sides));
  const bool pitched = image.kind == Memory::pitched;
  a.object = is_texture(e.path) ? image.texture : image.surface;
  a.memory = image.is_array()
                 ? bench.second_images->get({Path::global, e.texel_bytes, {texels, 1, 1}}).memory
                 : image.memory;
  a.pitch = pitched ? static_cast<unsigned>(image.pitch_bytes / e.texel_bytes) : sides[0];
  a.slice = pitched ? sides[1] + 1 : sides[1];
  if (pitched) check(cudaMemsetAsync(a.memory, 0, shape.bytes()), "cudaMemsetAsync");
  queue(module.kernel("texprobe_fill"), {texels, 1, 1}, helper_block, a);
  if (image.is_array()) upload(a.memory, image.array, shape);
}

std::string kernel_on(const WholeGpu& e, const std::string& defines) {
  return "the kernel, on " + name_of(e.path) + " with " + name_of(e.workload.format) +
         (defines.empty() ? "" : " and " + defines) + ",";
}

struct PlainPass {
  GridResults results;
  SourceTally tally;
};

/// Runs `program`, which has `defines`, on the image of `e` in the baseline's precision. It leaves
/// the results in `room`.
PlainPass run_plain(Bench& bench, WholeGpu e, const PlainProgram& program,
                    const std::string& defines, SourceArguments a, Buffer& room) {
  e.path = Path::global;
  e.texel_bytes = channels_of(e.workload.format) * channel_bytes_of(e.workload.baseline_format);
  const Module module{*program.code};
  CUfunction pattern = module.kernel("texprobe_pattern");
  const std::uint32_t floats = module.result_floats();
  make_image(bench, e, module, a);
  a.results = room.hold<float>(volume(program.grid) * floats);
  a.tally = zeroed<SourceTally>(bench.verdict, 1);
  bench.watchdog.run(kernel_on(e, defines),
                     [&] { queue(pattern, plain_threads, helper_block, a); });
  return {{a.results, program.grid, program.items, floats}, download(a.tally, 1).front()};
}

/// Has `bench` hold what the baseline of `e` gives.
void run_baseline(Bench& bench, const WholeGpu& e, SourceArguments a) {
  const Workload& w = e.workload;
  BaselineResults& kept = bench.baseline;
  if (kept.code == w.program.baseline.code) return;
  kept.code.reset();
  for (BaselineResults::OnImage* const image : {&kept.noise, &kept.smooth}) {
    a.smooth = image == &kept.smooth;
    a.nudged = false;
    const auto [results, tally] =
        run_plain(bench, e, w.program.baseline, w.baseline_defines, a, image->room);
    image->results = results;
    image->places = tally.places;
    a.nudged = true;
    image->rounding_error = largest_difference(
        run_plain(bench, e, w.program.baseline, w.baseline_defines, a, bench.results).results,
        results, bench.verdict);
  }
  kept.depends_on_image =
      largest_difference(kept.smooth.results, kept.noise.results, bench.verdict) > 0;
  kept.code = w.program.baseline.code;
}

/// What rounding, a narrower format and the hardware's 8-bit weights can add to a sample.
double most_sample_error(const Workload& w) {
  if (has_full_precision(w)) return 1e-6;
  const double rounding = channel_bytes_of(w.format) == 1 ? 1.0 / 255 : 1.0 / 2048;
  // A normalized coordinate is a float, and so a coarse one in a long image.
  const double weight = (1.0 / 128) + (std::ranges::max(with_layers(w)) * 0x1p-22);
  return rounding + (w.filter == Filter::linear ? 3 * weight : 0);
}

/// The largest error of a sample from the noise in `a`. Throws RunError if texprobe's own reading
/// of the image must be at fault.
double checked_sample_error(Bench& bench, const WholeGpu& e, const Module& variant,
                            SourceArguments a) {
  const Workload& w = e.workload;
  a.tally = zeroed<SourceTally>(bench.verdict, 1);
  queue(variant.kernel("texprobe_check_samples"), checked_places, helper_block, a);
  const double error = error_from(download(a.tally, 1).front().sample_error);
  if (error <= most_sample_error(w)) return error;
  throw RunError("a sample on " + name_of(e.path) + " with " + name_of(w.format) +
                 " and the filter " + name_of(w.filter) + " is off by " + std::to_string(error));
}

}  // namespace

Measurement time_variant(Bench& bench, const WholeGpu& e) {
  const Workload& w = e.workload;
  demand(w.program.code != nullptr,
         "the experiment lacks its machine code, which a recording does not keep");
  const Module variant{*w.program.code};
  CUfunction pattern = variant.kernel("texprobe_pattern");
  int most_threads = 0;
  call_driver<decltype(cuFuncGetAttribute)>("cuFuncGetAttribute", &most_threads,
                                            CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, pattern);
  if (std::cmp_greater(volume(w.block), most_threads))
    throw CannotRun("its registers allow blocks of at most " + std::to_string(most_threads) +
                    " threads");

  SourceArguments a{};
  a.list = upload_list(bench, w);
  const std::uint32_t floats = variant.result_floats();
  const auto time = [&](std::uint64_t samples) {
    const auto launch = [&](std::uint32_t passes) {
      for (std::uint32_t i = 0; i < passes; ++i) queue(pattern, w.grid, w.block, a);
    };
    return bench.time(samples, launch, UINT32_MAX, {}, true);
  };
  if (w.kernel == Kernel::coordinates) {
    a.results = bench.results.hold<float>(volume(w.grid) * floats);
    return time(samples_in_pass(w));
  }

  run_baseline(bench, e, a);
  if (!bench.samples_of.contains(w.program.plain.code)) {
    const PlainPass pass = run_plain(bench, e, w.program.plain, w.defines, a, bench.results);
    bench.samples_of[w.program.plain.code] = pass.tally.samples;
  }
  const std::uint64_t samples = bench.samples_of.at(w.program.plain.code);
  const BaselineResults& baseline = bench.baseline;
  if (samples == 0 || !baseline.depends_on_image)
    throw CannotRun(
        "the kernel gives the same results for different images with values from 0 to 1, so its "
        "variants cannot be checked");

  a.results = bench.results.hold<float>(volume(w.grid) * floats);
  const auto error_on = [&](const BaselineResults::OnImage& image) {
    a.smooth = &image == &baseline.smooth;
    make_image(bench, e, variant, a);
    bench.watchdog.run(kernel_on(e, w.defines), [&] { queue(pattern, w.grid, w.block, a); });
    return largest_difference({a.results, w.grid, w.program.plain.items, floats}, image.results,
                              bench.verdict);
  };
  const double smooth_error = error_on(baseline.smooth);
  const Measurement on_smooth =
      baseline.smooth.places == baseline.noise.places ? Measurement{} : time(samples);
  const double noise_error = error_on(baseline.noise);
  const double sample_error = checked_sample_error(bench, e, variant, a);

  Measurement m = time(samples);
  m.error = noise_error;
  m.smooth_error = smooth_error;
  m.sample_error = sample_error;
  if (on_smooth.passes > 0)
    m.smooth_pass_us = std::ranges::min(on_smooth.launch_ns) / 1000.0 / on_smooth.passes;
  m.rounding_error = baseline.noise.rounding_error;
  m.smooth_rounding_error = baseline.smooth.rounding_error;
  return m;
}

}  // namespace texprobe::gpu
