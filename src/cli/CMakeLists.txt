crewd_module(cli USES app)
find_path(CREWD_CLI11_INCLUDE CLI/CLI.hpp REQUIRED)
target_include_directories(crewd_cli SYSTEM PRIVATE ${CREWD_CLI11_INCLUDE})

add_executable(crewd main.cpp)
target_link_libraries(crewd PRIVATE crewd_cli)
set_target_properties(crewd PROPERTIES LINK_DEPENDS "${CREWD_LINK_DEPENDS}")
target_compile_definitions(crewd PRIVATE CREWD_VERSION="${PROJECT_VERSION}")
