crewd_module(knowledge USES schedules)
