#include "crewd/agent/pipeline.hpp"

namespace crewd::agent {

Pipeline::Pipeline(const boost::asio::any_io_executor& executor, Clock& time,
                   std::shared_ptr<const config::Snapshot> snapshot, std::unique_ptr<store::Database> database,
                   model::Client& client)
    : clock(time),
      scope(executor),
      config(std::move(snapshot)),
      db(std::move(database)),
      services{clock, writer, channels, history, inbox, outbox, tree, audiences, client, tools} {}

Pipeline::~Pipeline() { unmake_all(); }

void Pipeline::unmake_all() {
  while (!made_.empty()) made_.pop_back();
}

}  // namespace crewd::agent
