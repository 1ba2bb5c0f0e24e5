crewd_module(app USES discord feishu importer mcp setup slack telegram web)
