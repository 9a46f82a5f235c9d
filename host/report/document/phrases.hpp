#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "document.hpp"

/// Picking estimates from findings, and putting them into words.
namespace texprobe::report {

using Picked = std::vector<const Estimate*>;

/// The estimates called `name` that have all of `given`.
Picked pick(const Findings& findings, std::string_view name, const Labels& given = {});

/// Those of them that are `ok`.
Picked pick_ok(const Findings& findings, std::string_view name, const Labels& given = {});

/// The `typical` one of those, or null.
const Estimate* ok_estimate(const Findings& findings, std::string_view name,
                            const Labels& given = {});

/// The first of `estimates` that is about a linear texture of 4-byte texels, or the nearest to
/// that. Null if there are none.
const Estimate* typical(const Picked& estimates);

double number_of(const Value& value);

/// One of an estimate's conditions as text, such as "tex1d" or "8 KiB".
std::string given_text(const Estimate& estimate, std::string_view name);

/// "tex1d, 4-byte texels"; nothing for an import.
std::string subject_text(const Estimate& estimate);

/// " --path tex1d --warps 32": each of `names` that `estimate` has, as an option.
std::string options_text(const Estimate& estimate, std::initializer_list<std::string_view> names);

/// "241 KiB (241 KiB to 241.125 KiB)", "at least 64 texels", or "undetermined, because ...".
std::string stated(const Estimate& estimate);

/// "L1", "L2" or "DRAM".
std::string level_text(const std::string& name);

/// `texprobe probe` with `arguments`, on the same device as `recording`; for an import, `analyze`.
std::string command_for(const Recording& recording, const std::string& arguments);

/// The view of `figure` that has `label`, which is added with `command` if it is new.
View& view_called(Figure& figure, const std::string& label, const std::string& command);

/// Moves the first view whose label starts with `start` to the front.
void show_first(Figure& figure, std::string_view start);

}  // namespace texprobe::report
