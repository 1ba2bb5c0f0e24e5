crewd_module(setup USES listings platform)
crewd_embed(setup starter_files workspaces/* shared/*)
