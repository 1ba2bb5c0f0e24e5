// What a TLS connection costs with net::Stream and with Asio's ssl::stream: heap while it waits for an answer, and the
// event loop's processor time for its handshake. Linux only.
// usage: tls_bench CERTIFICATE KEY, for the name "localhost".
#include <ctime>
#include <list>

#include <boost/asio.hpp>
#include <boost/asio/ssl.hpp>
#include <boost/asio/ssl/impl/src.hpp>
#include <malloc.h>

#include "crewd/base/async.hpp"

#include "net/stream.hpp"

namespace {

using namespace crewd;
namespace asio = boost::asio;
using Tcp = asio::ip::tcp;
using AsioStream = asio::ssl::stream<Tcp::socket>;

constexpr int connections = 200;
/// About a model request. The server answers it with one byte.
const std::string request(9000, 'x');

[[noreturn]] void serve(int listener, const char* certificate, const char* key) {
  asio::io_context loop;
  Tcp::acceptor acceptor(loop, Tcp::v4(), listener);
  asio::ssl::context context(asio::ssl::context::tls_server);
  context.use_certificate_chain_file(certificate);
  context.use_private_key_file(key, asio::ssl::context::pem);
  std::list<AsioStream> streams;
  for (std::string received = request; streams.size() < 2 * (connections + 1);) {
    AsioStream& stream = streams.emplace_back(acceptor.accept(), context);
    stream.next_layer().set_option(Tcp::no_delay(true));
    stream.handshake(AsioStream::server);
    asio::read(stream, asio::buffer(received));
    asio::write(stream, asio::buffer("!", 1));
  }
  ::_exit(0);
}

double thread_milliseconds() {
  timespec time{};
  ::clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return static_cast<double>(time.tv_sec) * 1e3 + static_cast<double>(time.tv_nsec) / 1e6;
}

/// `open` makes one connection and keeps it, and returns this thread's time in the handshake.
Task<> measure(const char* name, std::function<Task<double>()> open) {
  co_await open();
  const std::size_t heap = ::mallinfo2().uordblks;
  double busy = 0;
  for (int count = 0; count < connections; ++count) busy += co_await open();
  fmt::print("| {} | {:.0f} KB | {:.2f} ms |\n", name,
             static_cast<double>(::mallinfo2().uordblks - heap) / 1024 / connections, busy / connections);
}

Task<> compare(Tcp::endpoint server, std::string certificate) {
  const auto executor = co_await asio::this_coro::executor;
  const auto connect = [&] {
    Tcp::socket socket(executor);
    socket.connect(server);
    socket.set_option(Tcp::no_delay(true));
    socket.native_non_blocking(true);
    return socket;
  };
  fmt::print("| Stream | Heap for each connection | The loop's time in a handshake |\n|---|---|---|\n");

  const auto trust = net::TlsContext::make({.files = {{"CERTIFICATE", certificate}}}).value();
  std::list<net::Stream> ours;
  co_await measure("net::Stream", [&]() -> Task<double> {
    net::Stream& stream = ours.emplace_back(executor, Descriptor(connect().release()));
    const double start = thread_milliseconds();
    if (const Result<> secured = co_await stream.secure(trust.start(stream.descriptor(), "localhost").value());
        !secured)
      throw std::runtime_error(secured.error().message);
    const double busy = thread_milliseconds() - start;
    std::string_view unsent = request;
    co_await stream.write(unsent);
    co_await stream.read();
    co_return busy;
  });

  asio::ssl::context context(asio::ssl::context::tls_client);
  context.load_verify_file(certificate);
  context.set_verify_mode(asio::ssl::verify_peer);
  std::list<AsioStream> theirs;
  co_await measure("asio::ssl::stream", [&]() -> Task<double> {
    AsioStream& stream = theirs.emplace_back(connect(), context);
    const double start = thread_milliseconds();
    co_await stream.async_handshake(AsioStream::client, asio::use_awaitable);
    const double busy = thread_milliseconds() - start;
    co_await asio::async_write(stream, asio::buffer(request), asio::use_awaitable);
    char answer = 0;
    co_await stream.async_read_some(asio::buffer(&answer, 1), asio::use_awaitable);
    co_return busy;
  });
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  asio::io_context loop;
  Tcp::acceptor acceptor(loop, {asio::ip::address_v4::loopback(), 0});
  if (::fork() == 0) serve(acceptor.native_handle(), argv[1], argv[2]);
  run_loop(compare(acceptor.local_endpoint(), argv[1]));
}
