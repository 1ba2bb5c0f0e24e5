#include "reserve.hpp"

#include <algorithm>

#include <fcntl.h>
#include <unistd.h>

namespace crewd::workbench {
namespace {

constexpr std::uintmax_t largest_reserve = std::uintmax_t{64} << 20;
constexpr std::uintmax_t least_free = std::uintmax_t{1} << 20;

bool allocate(const Descriptor& file, off_t size) {
#ifdef __APPLE__
  fstore_t request{.fst_flags = F_ALLOCATEALL, .fst_posmode = F_PEOFPOSMODE, .fst_length = size};
  return ::fcntl(file.get(), F_PREALLOCATE, &request) == 0 && ::ftruncate(file.get(), size) == 0;
#else
  return ::posix_fallocate(file.get(), 0, size) == 0;
#endif
}

}  // namespace

Task<> Reserve::hold() {
  if (std::exchange(held_, true)) co_return;
  bool made = false;
  co_await offload(
      [&] {
        std::error_code unknown;
        const fs::space_info disk = fs::space(file_.parent_path(), unknown);
        if (unknown || disk.available <= 2 * least_free) return;
        const auto size = std::min({largest_reserve, disk.capacity / 4, disk.available - 2 * least_free});
        made =
            allocate(Descriptor(::open(file_.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600)), static_cast<off_t>(size));
      },
      Lane::brief);
  if (!made) release();
}

bool Reserve::is_needed() const {
  std::error_code unknown;
  return held_ && fs::space(file_.parent_path(), unknown).available < least_free;
}

void Reserve::release() {
  held_ = false;
  ::unlink(file_.c_str());
}

}  // namespace crewd::workbench
