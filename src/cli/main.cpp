#include "run.hpp"

int main(int argc, char** argv) { return crewd::cli::run({argv + 1, argv + argc}, CREWD_VERSION); }
