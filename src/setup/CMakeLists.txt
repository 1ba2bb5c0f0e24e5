crewd_module(setup USES listings slack terminal)
crewd_embed(setup starter_files workspaces/* shared/*)
