crewd_module(web USES listings)
include(${PROJECT_SOURCE_DIR}/cmake/Console.cmake)
