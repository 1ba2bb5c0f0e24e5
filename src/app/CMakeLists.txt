crewd_module(app USES importer mcp setup slack web)
