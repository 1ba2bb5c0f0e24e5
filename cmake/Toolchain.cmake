# Compiler and linker settings shared by every target.
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  message(FATAL_ERROR "g++ ${CMAKE_CXX_COMPILER_VERSION} destroys an aggregate temporary inside a co_await "
                      "expression twice. Use clang 19 or later; scripts/build installs it.")
endif()

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
set(CMAKE_CXX_FLAGS_DEBUG "-O0")
# Most of the gateway's memory is its own code, since the kernel maps 64 KB or more around each page that runs. Boost's
# assertions and source locations would each add the name of a template instance.
set(CMAKE_CXX_FLAGS_RELEASE "-Oz -DBOOST_DISABLE_ASSERTS -DBOOST_DISABLE_CURRENT_LOCATION -DBOOST_ASIO_DISABLE_SOURCE_LOCATION")
string(APPEND CMAKE_CXX_FLAGS_RELEASE " -U_FORTIFY_SOURCE -D_FORTIFY_SOURCE=3")
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

# Structs are filled with designated initializers that leave out the defaults.
add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers -ffunction-sections -fdata-sections
                    -fstack-protector-strong $<$<BOOL:${CREWD_WERROR}>:-Werror>)
add_compile_definitions(BOOST_ASIO_SEPARATE_COMPILATION BOOST_ASIO_NO_DEPRECATED JSON_USE_IMPLICIT_CONVERSIONS=0)

if(CREWD_SANITIZE)
  add_compile_options(-fsanitize=${CREWD_SANITIZE} -fno-sanitize-recover=all -gline-tables-only)
  add_link_options(-fsanitize=${CREWD_SANITIZE})
endif()

if(CREWD_FUZZ)
  # The assertions catch an index that is out of range but still inside an allocation.
  add_compile_options(-O1 -fsanitize=fuzzer-no-link -D_GLIBCXX_ASSERTIONS)
endif()

if(APPLE)
  add_link_options(-Wl,-dead_strip)
else()
  add_compile_options("$<$<CONFIG:Release>:-fPIE;-fstack-clash-protection>")
  add_link_options(-Wl,--gc-sections -Wl,--as-needed -Wl,-z,relro,-z,now "$<$<CONFIG:Release>:-pie;-Wl,-z,noexecstack>")
  # The loader reads all of a shared C++ runtime's symbol tables.
  add_link_options("$<$<CONFIG:Release>:-static-libstdc++;-static-libgcc>")
  if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
    set(linker -fuse-ld=lld)
    add_link_options(${linker} "$<$<CONFIG:Release>:-Wl,--icf=safe;-Wl,--script=${CMAKE_CURRENT_LIST_DIR}/layout.ld>")

    # The functions that every start and turn runs go side by side. A name that has gone costs memory and nothing else.
    set(hot ${CMAKE_CURRENT_LIST_DIR}/hot-functions.gz)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${hot})
    execute_process(COMMAND gzip -dc ${hot} OUTPUT_FILE ${PROJECT_BINARY_DIR}/hot-functions COMMAND_ERROR_IS_FATAL ANY)
    add_link_options("$<$<CONFIG:Release>:-Wl,--symbol-ordering-file=${PROJECT_BINARY_DIR}/hot-functions>"
                     "$<$<CONFIG:Release>:-Wl,--no-warn-symbol-ordering>")
    set(CREWD_LINK_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/layout.ld ${hot})
  endif()

  # It also reads all of our relocations. An older linker only warns that it cannot pack them, and an older loader
  # cannot start the program.
  include(CheckSourceCompiles)
  block()
    set(CMAKE_REQUIRED_LINK_OPTIONS ${linker} -Wl,--fatal-warnings,-z,pack-relative-relocs)
    check_source_compiles(CXX "#include <features.h>
                               int main() { static_assert(__GLIBC_PREREQ(2, 36)); }" CREWD_PACKS_RELOCATIONS)
  endblock()
  if(CREWD_PACKS_RELOCATIONS)
    add_link_options("$<$<CONFIG:Release>:-Wl,-z,pack-relative-relocs>")
  endif()
endif()

find_program(CREWD_CCACHE ccache)
if(CREWD_CCACHE AND CMAKE_CXX_COMPILER_ID MATCHES "Clang")
  # What ccache needs in order to cache files that use a precompiled header.
  set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime
                                  CCACHE_DEPEND=1 ${CREWD_CCACHE})
  add_compile_options("SHELL:-Xclang -fno-pch-timestamp")
endif()
