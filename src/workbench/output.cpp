#include "output.hpp"

#include <fcntl.h>
#include <unistd.h>

#include "crewd/base/text.hpp"

namespace crewd::workbench {
namespace {

constexpr std::size_t output_in_memory = std::size_t{64} << 10;

Result<Descriptor> nameless_file_in(const fs::path& folder) {
  if (const Result<> made = make_private_folder(folder); !made) return std::unexpected(made.error());
  const fs::path path = folder / (".output-" + random_id(8));
  Descriptor file(::open(path.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
  if (!file || ::unlink(path.c_str()) != 0) return system_failure(folder);
  return file;
}

}  // namespace

Result<> CommandOutput::append(std::string_view bytes, const fs::path& folder) {
  if (!rest_ && size() + bytes.size() <= output_in_memory) {
    start_ += bytes;
    return {};
  }
  if (!rest_) {
    Result<Descriptor> file = nameless_file_in(folder);
    if (!file) return std::unexpected(file.error());
    rest_ = std::make_shared<Descriptor>(std::move(*file));
  }
  while (!bytes.empty()) {
    const auto count = ::write(rest_->get(), bytes.data(), bytes.size());
    if (count < 0) return system_failure(folder);
    bytes.remove_prefix(static_cast<std::size_t>(count));
    rest_size_ += static_cast<std::size_t>(count);
  }
  return {};
}

Result<std::string> CommandOutput::read() const {
  std::string text = start_;
  text.resize(size());
  for (std::size_t filled = 0; filled < rest_size_;) {
    const auto count =
        ::pread(rest_->get(), text.data() + start_.size() + filled, rest_size_ - filled, static_cast<off_t>(filled));
    if (count <= 0) return system_failure("The command's output");
    filled += static_cast<std::size_t>(count);
  }
  return text;
}

}  // namespace crewd::workbench
