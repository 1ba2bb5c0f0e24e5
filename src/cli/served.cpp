#include "crewd/cli/served.hpp"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "crewd/base/secrets.hpp"
#include "crewd/base/text.hpp"

#include "verb.hpp"

namespace crewd::cli {
namespace {

constexpr int most_rows_served = 1000;

Result<terminal::Arguments> options_from_query(const Verb& verb, const net::Fields& query) {
  terminal::Arguments parsed{{"--json", {}}};
  for (const auto& [name, value] : query) {
    const auto option = std::ranges::find_if(
        verb.options, [&](const Option& known) { return known.name == name || known.name == "--" + name; });
    if (option == verb.options.end()) return fail(R"("{}" is not an option of `crewd {}`.)", name, verb.name);
    const int most = option->name == "--limit" ? most_rows_served : std::numeric_limits<int>::max();
    const auto number = to_integer(value).value_or(-1);
    if (option->takes == Takes::number && (number < 0 || number > most)) {
      return fail("{} takes a whole number from 0 to {}.", name, most);
    }
    parsed[option->name] = {value};
  }
  return parsed;
}

net::ServerResponse run_listing(std::string_view name, std::shared_ptr<const config::Snapshot> config,
                                const net::Fields& query) {
  static const Verbs verbs = all_verbs();
  const Verb& verb = verbs.at(static_cast<std::size_t>(std::ranges::find(verbs, name, &Verb::name) - verbs.begin()));
  auto options = options_from_query(verb, query);
  if (!options) return web::error_response(400, options.error().message);
  Json answer;
  const Call call{
      .arguments = std::move(*options), .paths = config->paths, .config = std::move(config), .answer = &answer};
  const auto read = verb.read != nullptr ? verb.read : std::get<Outcome (*)(const Call&)>(verb.run);
  const Outcome outcome = read(call);
  net::ServerResponse response =
      outcome ? web::json_response(answer) : web::error_response(400, outcome.error().message);
  response.body = mask_secrets(std::move(response.body));
  return response;
}

Task<net::ServerResponse> run_listing_aside(std::string_view verb, std::shared_ptr<const config::Snapshot> config,
                                            net::Fields query) {
  net::ServerResponse response;
  co_await offload([&] { response = run_listing(verb, config, query); });
  co_return response;
}

}  // namespace

void serve_listing(web::Routes& routes, const config::Live& config, const char* verb) {
  routes.add({.path = "/api/crewd/" + replace_all(replace_all(verb, " list", ""), " ", "/"),
              .handler = [&config, verb](net::ServerRequest request) {
                return run_listing_aside(verb, config.get(), std::move(request.query));
              }});
}

}  // namespace crewd::cli
