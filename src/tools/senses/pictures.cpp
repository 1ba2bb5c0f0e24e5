#include "crewd/tools/pictures.hpp"

#include "crewd/base/log.hpp"
#include "crewd/base/spawn.hpp"
#include "crewd/base/text.hpp"
#include "crewd/config/senses.hpp"

#include "../attachments/media.hpp"
#include "../documents/reader.hpp"

namespace crewd::tools {
namespace {

constexpr Duration longest_scaling = 30s;
constexpr std::size_t largest_scaled_picture = std::size_t{32} << 20;

Task<Result<std::string>> run_scaler(const config::Snapshot& config, std::string_view bytes, int side) {
  CREWD_CO_TRY(const auto& launch, confined_reader(config, {running_program(), std::string(picture_scaler_argument),
                                                            std::to_string(side)}));
  CREWD_CO_TRY(auto&& output, co_await run_reader(launch, bytes, largest_scaled_picture, longest_scaling));
  if (!output) co_return fail("it took over {}", describe(longest_scaling));
  if (output->code != 0) co_return fail("{} (exit code {})", excerpt(output->errors, 200), output->code);
  co_return std::move(output->text);
}

}  // namespace

Task<std::string> scaled_picture(const config::Snapshot& config, std::string_view bytes) {
  const int side = config.senses->sight.longest_side;
  if (!wants_scaling(bytes, side)) co_return "";
  auto scaled = co_await run_scaler(config, bytes, side);
  if (!scaled) log::warn("a picture could not be scaled: {}", scaled.error().message);
  co_return std::move(scaled).value_or("");
}

}  // namespace crewd::tools
