#include "crewd/tools/documents.hpp"

#include "run.hpp"

int main(int argc, char** argv) {
  if (argc == 2 && argv[1] == crewd::tools::office_reader_argument) return crewd::tools::run_office_reader();
  return crewd::cli::run({argv + 1, argv + argc}, CREWD_VERSION);
}
