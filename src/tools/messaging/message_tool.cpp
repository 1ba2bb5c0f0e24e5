// The actions of `message` that write. Those that read are in message_reading.cpp.
#include "message_tool.hpp"

#include <algorithm>
#include <array>

#include <nlohmann/json.hpp>

#include "crewd/base/text.hpp"
#include "crewd/chat/tokens.hpp"
#include "crewd/config/messaging.hpp"

#include "arguments.hpp"

namespace crewd::tools {
namespace {

using agent::ToolResult;

constexpr Duration delivery_wait = 20s;

std::string words_of(const Json& arguments) {
  return first_text(arguments, {"message", "text", "content", "caption", "initialComment"});
}

TextAndFiles parcel_of(const Json& arguments) {
  TextAndFiles parcel = unpack_media_lines(chat::visible_text(words_of(arguments)));
  parcel.attach(first_text(arguments, {"media", "filePath", "path"}));
  for (const std::string& more : texts_at(arguments, "media")) parcel.attach(trim(more));
  parcel.text = std::string(trim(parcel.text));
  return parcel;
}

queue::Outgoing post_by(const agent::Call& call, const chat::Address& to, std::string text) {
  return {.key = call.key,
          .to = to,
          .text = std::move(text),
          .agent = call.turn.session.agent,
          .session = call.turn.session.key,
          .hops = call.turn.next_hop(),
          .work = call.turn.first().work};
}

std::string label_of(const Target& target) {
  if (target.is_person) return "user:" + target.conversation.id;
  const std::string& name = target.conversation.name;
  return fmt::format("channel:{}{}", target.conversation.id, name.empty() ? "" : " (#" + name + ")");
}

/// Work that has outlived its account is held to the switches of every account.
Result<> check_switch(const config::Snapshot& config, const std::string& account, bool is_reaction) {
  const bool known = config.find_account(account) != nullptr;
  const auto turns_off = [&](const auto& entry) {
    const auto& [id, actions] = entry;
    return (id == account || !known) && !(is_reaction ? actions.reactions : actions.messages);
  };
  if (std::ranges::none_of(config.messaging->actions, turns_off)) return {};
  return fail("channels.{}.actions.{} turns this action off.", config::platform_of(account).name,
              is_reaction ? "reactions" : "messages");
}

}  // namespace

const model::ToolSpec& MessageTool::spec() const {
  static const model::ToolSpec spec{
      "message",
      "Post or read in chat. Your final reply is posted for you; use this for other channels, threads and files. "
      "target: channel:ID, #name or user:ID; default here. media: a file's path.",
      R"({"type":"object","required":["action"],"properties":{"action":{"type":"string","enum":["send","read","edit",)"
      R"("delete","react","upload-file","download-file"]},"target":{"type":"string"},"message":{"type":"string"},)"
      R"("media":{"type":"string"},"threadId":{"type":"string"},"topLevel":{"type":"boolean"},)"
      R"("messageId":{"type":"string"},"emoji":{"type":"string"},"fileId":{"type":"string"},)"
      R"("limit":{"type":"integer"}}})"};
  return spec;
}

Task<ToolResult> MessageTool::run(const agent::Call& call) {
  struct Verb {
    std::string_view name;
    Reply (MessageTool::*run)(const agent::Call&, const Target&);
  };
  static constexpr std::array verbs{Verb{"send", &MessageTool::send},
                                    Verb{"read", &MessageTool::read},
                                    Verb{"edit", &MessageTool::edit},
                                    Verb{"delete", &MessageTool::remove},
                                    Verb{"react", &MessageTool::react},
                                    Verb{"upload-file", &MessageTool::send},
                                    Verb{"download-file", &MessageTool::download}};
  const std::string action = replace_all(lower(first_text(call.arguments, {"action"})), "_", "-");
  const auto verb = std::ranges::find(verbs, action, &Verb::name);
  if (verb == verbs.end()) {
    co_return ToolResult::error(fmt::format(R"(The action "{}" is not supported. Use send, read, edit, delete, )"
                                            "react, upload-file or download-file.",
                                            excerpt(action, 40)));
  }
  if (action == "upload-file" && parcel_of(call.arguments).files.empty()) {
    co_return ToolResult::error("upload-file needs media, the path of a file.");
  }
  const auto target = co_await find_target({clock_, writer_.db(), channels_, history_}, call.turn, call.arguments);
  if (!target) co_return ToolResult::error(target.error().message);
  if (const auto on = check_switch(*call.turn.config, target->address.account, action == "react"); !on) {
    co_return ToolResult::error(on.error().message);
  }
  if (const auto may = co_await check_audience(call.turn, *target, action == "read" || action == "download-file");
      !may) {
    co_return ToolResult::error(may.error().message);
  }
  if (flag_at(call.arguments, "dryRun")) {
    co_return ToolResult{.text = fmt::format("Dry run: nothing was done in {}.", label_of(*target))};
  }
  co_return co_await (this->*verb->run)(call, *target);
}

Task<Result<>> MessageTool::check_audience(const agent::Turn& turn, const Target& target, bool reads) {
  // Anyone can write to a person.
  if (target.is_person || target.address == turn.reply_to()) co_return Result<>();
  Result<> may;
  co_await writer_.commit([&](store::Transaction& tx) {
    may = reads ? audiences_.may_read(tx, turn.first().work, target.address)
                : audiences_.may_post(tx, turn.first().work, target.address);
  });
  if (may) co_return may;
  co_return fail("That conversation {}, so it cannot be {}. Say so: someone who is in it can ask for this there.",
                 may.error().message, reads ? "read from here" : "written in for someone who is not in it");
}

Task<std::optional<ToolResult>> MessageTool::clear(const agent::Call& call, const Target& target, std::string_view kind,
                                                   std::string detail) {
  if (target.inside || outbox_.find(call.key)) co_return std::nullopt;
  permissions::Request request{.tool = spec().name,
                               .summary = fmt::format("{} outside the crew's channels", kind),
                               .action = fmt::format("{}: {}", label_of(target), detail),
                               .reason = first_text(call.arguments, {"reason"}),
                               .always = permissions::Allowance{std::string(kind), target.conversation.id}};
  co_return co_await approvals_.clear(call, std::move(request));
}

Task<ToolResult> MessageTool::send(const agent::Call& call, const Target& target) {
  const TextAndFiles parcel = parcel_of(call.arguments);
  if (parcel.text.empty() && parcel.files.empty()) {
    if (words_of(call.arguments).empty()) co_return ToolResult::error("send needs message or media.");
    co_return ToolResult{.text = R"({"ok":true,"status":"silent","note":"Nothing was posted."})"};
  }
  if (!parcel.excess.empty()) co_return ToolResult::error(parcel.excess + " Nothing was sent.");
  std::vector<permissions::Place> files;
  std::string detail = parcel.text;
  for (const std::string& path : parcel.files) {
    auto file = find_upload(boundaries_.of(call.turn), call.turn.config->find_account(target.address.account), path);
    if (!file) co_return ToolResult::error(file.error().message);
    detail += fmt::format("\n[file: {}]", file->path().string());
    files.push_back(std::move(*file));
  }
  if (auto held = co_await clear(call, target, "send", std::move(detail))) co_return std::move(*held);

  Result<std::vector<std::string>> keys;
  Posting posting;
  co_await writer_.commit([&](store::Transaction& tx) {
    posting = {.outgoing = post_by(call, target.address, parcel.text)};
    keys = queue_post(tx, call.turn, posting, files);
  });
  if (!keys) co_return ToolResult::error(keys.error().message);
  if (keys->empty()) co_return ToolResult{.text = R"({"ok":true,"status":"already posted"})"};
  co_return co_await report(std::move(*keys), "sent", std::move(posting.warning));
}

Result<std::vector<std::string>> MessageTool::queue_post(store::Transaction& tx, const agent::Turn& turn,
                                                         Posting& posting, std::span<const permissions::Place> files) {
  const queue::Outgoing& outgoing = posting.outgoing;
  std::vector<std::string> keys;
  if (!outgoing.text.empty()) {
    if (!outbox_.find(outgoing.key)) {
      for (const auto& listener : listeners_) listener(tx, turn, posting);
    }
    if (!posting.refusal.empty()) return fail("{}", posting.refusal);
    const bool is_new = posting.same_as.empty() && !posting.said_already && !outgoing.text.empty();
    if (is_new) outbox_.add(tx, outgoing);
    if (is_new || !posting.same_as.empty()) keys.push_back(is_new ? outgoing.key : posting.same_as);
    if (!keys.empty() && outgoing.to == turn.reply_to()) note_sent(tx, turn, keys.front());
  }
  for (std::size_t i = 0; i < files.size(); ++i) {
    const queue::Outgoing upload = upload_with(outgoing, i + 1, files[i]);
    outbox_.add(tx, upload);
    keys.push_back(upload.key);
  }
  return keys;
}

Task<ToolResult> MessageTool::report(std::vector<std::string> keys, const char* done,
                                     decltype(Posting::warning) warning) {
  const Duration deadline = clock_.awake() + delivery_wait;
  Json result{{"ok", true}, {"status", done}};
  for (const std::string& key : keys) {
    const Duration left = std::max<Duration>(deadline - clock_.awake(), 1ms);
    const auto row = (co_await within(clock_, left, outbox_.settled(key))).value_or(std::nullopt);
    if (!row) {
      result["status"] = "queued";
      result["note"] = "The chat has not confirmed it yet. It will be delivered: do not send it again.";
      break;
    }
    if (row->delivery == queue::Delivery::parked) {
      result.update({{"ok", false}, {"status", key == keys.front() ? "failed" : "partly sent"}, {"error", row->error}});
      co_return ToolResult::error(to_text(result));
    }
    if (std::string text = warning && key == keys.front() ? warning(*row) : ""; !text.empty())
      result["warning"] = std::move(text);
    result["channel"] = row->to.conversation;
    if (!row->message.empty() && !result.contains("messageId")) result["messageId"] = row->message;
    if (!row->to.thread.empty()) result["threadId"] = row->to.thread;
  }
  co_return ToolResult{.text = to_text(result)};
}

Task<ToolResult> MessageTool::edit(const agent::Call& call, const Target& target) {
  std::string text = chat::visible_text(words_of(call.arguments));
  if (text.empty()) co_return ToolResult::error("edit needs message, the new text. To remove a message, use delete.");
  co_return co_await replace(call, target, std::move(text));
}

Task<ToolResult> MessageTool::remove(const agent::Call& call, const Target& target) {
  return replace(call, target, "");
}

Task<ToolResult> MessageTool::replace(const agent::Call& call, const Target& target, std::string text) {
  const char* done = text.empty() ? "deleted" : "edited";
  if (!outbox_.find(call.key)) {
    const auto id = message_id_at(call.arguments, {"messageId"}, target.address);
    if (!id || id->empty()) co_return ToolResult::error(id ? "Give messageId." : id.error().message);
    // History knows a post to a person by the id of their DM.
    const bool may_exist = target.is_person || history_.find(target.address.conversation, *id);
    const auto original = may_exist ? outbox_.find_posted(target.address.conversation, *id) : std::nullopt;
    if (!original || original->notice || original->agent != call.turn.session.agent) {
      co_return ToolResult::error(
          fmt::format("You have no message {} in {}. Only your own can be changed.", *id, label_of(target)));
    }
    const std::string detail = text.empty() ? "delete " + *id : fmt::format("change {} to: {}", *id, text);
    if (auto held = co_await clear(call, target, "send", detail)) co_return std::move(*held);
    queue::Outgoing change = post_by(call, original->to, std::move(text));
    change.replaces = original->key;
    Posting posting;
    co_await writer_.commit([&](store::Transaction& tx) {
      posting = {.outgoing = change};
      for (const auto& listener : listeners_) listener(tx, call.turn, posting);
      if (posting.refusal.empty()) outbox_.add(tx, change);
    });
    if (!posting.refusal.empty()) co_return ToolResult::error(posting.refusal);
  }
  co_return co_await report({call.key}, done);
}

Task<ToolResult> MessageTool::react(const agent::Call& call, const Target& target) {
  if (flag_at(call.arguments, "remove")) co_return ToolResult::error("A reaction cannot be removed.");
  auto id = message_id_at(call.arguments, {"messageId"}, target.address);
  if (!id) co_return ToolResult::error(id.error().message);
  if (id->empty() && target.address == call.turn.reply_to()) id = call.turn.wakes.back().message;
  const std::string emoji = replace_all(first_text(call.arguments, {"emoji"}), ":", "");
  if (id->empty() || emoji.empty()) co_return ToolResult::error("react needs messageId and emoji.");
  const auto channel = channels_.find(target.address.account);
  if (!channel) co_return ToolResult::error("The account is not running.");
  if (auto held = co_await clear(call, target, "send", fmt::format("react to {} with {}", *id, emoji))) {
    co_return std::move(*held);
  }
  channel->acknowledge(target.address, *id, emoji);
  co_return ToolResult{.text = R"({"ok":true,"status":"requested","note":"Reactions are not confirmed."})"};
}

}  // namespace crewd::tools
