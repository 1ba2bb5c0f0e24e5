// ToolRunner: the one way in which a turn calls its tools, so that policy, cards, the audit and the journal hold for
// all.
#pragma once

#include "journal.hpp"
#include "repeats.hpp"

namespace crewd::agent {

class ToolRunner {
 public:
  ToolRunner(const Toolbox& toolbox, const Turn& turn, Journal& journal, Tools offered);

  /// Runs the journal's calls that have no result, in order, and journals each result. One that a restart cut off is
  /// run again only if that is harmless. True when the turn has ended, to wait for something or to break a loop.
  Task<bool> run_open_calls();

 private:
  Task<bool> run_next(bool in_doubt);
  Task<ToolResult> attempt(Tool* tool, const std::string& name, const Call& call);

  const Toolbox& toolbox_;
  const Turn& turn_;
  Journal& journal_;
  Tools tools_;
  std::size_t wakes_seen_;
  /// The position of a call that may have been under way when the turn was cut off.
  std::int64_t doubtful_;
  Repeats repeats_;
};

}  // namespace crewd::agent
