#include <algorithm>
#include <array>

#include "crewd/base/files.hpp"
#include "crewd/base/log.hpp"
#include "crewd/base/secrets.hpp"
#include "crewd/base/text.hpp"
#include "crewd/model/services.hpp"
#include "crewd/phrases/senses.hpp"
#include "crewd/tools/senses.hpp"
#include "crewd/work/language.hpp"

#include "../documents/reader.hpp"

namespace crewd::tools {

struct Senses::Sound {
  std::string file_name;
  std::string media_type;
  std::string_view bytes;
};

namespace {

constexpr std::size_t longest_transcript = 100'000;

struct SoundFormat {
  std::string_view extension;
  std::string_view media_type;
  std::string_view mark;
  std::size_t mark_at = 0;
};

constexpr auto sound_formats = std::to_array<SoundFormat>({{".ogg", "audio/ogg", "OggS"},
                                                           {".wav", "audio/wav", "WAVE", 8},
                                                           {".m4a", "audio/mp4", "ftyp", 4},
                                                           {".webm", "audio/webm", "\x1A\x45\xDF\xA3"},
                                                           {".flac", "audio/flac", "fLaC"},
                                                           {".amr", "audio/amr", "#!AMR"},
                                                           {".aac", "audio/aac", "\xFF\xF1"},
                                                           {".mp3", "audio/mpeg", ""}});

/// By its content, since platforms name voice notes in ways that vendors refuse. An MP3 has no sure mark.
const SoundFormat& format_of_sound(std::string_view bytes) {
  return *std::ranges::find_if(sound_formats, [&](const SoundFormat& format) {
    return bytes.substr(std::min(format.mark_at, bytes.size())).starts_with(format.mark);
  });
}

bool is_recording(const chat::File& file) {
  static constexpr std::array<std::string_view, 9> extensions{".aac", ".amr", ".flac", ".m4a", ".mp3",
                                                              ".oga", ".ogg", ".opus", ".wav"};
  return file.media_type.starts_with("audio/") ||
         std::ranges::count(extensions, lower(fs::path(file.name).extension().string())) > 0;
}

bool is_at_hand(const agent::Turn& turn, const config::Transcriber& how) {
  return how.command.empty() ? !how.model.resolve(*turn.config, *turn.agent()).api_key.empty()
                             : !find_program(how.command.front(), turn.config->environment).empty();
}

Launch transcriber_launch(const config::Snapshot& config, const config::Transcriber& how, const fs::path& file) {
  const fs::path folder = file.parent_path();
  const std::array<std::pair<std::string_view, std::string>, 7> values{{{"{{AttachmentPath}}", file},
                                                                        {"{{MediaPath}}", file},
                                                                        {"{{AttachmentDir}}", folder},
                                                                        {"{{MediaDir}}", folder},
                                                                        {"{{OutputDir}}", folder},
                                                                        {"{{OutputBase}}", folder / file.stem()},
                                                                        {"{{Language}}", how.language}}};
  Launch launch{.command = how.command, .directory = folder, .separate_errors = true};
  for (std::string& argument : launch.command) {
    for (const auto& [mark, value] : values) argument = replace_all(argument, mark, value);
  }
  for (const auto& [name, value] : config.environment) {
    if (mask_secrets(value) == value) launch.environment.emplace(name, value);
  }
  return launch;
}

}  // namespace

Task<Result<std::string>> Senses::run_program(const config::Snapshot& config, const config::Transcriber& how,
                                              const Sound& sound) {
  while (program_runs_) co_await program_ended_.wait();
  program_runs_ = true;
  const fs::path file = config.paths.own() / "transcribing" / sound.file_name;
  const auto clear = [&] {
    std::error_code absent;
    fs::remove_all(file.parent_path(), absent);
  };
  const Finally release([&] {
    clear();
    program_runs_ = false;
    program_ended_.notify();
  });
  clear();
  CREWD_CO_TRY(co_await offload([&] { return write_file(file, sound.bytes); }));
  const std::string name = fs::path(how.command.front()).filename();
  const Launch launch = transcriber_launch(config, how, file);
  const auto run = co_await run_reader(launch, "", 10 * longest_transcript, how.timeout);
  if (!run) co_return phrases::transcriber_unstartable.error(name, run.error().message);
  if (!*run) co_return phrases::transcriber_slow.error(name, describe(how.timeout));
  const ReaderOutput& output = **run;
  if (output.code != 0) {
    log::warn("{} ended with code {}: {}", name, output.code, output.errors);
    co_return phrases::transcriber_failed.error(name, output.code);
  }
  // Whisper's programs print times and progress, and write the plain words to a file.
  co_return co_await offload([&] {
    auto written = read_file(fs::path(file).replace_extension(".txt"), 10 * longest_transcript);
    if (!written) written = read_file(file.string() + ".txt", 10 * longest_transcript);
    return as_text(written.value_or(output.text));
  });
}

Task<Result<std::string>> Senses::ask_vendor(const agent::Turn& turn, const config::Transcriber& how,
                                             const Sound& sound) {
  const config::Model model = how.model.resolve(*turn.config, *turn.agent());
  const Duration began = needs_.clock.awake();
  const model::Recording recording{sound.file_name, sound.media_type, sound.bytes, how.language};
  auto served = co_await model::transcribe(needs_.http, model, recording, how.timeout);
  if (!served) co_return fail("{}", served.error().message);
  co_await needs_.budgets.charge(
      needs_.budgets.bill_for(turn),
      {.took = needs_.clock.awake() - began, .model = model.ref(), .usage = served->usage, .cost = served->cost});
  co_return std::move(served->value);
}

Task<Result<std::string>> Senses::transcribe(const agent::Turn& turn, const Sound& sound) {
  const config::Hearing& hearing = turn.config->senses->hearing;
  if (sound.bytes.size() > hearing.max_bytes) co_return phrases::recording_too_large.error(hearing.max_bytes);
  std::vector<std::string> failures;
  for (const config::Transcriber& how : hearing.transcribers) {
    if (hearing.by_default && (!failures.empty() || !is_at_hand(turn, how))) continue;
    auto words = co_await (how.command.empty() ? ask_vendor(turn, how, sound) : run_program(*turn.config, how, sound));
    if (words && trim(*words).empty()) co_return phrases::no_speech.error();
    if (words) co_return abridge(trim(mask_secrets(std::move(*words))), longest_transcript);
    failures.push_back(std::move(words.error().message));
  }
  if (failures.empty())
    co_return fail("{}", phrases::no_transcriber(work::language_of(needs_.writer.db(), turn.first().work)));
  co_return fail("{}", join(failures, " "));
}

Task<std::string> Senses::hear(const agent::Turn& turn, const Source& source, const chat::File& file,
                               std::string_view bytes) {
  if (!is_recording(file)) co_return "";
  const config::Hearing& hearing = turn.config->senses->hearing;
  if (!hearing.enabled) co_return "\n[It is a recording, and transcription is turned off.]";
  const SoundFormat& format = format_of_sound(bytes);
  const Sound sound{fmt::format("recording{}", format.extension), std::string(format.media_type), bytes};
  const Result<std::string> words = co_await transcribe(turn, sound);
  // A recording that the agent has fetched may be from elsewhere, and nobody is waiting to hear of it.
  const bool is_asked =
      turn.first().is_posted() && std::ranges::count(turn.wakes, source.message, &queue::Item::message) > 0;
  const chat::Language in = work::language_of(needs_.writer.db(), turn.first().work);
  const std::string said = words ? replace_all(hearing.echo, "{transcript}", *words)
                                 : phrases::not_transcribed(in, phrases::retell(in, words.error().message));
  bool stands = true;
  co_await needs_.writer.commit([&](store::Transaction& tx) {
    if (words) stands = needs_.attribute(tx, source, *words);
    if (!stands || !is_asked || said.empty()) return;
    needs_.outbox.add(tx, {.key = fmt::format("{}:heard:{}", turn.key(), fingerprint(source.message + file.id)),
                           .to = turn.reply_to(),
                           .text = said,
                           .agent = turn.session.agent,
                           .notice = true});
  });
  if (!stands) co_return "\n[It is a recording, which its sender has deleted.]";
  if (words)
    co_return fmt::format(
        "\n[It is a recording. What is said in it, by a transcription that may have errors:]\n{}\n[End of recording]",
        *words);
  log::warn("{}: a recording was not transcribed. {}", turn.session.key, words.error().message);
  co_return fmt::format("\n[It could not be transcribed{}. {}]", is_asked ? ", as its sender has been told" : "",
                        words.error().message);
}

}  // namespace crewd::tools
