#include "config/secrets/helper.hpp"

#include <fcntl.h>

#include "crewd/base/files.hpp"

#include "support/catch.hpp"

namespace crewd::config {

TEST_CASE("a secret provider's program inherits none of the gateway's descriptors") {
  const Descriptor inheritable(::open("/dev/null", O_RDONLY));
  REQUIRE(inheritable);
  const std::string script = fmt::format("[ -e /dev/fd/{} ] && echo open || echo closed", inheritable.get());
  CHECK(run_helper({.arguments = {"/bin/sh", "-c", script}, .timeout = 1min}, "").value() == "closed\n");
}

}  // namespace crewd::config
