// What vendors offer beside conversation: transcripts and embeddings. One attempt each. Use from the event loop only.
#pragma once

#include "crewd/model/client.hpp"

namespace crewd::model {

template <class T>
struct Served {
  T value;
  Usage usage;
  std::optional<double> cost;  ///< US dollars, where prices are known.
};

struct Recording {
  std::string_view file_name;  ///< Vendors tell the format by its extension.
  std::string_view media_type;
  std::string_view bytes;
  std::string_view language;  ///< May be empty.
};

/// An error's message is in our own words, and names the model. The vendor's text goes to the log.
Task<Result<Served<std::string>, Fault>> transcribe(net::Client& http, const config::Model& model,
                                                    const Recording& recording, Duration limit);

using Vector = std::vector<float>;

/// A vector for each text. The fault is `rejected` when the texts may be the cause.
Task<Result<Served<std::vector<Vector>>, Fault>> embed(net::Client& http, const config::Model& model,
                                                       std::span<const std::string> texts, Duration limit);

}  // namespace crewd::model
