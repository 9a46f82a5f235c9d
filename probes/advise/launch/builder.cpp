#include "probes/advise/launch/builder.hpp"

#include "texprobe/detail/parallel.hpp"

namespace texprobe::advise::launches {
namespace {

/// Plain loads for the images that `choice` interpolates by hand, and all else as the user has it.
Choice reference_for(const Survey& survey, const Choice& choice) {
  Choice reference{{}, {survey.launch->block}};
  for (std::size_t i = 0; i < survey.images.size(); ++i) {
    const Image& image = survey.images[i];
    const bool by_hand = image.shape.interpolates && finds_texels(image, choice.reads[i]);
    reference.reads.push_back(by_hand ? Read{Path::ldg} : own_read(image));
  }
  return reference;
}

bool has_code(const KernelVariant& e) {
  const auto has = [](const std::optional<Build>& build) {
    return !build || !build->compiled->code.empty();
  };
  return has(e.builds.own) && has(e.builds.reference) && has(e.builds.coarse);
}

}  // namespace

KernelVariant Builder::experiment(std::size_t launch) const {
  const Survey& survey = search_->surveys[launch];
  auto e = kernel_on<KernelVariant>(*campaign_, {Path::global, sizeof(float)});
  e.image_size = {1, 1, 1};
  if (!survey.images.empty()) {
    const Image& first = survey.images.front();
    e.path = own_read(first).path;
    e.texel_bytes = first.shape.texel_bytes();
    e.image_size = first.shape.extent;
  }
  e.source_digest = search_->source_digest;
  e.launch_digest = search_->launch_digest;
  e.launch = static_cast<std::uint32_t>(launch + 1);
  e.block = survey.launch->block;
  e.refill_every = search_->refill_every;
  e.builds = {survey.launch, survey.baseline, survey.baseline, survey.runs_first};
  e.has_atomics = survey.has_atomics;
  return e;
}

std::vector<KernelVariant> Builder::baselines() const {
  std::vector<KernelVariant> all;
  while (all.size() < search_->surveys.size())
    all.emplace_back(experiment(all.size())).untouched = true;
  return all;
}

bool Builder::interpolates_by_hand(const Choice& choice) const {
  const Survey& survey = search_->surveys.front();
  return !reading_text(survey.images, reference_for(survey, choice).reads).empty();
}

std::vector<std::vector<KernelVariant>> Builder::variants(const std::vector<Choice>& choices) {
  std::vector<std::vector<KernelVariant>> all;
  for (const Choice& choice : choices) {
    std::vector<KernelVariant>& launches = all.emplace_back();
    for (const Survey& survey : search_->surveys) {
      KernelVariant& e = launches.emplace_back(experiment(launches.size()));
      e.regrouped = survey.cooperates && choice.layout != ThreadLayout{e.block};
      if (!choice.reads.empty()) e.path = choice.reads.front().path;
      e.reading = reading_text(survey.images, choice.reads);
      e.block = choice.layout.block;
      e.order = choice.layout.order;
      e.by_hand = interpolates_by_hand(choice);
      e.builds.own = build_of(survey, choice);
      if (!e.by_hand) continue;
      const Choice reference = reference_for(survey, choice);
      e.builds.reference = build_of(survey, reference);
      e.builds.coarse = build_of(survey, reference, Purpose::coarse);
    }
  }
  if (!campaign_->device().measures_anew()) return all;
  compile_pending();
  for (std::vector<KernelVariant>& launches : all) {
    if (std::ranges::all_of(launches, has_code)) continue;
    const std::string& reading = launches.front().reading;
    campaign_->note_limitation(
        "left out: " + (reading.empty() ? "other layouts of the threads" : reading) +
        ", with which the kernel does not compile");
    launches.clear();
  }
  return all;
}

std::vector<limits::Inquiry<KernelVariant>> Builder::inquiries(
    const std::vector<KernelVariant>& variants, const std::vector<Choice>& choices) {
  std::vector<limits::Inquiry<KernelVariant>> all;
  for (const KernelVariant& variant : variants) {
    const Survey& survey = search_->surveys[variant.launch - 1];
    const Choice& choice = choices[all.size()];
    auto& e = all.emplace_back(limits::Inquiry<KernelVariant>{variant, {}});
    e.instruments.own = variant.builds.own;
    e.in_step = survey.cooperates || survey.freedom == Freedom::none;
    e.hides_fetches = survey.hides_fetches;
    for (const LaunchMemory& memory : survey.launch->memories)
      e.footprint_bytes += memory.numbers.size_bytes();
    Choice as_own{{}, choice.layout};
    for (const Image& image : survey.images) {
      const Read& read = choice.reads[as_own.reads.size()];
      as_own.reads.push_back(own_read(image));
      if (!is_texture(read.path)) continue;
      if (image.fetch == Fetch::other || finds_texels(image, read)) {
        e.hides_fetches = true;
        continue;
      }
      const bool scaled = image.shape.normalized_coordinates && image.fetch != Fetch::tex1Dfetch;
      e.instruments.images.push_back(
          {static_cast<std::uint32_t>(as_own.reads.size()), image.argument, image.at_byte,
           image.fetch, read.how == Read::How::lod0, scaled ? image.shape.extent : Coord{1, 1, 1}});
    }
    e.instruments.with_rivals = build_of(survey, choice, Purpose::rivals);
    e.instruments.watched = build_of(survey, as_own, Purpose::watching);
  }
  if (!campaign_->device().measures_anew()) return all;
  compile_pending();
  std::erase_if(all, [](const limits::Question& e) {
    return e.instruments.with_rivals.compiled->code.empty() ||
           e.instruments.watched.compiled->code.empty();
  });
  return all;
}

Build Builder::build_of(const Survey& survey, const Choice& choice, Purpose purpose) {
  VariantCode code = variant_code(search_->source.kernel, survey, choice, purpose);
  const auto [entry, is_new] = compiled_.try_emplace({code.around, code.names});
  if (is_new) {
    entry->second = std::make_shared<Compiled>();
    pending_.push_back(entry);
  }
  code.build.compiled = entry->second;
  return code.build;
}

void Builder::compile_pending() {
  std::vector<std::string> faults(pending_.size());
  in_parallel(pending_.size(), [&](std::size_t i) {
    const auto& [job, compiled] = *pending_[i];
    try {
      *compiled = search_->source.compile(job.names, job.around);
      compiled->ptx.clear();
    } catch (const CompileError& error) {
      faults[i] = error.what();
    }
  });
  pending_.clear();
  // These lines quote the user's source, so they stay out of the recording.
  std::vector<std::string> lines;
  for (const std::string& fault : faults) {
    const std::vector<std::string> log = split(fault, "\n");
    const auto line = std::ranges::find_if(
        log, [](const std::string& text) { return text.find("error") != std::string::npos; });
    if (line != log.end()) find_or_add(lines, *line);
  }
  for (const std::string& line : lines) campaign_->log(Severity::warning, "in a variant, " + line);
}

}  // namespace texprobe::advise::launches
