#include "page.hpp"

#include "crewd/base/embedded.hpp"
#include "crewd/base/json_codec.hpp"
#include "crewd/base/text.hpp"

namespace crewd::browser {

std::span<const EmbeddedFile> page_script();

BOOST_DESCRIBE_STRUCT(Box, (), (x, y, width, height))

namespace {

constexpr int most_frames = 20;
constexpr Duration frame_answers_within = 5s;
constexpr Duration document_comes_within = 20s;
constexpr Duration pictures_waited_for = 3s;
constexpr Duration requests_waited_for = 2s;
constexpr Duration downloads_waited_for = 20s;

/// The result of Runtime.callFunctionOn, or what it threw.
Result<Json> returned(Result<Json> answer) {
  if (!answer) return answer;
  if (!answer->contains("exceptionDetails")) return member(*answer, "result");
  const Json& thrown = member(member(*answer, "exceptionDetails"), "exception");
  const std::string& said = text_at(thrown, thrown.contains("description") ? "description" : "value");
  return fail("{}", excerpt(said.substr(0, said.find("\n    at ")), 400));
}

}  // namespace

Task<Result<Json>> Page::call(std::string method, Json parameters) {
  return browser.devtools.call(tab->session, std::move(method), std::move(parameters));
}

Task<Result<Json>> Page::run_in(Frame frame, std::string function, Json arguments, bool by_value) {
  // The same name gives the same world for as long as the document lasts. The page's scripts cannot reach into it.
  CREWD_CO_TRY(const auto& world, co_await browser.devtools.call(frame.session, "Page.createIsolatedWorld",
                                                                 {{"frameId", frame.id}, {"worldName", "crewd"}}));
  const std::string caller =
      fmt::format("function (name, given) {{ {} return self[Symbol.for('crewd')][name](...given) }}",
                  page_script().front().content);
  CREWD_CO_TRY(Json result, returned(co_await browser.devtools.call(
                                frame.session, "Runtime.callFunctionOn",
                                {{"functionDeclaration", caller},
                                 {"executionContextId", integer_at(world, "executionContextId")},
                                 {"arguments", Json::array({{{"value", function}}, {{"value", arguments}}})},
                                 {"awaitPromise", true},
                                 {"returnByValue", by_value}})));
  co_return by_value ? member(result, "value") : result;
}

Task<Result<Json>> Page::run(std::string function, Json argument) {
  return run_in(main_frame(), std::move(function), Json::array({std::move(argument)}));
}

Task<Result<Json>> Page::run_on(std::string ref, std::string function, Json argument) {
  CREWD_CO_TRY(const auto& path, co_await locate(ref));
  co_return co_await run_in(path.back().frame, std::move(function), Json::array({path.back().ref, argument}));
}

Task<Result<Json>> Page::node_of(Element element) {
  CREWD_CO_TRY(const auto& object, co_await run_in(element.frame, "find", Json::array({element.ref}), false));
  CREWD_CO_TRY(const auto& described, co_await browser.devtools.call(element.frame.session, "DOM.describeNode",
                                                                     {{"objectId", text_at(object, "objectId")}}));
  co_return member(described, "node");
}

Task<Result<Frame>> Page::frame_in(Element element) {
  CREWD_CO_TRY(const auto& node, co_await node_of(element));
  const std::string& id = text_at(node, "frameId");
  if (id.empty()) co_return fail("{} is not a frame.", element.ref);
  co_return Frame{co_await browser.session_of_frame(id, element.frame.session), id};
}

Task<Result<std::vector<Element>>> Page::locate(std::string ref) {
  const auto numbers = split(ref, 'e');
  if (numbers.size() < 2 || !ref.starts_with('e') || ref.find_first_not_of("e0123456789") != std::string::npos)
    co_return fail(R"(It takes a `ref` from a snapshot, such as "e12".)");
  std::vector<Element> path;
  for (const std::string_view number : std::span(numbers).subspan(1)) {
    Frame frame = main_frame();
    if (!path.empty()) {
      CREWD_CO_TRY(frame, co_await frame_in(path.back()));
    }
    path.push_back({std::move(frame), fmt::format("e{}", number)});
  }
  co_return path;
}

Task<Result<>> Page::add_outline(std::string& text, Frame frame, Json options, int& frames_left) {
  options["next"] = browser.next_ref;
  CREWD_CO_TRY(const auto& made, co_await run_in(frame, "outline", Json::array({options})));
  browser.next_ref = std::max(browser.next_ref, integer_at(made, "next"));
  for (const Json& part : array_at(made, "parts")) {
    text += text_at(part, "text");
    const std::string& ref = text_at(part, "frame");
    const std::int64_t room = integer_at(options, "limit") - std::ssize(text);
    if (ref.empty() || room <= 0) continue;
    Json inner = options;
    inner.update(
        {{"prefix", text_at(options, "prefix") + ref}, {"depth", integer_at(part, "depth")}, {"selector", ""}});
    const Result<Frame> child = frames_left-- > 0 ? co_await frame_in({frame, ref}) : fail("there are too many");
    const bool shown = child && (co_await within(browser.clock, frame_answers_within,
                                                 add_outline(text, *child, std::move(inner), frames_left)))
                                    .value_or(fail("it is stuck"));
    if (!shown && text_at(options, "query").empty()) text += "(That frame could not be read.)\n";
  }
  co_return Result<>();
}

Task<Result<std::string>> Page::outline(OutlineOptions options) {
  std::string text;
  int frames_left = most_frames;
  CREWD_CO_TRY(co_await add_outline(text, main_frame(),
                                    {{"limit", options.limit},
                                     {"interactive", options.interactive},
                                     {"query", options.query},
                                     {"selector", options.selector}},
                                    frames_left));
  co_return text;
}

Task<Result<Box>> Page::measure(std::string ref, std::string function) {
  CREWD_CO_TRY(auto path, co_await locate(ref));
  CREWD_CO_TRY(const auto& own,
               co_await run_in(path.back().frame, std::move(function), Json::array({path.back().ref})));
  auto box = decode<Box>(own);
  for (path.pop_back(); !path.empty(); path.pop_back()) {
    CREWD_CO_TRY(const auto& outer,
                 co_await run_in(path.back().frame, "outOfFrame", Json::array({path.back().ref, encode(box)})));
    decode(outer, box);
  }
  co_return box;
}

Task<Result<Box>> Page::aim(std::string ref) { return measure(std::move(ref), "aim"); }

Task<Result<Box>> Page::box_of(std::string ref) { return measure(std::move(ref), "box"); }

Task<Result<std::string>> Page::evaluate(std::string function, std::string ref, std::size_t limit) {
  Element element{main_frame(), ""};
  if (!ref.empty()) {
    CREWD_CO_TRY(const auto& path, co_await locate(ref));
    element = path.back();
  }
  CREWD_CO_TRY(const auto& node, co_await node_of(element));
  DevTools& devtools = browser.devtools;
  CREWD_CO_TRY(const auto& own, co_await devtools.call(element.frame.session, "DOM.resolveNode",
                                                       {{"backendNodeId", integer_at(node, "backendNodeId")}}));
  const std::string caller = fmt::format(
      "async function () {{ const given = ({}\n); const value = await (typeof given == 'function' ? given(this) : "
      "given);"
      "return String(typeof value == 'object' ? JSON.stringify(value) : value).slice(0, {}).toWellFormed() }}",
      function.substr(0, function.find_last_not_of("; \n") + 1), limit);
  CREWD_CO_TRY(const auto& result,
               returned(co_await devtools.call(element.frame.session, "Runtime.callFunctionOn",
                                               {{"functionDeclaration", caller},
                                                {"objectId", text_at(member(own, "object"), "objectId")},
                                                {"awaitPromise", true},
                                                {"userGesture", true}})));
  co_return text_at(result, "value");
}

Task<Result<bool>> Page::set_files(std::string ref, std::vector<std::string> paths) {
  CREWD_CO_TRY(const auto& takes_files, co_await run_on(ref, "takesFiles"));
  if (takes_files != true) co_return false;
  CREWD_CO_TRY(const auto& path, co_await locate(ref));
  CREWD_CO_TRY(const auto& node, co_await node_of(path.back()));
  CREWD_CO_TRY(
      co_await browser.devtools.call(path.back().frame.session, "DOM.setFileInputFiles",
                                     {{"files", paths}, {"backendNodeId", integer_at(node, "backendNodeId")}}));
  co_return true;
}

/// False when it did not all come.
Task<bool> Page::finish_loading() {
  if (co_await browser.until(document_comes_within, [&] { return tab->parsed || tab->closed; }))
    co_return co_await browser.until(pictures_waited_for, [&] { return !tab->loading || tab->closed; });
  // Until then, the page that is shown would answer nothing.
  std::ignore = co_await call("Page.stopLoading");
  browser.tell(fmt::format("The page had not loaded after {}, and was stopped.", describe(document_comes_within)));
  co_return false;
}

Task<> Page::settle() {
  const auto moves_on = [&] { return tab->busy.empty() || tab->loading || tab->closed; };
  // One thing leads to the next: a click to a request, that to a new page, and that to its own requests.
  constexpr int most_rounds = 4;
  for (int round = 0; round < most_rounds && co_await finish_loading(); ++round) {
    if (!co_await browser.until(requests_waited_for, moves_on)) break;
    if (tab->loading) continue;
    // A navigation that begins meanwhile would hold the answer back.
    std::ignore = co_await within(browser.clock, requests_waited_for, run("rest"));
    if (tab->at_rest() || tab->closed) break;
  }
  if (!co_await browser.until(downloads_waited_for, [&] { return !browser.downloading(); }))
    browser.tell("A download is still running. `waitfordownload` waits for it.");
}

}  // namespace crewd::browser
