// The rows of the requests that are being followed. They go when the request ends.
#pragma once

#include <filesystem>

#include "crewd/progress/troubles.hpp"

namespace crewd::progress {

struct Followed {
  work::Id root = 0;
  std::string session;
  chat::Address thread;
  Time since;
  /// Of what its status message last said, apart from the time; empty until it has said anything.
  std::string fingerprint;
  Time shown_at;
  std::string last_key;  ///< The outbox row that said it.
};

/// A file that a delegate has made for the request.
struct MadeFile {
  work::Id root = 0;
  work::Id work = 0;
  std::filesystem::path file_root;
  std::filesystem::path file;
};

/// Does nothing for a request that is followed already.
void follow(store::Transaction& tx, const work::Work& root);
void save(store::Transaction& tx, const Followed& followed);
void unfollow(store::Transaction& tx, work::Id root);
[[nodiscard]] std::optional<Followed> find_followed(store::Database& db, work::Id root);
[[nodiscard]] std::vector<work::Id> followed_in(store::Database& db, std::string_view session);
[[nodiscard]] std::vector<work::Id> followed_at(store::Database& db, const chat::Address& thread);
/// How many of the account's open status messages have changed since then.
[[nodiscard]] std::int64_t count_shown(store::Database& db, std::string_view account, Time since);

/// The same trouble again is no news, and keeps its call.
void note_trouble(store::Transaction& tx, Trouble trouble);
void save(store::Transaction& tx, const Trouble& trouble);
void clear_trouble(store::Transaction& tx, work::Id work, Trouble::Kind kind);
/// Not a question or a stall, which last for as long as the task says so.
void clear_failures(store::Transaction& tx, std::string_view session);
[[nodiscard]] std::vector<Trouble> troubles_of(store::Database& db, work::Id root);

void note_file(store::Transaction& tx, const MadeFile& made);
void drop_files(store::Transaction& tx, work::Id root);
/// The latest first.
[[nodiscard]] std::vector<MadeFile> files_of(store::Database& db, work::Id root, int limit);

}  // namespace crewd::progress
