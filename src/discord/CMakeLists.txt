crewd_module(discord USES platform)
