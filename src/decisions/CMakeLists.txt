crewd_module(decisions USES progress review schedules)
