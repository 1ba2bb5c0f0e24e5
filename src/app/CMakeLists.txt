crewd_module(app USES feishu importer mcp setup slack web)
