# How a folder of src/ becomes a library.
find_package(Boost 1.81 CONFIG REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(Threads REQUIRED)

# Debian 12 has no static fmt, so its few out-of-line functions are compiled from its headers.
if(fmt_VERSION MATCHES "^9\\.")
  add_library(crewd_fmt STATIC ${PROJECT_SOURCE_DIR}/cmake/fmt.cpp)
  target_include_directories(crewd_fmt SYSTEM PUBLIC $<TARGET_PROPERTY:fmt::fmt,INTERFACE_INCLUDE_DIRECTORIES>)
  target_compile_definitions(crewd_fmt PUBLIC $<TARGET_PROPERTY:fmt::fmt,INTERFACE_COMPILE_DEFINITIONS>)
else()
  add_library(crewd_fmt ALIAS fmt::fmt)
endif()

add_library(crewd_common INTERFACE)
target_include_directories(crewd_common INTERFACE ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(crewd_common INTERFACE Boost::headers crewd_fmt nlohmann_json::nlohmann_json Threads::Threads)

# One precompiled header serves every module. A module's own compile definitions would invalidate it.
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/precompiled.cpp CONTENT "")
add_library(crewd_precompiled OBJECT ${PROJECT_BINARY_DIR}/precompiled.cpp)
target_link_libraries(crewd_precompiled PRIVATE crewd_common)
target_precompile_headers(crewd_precompiled PRIVATE ${PROJECT_SOURCE_DIR}/cmake/precompiled.hpp)

# crewd_module(<name> [USES <module>...]): the library crewd_<name>, from every .cpp file under this folder.
function(crewd_module name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "" "USES")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  list(TRANSFORM ARG_USES PREPEND crewd_)
  add_library(crewd_${name} STATIC ${sources} ${PROJECT_BINARY_DIR}/precompiled.cpp)
  target_link_libraries(crewd_${name} PUBLIC crewd_common ${ARG_USES})
  target_precompile_headers(crewd_${name} REUSE_FROM crewd_precompiled)
endfunction()

# crewd_for_speed(<file>...): for the loops that a turn runs for every byte, which are worth their size. Clang refuses a
# header that was precompiled for another level.
function(crewd_for_speed)
  set_source_files_properties(${ARGN} PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O2> SKIP_PRECOMPILE_HEADERS ON)
endfunction()

# crewd_link(<module> <header> <library>...): links libraries, statically where an archive is installed, because
# every shared library costs memory and start-up time.
function(crewd_link module header)
  list(GET ARGN 0 first)
  find_path(CREWD_${first}_INCLUDE ${header} REQUIRED)
  target_include_directories(crewd_${module} SYSTEM PRIVATE ${CREWD_${first}_INCLUDE})
  foreach(library ${ARGN})
    if(APPLE)
      find_library(CREWD_${library}_LIBRARY NAMES ${library} REQUIRED)
    else()
      find_library(CREWD_${library}_LIBRARY NAMES lib${library}.a ${library} REQUIRED)
    endif()
    target_link_libraries(crewd_${module} PRIVATE ${CREWD_${library}_LIBRARY})
    set_property(GLOBAL APPEND PROPERTY CREWD_ARCHIVES ${CREWD_${library}_LIBRARY})
  endforeach()
endfunction()

# crewd_embed(<module> <function> <pattern>...): compiles the project's files that match into the module.
# `std::span<const crewd::EmbeddedFile> crewd::<module>::<function>()` returns them.
function(crewd_embed module function)
  list(TRANSFORM ARGN PREPEND ${PROJECT_SOURCE_DIR}/)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${ARGN})
  crewd_embed_files(${module} ${function} ${PROJECT_SOURCE_DIR} ${files})
endfunction()

# crewd_embed_files(<module> <function> <root> <file>...): the same for files that the build makes, named from <root>.
function(crewd_embed_files module function root)
  set(files ${ARGN})
  set(output ${CMAKE_CURRENT_BINARY_DIR}/${function}.cpp)
  add_custom_command(
    OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} -DROOT=${root} "-DFILES=${files}" -DMODULE=${module} -DFUNCTION=${function}
            -DOUTPUT=${output} -P ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake
    DEPENDS ${files} ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake
    VERBATIM)
  target_sources(crewd_${module} PRIVATE ${output})
  set_source_files_properties(${output} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()
