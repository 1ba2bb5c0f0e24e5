#define CATCH_CONFIG_RUNNER
#include "crewd/app/platforms.hpp"
#include "crewd/base/log.hpp"

#include "support/catch.hpp"

int main(int argc, char** argv) {
  crewd::log::set_stderr_level(crewd::log::Level::off);
  crewd::app::register_platforms();
  return Catch::Session().run(argc, argv);
}
