#include "requests.hpp"

#include <algorithm>

#include "crewd/base/text.hpp"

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

std::string shown(const fs::path& home, const std::vector<Author>& authors, const std::string& id) {
  std::string text;
  for (const Author& author : authors) {
    const auto record = author.id == id ? Store::of(home, author.folder).record(id) : std::nullopt;
    if (record && text.empty()) text = fmt::format("{}{}.\n", title_of(author), author.undone ? ", undone" : "");
    if (record) text += changes_in(*record) + "\n";
  }
  return text;
}

std::string listed(const fs::path& home, const std::vector<Author>& authors) {
  std::set<std::string> ids;
  std::string text;
  for (const Author& author : authors) {
    if (ids.size() < most_listed && ids.insert(author.id).second) text += shown(home, authors, author.id);
  }
  return text;
}

/// The folder as it is now is saved first, so an undo can itself be undone.
Result<std::string> put_back(const Store& store, const Watched& folder, const Author& undo, bool force,
                             const std::atomic<bool>& stop) {
  std::optional<Record> record = store.record(undo.undoes);
  if (!record) return fail("its record has just expired");
  std::error_code unknown;
  if (fs::weakly_canonical(folder.path, unknown) != folder.path) return fail("that path now leads elsewhere");
  Result<Snapshot> before = record_changes(store, folder, {}, undo.at, stop);
  if (!before) return std::unexpected(before.error());
  const Exceptions exceptions = restore(store, *record, std::move(before->listing), force);
  record->author.undone = exceptions.failed.empty();
  const Result<Snapshot> after = record_changes(store, folder, {{undo}}, undo.at, stop);
  const Result<> saved = after ? store.save(*record) : std::unexpected(after.error());
  return changes_in(*record) + in_words(exceptions) +
         (saved ? "" : fmt::format("- This undo could not be recorded: {}\n", saved.error().message));
}

Task<Result<Answer>> undo_all(Recorder& recorder, const std::vector<Author>& parts, const Request& request,
                              const config::Snapshot& config, Time now) {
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
      done = put_back(store, watched_in(boundary, part.folder), undo, request.force, stop);
    });
    if (!done && parts.size() == 1) co_return fail("Nothing was undone in {}: {}.", part.folder, done.error().message);
    text +=
        done ? *done : fmt::format("**Nothing was undone** in {}: {}.\n", some_of({part.folder}), done.error().message);
    text += "\n";
  }
  co_return Answer{fmt::format("Undid {}.\n{}To take this back: `{}undo {}`", title_of(first), text,
                               request.thread.empty() ? "crewd " : "!", undo.id),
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
      return fail("Write `undo`, `undo list`, `undo show`, or `undo` and an id from the list.");
    }
  }
  return request;
}

Task<Result<Answer>> answer(Recorder& recorder, Request request, std::shared_ptr<const config::Snapshot> config,
                            Time now) {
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
      co_return fail("{} is still at work in {}. Wait for it, or `!stop` it first.", busy.agent,
                     some_of({busy.folder}));
  }
  const char* where = request.thread.empty() ? "" : " in this thread";
  if (request.action == Request::Action::list ? authors.empty() : parts.empty()) {
    if (!request.id.empty()) co_return fail("There is no change {}{}. `undo list` shows them.", request.id, where);
    co_return Answer{fmt::format("Nothing to undo: no turn{} has changes on record.", where)};
  }
  if (request.action == Request::Action::undo) co_return co_await undo_all(recorder, parts, request, *config, now);
  std::string text;
  co_await offload([&] {
    text =
        request.action == Request::Action::list ? listed(recorder.home(), authors) : shown(recorder.home(), parts, id);
  });
  co_return Answer{std::string(trim(text))};
}

}  // namespace crewd::undo
