# One test program for each folder here: tests/unit/<module>/*.cpp becomes <module>_tests.
find_package(Catch2 REQUIRED)

file(GLOB support CONFIGURE_DEPENDS support/*.cpp)
add_library(crewd_test_support OBJECT ${support})
target_include_directories(crewd_test_support PUBLIC . ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(crewd_test_support PUBLIC ${CREWD_PLATFORM_LIBRARIES} Catch2::Catch2)
set_target_properties(crewd_test_support PROPERTIES UNITY_BUILD OFF)
# The tests' own code gains nothing from optimising, and compiles much faster without it. Fortifying needs it.
target_compile_options(crewd_test_support PUBLIC -O0 $<$<CONFIG:Release>:-U_FORTIFY_SOURCE>)
target_precompile_headers(crewd_test_support PRIVATE ${PROJECT_SOURCE_DIR}/cmake/precompiled.hpp support/catch.hpp)
set_source_files_properties(support/main.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON)

# The whole path of a message in one process, for the modules from intake on.
file(GLOB rig CONFIGURE_DEPENDS support/rig/*.cpp)
add_library(crewd_test_rig STATIC ${rig})
target_link_libraries(crewd_test_rig PUBLIC crewd_agent PRIVATE crewd_test_support)
target_precompile_headers(crewd_test_rig REUSE_FROM crewd_test_support)

file(GLOB folders CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *)
foreach(module ${folders})
  if(TARGET crewd_${module})
    file(GLOB sources CONFIGURE_DEPENDS ${module}/*.cpp)
    add_executable(${module}_tests ${sources})
    target_link_libraries(${module}_tests PRIVATE crewd_${module} crewd_test_support)
    if(module MATCHES "^(intake|agent|workbench|mcp|tools|crew|progress|schedules|board|web|app)$")
      target_link_libraries(${module}_tests PRIVATE crewd_test_rig)
    endif()
    if(module STREQUAL "workbench")
      # The program is its own worker.
      add_dependencies(${module}_tests crewd)
    endif()
    target_precompile_headers(${module}_tests REUSE_FROM crewd_test_support)
    add_test(NAME ${module} COMMAND ${module}_tests)
  endif()
endforeach()
