#include "egress.hpp"

#include <algorithm>

#include "crewd/base/secrets.hpp"
#include "crewd/base/text.hpp"
#include "crewd/permissions/grants.hpp"

#include "../capture.hpp"

namespace crewd::workbench {
namespace {

constexpr Duration registries_kept_for = 1min;
constexpr std::size_t signpost_bytes = std::size_t{64} << 10;
constexpr std::size_t most_ancestry_questions = 8;
constexpr std::size_t ancestry_answer_bytes = 4096;

auto variables_of(const config::Live& config) {
  return [&config](const std::string& name) { return config::variable(config.get()->environment, name); };
}

}  // namespace

std::string host_grant(std::string_view host, std::string_view skill) {
  return skill.empty() ? std::string(host) : fmt::format("{} with the key of the skill {}", host, skill);
}

Egress::Egress(const config::Live& config, Clock& clock, store::Writer& writer, const permissions::Audit& audit)
    : clock_(clock),
      writer_(writer),
      audit_(audit),
      relay_(variables_of(config)),
      http_(net::make_client(variables_of(config))) {}

Task<NetworkAccess> Egress::access_of(const agent::Turn& turn, const permissions::Boundary& boundary) {
  const config::Snapshot& config = *turn.config;
  if (read_for_.lock() != turn.config || clock_.awake() - read_at_ > registries_kept_for) {
    Registries read;
    co_await offload([&] { read = read_registries(config.paths.home, config.environment); }, Lane::brief);
    registries_ = std::move(read);
    read_for_ = turn.config;
    read_at_ = clock_.awake();
  }
  const config::Autonomy& autonomy = permissions::autonomy_of(turn);
  NetworkAccess access{.gateway_port = gateway_port.value_or(config.listener.port)};
  if (autonomy.level < 2) co_return access;
  access.hosts = autonomy.hosts;
  if (autonomy.reaches_registries)
    access.hosts.insert(access.hosts.end(), registries_.hosts.begin(), registries_.hosts.end());

  for (const auto& [name, hosts] : autonomy.secrets) {
    std::string value = config::variable(config.environment, name);
    if (value.empty()) value = config::variable(boundary.variables(), name);
    remember_secret(value);
    if (!value.empty() && !hosts.empty()) access.secrets.push_back({name, std::move(value), hosts});
  }
  // They would reach what the owner's accounts hold.
  if (!turn.visitor.empty()) access.secrets.clear();
  for (const permissions::SkillVariables& skill : boundary.skills()) {
    for (const auto& [name, value] : skill.secret) {
      if (std::ranges::count(access.secrets, name, &Secret::name) == 0)
        access.secrets.push_back({name, value, {}, skill.name});
    }
  }
  for (const std::string& grant : permissions::granted(writer_.db(), turn, permissions::host_allowance)) {
    const std::string& host = access.hosts.emplace_back(grant.substr(0, grant.find(' ')));
    for (Secret& secret : access.secrets) {
      if (!secret.skill.empty() && grant == host_grant(host, secret.skill)) secret.hosts.push_back(host);
    }
  }
  co_return access;
}

Task<Registries> Egress::with_defaults(Environment environment) {
  while (asking_) co_await asked_.wait();
  asking_ = true;
  const Finally done([this] {
    asking_ = false;
    asked_.notify();
  });
  // Help is not folded, and no toolchain is downloaded.
  environment.insert({{"COLUMNS", "400"}, {"RUSTUP_AUTO_INSTALL", "0"}, {"GOTOOLCHAIN", "local"}});
  Registries all = registries_;
  for (const Registries::Question& question : all.questions) {
    std::string& answer = answers_[question.line];
    if (answer.empty()) {
      Launch launch{.command = {"/bin/sh", "-c", fmt::format("exec 2>/dev/null; {}; true", question.line)},
                    .environment = environment,
                    .directory = "/"};
      answer = (co_await capture_on_host(clock_, std::move(launch))).value_or("");
    }
    add_answer(all, question, answer);
  }
  co_return all;
}

Task<std::vector<std::string>> Egress::further_hosts(Environment environment, std::set<std::string> reached) {
  const Registries all = co_await with_defaults(std::move(environment));
  std::vector<std::string> hosts = all.hosts;
  for (const auto& [url, mark] : all.signposts) {
    if (!signposts_read_.contains(url) &&
        reached.contains(net::destination_of(url).value_or(net::Destination{}).name())) {
      std::string page;
      const auto response = co_await http_->send({.method = "GET", .url = url, .timeout = 5s},
                                                 [&](const net::Response& /*head*/, std::string_view bytes) {
                                                   return page.append(bytes).size() < signpost_bytes;
                                                 });
      if (response) signposts_read_[url] = host_on_signpost(page, mark);
    }
    if (const auto read = signposts_read_.find(url); read != signposts_read_.end()) hosts.push_back(read->second);
  }
  co_return hosts;
}

Task<std::vector<RefUpdate>> Egress::advancing(net::RelayedRequest push, net::Admission admission) {
  std::vector<RefUpdate> found;
  if (!push.target.ends_with("/git-receive-pack") || push.target.find_first_of("?#") != std::string::npos)
    co_return found;
  std::vector<RefUpdate> doubtful;
  co_await offload([&] { doubtful = read_push(push.body).value_or(doubtful); });
  std::erase_if(doubtful, [](const RefUpdate& one) { return one.kind != RefUpdate::Kind::replace; });
  if (doubtful.size() > most_ancestry_questions) co_return found;

  net::Request question{.url = fmt::format("{}://{}:{}{}/git-upload-pack", push.secure ? "https" : "http",
                                           push.to.host.contains(':') ? "[" + push.to.host + "]" : push.to.host,
                                           push.to.port, push.target.substr(0, push.target.rfind('/'))),
                        .headers = {{"Content-Type", "application/x-git-upload-pack-request"}},
                        .timeout = 10s};
  if (const std::string_view login = net::header(push.headers, "Authorization"); !login.empty())
    question.headers.push_back({"Authorization", std::string(login)});
  if (!admission.trusted_name) question.allow_address = admission.allow_address;
  for (RefUpdate& update : doubtful) {
    question.body = ancestry_question(update);
    std::string answer;
    const auto response = co_await http_->send(question, [&](const net::Response& /*head*/, std::string_view bytes) {
      return !brings_no_objects(answer.append(bytes)).has_value() && answer.size() < ancestry_answer_bytes;
    });
    if (response && brings_no_objects(answer).value_or(false)) found.push_back(std::move(update));
  }
  co_return found;
}

Task<> Egress::record(const agent::Turn& turn, permissions::Action action) {
  co_await writer_.commit([&](store::Transaction& tx) { audit_.record(tx, turn, action); });
}

}  // namespace crewd::workbench
