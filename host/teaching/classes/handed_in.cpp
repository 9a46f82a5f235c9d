#include "host/teaching/classes/handed_in.hpp"

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <regex>

#include "host/formats/files.hpp"
#include "host/formats/word_table.hpp"
#include "texprobe/detail/lists.hpp"
#include "texprobe/error.hpp"

namespace texprobe::lab {
namespace {

namespace fs = std::filesystem;

bool ends_in(const fs::path& file, std::string_view endings) {
  const std::string ending = boost::algorithm::to_lower_copy(file.extension().string());
  return std::ranges::count(split(endings, " "), ending) > 0;
}

bool is_archive(const fs::path& file) { return ends_in(file, ".zip .7z .rar .tar .gz .tgz"); }

/// Blackboard adds a receipt to the download for each attempt.
bool is_receipt(const fs::path& file) {
  static const std::regex name{R"(.*_attempt_\d{4}(-\d\d){5}\.txt)"};
  return std::regex_match(file.filename().string(), name);
}

HandedIn read_one(const fs::path& file, const fs::path& folder,
                  std::span<const Question> questions) {
  const std::string name = file.lexically_relative(folder).string();
  if (is_archive(file))
    return {
        name, {}, "broken", "it is an archive; unpack it there, into a folder of the same name"};
  HandedIn attachment{name, {}, "missing", "it is no answer sheet"};
  const bool is_workbook = ends_in(file, ".xlsx .xls .ods .numbers");
  try {
    const formats::FileView view = formats::view_file(file);
    if (formats::holds_more_than(view.bytes, most_sheet_bytes) && !is_workbook) return attachment;
    const Answers answers = answers_from(view.bytes, questions);
    const bool answered =
        answers.contains("lab") ||
        std::ranges::any_of(questions, [&](const Question& q) { return answers.contains(q.key); });
    // A write-up or a script may quote an answer, but has no `stamp` or `student` row.
    const bool meant = ends_in(file, ".csv .tsv .txt ") || answers.contains("stamp");
    if (answered && (meant || answers.contains("student"))) return {name, answers};
    if ((meant || ends_in(file, ".md")) && !answers.contains("lab") &&
        resembles_sheet(view.bytes, questions))
      return {name, answers, "unreadable",
              "it looks like a sheet, but its rows cannot be read; write each as question,answer "
              "in a .csv file, with no other separator and no quotes around the row, and grade "
              "again"};
    if (answers.contains("stamp")) return {name, answers, "broken", "it has none of the questions"};
  } catch (const InputError& error) {
    if (is_workbook || ends_in(file, ".csv .tsv .txt")) return {name, {}, "broken", error.what()};
  }
  return attachment;
}

std::vector<fs::path> files_in(const fs::path& folder) {
  std::error_code error;
  if (fs::is_regular_file(folder, error))
    throw InputError(folder.string() + (is_archive(folder)
                                            ? " is an archive; unpack it, and give its folder"
                                            : " is a file; give the folder that holds the sheets"));
  std::vector<fs::path> files;
  for (fs::recursive_directory_iterator
           entry{folder, fs::directory_options::skip_permission_denied, error},
       end;
       !error && entry != end; entry.increment(error)) {
    const std::string name = entry->path().filename().string();
    const bool hidden = name.starts_with('.') || name.starts_with("~$") || name == "__MACOSX";
    std::error_code ignored;
    if (hidden) entry.disable_recursion_pending();
    if (!hidden && entry->is_regular_file(ignored)) files.push_back(entry->path());
  }
  if (error)
    throw InputError("cannot read the folder '" + folder.string() + "': " + error.message());
  std::ranges::sort(files);
  return files;
}

}  // namespace

std::vector<HandedIn> read_handed_in(const fs::path& folder, std::span<const Question> questions,
                                     std::span<const std::string> own_files) {
  std::vector<HandedIn> files;
  for (const fs::path& file : files_in(folder)) {
    std::error_code ignored;
    const auto is_it = [&](const std::string& own) { return fs::equivalent(file, own, ignored); };
    const bool unpacked =
        is_archive(file) && fs::is_directory(fs::path{file}.replace_extension(), ignored);
    if (!unpacked && !is_receipt(file) && !ends_in(file, ".cache .json .html") &&
        std::ranges::none_of(own_files, is_it))
      files.push_back(read_one(file, folder, questions));
  }
  return files;
}

}  // namespace texprobe::lab
