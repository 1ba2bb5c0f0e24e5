crewd_module(base)
crewd_link(base utf8proc.h utf8proc)
crewd_link(base absl/time/time.h absl_time absl_time_zone absl_civil_time absl_strings absl_int128)
find_package(Iconv REQUIRED)
target_link_libraries(crewd_base PRIVATE Iconv::Iconv)
find_path(CREWD_SPDLOG_INCLUDE spdlog/spdlog.h REQUIRED)
target_include_directories(crewd_base SYSTEM PRIVATE ${CREWD_SPDLOG_INCLUDE})
set_source_files_properties(asio.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
# These hold the loops that a turn runs for every byte, which are worth their size. Clang refuses a header that was
# precompiled for another level.
set_source_files_properties(json.cpp text.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O2> SKIP_PRECOMPILE_HEADERS ON)
