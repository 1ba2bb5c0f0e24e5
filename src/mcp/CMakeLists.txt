crewd_module(mcp USES permissions rpc)
set_source_files_properties(service.cpp PROPERTIES COMPILE_DEFINITIONS CREWD_VERSION="${PROJECT_VERSION}")
