crewd_module(crew USES forms search tools)
