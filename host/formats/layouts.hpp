#pragma once

#include <optional>
#include <string>
#include <string_view>

/// What a file's own text shows of whether somebody has changed it.
namespace texprobe::formats {

/// Whether `text` has only the fields or columns that texprobe writes, laid out exactly as it does.
/// One value put in place of another does not show.
bool is_laid_out_as_findings(std::string_view text);
bool is_laid_out_as_comparison(std::string_view text);
bool is_laid_out_as_points(std::string_view text);

/// A field of the recording in `text` that reading it and writing it again would drop.
std::optional<std::string> field_lost_in_rewriting(std::string_view text);

}  // namespace texprobe::formats
