cmake_minimum_required(VERSION 3.25)
include(cmake/PickCompiler.cmake)
project(crewd VERSION 0.1.0 LANGUAGES CXX)

option(CREWD_TESTS "Build the unit tests" ON)
option(CREWD_WERROR "Treat warnings as errors" OFF)
option(CREWD_FUZZ "Instrument the code for libFuzzer, and link the fuzz targets" OFF)
set(CREWD_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

include(cmake/Toolchain.cmake)
include(cmake/Modules.cmake)

# A module may use only those before it.
set(CREWD_PLATFORMS slack telegram discord feishu)
list(TRANSFORM CREWD_PLATFORMS PREPEND crewd_ OUTPUT_VARIABLE CREWD_PLATFORM_LIBRARIES)
foreach(module base phrases store search rpc net config chat terminal platform ${CREWD_PLATFORMS} routing queue work
               intake model agent permissions workbench undo mcp engines tools browser forms crew review schedules knowledge
               progress decisions board listings web setup importer app cli)
  add_subdirectory(src/${module})
endforeach()

include(cmake/Package.cmake)

if(CREWD_TESTS)
  enable_testing()
  add_subdirectory(tests/unit)
endif()
if(CREWD_FUZZ OR (CREWD_TESTS AND NOT CREWD_SANITIZE))
  add_subdirectory(tests/fuzz)
endif()
