crewd_module(decisions USES review schedules)
