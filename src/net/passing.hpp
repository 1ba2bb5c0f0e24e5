// Passing bytes and HTTP messages from one stream to another, a piece at a time. Use from the event loop only.
#pragma once

#include "crewd/net/relay.hpp"

#include "message.hpp"
#include "stream.hpp"

namespace crewd::net {

/// False when the stream broke.
Task<bool> send_all(Stream& stream, std::string_view bytes);
/// Parses what has been received, after a read if that brings the message no further. False when it broke off.
Task<bool> advance(Stream& stream, MessageParser& parser);

/// Both ways, until the server ends. `hidden` is as in a RelayedRequest.
Task<> splice(Stream& client, Stream& server, std::vector<std::string> hidden = {});

/// Sends the request as it now stands, and then the rest of its body as `parser` reads it from the client.
/// `forwarding` is as in a Connection.
Task<bool> pass_request(RelayedRequest& request, MessageParser& parser, Stream& client, Stream& server,
                        const std::optional<Headers>& forwarding);

enum class Passed {
  no_answer,
  compressed,  ///< Nothing was passed, since the hidden texts could not be found in it.
  last,
  reusable,
};
/// After a change of protocol it splices the two streams.
Task<Passed> pass_response(const RelayedRequest& request, const Head& asked, Stream& server, Stream& client);

}  // namespace crewd::net
