// Copy: one side's half of keeping folders the same on two machines. In an exchange the gateway sends what has changed
// on its side, and the worker answers with what has changed on its own. Where both have changed a file, the gateway's
// stays. The gateway takes nothing but changes to folders that the agent may write, and follows no link to make them.
#pragma once

#include <cstddef>
#include <functional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "crewd/base/task.hpp"

#include "file_index.hpp"
#include "sharing.hpp"

namespace crewd::workbench {

class Channel;

/// Its methods block. Use from one thread at a time.
class Copy {
 public:
  using MayWrite = std::function<bool(const fs::path&)>;

  /// The gateway's. It sends nothing of what is `hidden`.
  Copy(const Sharing& sharing, const std::vector<std::string>& hidden, MayWrite may_write);
  /// The worker's.
  explicit Copy(const Sharing& sharing);
  ~Copy();
  Copy(const Copy&) = delete;
  Copy& operator=(const Copy&) = delete;

  /// The next bytes of a message with all that has changed here. True when they are its last.
  Result<bool> give(std::string& bytes);
  /// The same for the other side's message. An error means that it makes no sense.
  Result<bool> take(std::string_view bytes);
  /// What could not be copied, on either side, in words for the model.
  [[nodiscard]] std::vector<std::string> take_notes() { return std::exchange(notes_, {}); }

 private:
  struct Arrival {
    fs::path path;
    FileState state;
    Descriptor folder;  ///< Absent when the change is not to be made.
    Descriptor draft;
    std::string draft_name;
    std::string target;  ///< Of a link, or the text of a note.
    bool is_note = false;
    bool is_made = false;
  };

  [[nodiscard]] bool is_gateway() const { return static_cast<bool>(may_write_); }
  void make_folders();
  void note(std::string text);
  void describe(const std::string& path, std::string& bytes);
  Result<> begin(std::string_view head);
  void add(std::string_view content);
  Result<> finish();
  void remember_unmade(const Arrival& arrival);
  void drop_draft();

  /// On the gateway's side it has no root, so it moves nothing.
  Sharing sharing_;
  MayWrite may_write_;
  FileIndex index_;
  std::set<std::string> to_send_;
  std::vector<std::string> queue_;  ///< The next is last.
  bool giving_ = false;
  Descriptor reading_;
  std::int64_t left_to_read_ = 0;
  std::string unread_;
  std::optional<Arrival> arrival_;
  std::vector<std::string> missed_;  ///< The gateway's changes that the worker could not make.
  /// The files of this message that the gateway has not taken. One that looks the same may be where it was moved from.
  std::set<std::pair<std::int64_t, std::int64_t>> dropped_;
  std::vector<std::string> notes_;
};

/// One message each way, the gateway's first. Fails when the stream ends sooner. Do not use the copy after a failure.
Task<Result<>> send_changes(Copy& copy, Channel& channel);
Task<Result<>> receive_changes(Copy& copy, Channel& channel);

}  // namespace crewd::workbench
