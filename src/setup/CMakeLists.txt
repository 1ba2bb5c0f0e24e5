crewd_module(setup USES engines listings platform)
crewd_embed(setup starter_files workspaces/* shared/*)
