#include "crewd/tools/documents.hpp"
#include "crewd/tools/pictures.hpp"
#include "crewd/workbench/worker.hpp"

#include "run.hpp"

int main(int argc, char** argv) {
  if (argc == 2 && argv[1] == crewd::tools::office_reader_argument) return crewd::tools::run_office_reader();
  if (argc == 3 && argv[1] == crewd::tools::picture_scaler_argument) return crewd::tools::run_picture_scaler(argv[2]);
  if (argc == 2 && std::string_view(argv[1]) == crewd::workbench::worker_argument) crewd::workbench::run_worker();
  return crewd::cli::run({argv + 1, argv + argc}, CREWD_VERSION);
}
