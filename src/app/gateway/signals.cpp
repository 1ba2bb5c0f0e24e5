#include "crewd/app/signals.hpp"

#include <csignal>

#include <boost/asio/signal_set.hpp>
#include <boost/asio/use_awaitable.hpp>

namespace crewd::app {

struct Signals::State {
  boost::asio::signal_set set;
};

Signals::Signals(const boost::asio::any_io_executor& executor, std::initializer_list<int> numbers)
    : state_(new State{boost::asio::signal_set(executor)}) {
  for (const int number : numbers) state_->set.add(number);
}

Signals::~Signals() = default;

Task<int> Signals::next() { return state_->set.async_wait(boost::asio::use_awaitable); }

void survive_failed_writes() {
  // SIG_IGN would outlive exec, and break the pipelines of agents' commands.
  for (const int number : {SIGPIPE, SIGXFSZ}) std::ignore = std::signal(number, [](int) {});
}

}  // namespace crewd::app
