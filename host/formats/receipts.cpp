#include "host/formats/receipts.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <boost/crc.hpp>
#include <tuple>

#include "host/formats/files.hpp"

namespace texprobe::formats {
namespace {

std::string start_of_receipt(std::string_view text, const std::string& kind) {
  return fmt::format("{:08x}\t{}\t{}\t", checksum_of(text), text.size(), kind);
}

}  // namespace

std::uint32_t checksum_of(std::string_view text) {
  boost::crc_32_type crc;
  crc.process_bytes(text.data(), text.size());
  return crc.checksum();
}

Receipts::Receipts(const std::filesystem::path& file, std::string_view kind)
    : list_{target_of(file).parent_path() / ".texprobe-outputs"},
      kind_{kind},
      name_{target_of(file).filename().string()} {
  if (const std::optional<FileView> view = peek_file(list_)) lines_ = view->bytes;
}

bool Receipts::cover(std::string_view text) const {
  return lines_.find(start_of_receipt(text, kind_)) != std::string::npos;
}

bool Receipts::name_the_file() const {
  return lines_.find("\t" + kind_ + "\t" + name_ + "\n") != std::string::npos;
}

void Receipts::add(std::string_view text) const {
  const std::string line = start_of_receipt(text, kind_) + name_ + "\n";
  if (lines_.find(line) != std::string::npos) return;
  // In a shared folder, somebody else may have put a link or a pipe under that name.
  const int descriptor = open(
      list_.c_str(), O_WRONLY | O_APPEND | O_CREAT | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, 0666);
  if (descriptor < 0) return;
  std::ignore = write(descriptor, line.data(), line.size());
  close(descriptor);
}

}  // namespace texprobe::formats
