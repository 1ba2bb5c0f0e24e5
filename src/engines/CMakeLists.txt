crewd_module(engines USES mcp)
