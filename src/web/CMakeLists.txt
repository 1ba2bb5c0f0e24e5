crewd_module(web USES listings undo)
include(${PROJECT_SOURCE_DIR}/cmake/Console.cmake)
