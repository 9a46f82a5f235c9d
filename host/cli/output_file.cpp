#include "host/cli/output_file.hpp"

#include <fmt/format.h>

#include "host/formats/encoding.hpp"
#include "host/formats/inputs.hpp"
#include "host/formats/lost_fields.hpp"
#include "host/formats/receipts.hpp"
#include "host/report/document/document.hpp"
#include "texprobe/detail/parsing.hpp"

namespace texprobe::cli {
namespace {

/// What messages and receipts call that kind of output.
std::string_view kind_of(Content content) {
  switch (content) {
    case Content::findings: return "findings";
    case Content::comparison: return "comparison";
    case Content::points: return "table of points";
    case Content::page:
    case Content::markdown: return "report";
    case Content::gradebook: return "gradebook";
    case Content::upload: return "upload file";
    case Content::code: return "code";
    case Content::recording: break;
  }
  return "recording";
}

bool is_report(Content content) { return content == Content::page || content == Content::markdown; }

/// A receipt shows that texprobe wrote a text. A report needs none, since it holds its own
/// checksum, and a recording gets none, since it can never be made again.
bool has_receipt(Content content) { return !is_report(content) && content != Content::recording; }

/// Why the `text` that is in `file` must stay; empty if it can be made again.
std::string reason_to_keep(const OutputFile& file, std::string_view text) {
  const std::string_view kind = kind_of(file.content);
  if (has_receipt(file.content)) {
    const formats::Receipts receipts{file.name, kind};
    if (receipts.cover(text)) return "";
    if (receipts.name_the_file()) return "has changed since texprobe wrote it";
  }
  if (is_report(file.content) && report::is_unchanged_report(text)) return "";
  if (formats::looks_like_recording(text)) return "holds a recording";
  return fmt::format("is not known to be texprobe's unchanged {}, and may hold your own work",
                     kind);
}

}  // namespace

void OutputFile::check() const {
  formats::check_not_input(name);
  if (force || !formats::holds_anything(name)) return;
  const std::optional<formats::FileView> view = formats::peek_file(name);
  const std::string reason = view ? reason_to_keep(*this, view->bytes) : "may hold your own work";
  if (!reason.empty())
    throw InputError(fmt::format("{} {}; choose another name, or replace it with --force",
                                 name.string(), reason));
}

void OutputFile::write(std::string_view text, formats::Readers readers) const {
  check();
  formats::replace_file(name, text, readers);
  if (has_receipt(content) && !formats::is_stream(name))
    formats::Receipts{name, kind_of(content)}.add(text);
}

void OutputFile::remove_if_replaceable() const {
  try {
    check();
  } catch (const InputError&) {
    return;
  }
  std::error_code ignored;
  std::filesystem::remove(name, ignored);
}

bool OutputFile::was_written() const {
  return formats::Receipts{name, kind_of(content)}.name_the_file();
}

void check_extensible(const std::filesystem::path& recording) {
  const formats::FileView view = formats::view_file(recording);
  const auto field = detail::within(recording.string(), [&] {
    return formats::with_text(view.bytes, formats::field_lost_in_rewriting);
  });
  if (field)
    throw InputError(fmt::format(
        "{} has the field '{}', which adding runs would drop; work on a copy without it",
        recording.string(), *field));
}

}  // namespace texprobe::cli
