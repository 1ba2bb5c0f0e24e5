crewd_module(crew USES forms tools)
