crewd_module(setup USES engines listings mcp platform)
crewd_embed(setup starter_files workspaces/* shared/*)
