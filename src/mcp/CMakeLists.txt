crewd_module(mcp USES permissions)
set_source_files_properties(session.cpp PROPERTIES COMPILE_DEFINITIONS CREWD_VERSION="${PROJECT_VERSION}")
