#include "requests.hpp"

#include <algorithm>

#include "crewd/base/text.hpp"
#include "crewd/phrases/undo.hpp"

#include "wording.hpp"

namespace crewd::undo {
namespace {

constexpr std::size_t most_listed = 10;

bool concerns(const Request& request, const Author& author) {
  return request.thread.empty() || request.thread == author.thread || request.thread == author.task;
}

/// One for each folder that each has changed, the latest first.
std::vector<Author> authors_for(const fs::path& home, const Request& request) {
  std::vector<Author> authors;
  for (const Store& store : Store::all_in(home))
    std::ranges::copy_if(store.authors(), std::back_inserter(authors), std::bind_front(concerns, request));
  std::ranges::sort(authors, std::greater(), &Author::at);
  return authors;
}

std::string shown(const fs::path& home, const std::vector<Author>& authors, const std::string& id, chat::Language in) {
  std::string text;
  for (const Author& author : authors) {
    const auto record = author.id == id ? Store::of(home, author.folder).record(id) : std::nullopt;
    if (record && text.empty())
      text = fmt::format("{}{}.\n", title_of(author, in), author.undone ? phrases::was_undone(in) : "");
    if (record) text += changes_in(*record, in) + "\n";
  }
  return text;
}

std::string listed(const fs::path& home, const std::vector<Author>& authors, chat::Language in) {
  std::set<std::string> ids;
  std::string text;
  for (const Author& author : authors) {
    if (ids.size() < most_listed && ids.insert(author.id).second) text += shown(home, authors, author.id, in);
  }
  return text;
}

/// The folder as it is now is saved first, so an undo can itself be undone.
Result<std::string> put_back(const Store& store, const Watched& folder, const Author& undo, const Request& request,
                             const std::atomic<bool>& stop) {
  const chat::Language in = request.language;
  std::optional<Record> record = store.record(undo.undoes);
  if (!record) return fail("{}", phrases::record_expired(in));
  std::error_code unknown;
  if (fs::weakly_canonical(folder.path, unknown) != folder.path) return fail("{}", phrases::path_moved(in));
  CREWD_TRY(auto&& before, record_changes(store, folder, {}, undo.at, stop));
  const Exceptions exceptions = restore(store, *record, std::move(before.listing), request.force);
  record->author.undone = exceptions.failed.empty();
  const Result<Snapshot> after = record_changes(store, folder, {{undo}}, undo.at, stop);
  const Result<> saved = after ? store.save(*record) : std::unexpected(after.error());
  return changes_in(*record, in) + in_words(exceptions, in) +
         (saved ? "" : phrases::undo_unrecorded(in, saved.error().message));
}

Task<Result<Answer>> undo_all(Recorder& recorder, const std::vector<Author>& parts, const Request& request,
                              const config::Snapshot& config, Time now) {
  const chat::Language in = request.language;
  const Author& first = parts.front();
  Author undo{.id = random_id(8), .thread = first.thread, .task = first.task, .undoes = first.id, .at = now};
  std::string text;
  for (const Author& part : parts) {
    undo.folder = part.folder;
    permissions::Boundary boundary(part.folder, config.paths.home);
    permissions::hide_what_is_private(boundary, config);
    const Store store = Store::of(recorder.home(), part.folder);
    Result<std::string> done;
    co_await recorder.with_store(store, [&](const std::atomic<bool>& stop) {
      done = put_back(store, watched_in(boundary, part.folder), undo, request, stop);
    });
    if (!done && parts.size() == 1)
      co_return fail("{}", phrases::nothing_undone(in, part.folder, done.error().message));
    text += done ? *done : phrases::nothing_undone_in(in, some_of({part.folder}, in), done.error().message);
    text += "\n";
  }
  co_return Answer{phrases::undid(in, title_of(first, in), text, request.thread.empty() ? "crewd " : "!", undo.id),
                   first.session};
}

}  // namespace

Watched watched_in(const permissions::Boundary& boundary, const fs::path& folder) {
  Watched watched{folder};
  for (const permissions::Folder& one : boundary.folders()) {
    if (one.path != folder && permissions::is_within(one.path, folder))
      watched.closed.insert(one.path.lexically_relative(folder));
  }
  return watched;
}

Result<Request> read_request(std::string_view words) {
  Request request;
  const std::string text = lower(replace_all(words, "`", ""));
  for (const std::string_view word : split(text, ' ')) {
    if (word == "list" || word == "show") {
      request.action = word == "list" ? Request::Action::list : Request::Action::show;
    } else if (word == "force") {
      request.force = true;
    } else if (request.id.empty() && word.find_first_not_of("0123456789abcdef") == std::string_view::npos) {
      request.id = word;
    } else if (!word.empty()) {
      return phrases::undo_usage.error();
    }
  }
  return request;
}

Task<Result<Answer>> answer(Recorder& recorder, Request request, std::shared_ptr<const config::Snapshot> config,
                            Time now) {
  const chat::Language in = request.language;
  const std::vector<Author> at_work = co_await recorder.at_work();
  std::vector<Author> authors;
  co_await offload([&] { authors = authors_for(recorder.home(), request); });
  const auto chosen = std::ranges::find_if(authors, [&](const Author& one) {
    return request.id.empty() ? !one.agent.empty() && !one.undone : one.id == request.id;
  });
  const std::string id = chosen == authors.end() ? "" : chosen->id;
  std::vector<Author> parts;
  std::ranges::copy_if(authors, std::back_inserter(parts), [&](const Author& one) { return one.id == id; });

  for (const Author& busy : request.action == Request::Action::undo ? at_work : std::vector<Author>()) {
    if (std::ranges::count(parts, busy.folder, &Author::folder) > 0 || (request.id.empty() && concerns(request, busy)))
      co_return fail("{}", phrases::still_at_work(in, busy.agent, some_of({busy.folder}, in)));
  }
  const std::string where = request.thread.empty() ? "" : phrases::in_this_thread(in);
  if (request.action == Request::Action::list ? authors.empty() : parts.empty()) {
    if (!request.id.empty()) co_return fail("{}", phrases::no_change_to_undo(in, request.id, where));
    co_return Answer{phrases::nothing_to_undo(in, where)};
  }
  if (request.action == Request::Action::undo) co_return co_await undo_all(recorder, parts, request, *config, now);
  std::string text;
  co_await offload([&] {
    text = request.action == Request::Action::list ? listed(recorder.home(), authors, in)
                                                   : shown(recorder.home(), parts, id, in);
  });
  co_return Answer{std::string(trim(text))};
}

}  // namespace crewd::undo
