#include "bot.hpp"

#include "files.hpp"
#include "history.hpp"
#include "ids.hpp"
#include "long_connection.hpp"
#include "messenger.hpp"
#include "reactions.hpp"
#include "webhook.hpp"

namespace crewd::feishu {
namespace {

using platform::ConnectError;

/// Its parts are shared with their background jobs, which may outlive it.
class Bot final : public platform::Connection, public std::enable_shared_from_this<Bot> {
 public:
  Bot(const platform::Services& services, const config::Account& account)
      : services_(services),
        api_(std::make_shared<Api>(services.clock, services.http, account.credentials)),
        directory_(std::make_shared<Directory>(services, account.id, api_)),
        archive_(std::make_shared<Archive>(api_)),
        reader_(std::make_shared<Reader>(directory_, archive_)),
        events_(std::make_shared<Events>(services, directory_, reader_)),
        poster_(std::make_shared<platform::Poster>(services, account,
                                                   std::make_shared<Messenger>(services, api_, directory_, archive_))),
        history_(services, account.id, archive_, reader_),
        link_(services, account.id) {}

  void start() override {
    link_.start([self = shared_from_this()] { return self->serve(); });
  }
  void reconfigure() override {
    if (webhook_ != settings_of(*directory_->settings()).webhook) reconnect();
  }
  void reconnect() override {
    link_.hurry();
    outdated_.notify();
  }
  void stop() override {
    link_.heard(alive_at());
    link_.stop();
  }
  Task<> stopped() override { return link_.stopped(); }

  [[nodiscard]] chat::Identity identity() const override {
    const std::string id = prefixed(directory_->self().open_id);
    return {id, id};
  }

  [[nodiscard]] chat::Status status() const override {
    chat::Status status = link_.status();
    status.alive_at = std::max(status.alive_at, alive_at());
    if (api_->refusal().empty()) return status;
    return {chat::Status::State::failed, api_->refusal(), status.alive_at};
  }

  void acknowledge(const chat::Address& /*where*/, const std::string& message, const std::string& emoji) override {
    if (is_id(message, "om_")) services_.scope.spawn("feishu reaction", react(api_, message, emoji));
  }

  Task<std::optional<chat::Person>> person(std::string id) override {
    co_return co_await directory_->person(unprefixed(id));
  }
  Task<Result<chat::Audience, Fault>> audience(std::string conversation) override {
    return directory_->audience(unprefixed(conversation));
  }
  [[nodiscard]] bool is_private(const std::string& conversation) const override {
    return directory_->is_private(unprefixed(conversation));
  }
  Task<Result<std::vector<chat::Conversation>, Fault>> conversations() override { return directory_->conversations(); }

  Task<History::Messages> thread(chat::Conversation conversation, std::string root, int limit) override {
    return history_.thread(std::move(conversation), std::move(root), limit);
  }
  Task<History::Messages> recent(chat::Conversation conversation, int limit) override {
    return history_.recent(std::move(conversation), limit);
  }
  Task<History::Messages> said_since(chat::Conversation conversation, chat::Search search) override {
    return history_.said_since(std::move(conversation), std::move(search));
  }
  Task<Result<std::string, Fault>> download(chat::File file) override {
    return download_file(*api_, std::move(file), directory_->settings()->max_file_bytes);
  }
  [[nodiscard]] std::string link(const chat::Address& where, const std::string& message) const override {
    return link_to(api_->url(), where.conversation, message);
  }

 private:
  [[nodiscard]] platform::Poster& poster() const override { return *poster_; }

  using Served = std::optional<ConnectError>;

  [[nodiscard]] Time alive_at() const {
    // Nothing shows whether a webhook can be reached, but Feishu sends again what does not arrive.
    if (webhook_ && link_.is_up()) return services_.clock.now();
    return socket_ ? socket_->last_heard().value_or(Time()) : Time();
  }

  Task<Served> serve() {
    if (const Done known = co_await directory_->identify(); !known) co_return ConnectError::from(known.error());
    webhook_ = settings_of(*directory_->settings()).webhook;
    const Finally ended([&] { socket_.reset(); });
    std::optional<Served> outcome;
    co_await race(store_in(outcome, webhook_ ? serve_webhook(*webhook_) : serve_socket()), outdated_.wait());
    if (outcome) link_.heard(alive_at());
    link_.down();
    co_return outcome.value_or(std::nullopt);
  }

  Task<Served> serve_socket() {
    auto endpoint = co_await api_->endpoint();
    if (!endpoint) co_return ConnectError::from(endpoint.error());
    socket_ = std::make_shared<LongConnection>(services_, link_, events_);
    co_return co_await socket_->run(std::move(*endpoint));
  }

  Task<Served> serve_webhook(WebhookSettings hook) {
    const auto server = net::serve_tcp(services_.scope, hook.host, hook.port, webhook_handler(hook, events_));
    if (!server) co_return ConnectError{server.error().message + "; give each account a webhookPort of its own"};
    const Finally closed([&] { server->accepting.cancel(); });
    link_.up();
    co_await server->accepting.join();
    co_return std::nullopt;
  }

  platform::Services services_;
  std::shared_ptr<Api> api_;
  std::shared_ptr<Directory> directory_;
  std::shared_ptr<Archive> archive_;
  std::shared_ptr<Reader> reader_;
  std::shared_ptr<Events> events_;
  std::shared_ptr<platform::Poster> poster_;
  History history_;
  platform::Reconnector link_;
  std::optional<WebhookSettings> webhook_;  ///< Those in use.
  std::shared_ptr<LongConnection> socket_;
  Signal outdated_;
};

}  // namespace

std::shared_ptr<platform::Connection> make_bot(const platform::Services& services, const config::Account& account) {
  return std::make_shared<Bot>(services, account);
}

}  // namespace crewd::feishu
