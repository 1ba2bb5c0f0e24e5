#include "crewd/base/zones.hpp"

#include "crewd/base/find_zone.hpp"

namespace crewd {

Result<absl::TimeZone> find_zone(const std::string& name) {
  if (name.empty()) return absl::LocalTimeZone();
  absl::TimeZone zone;
  // The library would also take the name for a file's path.
  const bool is_name = !name.starts_with('/') && name.find_first_of(".:") == std::string::npos;
  if (is_name && absl::LoadTimeZone(name, &zone)) return zone;
  return fail(R"("{}" is not a time zone. Use a name such as "Europe/Berlin" or "Asia/Shanghai".)", name);
}

Result<> check_zone(const std::string& name) {
  const auto zone = find_zone(name);
  return zone ? Result<>() : std::unexpected(zone.error());
}

std::string time_in(const std::string& zone, Time time) {
  if (zone.empty() || !check_zone(zone)) return local_time(time, "%a %F %H:%M %Z");
  const absl::Time moment = absl::FromUnixMillis(time.time_since_epoch().count());
  return absl::FormatTime("%a %F %H:%M %Ez ", moment, *find_zone(zone)) + zone;
}

}  // namespace crewd
