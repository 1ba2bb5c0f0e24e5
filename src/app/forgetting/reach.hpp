// Where deleted messages can have gone. The same words anywhere else are somebody else's, and stay.
#pragma once

#include <span>
#include <string>

#include "erasure.hpp"

namespace crewd::app {

class Reach {
 public:
  /// Blocks, and keeps what it finds in temporary tables of `db`.
  Reach(store::Database& db, std::span<const Forgotten> all, Time since);

  /// A condition in SQL, for that connection.
  [[nodiscard]] std::string rows_of(const std::string& table) const;

 private:
  store::Database& db_;
  bool everywhere_ = false;
};

}  // namespace crewd::app
