crewd_module(decisions USES schedules)
