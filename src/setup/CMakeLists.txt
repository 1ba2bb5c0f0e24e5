crewd_module(setup USES browser engines listings mcp platform)
crewd_embed(setup starter_files workspaces/* shared/*)
