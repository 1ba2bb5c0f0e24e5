crewd_module(telegram USES platform)
