crewd_module(app USES ${CREWD_PLATFORMS} importer mcp setup web)
